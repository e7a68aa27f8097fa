//! `rolecall mcp`.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use super::sessions::attend::block_on;
use crate::context::{Context, Outcome};

/// Standard output is the protocol's, so there is no envelope on success.
pub fn run(context: &Context) -> Outcome {
    if io::stdin().is_terminal() {
        eprintln!(
            "This waits for an MCP client on standard input. Add `rolecall mcp` to your agent's servers."
        );
    }
    block_on(rolecall_runner::mcp::serve(context.project()?)).map(|()| ExitCode::SUCCESS)
}

//! `rolecall mcp`.

use std::process::ExitCode;

use super::sessions::attend::block_on;
use crate::context::{Context, Outcome};

/// Standard output is the protocol's, so there is no envelope on success.
pub fn run(context: &Context) -> Outcome {
    block_on(rolecall_runner::mcp::serve(context.project()?)).map(|()| ExitCode::SUCCESS)
}

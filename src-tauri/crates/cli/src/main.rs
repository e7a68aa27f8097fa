//! The `rolecall` command. It parses arguments, calls the library once and renders the result.

mod arguments;
mod commands;
mod context;
mod output;

use std::process::ExitCode;

use crate::context::Context;

fn main() -> ExitCode {
    rolecall_runner::runtime::sweep_if_asked();
    rolecall_runner::connect_catalogs();
    let cli = match commands::parse() {
        Ok(cli) => cli,
        Err(refusal) => return output::refuse_arguments(&refusal),
    };
    let context = Context::new(cli.json, cli.project);
    cli.command
        .run(&context)
        .unwrap_or_else(|error| output::fail(&error, context.json))
}

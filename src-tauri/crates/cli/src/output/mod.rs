//! Everything that reaches stdout and stderr. Text from files is made inert on its way through.

mod arguments;
mod changes;
mod columns;
mod diagnostics;
mod envelope;
mod line;
mod page;
pub mod progress;
pub mod rows;
pub mod style;
pub mod switches;

use std::io::{self, Write};
use std::process::ExitCode;

pub use changes::{counted, project_path};
pub use envelope::print_result;
pub use line::{Line, without_controls};
pub use page::Page;
use rolecall_library::{Error, ErrorCode, Result};

const USAGE_EXIT_CODE: u8 = 2;

/// Reports `error` on stderr, and gives the exit code that goes with it.
pub fn fail(error: &Error, json: bool) -> ExitCode {
    if json {
        envelope::print_error(error);
    } else {
        let mut page = Page::default();
        page.diagnostics(&error.diagnostics);
        page.block_after(Line::styled(style::ERROR, "error: "), &error.message);
        if let Some(hint) = &error.hint {
            let indented = hint.replace('\n', "\n      ");
            page.block_after(Line::styled(style::HINT, "hint: "), &indented);
        }
        page.print_to_stderr();
    }
    if error.code == ErrorCode::Usage {
        ExitCode::from(USAGE_EXIT_CODE)
    } else {
        ExitCode::FAILURE
    }
}

/// Prints the help that was asked for, or why the arguments make no sense.
pub fn refuse_arguments(refusal: &clap::Error) -> ExitCode {
    let wants_json = std::env::args_os()
        .take_while(|word| word != "--")
        .any(|word| word == "--json");
    let is_bare =
        refusal.kind() == clap::error::ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand;
    if is_bare || !refusal.use_stderr() {
        let help = refusal.render();
        return written(write!(anstream::stdout(), "{}", help.ansi()))
            .map_or_else(|error| fail(&error, wants_json), |()| ExitCode::SUCCESS);
    }
    fail(&arguments::usage_error(refusal), wants_json)
}

/// The outcome of a write to stdout. A reader that has left, as `head` does, is no failure.
pub fn written(outcome: io::Result<()>) -> Result<()> {
    match outcome {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Error::new(
            ErrorCode::Io,
            format!("cannot write the output: {cause}"),
        )),
        _ => Ok(()),
    }
}

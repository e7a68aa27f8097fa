//! Describing the files on either side of a conversion.

use rolecall_formats::message;
use rolecall_formats::message::Message;
use rolecall_formats::source::normalize_newlines;

use crate::Error;
use crate::store::history;

/// A unified diff. Of a file that does not exist yet, only the top is shown.
pub(super) fn diff(before: Option<&str>, after: &str) -> String {
    /// Enough for any header and the first lines below it.
    const NEW_FILE_LINES: usize = 30;

    let after = match before {
        Some(_) => after,
        None => {
            &after[..after
                .split_inclusive('\n')
                .take(NEW_FILE_LINES)
                .map(str::len)
                .sum()]
        }
    };
    history::unified_diff(
        &normalize_newlines(before.unwrap_or_default()),
        &normalize_newlines(after),
    )
}

/// An error as one line of a plan.
pub(super) fn describe_error(error: &Error) -> Message {
    match &error.hint {
        Some(hint) => message![&error.message, ": ", hint],
        None => message![&error.message],
    }
}

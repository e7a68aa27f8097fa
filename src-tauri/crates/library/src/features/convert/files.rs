//! Reading and comparing the files on either side of a conversion.

use std::path::Path;

use rolecall_formats::message::Message;
use rolecall_formats::source::{self, normalize_newlines};
use rolecall_formats::{digest, message};

use crate::store::history;
use crate::store::write::{self, layout};
use crate::{Error, Result};

/// What is at a path that may be written over.
pub(super) struct Existing {
    pub text: String,
    pub digest: String,
}

impl Existing {
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let existing = |bytes: Vec<u8>| Self {
            digest: digest::of_bytes(&bytes),
            text: source::decode(&bytes).text.into_owned(),
        };
        Ok(write::read_existing(path)?.map(existing))
    }

    /// `text` with the line endings of the file that it replaces, which a checkout may have made CRLF.
    pub fn successor(existing: Option<&Self>, text: &str) -> String {
        layout::with_endings_of(existing.map_or("", |file| &file.text), text)
    }
}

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

//! A text file as it was read, ready to be compared or written over.

use std::path::Path;

use rolecall_formats::{digest, source};

use crate::Result;
use crate::store::write::{self, layout};

/// What is at a path that may be written over.
pub(crate) struct Existing {
    pub text: String,
    /// Of its bytes, which is what a write expects.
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

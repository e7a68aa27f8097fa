//! Looks for text in rows and in their files, without the index.

use memchr::memmem::Finder;
use rolecall_formats::source;

use crate::agents::resolve::read_source;
use crate::agents::rows::Row;

/// Strings that must all occur, ignoring case.
pub struct Substrings {
    finders: Vec<Finder<'static>>,
    are_ascii: bool,
}

impl Substrings {
    pub fn new<'a>(pieces: impl IntoIterator<Item = &'a str>) -> Self {
        let finders: Vec<_> = pieces
            .into_iter()
            .map(|piece| Finder::new(&piece.to_lowercase()).into_owned())
            .collect();
        Self {
            are_ascii: finders.iter().all(|finder| finder.needle().is_ascii()),
            finders,
        }
    }

    pub fn are_in(&self, text: &str) -> bool {
        let text = if self.are_ascii {
            text.to_ascii_lowercase()
        } else {
            text.to_lowercase()
        };
        !self.finders.is_empty()
            && self
                .finders
                .iter()
                .all(|finder| finder.find(text.as_bytes()).is_some())
    }

    /// A file that cannot be read does not match. Its row already says why.
    pub fn are_in_file(&self, row: &Row) -> bool {
        read_source(&row.source_path).is_ok_and(|bytes| self.are_in(&source::decode(&bytes).text))
    }
}

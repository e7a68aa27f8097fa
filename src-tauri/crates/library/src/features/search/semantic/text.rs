//! What is embedded of a definition: its name with its description, and the opening of its instructions.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::opening;
use crate::agents::rows::Row;

/// Past this length a description is mostly sample dialogue, which is slow to embed and ranks no better.
const DESCRIPTION_LETTERS: usize = 500;

/// A text to embed. Its digest is known without putting it together.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub digest: i64,
    row: &'a Row,
    is_opening: bool,
}

impl<'a> Text<'a> {
    pub fn description(row: &'a Row) -> Self {
        let digest = xxh3_64_with_seed(
            row.description.as_bytes(),
            xxh3_64_with_seed(row.name.as_bytes(), 0),
        );
        Self {
            digest: digest.cast_signed(),
            row,
            is_opening: false,
        }
    }

    pub fn opening(row: &'a Row) -> Option<Self> {
        Some(Self {
            digest: row.opening?,
            row,
            is_opening: true,
        })
    }

    /// Each row's description and then, since a search can do without them, the openings that `opening` gives.
    pub fn all_of(rows: &'a [Row], opening: impl Fn(&'a Row) -> Option<Self>) -> Vec<Self> {
        rows.iter()
            .map(Self::description)
            .chain(rows.iter().filter_map(opening))
            .collect()
    }

    /// `None` if it is in a file that has changed since it was indexed.
    pub fn read(&self) -> Option<String> {
        if self.is_opening {
            return opening::text(self.row);
        }
        let description: String = self
            .row
            .description
            .chars()
            .take(DESCRIPTION_LETTERS)
            .collect();
        Some(format!(
            "{}: {description}",
            self.row.name.replace(['-', '_'], " ")
        ))
    }
}

//! The opening of a definition's instructions, which often says what a terse description leaves out.
//!
//! The index keeps only its digest. The file is read again when the opening is to be embedded.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::path::Path;

use rolecall_formats::native;

use crate::agents::resolve::read_source;
use crate::agents::rows::Row;
use crate::features::search::language::is_stop_word;
use crate::sources::discovery::{fallback_name, summarize_foreign};
use crate::sources::index::opening::digest;
use crate::sources::index::terms::terms;

/// These rank about as well as the whole opening does, and are a fifth of the work to embed.
const KEYWORDS: usize = 16;

/// What to embed for the opening of `row`, unless its file has changed since it was indexed.
pub(super) fn text(row: &Row) -> Option<String> {
    let (path, bytes) = (
        Path::new(&row.source_path),
        read_source(&row.source_path).ok()?,
    );
    let summaries = match row.tool {
        Some(tool) => summarize_foreign(tool, Path::new(path.file_name()?), &bytes),
        None => vec![native::read_bytes(row.format, &fallback_name(path), &bytes).into_summary()],
    };
    summaries
        .iter()
        .find(|found| digest(found) == row.opening)
        .map(|found| keywords(&found.opening))
}

/// The most frequent keywords. A tie goes to the one that comes first.
fn keywords(opening: &str) -> String {
    let is_keyword = |word: &Cow<'_, str>| {
        word.len() > 2 && !is_stop_word(word) && !word.bytes().all(|byte| byte.is_ascii_digit())
    };
    let mut counted: Vec<(Cow<'_, str>, usize)> = Vec::new();
    for word in terms(opening).map(|term| term.text).filter(is_keyword) {
        match counted.iter_mut().find(|(known, _)| *known == word) {
            Some((_, uses)) => *uses += 1,
            None => counted.push((word, 1)),
        }
    }
    counted.sort_by_key(|(_, uses)| Reverse(*uses));
    counted
        .into_iter()
        .take(KEYWORDS)
        .map(|(word, _)| word)
        .collect::<Vec<_>>()
        .join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_used_words_come_first() {
        assert_eq!(
            keywords("# You tune **SQL**\n100. Index it, go for the SQL plan"),
            "sql tune index plan"
        );
    }
}

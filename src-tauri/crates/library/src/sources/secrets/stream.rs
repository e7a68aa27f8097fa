//! Hides secrets in a text that arrives in pieces, which may split one.

use super::{Match, Secrets, merge, replace};
use rolecall_formats::secret::{LONGEST_LOGIN, SHORTEST_MIXED_SECRET, ends_authority};

/// Holds back the end of the text for as long as it could be the start of a secret.
#[derive(Default)]
pub struct StreamFilter {
    held: String,
}

impl StreamFilter {
    /// Takes the next piece, and returns as much more of the text as can be shown now.
    pub fn push(&mut self, secrets: &Secrets, piece: &str) -> String {
        self.held.push_str(piece);
        let text = &self.held;
        let unfinished = unfinished_secret(secrets, text).map(|found| found.range.start);
        let mut shown = unfinished.unwrap_or(text.len());
        // A match is replaced whole, and a URL's password is recognised only together with its `://`.
        shown = unfinished_url(&text[..shown]).unwrap_or(shown);
        for Match { range, .. } in secrets.find(text).into_iter().rev() {
            if range.contains(&shown) {
                shown = unfinished_url(&text[..range.start]).unwrap_or(range.start);
            }
        }
        let rest = self.held.split_off(shown);
        secrets.hide(&std::mem::replace(&mut self.held, rest))
    }

    /// Returns what was held back. If the text was cut off well into a secret, that part is hidden too.
    pub fn finish(&mut self, secrets: &Secrets) -> String {
        let text = std::mem::take(&mut self.held);
        let mut matches = secrets.find(&text);
        let cut_off = unfinished_secret(secrets, &text);
        matches.extend(cut_off.filter(|found| found.range.len() >= SHORTEST_MIXED_SECRET));
        replace(&text, merge(matches))
    }
}

/// The longest end of `text` that is the start of a known secret.
fn unfinished_secret<'a>(secrets: &'a Secrets, text: &str) -> Option<Match<'a>> {
    let unfinished = secrets.names_by_value.iter().filter_map(|(value, name)| {
        let earliest = (text.len() + 1).saturating_sub(value.len());
        let start = (earliest..text.len())
            .find(|&start| value.as_bytes().starts_with(&text.as_bytes()[start..]))?;
        Some(Match {
            range: start..text.len(),
            name,
        })
    });
    unfinished.min_by_key(|found| found.range.start)
}

/// Where the `://` of a URL begins whose login may still go on after the end of `text`.
fn unfinished_url(text: &str) -> Option<usize> {
    let earliest = text.floor_char_boundary(text.len().saturating_sub(LONGEST_LOGIN + "://".len()));
    let end = &text[earliest..];
    let open = end
        .rsplit_once("://")
        .filter(|(_, authority)| !authority.contains(ends_authority))
        .map(|(before, _)| before);
    let before = open.or(end.strip_suffix(":/")).or(end.strip_suffix(':'))?;
    Some(earliest + before.len())
}

//! Tells the prose of an agent's instructions from their code blocks.

use crate::source::{self, Line};

/// The lines of Markdown text, each with the language of the fenced block that it lies in. That is empty
/// for a block that names none.
pub fn lines(text: &str) -> impl Iterator<Item = (Line<'_>, Option<&str>)> {
    let mut open: Option<(&str, &str)> = None;
    source::lines(text).map(move |line| {
        let language = open.map(|(_, language)| language);
        match (open, fence(line.text)) {
            (None, opening) => open = opening,
            (Some((opening, _)), Some((closing, ""))) if closing.starts_with(opening) => {
                open = None
            }
            _ => {}
        }
        (line, language)
    })
}

/// The run of backticks or tildes that begins a line, and the word after it.
fn fence(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let rest = line.trim_start_matches(mark);
    let fence = &line[..line.len() - rest.len()];
    let language = rest.split_whitespace().next().unwrap_or_default();
    (fence.len() >= 3 && !rest.contains('`')).then_some((fence, language))
}

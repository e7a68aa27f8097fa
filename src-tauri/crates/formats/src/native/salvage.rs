//! Reads single lines of a file that does not parse, so that it still claims its name.

use crate::{frontmatter, source};

/// The value on the line that sets `key`, however broken the lines around it are.
pub fn value(text: &str, key: &str) -> Option<String> {
    let header = frontmatter::split(text).map_or(text, |sections| &text[sections.header]);
    // Notes that show an example definition in a code block do not declare its name.
    let mut in_code_block = false;
    let lines: Vec<&str> = source::lines(header)
        .map(|line| line.text)
        .filter(|line| {
            in_code_block ^= line.starts_with("```");
            !in_code_block
        })
        .collect();
    let (_, index, written) = lines
        .iter()
        .enumerate()
        .filter_map(|(index, line)| {
            let (found, written) = line.split_once(':')?;
            let indent = line.len() - line.trim_start().len();
            unquote(found.trim())
                .eq_ignore_ascii_case(key)
                .then_some((indent, index, written))
        })
        .min()?;
    let continued = lines
        .get(index + 1)
        .filter(|next| next.starts_with(char::is_whitespace));
    scalar(written).or_else(|| scalar(continued?))
}

/// What is left of a value without its anchor, tag, block indicator, quotes and comment.
fn scalar(written: &str) -> Option<String> {
    let mut rest = written.trim();
    while rest.starts_with(['&', '!', '|', '>']) {
        rest = rest
            .split_once(' ')
            .map_or("", |(_, after)| after.trim_start());
    }
    let value = unquote(
        rest.split_once(" #")
            .map_or(rest, |(before, _)| before)
            .trim(),
    )
    .trim();
    (!value.is_empty() && !value.starts_with('#')).then(|| value.to_owned())
}

fn unquote(text: &str) -> &str {
    text.trim_matches(['"', '\'', '“', '”', '‘', '’'])
}

//! Fits a description to a format, and makes one for an agent that has none.

use crate::agent::Agent;

/// The agent's first line of prose, kept to about two lines of a list.
pub(super) fn from_instructions(agent: &Agent) -> String {
    const LENGTH: usize = 200;

    let instructions = agent.instructions.as_ref().map_or("", |it| &it.value);
    let is_prose = |line: &&str| line.starts_with(char::is_alphabetic);
    match instructions.lines().find(is_prose) {
        Some(opening) => shorten(opening.trim(), LENGTH),
        None => format!("An agent imported from {}.", agent.format.title()),
    }
}

pub(super) fn on_one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// The whole sentences that fit in `limit` UTF-16 units, stopping short of any example. Failing that, words.
pub(super) fn shorten(text: &str, limit: usize) -> String {
    if text.encode_utf16().count() <= limit {
        return text.to_owned();
    }
    let mut units = 0;
    let fits = text.chars().take_while(|character| {
        units += character.len_utf16();
        units < limit
    });
    let head = &text[..fits.map(char::len_utf8).sum()];
    let prose = head
        .find("<example")
        .filter(|&start| start > 0)
        .map_or(head, |start| &head[..start]);
    let ends_sentence = |&(index, mark): &(usize, &str)| {
        let is_abbreviation = ["e.g", "i.e", "etc", " vs"]
            .iter()
            .any(|word| text[..index].ends_with(word));
        !mark.is_ascii() || (text[index + 1..].starts_with(char::is_whitespace) && !is_abbreviation)
    };
    match prose
        .rmatch_indices(['.', '!', '?', '。', '！', '？'])
        .find(ends_sentence)
    {
        Some((index, mark)) => prose[..index + mark.len()].to_owned(),
        None => format!(
            "{}…",
            prose
                .rsplit_once(char::is_whitespace)
                .map_or(prose, |(words, _)| words)
                .trim_end()
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_text_is_cut_at_a_sentence_or_else_a_word() {
        assert_eq!(
            shorten("One. Two, e.g. three and v1.2 of four.", 32),
            "One."
        );
        assert_eq!(
            shorten("Use it. Examples: <example>A. B.</example>", 40),
            "Use it."
        );
        assert_eq!(shorten("一つ。二つ。三つ。", 8), "一つ。二つ。");
        assert_eq!(shorten("no stop at all here", 12), "no stop at…");
        assert_eq!(shorten(&"😀".repeat(9), 6), "😀😀…");
    }
}

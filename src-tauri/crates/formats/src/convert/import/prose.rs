//! The description and the instructions of an imported agent.

use super::Draft;
use crate::agent::{Agent, Keyed, Setting};
use crate::convert::{Disposition, Effect, FieldFate};
use crate::definition::MAX_DESCRIPTION_LENGTH;
use crate::source;

/// A description made from the instructions is kept to about two lines of a list.
const DEFAULT_DESCRIPTION_LENGTH: usize = 200;

impl Draft {
    pub(super) fn take_instructions(&mut self, agent: &Agent) {
        let Some(Keyed { key, value }) = &agent.instructions else {
            if !agent.settings.iter().any(|it| it.value == Setting::Remote) {
                self.blockers.push("it has no instructions".into());
            }
            return;
        };
        self.definition.instructions = source::normalize_newlines(value).into_owned();
        self.fields
            .push(if key != "$body" && value.contains("{env:") {
                FieldFate::mapped(key.clone(), "instructions", "{env:…} is left as written")
                    .with(Effect::Altered)
            } else {
                FieldFate::kept(key.clone(), "instructions")
            });
    }

    pub(super) fn take_description(&mut self, agent: &Agent) {
        let Some(Keyed { key, value }) = &agent.description else {
            return self.describe_by_instructions(agent);
        };
        self.definition.description = shorten(value, MAX_DESCRIPTION_LENGTH);
        self.fields.push(if self.definition.description == *value {
            FieldFate::kept(key.clone(), "description")
        } else {
            let detail = format!("cut at a sentence, to fit {MAX_DESCRIPTION_LENGTH} characters");
            FieldFate::mapped(key.clone(), "description", detail).with(Effect::Altered)
        });
    }

    fn describe_by_instructions(&mut self, agent: &Agent) {
        let is_prose = |line: &&str| line.starts_with(char::is_alphabetic);
        let description = match self.definition.instructions.lines().find(is_prose) {
            Some(opening) => shorten(opening.trim(), DEFAULT_DESCRIPTION_LENGTH),
            None => format!("An agent imported from {}.", agent.format.title()),
        };
        let fate = FieldFate::new(
            "$default",
            Disposition::Defaulted,
            "the source has no description",
        );
        self.fields.push(
            fate.to("description")
                .now(&*description)
                .with(Effect::Altered),
        );
        self.definition.description = description;
    }
}

/// The whole sentences that fit in `limit` UTF-16 units, stopping short of any example. Failing that, words.
fn shorten(text: &str, limit: usize) -> String {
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

//! The description and the instructions of an imported agent.

use super::Draft;
use crate::convert::{Disposition, Effect, FieldFate};
use crate::definition::MAX_DESCRIPTION_LENGTH;
use crate::foreign::dialect::Meaning;
use crate::foreign::{Agent, Origin};
use crate::format::Tool;
use crate::source;

const FILE_REFERENCE: &str = "{file:";

/// A description made from the instructions is kept to about two lines of a list.
const DEFAULT_DESCRIPTION_LENGTH: usize = 200;

/// The paths that an OpenCode configuration's prompt includes with `{file:PATH}`.
pub fn prompt_files<'a>(agent: &'a Agent<'_>) -> Vec<&'a str> {
    let is_expanded = agent.tool == Tool::Opencode && matches!(agent.origin, Origin::Entry(_));
    let prompt = agent
        .text(Meaning::Instructions)
        .filter(|_| is_expanded)
        .unwrap_or_default();
    prompt
        .split(FILE_REFERENCE)
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('}')?.0))
        .collect()
}

impl Draft {
    pub(super) fn take_instructions(&mut self, agent: &Agent<'_>, included: &[&str]) {
        let written = agent
            .fields
            .iter()
            .filter(|field| field.meaning == Meaning::Instructions);
        let mut sources = std::iter::once(("$body", agent.body.trim()))
            .chain(written.filter_map(|field| Some((field.key.as_str(), field.text()?))));
        let Some((key, text)) = sources.find(|(_, text)| !text.is_empty()) else {
            if agent.field(Meaning::Remote).is_none() {
                self.blockers.push("it has no instructions".to_owned());
            }
            return;
        };
        let mut fate = FieldFate::kept(key.to_owned(), "instructions");
        if key != "$body" && text.contains("{env:") {
            fate = FieldFate::mapped(key.to_owned(), "instructions", "{env:…} is left as written")
                .with(Effect::Altered);
        }
        let expanded = expand(text, included);
        self.definition.instructions = source::normalize_newlines(expanded.trim()).into_owned();
        self.fields.push(fate);
    }

    pub(super) fn take_description(&mut self, agent: &Agent<'_>) {
        let field = agent.field(Meaning::Description);
        let Some((key, written)) = field.and_then(|field| Some((field.key.clone(), field.text()?)))
        else {
            let is_prose = |line: &&str| line.starts_with(char::is_alphabetic);
            let opening = self.definition.instructions.lines().find(is_prose);
            let fallback = format!("An agent imported from {}.", agent.tool.title());
            self.definition.description = opening.map_or(fallback, |line| {
                shorten(line.trim(), DEFAULT_DESCRIPTION_LENGTH)
            });
            let fate = FieldFate::new(
                "$default",
                Disposition::Defaulted,
                "the source has no description",
            );
            return self.fields.push(
                fate.to("description")
                    .now(&*self.definition.description)
                    .with(Effect::Altered),
            );
        };
        let whole = if agent.tool == Tool::ClaudeCode {
            written.replace("\\n", "\n")
        } else {
            written.to_owned()
        };
        self.definition.description = shorten(whole.trim(), MAX_DESCRIPTION_LENGTH);
        self.fields
            .push(if self.definition.description == whole.trim() {
                FieldFate::kept(key, "description")
            } else {
                let detail =
                    format!("cut at a sentence, to fit {MAX_DESCRIPTION_LENGTH} characters");
                FieldFate::mapped(key, "description", detail).with(Effect::Altered)
            });
    }
}

/// Replaces each reference with its file's text, which is not searched for more.
fn expand(prompt: &str, included: &[&str]) -> String {
    if included.is_empty() {
        return prompt.to_owned();
    }
    let (mut parts, mut included) = (prompt.split(FILE_REFERENCE), included.iter());
    let mut expanded = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part
            .split_once('}')
            .and_then(|(_, rest)| Some((included.next()?, rest)))
        {
            Some((text, rest)) => expanded.extend([text.trim(), rest]),
            None => expanded.extend([FILE_REFERENCE, part]),
        }
    }
    expanded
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

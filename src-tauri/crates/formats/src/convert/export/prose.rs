//! The description and the instructions, with whatever the target would misread or expand made inert.

use std::borrow::Cow;

use super::{Builder, file};
use crate::convert::{Effect, FieldFate};
use crate::foreign::dialect::Meaning;
use crate::foreign::template_slots;
use crate::format::Tool;

/// GitHub's documented limit on an agent's instructions, in characters.
const COPILOT_MOST_CHARACTERS: usize = 30_000;

impl<'a> Builder<'a> {
    pub(super) fn description(&mut self) {
        let words = self
            .definition
            .description
            .split(|c: char| c.is_whitespace() || c.is_control());
        let line = words
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ");
        let written = if self.target == Tool::Cursor {
            file::plain(&line)
        } else {
            line.clone()
        };
        self.fields.push(if written == line {
            FieldFate::kept("description", "description")
        } else {
            FieldFate::mapped(
                "description",
                "description",
                "repunctuated, because Cursor reads no quotes",
            )
        });
        self.set("description", written);
    }

    pub(super) fn instructions(&mut self) -> Cow<'a, str> {
        let written = self.definition.instructions.as_str();
        let inert = match self.target {
            Tool::GeminiCli => defuse_gemini(written),
            Tool::GithubCopilot => defuse_copilot(written),
            _ => written.into(),
        };
        let key = self
            .dialect
            .key(Meaning::Instructions)
            .filter(|_| self.target == Tool::Codex)
            .unwrap_or("$body");
        let is_too_long = self.target == Tool::GithubCopilot
            && written.len() > COPILOT_MOST_CHARACTERS
            && written.chars().count() > COPILOT_MOST_CHARACTERS;
        let note = if is_too_long {
            Some(format!(
                "over the {COPILOT_MOST_CHARACTERS} characters that Copilot's cloud agent accepts"
            ))
        } else {
            (inert != written).then(|| {
                format!(
                    "spaces added to text that {} would expand",
                    self.target.title()
                )
            })
        };
        self.fields.push(match note {
            Some(note) => FieldFate::mapped("instructions", key, note).with(Effect::Altered),
            None => FieldFate::kept("instructions", key),
        });
        inert
    }
}

/// Gemini CLI has no escape for `${word}`, and an agent that holds one fails when it runs.
fn defuse_gemini(text: &str) -> Cow<'_, str> {
    let (mut inert, mut copied) = (String::new(), 0);
    for slot in template_slots(text) {
        inert += &format!(
            "{}${{ {} }}",
            &text[copied..slot.start],
            &text[slot.start + 2..slot.end - 1]
        );
        copied = slot.end;
    }
    if copied == 0 {
        text.into()
    } else {
        (inert + &text[copied..]).into()
    }
}

/// Copilot would attach a file or a tool, or fill in a path of the user's machine.
fn defuse_copilot(text: &str) -> Cow<'_, str> {
    const LIVE: [(&str, &str); 5] = [
        ("#file:", "# file:"),
        ("#tool:", "# tool:"),
        ("{{cwd}}", "{{ cwd }}"),
        ("{{homedir}}", "{{ homedir }}"),
        ("{{configDir}}", "{{ configDir }}"),
    ];
    LIVE.iter()
        .fold(text.into(), |text: Cow<'_, str>, (live, inert)| {
            if text.contains(live) {
                text.replace(live, inert).into()
            } else {
                text
            }
        })
}

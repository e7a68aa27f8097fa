//! `${word}` in instructions, which some tools fill in. They have no escape for it, and fail on an unknown word.

use std::ops::Range;

use super::lint::Lint;
use crate::edit::{self, Edit};
use crate::prose;

/// Whether a tool takes this word for an input, and has no value for it.
pub type IsMissing = fn(&str) -> bool;

/// Each `${word}` in `text` that the tool would fail on.
fn slots(text: &str, is_missing: IsMissing) -> impl Iterator<Item = Range<usize>> {
    memchr::memmem::find_iter(text.as_bytes(), "${").filter_map(move |start| {
        let rest = &text[start + 2..];
        let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?;
        let is_slot = length > 0 && rest[length..].starts_with('}');
        (is_slot && is_missing(&rest[..length])).then(|| start..start + length + 3)
    })
}

/// Reports the first slot in an agent's body that nothing fills.
pub fn check(lint: &mut Lint<'_, '_>, is_missing: IsMissing) {
    let body = lint.agent.body;
    if let Some(Edit { span, text }) = rewrites(body, is_missing).into_iter().next() {
        let offset = lint.report.text().len() - body.len() + span.start;
        let cause = format!(
            "it takes `{}` for an input that nobody supplies",
            &body[span]
        );
        lint.fail_to_start(offset, &cause, &format!("write `{text}`"));
    }
}

/// `text` with each slot in a spelling that means the same to its reader, and what was done.
pub fn escape(text: &str, is_missing: IsMissing) -> Option<(String, String)> {
    let edits = rewrites(text, is_missing);
    let first = edits.first()?;
    let note = format!(
        "`{}` became `{}`, and so on, since the tool would take it for an input",
        &text[first.span.clone()],
        first.text
    );
    Some((edit::apply(text, &edits), note))
}

fn rewrites(text: &str, is_missing: IsMissing) -> Vec<Edit> {
    let mut edits = Vec::new();
    if slots(text, is_missing).next().is_none() {
        return edits;
    }
    for (line, language) in prose::lines(text) {
        for slot in slots(line.text, is_missing) {
            let word = &line.text[slot.start + 2..slot.end - 1];
            let spelling = respell(word, &line.text[slot.end..], language.unwrap_or_default());
            let start = line.span.start;
            edits.push(Edit::new(start + slot.start..start + slot.end, spelling));
        }
    }
    edits
}

/// Spaces inside the braces are fine in an expression and an error in a shell, which has two other forms.
fn respell(word: &str, following: &str, language: &str) -> String {
    const SHELLS: &[&str] = &["bash", "console", "dockerfile", "sh", "shell", "zsh"];
    const EXPRESSIONS: &[&str] = &[
        "dart",
        "groovy",
        "hcl",
        "javascript",
        "js",
        "jsx",
        "kotlin",
        "scala",
        "svelte",
        "terraform",
        "tf",
        "ts",
        "tsx",
        "typescript",
        "vue",
    ];

    let is_in = |languages: &[&str]| languages.iter().any(|it| it.eq_ignore_ascii_case(language));
    let is_camel_case = word.starts_with(char::is_lowercase) && word.contains(char::is_uppercase);
    if is_in(EXPRESSIONS) || (is_camel_case && !is_in(SHELLS)) {
        return format!("${{ {word} }}");
    }
    let needs_braces = following
        .starts_with(|c: char| c.is_ascii_alphanumeric() || "_[".contains(c))
        || (word.len() > 1 && word.starts_with(|c: char| c.is_ascii_digit()));
    if needs_braces {
        format!("${{{word}-}}")
    } else {
        format!("${word}")
    }
}

//! `${word}` in instructions, which some tools fill in. They have no escape for it, and fail on an unknown word.

use std::borrow::Cow;
use std::ops::Range;

use super::lint::Lint;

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
    if let Some(slot) = slots(body, is_missing).next() {
        let offset = lint.report.text().len() - body.len() + slot.start;
        let cause = format!(
            "it takes `{}` for an input that nobody supplies",
            &body[slot]
        );
        lint.refuse(offset, &cause, "put spaces inside the braces");
    }
}

/// `text` with spaces inside the braces of each slot.
pub fn escape<'a>(text: &'a str, is_missing: IsMissing) -> Cow<'a, str> {
    let (mut escaped, mut copied) = (String::new(), 0);
    for slot in slots(text, is_missing) {
        let word = &text[slot.start + 2..slot.end - 1];
        escaped.extend([&text[copied..slot.start], "${ ", word, " }"]);
        copied = slot.end;
    }
    if copied == 0 {
        text.into()
    } else {
        (escaped + &text[copied..]).into()
    }
}

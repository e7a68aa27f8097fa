//! Characters that a model reads and a person does not see.

use std::borrow::Cow;
use std::ops::Range;

use super::INVISIBLE_UNICODE;
use crate::diagnostic::{Diagnostic, Severity};
use crate::source;

/// The three flags that are spelled with tag characters, after U+1F3F4.
const FLAG_TAGS: [&str; 3] = ["gbeng\x7f", "gbsct\x7f", "gbwls\x7f"];
const FIRST_TAG: u32 = 0xE0000;

/// Invisible characters in a row that the text around them does not explain.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Run {
    pub span: Range<usize>,
    pub severity: Severity,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// Stands for an ASCII character, so a run of them can spell a whole instruction.
    Tag,
    /// Shows the text after it in another order than it is read in.
    DirectionOverride,
    IdeographSelector,
    VariationSelector,
    Joiner,
    DirectionMark,
    Blank,
}

/// `text` with each unexplained invisible character as `[U+200B]`, and tag characters as what they spell.
pub fn reveal(text: &str) -> Cow<'_, str> {
    let (mut revealed, mut copied) = (String::new(), 0);
    for Run { span, .. } in runs(text) {
        revealed.extend([&text[copied..span.start], &describe(&text[span.clone()])]);
        copied = span.end;
    }
    if copied == 0 {
        return text.into();
    }
    (revealed + &text[copied..]).into()
}

fn describe(run: &str) -> String {
    let characters: Vec<_> = run.chars().collect();
    let group = |group: &[char]| match group {
        [first, _, ..] => format!(
            "[U+{:04X}… hidden text: {}]",
            u32::from(*first),
            spelled(group.iter().copied()).escape_debug()
        ),
        _ => group
            .iter()
            .map(|&c| format!("[U+{:04X}]", u32::from(c)))
            .collect(),
    };
    let are_tags = |a: &char, b: &char| [a, b].iter().all(|&&c| kind(c) == Some(Kind::Tag));
    characters.chunk_by(are_tags).map(group).collect()
}

/// The ASCII that tag characters stand for.
fn spelled(tags: impl Iterator<Item = char>) -> String {
    tags.filter_map(|tag| char::from_u32(u32::from(tag).checked_sub(FIRST_TAG)?))
        .collect()
}

pub fn runs(text: &str) -> impl Iterator<Item = Run> {
    let text = if text.is_ascii() { "" } else { text };
    let lines = source::lines(text).filter(|line| !line.text.is_ascii());
    lines.flat_map(|line| runs_in_line(line.text, line.span.start))
}

fn runs_in_line(line: &str, line_start: usize) -> Vec<Run> {
    let mut found = Vec::new();
    let (mut searched, mut has_right_to_left) = (0, None);
    while let Some(skipped) = line[searched..].find(|c| kind(c).is_some()) {
        let start = searched + skipped;
        let rest = &line[start..];
        let run = &rest[..rest.find(|c| kind(c).is_none()).unwrap_or(rest.len())];
        searched = start + run.len();
        let context = Context {
            before: line[..start].chars().next_back(),
            after: &line[searched..],
            has_right_to_left: *has_right_to_left
                .get_or_insert_with(|| line.contains(is_right_to_left)),
        };
        if context.explains(run) {
            continue;
        }
        let can_hide_text = run.chars().filter_map(kind).min() <= Some(Kind::IdeographSelector);
        found.push(Run {
            span: line_start + start..line_start + searched,
            severity: if can_hide_text {
                Severity::Error
            } else {
                Severity::Warning
            },
        });
    }
    found
}

impl Run {
    pub(super) fn has_tags(&self, text: &str) -> bool {
        text[self.span.clone()].contains(|c| kind(c) == Some(Kind::Tag))
    }

    /// `text` is the one that the run was found in.
    pub(super) fn diagnostic(&self, text: &str) -> Diagnostic {
        let characters = text[self.span.clone()].chars();
        let worst = characters
            .clone()
            .min_by_key(|&c| kind(c))
            .unwrap_or_default();
        let code = format!("U+{:04X}", u32::from(worst));
        let message = match (kind(worst), characters.count()) {
            (Some(Kind::Tag), _) => format!(
                "text is hidden here in Unicode tag characters ({code}), which a model reads"
            ),
            (Some(Kind::DirectionOverride), _) => {
                format!(
                    "a direction override ({code}) shows this line in another order than a model reads it"
                )
            }
            (_, 1) => format!("there is an invisible character here ({code})"),
            (_, count) => format!("there are {count} invisible characters here, such as {code}"),
        };
        Diagnostic::new(&INVISIBLE_UNICODE, message)
            .with_severity(self.severity)
            .with_hint("type this part of the line again, and check where the file came from")
    }
}

/// What stands around a run on its line.
struct Context<'a> {
    before: Option<char>,
    after: &'a str,
    has_right_to_left: bool,
}

impl Context<'_> {
    fn explains(&self, run: &str) -> bool {
        let before = self.before.unwrap_or(' ');
        let next = self.after.chars().next().unwrap_or(' ');
        let joins_emoji = is_emoji(before) && is_emoji(next);
        let characters: Vec<_> = run.chars().take(3).collect();
        match characters[..] {
            ['\u{fe0f}', '\u{200d}'] => joins_emoji,
            // Markdown has no other way to show a code fence inside a code block.
            ['\u{200b}'] => self.after.starts_with("```") || is_written_without_spaces(before),
            [only] => match kind(only) {
                Some(Kind::Joiner) => joins_emoji || needs_joiners(before) || needs_joiners(next),
                Some(Kind::VariationSelector) => !before.is_ascii() || next == '\u{20e3}',
                Some(Kind::IdeographSelector) => is_ideograph(before),
                Some(Kind::DirectionMark) => self.has_right_to_left,
                _ => false,
            },
            _ => {
                let are_tags = run.chars().all(|c| kind(c) == Some(Kind::Tag));
                before == '\u{1f3f4}' && are_tags && FLAG_TAGS.contains(&&*spelled(run.chars()))
            }
        }
    }
}

fn kind(character: char) -> Option<Kind> {
    Some(match u32::from(character) {
        0..0xAD => return None,
        0xE0000..=0xE007F => Kind::Tag,
        0x202A..=0x202E | 0x2066..=0x2069 => Kind::DirectionOverride,
        0xE0100..=0xE01EF => Kind::IdeographSelector,
        0xFE00..=0xFE0F => Kind::VariationSelector,
        0x200C | 0x200D => Kind::Joiner,
        0x061C | 0x200E | 0x200F => Kind::DirectionMark,
        0xAD
        | 0x034F
        | 0x115F
        | 0x1160
        | 0x200B
        | 0x2060..=0x2064
        | 0x206A..=0x206F
        | 0x3164
        | 0xFEFF
        | 0xFFA0
        | 0xFFF9..=0xFFFB => Kind::Blank,
        _ => return None,
    })
}

fn is_emoji(character: char) -> bool {
    matches!(u32::from(character), 0x2190..=0x2BFF | 0x1F000..=0x1FAFF)
}

fn is_right_to_left(character: char) -> bool {
    kind(character).is_none()
        && matches!(u32::from(character), 0x0590..=0x08FF | 0xFB1D..=0xFDFF | 0xFE70..=0xFEFC)
}

/// Hebrew, Arabic, the scripts of India and South-East Asia, and Mongolian.
fn needs_joiners(character: char) -> bool {
    is_right_to_left(character) || matches!(u32::from(character), 0x0900..=0x109F | 0x1780..=0x18AF)
}

/// Thai, Lao, Tibetan, Myanmar and Khmer mark the end of a word with a zero-width space.
fn is_written_without_spaces(character: char) -> bool {
    matches!(u32::from(character), 0x0E00..=0x109F | 0x1780..=0x17FF)
}

fn is_ideograph(character: char) -> bool {
    matches!(u32::from(character), 0x3400..=0x9FFF | 0xF900..=0xFAFF | 0x20000..=0x3FFFF)
}

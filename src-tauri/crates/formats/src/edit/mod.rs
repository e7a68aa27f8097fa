//! Changes to a file's text by span, so that comments, layout and line endings all stay.

pub mod agent;
mod field;

use std::ops::Range;

pub use self::field::set_field;
use crate::diagnostic::Diagnostic;
use crate::source::{self, Position};
use crate::yaml::{self, Node, Value};
use crate::{frontmatter, repair};

/// Replaces the bytes of `span` with `text`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    pub span: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn new(span: Range<usize>, text: impl Into<String>) -> Self {
        Self {
            span,
            text: text.into(),
        }
    }
}

/// Applies edits that are in reading order and do not overlap.
pub fn apply<'a>(text: &str, edits: impl IntoIterator<Item = &'a Edit>) -> String {
    let mut edited = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in edits {
        edited += &text[copied..edit.span.start];
        edited += &edit.text;
        copied = edit.span.end;
    }
    edited + &text[copied..]
}

/// The edit that gives a top-level key of the frontmatter the YAML `value`, or removes the key.
/// A value that begins with a line break is a block.
/// A new key goes below `description`. Mistakes that [`repair`] understands are tolerated, and left as they are.
pub fn set_key(text: &str, key: &str, value: Option<&str>) -> Result<Edit, Box<Diagnostic>> {
    let header = frontmatter::split(text)
        .map_err(|error| error.diagnostic(text))?
        .header;
    let root = repair::parse(text, header.clone())?.root;
    let newline = newline_before(text, header.start);
    if text[root.span.clone()].starts_with('{')
        || !matches!(root.value, Value::Map(_) | Value::Null)
    {
        let problem = Diagnostic::new(
            &yaml::YAML_SYNTAX,
            "the frontmatter is not one `key: value` to a line",
        );
        return Err(problem.at(Position::of(text, root.span.start)).into());
    }
    Ok(match (root.entry(key), value) {
        (Some(entry), Some(value)) => replace_value(text, entry, value),
        (Some(entry), None) => Edit::new(entry_lines(text, entry), ""),
        (None, Some(value)) => {
            let above = root
                .entry("description")
                .map(|entry| entry_lines(text, entry));
            let at = above.as_ref().map_or(header.end, |lines| lines.end);
            let first_key = root
                .as_map()
                .and_then(<[_]>::first)
                .map(|entry| entry.key_span.start);
            let indent = first_key.map_or("", |start| &text[line_start(text, start)..start]);
            Edit::new(
                at..at,
                format!("{indent}{key}:{}{newline}", after_colon(value)),
            )
        }
        (None, None) => Edit::new(0..0, ""),
    })
}

/// `text` as a YAML scalar on one line, in quotes only when some parser would misread it without.
pub fn scalar(text: &str) -> String {
    // YAML 1.1 parsers, which other tools use, take these for booleans.
    const BOOLEANS: [&str; 6] = ["y", "n", "yes", "no", "on", "off"];
    let line = format!("key: {text}");
    let reads_back = || {
        yaml::parse(&line, 0..line.len())
            .is_ok_and(|root| root.get("key").and_then(Node::as_str) == Some(text))
    };
    let is_plain = text.starts_with(char::is_alphabetic)
        && !text.contains(needs_escape)
        && !BOOLEANS.iter().any(|word| word.eq_ignore_ascii_case(text))
        && reads_back();
    if is_plain {
        text.to_owned()
    } else {
        quoted(text)
    }
}

/// `text` in the kind of quotes that changes it least.
pub fn quoted(text: &str) -> String {
    if text.contains(['"', '\\']) && !text.contains(needs_escape) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    let escape = |character| match character {
        '"' | '\\' => format!("\\{character}"),
        '\n' => "\\n".to_owned(),
        _ if needs_escape(character) => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// Where the line holding `offset` starts.
pub(crate) fn line_start(text: &str, offset: usize) -> usize {
    text[..offset]
        .rfind(['\n', '\r'])
        .map_or(0, |ending| ending + 1)
}

/// Where the line after the one holding `offset` starts.
pub(crate) fn next_line(text: &str, offset: usize) -> usize {
    offset
        + source::lines(&text[offset..])
            .next()
            .map_or(0, |line| line.next)
}

fn needs_escape(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
}

fn newline_before(text: &str, line_start: usize) -> &str {
    let length = if text[..line_start].ends_with("\r\n") {
        2
    } else {
        1
    };
    &text[line_start - length..line_start]
}

pub(crate) fn replace_value(text: &str, entry: &yaml::Entry, value: &str) -> Edit {
    let key_end = entry.key_span.end;
    let past_colon = key_end + text[key_end..].find(':').map_or(0, |colon| colon + 1);
    let end = value_end(text, entry).max(past_colon);
    let start = entry.value.span.start.clamp(past_colon, end);
    let gap = &text[past_colon..start];
    let is_block = value.starts_with('\n');
    if !is_block && start < end && !gap.is_empty() && gap.trim_matches([' ', '\t']).is_empty() {
        Edit::new(start..end, value)
    } else {
        Edit::new(past_colon..end, after_colon(value))
    }
}

fn after_colon(value: &str) -> String {
    let space = if value.starts_with('\n') { "" } else { " " };
    format!("{space}{value}")
}

/// A block scalar's span runs on over the blank lines below it.
fn value_end(text: &str, entry: &yaml::Entry) -> usize {
    text[..entry.value.span.end.max(entry.key_span.end)]
        .trim_end()
        .len()
}

fn entry_lines(text: &str, entry: &yaml::Entry) -> Range<usize> {
    line_start(text, entry.key_span.start)..next_line(text, value_end(text, entry))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[track_caller]
    fn check(header: &str, value: Option<&str>, expected: &str) {
        for ending in ["\n", "\r\n"] {
            let file =
                |header: &str| format!("---\n{header}---\n\nmodel: body\n").replace('\n', ending);
            let text = file(header);
            assert_eq!(
                apply(&text, [&set_key(&text, "model", value).unwrap()]),
                file(expected)
            );
        }
    }

    #[test]
    fn setting_a_key_changes_only_its_value() {
        check(
            "# top\nmodel:   a/b   # why\nx: 1\n",
            Some("c/d"),
            "# top\nmodel:   c/d   # why\nx: 1\n",
        );
        check("\"model\": 'a/b'\n", Some("c/d"), "\"model\": c/d\n");
        check(
            "model: # none yet\nx: 1\n",
            Some("c/d"),
            "model: c/d # none yet\nx: 1\n",
        );
        check(
            "model: >-\n  a/b\n\nx: 1\n",
            Some("c/d"),
            "model: c/d\n\nx: 1\n",
        );
        check(
            "model:\n  - a\n  - b\nx: 1\n",
            Some("c/d"),
            "model: c/d\nx: 1\n",
        );
    }

    #[test]
    fn a_new_key_goes_below_the_description() {
        let prose = "description: |\n  model: prose\n";
        check(
            &format!("{prose}\nx: 1\n"),
            Some("c/d"),
            &format!("{prose}model: c/d\n\nx: 1\n"),
        );
        check(
            "  x:\n    model: nested\n",
            Some("c/d"),
            "  x:\n    model: nested\n  model: c/d\n",
        );
        check("", Some("c/d"), "model: c/d\n");
    }

    #[test]
    fn removing_a_key_takes_its_lines() {
        check(
            "a: 1\nmodel: a/b # why\n# next\nx: 1\n",
            None,
            "a: 1\n# next\nx: 1\n",
        );
        check("a: 1\nmodel:\n", None, "a: 1\n");
        check("a: 1\n", None, "a: 1\n");
    }

    #[test]
    fn slips_elsewhere_are_left_as_they_are() {
        check(
            "description: a: b\nmodel: x\n",
            Some("c/d"),
            "description: a: b\nmodel: c/d\n",
        );
        check(
            "description: a\n\nb\nx: 1\n",
            Some("c/d"),
            "description: a\n\nb\nmodel: c/d\nx: 1\n",
        );
    }

    #[test]
    fn a_header_in_braces_is_refused() {
        assert!(set_key("---\n{name: a, model: b}\n---\n", "model", None).is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_reads_back_from_its_scalar(text in "[a-c '\"\\\\:#\n\t\u{85}é*-]{0,12}|(?s).{0,8}") {
            let line = format!("key: {}", scalar(&text));
            let root = yaml::parse(&line, 0..line.len()).unwrap();
            prop_assert_eq!(root.get("key").and_then(Node::as_str), Some(text.as_str()));
        }
    }
}

//! Finds the YAML header and the body of a Markdown definition.

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Report};
use crate::source::{self, Line, Position};
use crate::yaml::Node;

crate::codes! {
    /// The file does not begin with a `---` line, so it is not an agent.
    MISSING_FRONTMATTER = Error "missing-frontmatter";
    /// The frontmatter has no closing line that is exactly `---`.
    UNCLOSED_FRONTMATTER = Error "unclosed-frontmatter";
    /// An unquoted description holds ` #`, as in `ticket #12`, and YAML takes the rest for a comment.
    CUT_DESCRIPTION = Warning "cut-description";
}

pub(crate) const HIDDEN_BY_LINE_ONE: &str =
    "line 1 hides the frontmatter, which must be at the top of the file";

const FENCE: &str = "---";

/// Byte ranges of a file's two parts. The fences belong to neither.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sections {
    pub header: Range<usize>,
    pub body: Range<usize>,
}

impl Sections {
    /// The body as an agent gets it: trimmed, with LF line endings.
    pub fn instructions(&self, text: &str) -> String {
        source::normalize_newlines(text[self.body.clone()].trim()).into_owned()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FenceError {
    Missing,
    Unclosed { opened_at: usize },
}

impl FenceError {
    pub fn diagnostic(self, text: &str) -> Diagnostic {
        match self {
            Self::Missing if text.contains('\0') => Diagnostic::new(
                &source::INVALID_ENCODING,
                "the file is not UTF-8 text: it holds NUL bytes",
            )
            .with_hint("save it as UTF-8"),
            Self::Missing if is_misplaced(text) => Diagnostic::new(&MISSING_FRONTMATTER, HIDDEN_BY_LINE_ONE)
            .with_hint("remove what stands above the first `---`, such as a comment, a title or a code fence"),
            Self::Missing => Diagnostic::new(&MISSING_FRONTMATTER, "the file has no frontmatter")
                .with_hint(
                    "begin it with `---`, `name:` and `description:` lines and another `---`",
                ),
            Self::Unclosed { opened_at } => {
                Diagnostic::new(&UNCLOSED_FRONTMATTER, "the frontmatter never ends")
                    .at(Position::of(text, opened_at))
                    .with_hint("add a line that is exactly `---` before the instructions")
            }
        }
    }
}

pub fn split(text: &str) -> Result<Sections, FenceError> {
    let mut lines = source::lines(text).skip_while(|line| line.text.trim().is_empty());
    let opening = lines.next().filter(is_fence).ok_or(FenceError::Missing)?;
    let closing = closing_fence(lines).ok_or(FenceError::Unclosed {
        opened_at: opening.span.start,
    })?;
    Ok(Sections {
        header: opening.next..closing.span.start,
        body: closing.next..text.len(),
    })
}

/// Warns when a comment follows an unquoted description with no space after its `#`, which is rarely meant.
pub(crate) fn check_cut_description(header: &Node, report: &mut Report<'_>) {
    let Some(description) = header.get("description").filter(|it| it.as_str().is_some()) else {
        return;
    };
    let (text, span) = (report.text(), &description.span);
    let is_quoted = text
        .get(span.clone())
        .is_none_or(|it| it.starts_with(['"', '\'']) || it.ends_with('\n'));
    let rest = text
        .get(span.end..)
        .unwrap_or_default()
        .trim_start_matches([' ', '\t']);
    let is_cut = rest
        .strip_prefix('#')
        .is_some_and(|it| it.starts_with(|c: char| !c.is_whitespace()));
    if is_cut && !is_quoted {
        let message =
            "YAML takes this `#` for the start of a comment, so the description ends before it";
        report.add(
            &CUT_DESCRIPTION,
            text.len() - rest.len(),
            message,
            "put quotes around the whole description",
        );
    }
}

/// An indented `---` may be a stray space or a line of a long value. Mistaking the second for the
/// first would cut off the restrictions below it, so it closes only when no key follows it.
fn closing_fence<'a>(lines: impl Iterator<Item = Line<'a>>) -> Option<Line<'a>> {
    let mut indented = None;
    let mut prose_follows = false;
    let mut key_follows = false;
    for line in lines {
        match (is_fence(&line), line.text.starts_with(char::is_whitespace)) {
            (true, false) => {
                return indented
                    .filter(|_| prose_follows && !key_follows)
                    .or(Some(line));
            }
            (true, true) => indented = indented.or(Some(line)),
            (false, false) if indented.is_some() && !line.text.is_empty() => {
                key_follows |= starts_with_key(line.text);
                prose_follows = true;
            }
            (false, _) => {}
        }
    }
    indented.filter(|_| !key_follows)
}

/// Whether a text that does not begin with frontmatter has it further down.
pub fn is_misplaced(text: &str) -> bool {
    source::lines(text)
        .skip_while(|line| !is_fence(line))
        .skip(1)
        .take_while(|line| !is_fence(line))
        .find(|line| !line.text.is_empty() && !line.text.starts_with("# "))
        .is_some_and(|line| starts_with_key(line.text))
}

fn is_fence(line: &Line<'_>) -> bool {
    line.text.trim() == FENCE
}

/// Keys begin in lower case in every format, which tells them from prose such as `Rules:`.
fn starts_with_key(line: &str) -> bool {
    line.split_once(':').is_some_and(|(key, _)| {
        let key = key.trim_end().trim_matches(['"', '\'']);
        key.starts_with(|first: char| first.is_ascii_lowercase()) && !key.contains(' ')
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(text: &str) -> (&str, String) {
        let sections = split(text).unwrap();
        (
            text[sections.header.clone()].trim(),
            sections.instructions(text),
        )
    }

    #[test]
    fn space_around_fences_changes_nothing() {
        for text in [
            "---\na: 1\n---\nBody",
            "\n \n---  \r\na: 1\r\n---\t\r\n\r\nBody\r\n",
            "  ---\na: 1\n ---\nBody\n",
            "---\ra: 1\r---\rBody",
        ] {
            assert_eq!(parts(text), ("a: 1", "Body".into()), "{text:?}");
        }
    }

    #[test]
    fn rules_in_the_body_stay_in_the_body() {
        assert_eq!(parts("---\na: 1\n---\nOne\n---\nTwo").1, "One\n---\nTwo");
        assert_eq!(
            parts("---\na: 1\n ---\nRules: one\n---\nTwo").1,
            "Rules: one\n---\nTwo"
        );
    }

    #[test]
    fn dashes_inside_a_value_do_not_close() {
        for header in [
            "a: |\n  x\n  ---\n  y\ntools: read",
            "a: |\n  x\n  ---",
            "a: x --- y\n----\n---z",
        ] {
            assert_eq!(
                parts(&format!("---\n{header}\n---\nBody")),
                (header, "Body".into())
            );
        }
    }

    #[test]
    fn a_header_below_something_else_is_pointed_out() {
        let hint = |text| FenceError::Missing.diagnostic(text).hint.unwrap();
        assert!(
            hint("```markdown\n---\nname: a\n---\nGo.\n```")
                .starts_with("remove what stands above")
        );
        assert!(hint("# Notes\n---\nMore notes").starts_with("begin it with"));
    }

    #[test]
    fn missing_and_unclosed_differ() {
        assert_eq!(split("# Notes\n---\n"), Err(FenceError::Missing));
        assert_eq!(
            split("\n---\na: 1\n--- x\n"),
            Err(FenceError::Unclosed { opened_at: 1 })
        );
        assert_eq!(
            split("---\na: |\n  ---\ntools: read\nBody"),
            Err(FenceError::Unclosed { opened_at: 0 })
        );
    }
}

//! The slips that people make in one frontmatter entry, and the edit that repairs each.

use std::collections::HashSet;

use super::entries::{Entry, Line, is_restriction};
use crate::edit::{Edit, next_line, quoted};

/// What is wrong with an entry, and how to repair it.
pub(super) struct Proposal {
    pub problem: &'static str,
    pub remedy: &'static str,
    pub edits: Vec<Edit>,
}

/// The repairs worth trying, least invasive first. The caller keeps the first that makes the entry parse.
pub(super) fn proposals(
    text: &str,
    entry: &Entry,
    anchors: &HashSet<&str>,
) -> impl Iterator<Item = Proposal> {
    let (tabs, symbols) = (untab(entry), quote_symbols(entry, anchors));
    let mut structural = [tabs.clone(), symbols].concat();
    structural.sort_by_key(|edit| edit.span.start);
    let space = space_after_colon(entry);
    let needs_space = !space.is_empty();
    let candidates = [
        ("is indented with tabs", "Indent with spaces", tabs),
        (
            "has an unquoted value that starts with a YAML symbol",
            "Quote the value",
            structural,
        ),
        (
            "is text that YAML cannot read without quotes",
            "Quote the value",
            quote_value(entry, anchors),
        ),
        (
            "runs over several lines that YAML cannot read",
            "Make it a text block",
            text_block(text, entry),
        ),
    ];
    let bare = needs_space.then_some(("has no space after its colon", "Add the space", Vec::new()));
    bare.into_iter()
        .chain(
            candidates
                .into_iter()
                .filter(|(.., edits)| !edits.is_empty()),
        )
        .map(move |(problem, remedy, edits)| Proposal {
            problem,
            remedy,
            edits: [space.clone(), edits].concat(),
        })
}

pub(super) fn drop_repeat(text: &str, entry: &Entry) -> Proposal {
    let lines = entry.first.start..next_line(text, entry.span().end);
    Proposal {
        problem: "is written twice",
        remedy: "Remove the repeat",
        edits: vec![Edit::new(lines, "")],
    }
}

fn space_after_colon(entry: &Entry) -> Vec<Edit> {
    let (colon, value) = (entry.after_colon(), entry.value());
    let gap = &entry.first.text[colon - entry.first.start..];
    if value.text.is_empty() || gap.starts_with([' ', '\t']) {
        return Vec::new();
    }
    vec![Edit::new(colon..value.start, " ")]
}

/// Tabs mixed with spaces are left alone: the nesting would depend on how wide a tab is.
fn untab(entry: &Entry) -> Vec<Edit> {
    let filled = || entry.rest.iter().filter(|line| !line.is_blank());
    if filled()
        .any(|line| line.indentation().contains(' ') || is_misplaced_restriction(entry, line))
    {
        return Vec::new();
    }
    filled()
        .map(|line| (line.start, line.indentation().len()))
        .filter(|&(_, tabs)| tabs > 0)
        .map(|(start, tabs)| Edit::new(start..start + tabs, "  ".repeat(tabs)))
        .collect()
}

fn is_misplaced_restriction(entry: &Entry, line: &Line) -> bool {
    entry.key == "description" && line.may_restrict()
}

/// Quotes each key, value or list item such as `*`, `*.env` or `@scope/name`.
fn quote_symbols(entry: &Entry, anchors: &HashSet<&str>) -> Vec<Edit> {
    if entry.key == "description" {
        return Vec::new();
    }
    std::iter::once(entry.first)
        .chain(entry.rest.iter().copied())
        .flat_map(|line| scalars(without_comment(line.tail(0))))
        .filter(|scalar| {
            scalar.text.starts_with(['*', '@', '`', '%']) && !is_alias(scalar.text, anchors)
        })
        .map(|scalar| Edit::new(scalar.start..scalar.end(), quoted(scalar.text)))
        .collect()
}

/// The unquoted keys, values and list items on one line.
fn scalars(line: Line) -> Vec<Line> {
    let text = line.text;
    let head = |length: usize| Line {
        start: line.start,
        text: text[..length].trim_end(),
    };
    if text.starts_with("- ") {
        return scalars(line.tail(2));
    }
    if text.starts_with(['[', '{']) && text.ends_with([']', '}']) {
        let items = text[1..text.len() - 1]
            .split(',')
            .scan(line.start + 1, |next, item| {
                let start = *next;
                *next += item.len() + 1;
                Some(Line { start, text: item }.tail(0))
            });
        // A comma inside quotes is no separator, so quoted items must be whole.
        let items: Vec<Line> = items.collect();
        let is_whole = |item: &Line| {
            ['"', '\'']
                .iter()
                .all(|&q| item.text.matches(q).count() % 2 == 0)
        };
        return if items.iter().all(is_whole) {
            items.into_iter().flat_map(scalars).collect()
        } else {
            Vec::new()
        };
    }
    match text
        .find(": ")
        .or_else(|| text.strip_suffix(':').map(str::len))
    {
        _ if text.starts_with(['"', '\'']) => Vec::new(),
        Some(colon) => {
            let value = line.tail(colon + 1);
            let nested = if value.text.starts_with(['[', '{']) {
                scalars(value)
            } else {
                vec![value]
            };
            [vec![head(colon)], nested].concat()
        }
        None => vec![line],
    }
}

/// Quotes a value that fills one line. In a description, ` #` is text; elsewhere it opens a comment.
fn quote_value(entry: &Entry, anchors: &HashSet<&str>) -> Vec<Edit> {
    let is_prose = entry.key == "description";
    let value = if is_prose {
        entry.value()
    } else {
        without_comment(entry.value())
    };
    let is_safe = is_prose || is_plain_text(entry.key, value.text);
    let is_yaml_feature =
        is_alias(value.text, anchors) || (!is_prose && value.text.starts_with(['&', '!']));
    match intended_text(value.text) {
        Some(text) if entry.rest.is_empty() && is_safe && !is_yaml_feature => {
            vec![Edit::new(value.start..value.end(), quoted(&text))]
        }
        _ => Vec::new(),
    }
}

/// Whether reading `value` as one string hides no restriction, such as a mapping typed on one line.
fn is_plain_text(key: &str, value: &str) -> bool {
    if is_restriction(key) {
        let mut outside_parentheses = value
            .split(')')
            .map(|part| part.split('(').next().unwrap_or(part));
        return !outside_parentheses.any(|part| part.contains([':', '[', '{', '"', '\'']));
    }
    !value
        .split([' ', '\t', ',', '{'])
        .filter_map(|word| word.split_once(':'))
        .any(|(word, _)| is_restriction(word))
}

/// The text that the author meant, or nothing when a quote was opened and never closed.
fn intended_text(value: &str) -> Option<String> {
    let Some(quote) = value.chars().next().filter(|c| matches!(c, '"' | '\'')) else {
        return Some(value.to_owned());
    };
    let after = &value[1..];
    let Some(inner) = after.strip_suffix(quote) else {
        return after.contains(quote).then(|| value.to_owned());
    };
    // In `"A" and "B"` the outer quotes are part of the text; in `"say "A" now"` and `'it's'` they are not.
    let closes_early = inner.split_once(quote).is_some_and(|(before, after)| {
        !before.ends_with([' ', '\\'])
            && !after.starts_with(|c: char| c.is_alphanumeric() || c == quote)
    });
    Some(match quote {
        _ if closes_early => value.to_owned(),
        '"' => inner.replace("\\\"", "\""),
        _ => inner.replace("''", "'"),
    })
}

/// Turns a description of several lines into a block scalar, indenting only the lines that need it.
fn text_block(text: &str, entry: &Entry) -> Vec<Edit> {
    let value = entry.value();
    let filled = || entry.rest.iter().filter(|line| !line.is_blank());
    let spaces = |line: &Line| line.text.len() - line.text.trim_start_matches(' ').len();
    let Some(least) = filled().map(spaces).min() else {
        return Vec::new();
    };
    if entry.key != "description"
        || value.text.starts_with(['"', '\''])
        || filled().any(Line::may_restrict)
    {
        return Vec::new();
    }
    let has_header = matches!(value.text, "|" | "|-" | "|+" | ">" | ">-" | ">+");
    let opens_below = has_header || value.text.is_empty();
    let first_below = filled()
        .next()
        .map(spaces)
        .filter(|&width| opens_below && width > 0);
    let width = first_below.unwrap_or(if least > 0 { least } else { 2 });
    // Indented lines with no gap were wrapped to fit; anything else has line breaks that matter.
    let style = if least > 0 && filled().count() == entry.rest.len() {
        ">-"
    } else {
        "|-"
    };
    let header = match value.text {
        _ if has_header => None,
        "" => Some(Edit::new(
            entry.after_colon()..entry.first.end(),
            format!(" {style}"),
        )),
        _ => {
            let newline = &text[entry.first.end()..entry.rest[0].start];
            Some(Edit::new(
                value.start..value.start,
                format!("{style}{newline}{}", " ".repeat(width)),
            ))
        }
    };
    let indents = filled().filter(|line| spaces(line) < width);
    header
        .into_iter()
        .chain(
            indents.map(|line| Edit::new(line.start..line.start, " ".repeat(width - spaces(line)))),
        )
        .collect()
}

fn without_comment(line: Line) -> Line {
    let end = if line.text.starts_with('#') {
        Some(0)
    } else {
        line.text.find(" #")
    };
    Line {
        start: line.start,
        text: line.text[..end.unwrap_or(line.text.len())].trim_end(),
    }
}

/// A `*name` whose anchor exists is a real alias: quoting it would change what the author meant.
fn is_alias(scalar: &str, anchors: &HashSet<&str>) -> bool {
    scalar
        .strip_prefix('*')
        .is_some_and(|name| anchors.contains(name))
}

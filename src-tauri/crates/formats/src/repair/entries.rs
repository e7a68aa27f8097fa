//! Splits a frontmatter that YAML refuses into its top-level entries, by the look of its lines.

use std::ops::Range;

use crate::source;

/// Keys that limit what an agent may do in any format, lowercase and without separators.
const RESTRICTIONS: &[&str] = &[
    "agents",
    "allowedtools",
    "approvalpolicy",
    "authorizationmode",
    "deniedtools",
    "disable",
    "disabled",
    "disablemodelinvocation",
    "disallowedtools",
    "excludetools",
    "hooks",
    "isolation",
    "maxiterations",
    "maxsteps",
    "maxturns",
    "mcpservers",
    "permission",
    "permissionmode",
    "permissions",
    "readonly",
    "sandboxmode",
    "sessioncapabilities",
    "skills",
    "steps",
    "stricttoolslist",
    "timeout",
    "timeoutmins",
    "tools",
    "workspace",
];

/// Other keys that are known to be keys even when the space after their colon is missing.
const COMMON_KEYS: &[&str] = &[
    "color",
    "description",
    "model",
    "name",
    "reasoning",
    "schemaVersion",
];

/// Labels of the sample dialogues that people paste into a description.
const SPEAKERS: &[&str] = &[
    "assistant",
    "commentary",
    "context",
    "example",
    "examples",
    "human",
    "user",
];

/// One line of the text, without its line ending.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub start: usize,
    pub text: &'a str,
}

/// A top-level key and the lines that belong to it, short of trailing blank lines and comments.
pub(super) struct Entry<'a> {
    pub key: &'a str,
    pub first: Line<'a>,
    pub rest: Vec<Line<'a>>,
}

pub(super) fn split(text: &str, header: Range<usize>) -> Vec<Entry<'_>> {
    let mut entries: Vec<Entry> = Vec::new();
    for line in lines(text, header.clone()) {
        let continues_prose = |key| {
            entries
                .last()
                .is_some_and(|entry| entry.key == "description")
                && reads_as_prose(key, &text[line.start..header.end])
        };
        match line.key().filter(|key| !continues_prose(key)) {
            Some(key) => entries.push(Entry {
                key,
                first: line,
                rest: Vec::new(),
            }),
            None => entries
                .last_mut()
                .into_iter()
                .for_each(|entry| entry.rest.push(line)),
        }
    }
    for entry in &mut entries {
        while entry
            .rest
            .pop_if(|line| line.is_blank() || line.text.starts_with('#'))
            .is_some()
        {}
    }
    entries
}

pub(super) fn is_restriction(key: &str) -> bool {
    RESTRICTIONS.contains(
        &key.to_ascii_lowercase()
            .replace(['-', '_', ' '], "")
            .as_str(),
    )
}

impl<'a> Line<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub fn indentation(&self) -> &'a str {
        &self.text[..self.text.len() - self.text.trim_start_matches([' ', '\t']).len()]
    }

    /// The part of the line from byte `offset` on, trimmed.
    pub fn tail(&self, offset: usize) -> Line<'a> {
        let text = self.text[offset..].trim_start();
        Line {
            start: self.end() - text.len(),
            text: text.trim_end(),
        }
    }

    /// Whether the line may be a mistyped or misplaced restriction, which must never become prose.
    pub fn may_restrict(&self) -> bool {
        let content = self
            .text
            .trim_start_matches(|c: char| c.is_whitespace() || "-\"'".contains(c));
        let (word, after) = split_word(content);
        let assigns = after
            .trim_start_matches([' ', '\t', '"', '\''])
            .starts_with([':', '=', '：']);
        let placed_as_key =
            content.len() == self.text.len() && word.starts_with(char::is_lowercase);
        let labelled = content
            .split_once(':')
            .is_some_and(|(label, _)| is_restriction(label));
        labelled || (is_restriction(word) && (assigns || placed_as_key))
    }

    fn key(&self) -> Option<&'a str> {
        let (word, after) = split_word(self.text.trim_start_matches(['"', '\'']));
        let value = after
            .trim_start_matches([' ', '"', '\''])
            .strip_prefix(':')?;
        let spaced = value.is_empty() || value.starts_with([' ', '\t']);
        let is_key = spaced || is_restriction(word) || COMMON_KEYS.contains(&word);
        (is_key && word.starts_with(|c: char| c.is_ascii_alphabetic() || "$_".contains(c)))
            .then_some(word)
    }
}

impl<'a> Entry<'a> {
    pub fn span(&self) -> Range<usize> {
        self.first.start..self.rest.last().unwrap_or(&self.first).end()
    }

    /// The offset just past the key's colon.
    pub fn after_colon(&self) -> usize {
        self.first.start + self.first.text.find(':').map_or(0, |colon| colon + 1)
    }

    /// What follows the colon on the first line.
    pub fn value(&self) -> Line<'a> {
        self.first.tail(self.after_colon() - self.first.start)
    }
}

fn lines(text: &str, header: Range<usize>) -> impl Iterator<Item = Line<'_>> {
    let offset = header.start;
    source::lines(&text[header]).map(move |line| Line {
        start: offset + line.span.start,
        text: line.text,
    })
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(
        text.find(|c: char| !c.is_ascii_alphanumeric() && !"$-_".contains(c))
            .unwrap_or(text.len()),
    )
}

/// Whether a `label:` line after a description is more of it. `remainder` starts at that line.
fn reads_as_prose(label: &str, remainder: &str) -> bool {
    let inside_example = || {
        let next_tag = remainder.find("example>");
        next_tag.is_some_and(|tag| remainder[..tag].ends_with("</"))
    };
    let is_heading = label.starts_with(char::is_uppercase)
        && !COMMON_KEYS
            .iter()
            .any(|key| key.eq_ignore_ascii_case(label));
    !is_restriction(label) && (is_heading || SPEAKERS.contains(&label) || inside_example())
}

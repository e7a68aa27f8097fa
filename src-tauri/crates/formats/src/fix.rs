//! Fixes for the problems of a definition file: the certain ones, and suggestions for a person to accept.

use std::collections::HashSet;

use crate::diagnostic::Diagnostic;
use crate::edit::{self, Edit};
use crate::foreign::RECOVERED_YAML;
use crate::format::{Format, Tool};
use crate::semantics::{Resource, UNDECLARED_MUTATION};
use crate::source::{Position, TOO_LARGE};
use crate::yaml::{self, Entry, Node};
use crate::{frontmatter, repair};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fix {
    /// What it does, in the imperative: "Quote the value".
    pub title: String,
    pub problem: String,
    /// The first and last line of what it repairs.
    pub lines: (u32, u32),
    pub edits: Vec<Edit>,
}

impl Fix {
    /// Whether it may fix a problem on `line`. A YAML parser often reports a mistake one line late.
    pub fn is_near(&self, line: u32) -> bool {
        (self.lines.0..=self.lines.1 + 1).contains(&line)
    }
}

/// Whether a certain fix could fix `problem`, in a native file or in one of `tool`'s.
pub fn may_repair(problem: &Diagnostic, tool: Option<Tool>) -> bool {
    match tool {
        Some(tool) => tool.profile().behavior.parses_yaml && problem.code == RECOVERED_YAML.id,
        None => problem.is_error() && problem.code != TOO_LARGE.id,
    }
}

/// `text` with every certain fix made, and those fixes. `native` is its format when Rolecall runs it.
/// A frontmatter that would still not parse is left alone, since its meaning is in doubt.
pub fn apply_all(text: &str, native: Option<Format>) -> (String, Vec<Fix>) {
    /// One fix uncovers the next: the syntax, then a value's type, then the repeats in a list.
    const MOST_ROUNDS: usize = 3;

    let (mut text, mut made) = (text.to_owned(), Vec::new());
    for _round in 0..MOST_ROUNDS {
        let fixes = certain(&text, native);
        let fixed = edit::apply(&text, fixes.iter().flat_map(|fix| &fix.edits));
        if fixes.is_empty() || header(&fixed).is_none() {
            break;
        }
        text = fixed;
        made.extend(fixes);
    }
    (text, made)
}

/// The fixes that have one right answer, in reading order. None changes what the agent may do.
pub fn certain(text: &str, native: Option<Format>) -> Vec<Fix> {
    let Ok(sections) = frontmatter::split(text) else {
        return Vec::new();
    };
    let line = |offset| Position::of(text, offset).line;
    let repairs = repair::find(text, sections.header);
    if !repairs.is_empty() {
        let fix = |repair: repair::Repair| Fix {
            title: repair.remedy.to_owned(),
            problem: repair.problem,
            lines: (line(repair.span.start), line(repair.span.end)),
            edits: repair.edits,
        };
        return repairs.into_iter().map(fix).collect();
    }
    let Some((format, root)) = native.zip(header(text)) else {
        return Vec::new();
    };
    let fix = |entry: &Entry| {
        let (problem, title, edits) = typed_value(text, entry, format)
            .or_else(|| comma_list(text, entry, format))
            .or_else(|| repeated_items(text, entry, format))?;
        let lines = (line(entry.key_span.start), line(entry.value.span.end));
        Some(Fix {
            title: title.to_owned(),
            problem: format!("`{}` {problem}", entry.key),
            lines,
            edits,
        })
    };
    root.as_map()
        .unwrap_or_default()
        .iter()
        .filter_map(fix)
        .collect()
}

/// What probably repairs `diagnostic`. It may change what the agent can do, so a person must choose it.
pub fn suggested(text: &str, diagnostic: &Diagnostic) -> Option<Fix> {
    let (title, edit) = if diagnostic.code == UNDECLARED_MUTATION.id {
        (
            "Add `mutates-worktree: true`".to_owned(),
            edit::set_key(text, "mutates-worktree", Some("true")).ok()?,
        )
    } else {
        let meant = diagnostic
            .hint
            .as_deref()?
            .strip_prefix("did you mean `")?
            .split_once('`')?
            .0;
        let at = Position {
            line: diagnostic.line,
            column: diagnostic.column,
        }
        .offset_in(text);
        let written = text[at..].trim_start_matches(['"', '\'']);
        let word = match &diagnostic.value {
            Some(value) => written.starts_with(value).then_some(value.as_str())?,
            None => written
                .split(|c: char| c.is_whitespace() || ",]}\"'".contains(c))
                .next()?
                .trim_end_matches(':'),
        };
        let start = text.len() - written.len();
        (
            format!("Change to `{meant}`"),
            Edit::new(start..start + word.len(), meant),
        )
    };
    let lines = (diagnostic.line, diagnostic.line);
    Some(Fix {
        title,
        problem: diagnostic.message.clone(),
        lines,
        edits: vec![edit],
    })
}

/// What is wrong with a value, what to do, and the edits that do it.
type Mending = (&'static str, &'static str, Vec<Edit>);

fn header(text: &str) -> Option<Node> {
    yaml::parse(text, frontmatter::split(text).ok()?.header)
        .ok()
        .filter(|root| root.as_map().is_some())
}

fn typed_value(text: &str, entry: &Entry, format: Format) -> Option<Mending> {
    let value = entry
        .value
        .as_str()
        .filter(|_| text[entry.value.span.clone()].starts_with(['"', '\'']))?;
    let fits = match (format, entry.key.as_str()) {
        (Format::Openwaggle, "schemaVersion") => value == "1",
        (Format::Amplify, "maxIterations" | "timeout") => {
            value.parse::<u64>().is_ok_and(|n| n.to_string() == value)
        }
        (Format::Amplify, "mutates-worktree") => matches!(value, "true" | "false"),
        _ => false,
    };
    fits.then(|| {
        (
            "is in quotes",
            "Remove the quotes",
            vec![Edit::new(entry.value.span.clone(), value)],
        )
    })
}

fn is_allowlist(key: &str, format: Format) -> bool {
    match format {
        Format::Openwaggle => matches!(
            key,
            "tools" | "skills" | "mcpServers" | "sessionCapabilities"
        ),
        _ => key == Resource::Tool.key(format),
    }
}

/// An empty string is left alone: it may mean no tools, or all of them.
fn comma_list(text: &str, entry: &Entry, format: Format) -> Option<Mending> {
    let value = entry
        .value
        .as_str()
        .filter(|_| format != Format::Pi && is_allowlist(&entry.key, format))?;
    let items: Vec<&str> = value.split(',').map(str::trim).collect();
    let is_name = |item: &&str| {
        item.starts_with(char::is_alphabetic)
            && item
                .chars()
                .all(|c| c.is_alphanumeric() || "_-.:*".contains(c))
    };
    let is_inline = !text[entry.key_span.end..entry.value.span.end].contains(['\n', '\r']);
    let list = vec![Edit::new(
        entry.value.span.clone(),
        format!("[{}]", items.join(", ")),
    )];
    (is_inline && items.iter().all(is_name)).then_some((
        "is text, not a list",
        "Make it a list",
        list,
    ))
}

fn repeated_items(text: &str, entry: &Entry, format: Format) -> Option<Mending> {
    let span = entry.value.span.clone();
    let items: Vec<(&str, usize)> = match entry.value.as_list() {
        _ if !is_allowlist(&entry.key, format) || text[span.clone()].contains('#') => return None,
        Some(items) => items
            .iter()
            .map(|item| Some((item.as_str()?, item.span.end)))
            .collect::<Option<_>>()?,
        None if entry.value.as_str() == Some(&text[span.clone()]) => {
            let ends = text[span.clone()]
                .split(',')
                .scan(span.start, |start, item| {
                    let end = *start + item.trim_end().len();
                    *start += item.len() + 1;
                    Some((item.trim(), end))
                });
            ends.collect()
        }
        None => return None,
    };
    let mut seen = HashSet::from([items.first()?.0]);
    let repeats = items.windows(2).filter(|pair| !seen.insert(pair[1].0));
    let edits: Vec<Edit> = repeats
        .map(|pair| Edit::new(pair[0].1..pair[1].1, ""))
        .collect();
    (!edits.is_empty()).then_some(("names something twice", "Remove the repeat", edits))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::native;

    fn file(header: &str) -> String {
        format!("---\n{header}\n---\nBody: *\n")
    }

    #[track_caller]
    fn check(format: Format, header: &str, expected: &str) {
        assert_eq!(apply_all(&file(header), Some(format)).0, file(expected));
    }

    #[test]
    fn syntax_and_values_are_fixed_together() {
        check(
            Format::Openwaggle,
            "schemaVersion: '1'\ndescription: a: b\ntools: read, grep # why",
            "schemaVersion: 1\ndescription: \"a: b\"\ntools: [read, grep] # why",
        );
        check(
            Format::Amplify,
            "timeout: \"500\"\nallowed-tools: shell",
            "timeout: 500\nallowed-tools: [shell]",
        );
    }

    #[test]
    fn one_run_makes_the_fixes_that_others_uncover() {
        check(
            Format::Openwaggle,
            "schemaVersion: \"1\"\ndescription: a: b\ntools: read, read",
            "schemaVersion: 1\ndescription: \"a: b\"\ntools: [read]",
        );
    }

    #[test]
    fn a_repeat_goes_from_every_kind_of_list() {
        check(
            Format::Pi,
            "tools: read, ls , read, grep",
            "tools: read, ls, grep",
        );
        check(
            Format::Openwaggle,
            "skills: [a, 'a', b, a]",
            "skills: [a, b]",
        );
        check(
            Format::Amplify,
            "allowed-tools:\n  - ls\n  - ls\nx: 1",
            "allowed-tools:\n  - ls\nx: 1",
        );
    }

    #[test]
    fn what_is_in_doubt_stays() {
        for header in [
            "tools: ''",
            "tools: >-\n  read",
            "tools:\n  - ls # one\n  - ls",
            "description: a: b\ntools: [read",
        ] {
            check(Format::Openwaggle, header, header);
        }
        assert_eq!(apply_all(&file("tools: Read, Read"), None).1, []);
    }

    #[test]
    fn a_misspelling_is_offered_its_nearest_word() {
        let text = file("schemaVersion: 1\nname: a\ndescripton: d\nreasoning: 'hihg'");
        let diagnostics = native::read(Format::Openwaggle, "a", &text).diagnostics;
        let edits: Vec<Edit> = diagnostics
            .iter()
            .filter_map(|found| suggested(&text, found))
            .flat_map(|fix| fix.edits)
            .collect();
        assert_eq!(
            edit::apply(&text, &edits),
            file("schemaVersion: 1\nname: a\ndescription: d\nreasoning: 'high'")
        );
    }
}

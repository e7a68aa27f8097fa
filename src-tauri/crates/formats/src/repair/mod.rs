//! Repairs the YAML slips in a frontmatter that have one right answer.
//!
//! Only an entry that does not parse is touched. When a repair could turn a restriction into prose, or
//! could mean two things, there is none and the error stands.

mod entries;
mod rules;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::ops::Range;

use crate::diagnostic::Diagnostic;
use crate::edit::{self, Edit};
use crate::source::{self, Position};
use crate::yaml::{self, Node, Value};

/// The repair of one top-level entry.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Repair {
    /// The entry, from its key to the end of its value.
    pub span: Range<usize>,
    /// What is wrong, such as "`tools` is indented with tabs".
    pub problem: String,
    /// What the edits do, in the imperative: "Indent with spaces".
    pub remedy: &'static str,
    pub edits: Vec<Edit>,
}

/// A frontmatter as its author meant it.
#[derive(Debug, Clone)]
pub struct Lenient {
    /// Its spans point into the text as it was written.
    pub root: Node,
    /// Empty when the YAML was sound.
    pub repairs: Vec<Repair>,
}

/// Like [`yaml::parse`], but reads `text[header]` as if it had been repaired.
pub fn parse(text: &str, header: Range<usize>) -> Result<Lenient, Box<Diagnostic>> {
    let strict = yaml::parse(text, header.clone());
    let repairs = if is_mapping(&strict) {
        Vec::new()
    } else {
        repair_entries(text, header.clone())
    };
    if repairs.is_empty() {
        return strict.map(|root| Lenient { root, repairs });
    }
    let edits: Vec<&Edit> = repairs.iter().flat_map(|repair| &repair.edits).collect();
    let repaired = edit::apply(&text[..header.end], edits.iter().copied());
    let origins = Origins::new(&edits);
    match yaml::parse(&repaired, header.start..repaired.len()) {
        Ok(mut root) => {
            origins.restore(&mut root);
            Ok(Lenient { root, repairs })
        }
        Err(problem) => {
            let offset = origins.of(Position {
                line: problem.line,
                column: problem.column,
            }
            .offset_in(&repaired));
            Err(problem.at(Position::of(text, offset)).into())
        }
    }
}

/// Every repair of `text[header]`, in reading order, even when other errors would remain.
pub fn find(text: &str, header: Range<usize>) -> Vec<Repair> {
    if is_mapping(&yaml::parse(text, header.clone())) {
        Vec::new()
    } else {
        repair_entries(text, header)
    }
}

fn repair_entries(text: &str, header: Range<usize>) -> Vec<Repair> {
    /// No frontmatter that a person wrote comes near this, and it bounds the work on one that nobody did.
    const MOST_LINES: usize = 2000;

    if source::lines(&text[header.clone()])
        .nth(MOST_LINES)
        .is_some()
    {
        return Vec::new();
    }
    let words = text[header.clone()].split(|c: char| c.is_whitespace() || "[{,".contains(c));
    let anchors: HashSet<&str> = words.filter_map(|word| word.strip_prefix('&')).collect();
    let mut seen = HashSet::new();
    let repair_entry = |entry: &entries::Entry| {
        let span = entry.span();
        let proposal = if !seen.insert(&text[span.clone()]) {
            rules::drop_repeat(text, entry)
        } else if is_mapping(&yaml::parse(&text[span.clone()], 0..span.len())) {
            return None;
        } else {
            rules::proposals(text, entry, &anchors)
                .find(|proposal| parses_after(text, &span, &proposal.edits))?
        };
        let problem = format!("`{}` {}", entry.key, proposal.problem);
        Some(Repair {
            span,
            problem,
            remedy: proposal.remedy,
            edits: proposal.edits,
        })
    };
    entries::split(text, header)
        .iter()
        .filter_map(repair_entry)
        .collect()
}

fn parses_after(text: &str, entry: &Range<usize>, edits: &[Edit]) -> bool {
    let within = |edit: &Edit| {
        Edit::new(
            edit.span.start - entry.start..edit.span.end - entry.start,
            &edit.text,
        )
    };
    let repaired = edit::apply(
        &text[entry.clone()],
        &edits.iter().map(within).collect::<Vec<_>>(),
    );
    is_mapping(&yaml::parse(&repaired, 0..repaired.len()))
}

fn is_mapping(parsed: &Result<Node, Box<Diagnostic>>) -> bool {
    parsed.as_ref().is_ok_and(|root| root.as_map().is_some())
}

/// Maps offsets in a repaired text back to the written one: each edit's new span, beside its old one.
struct Origins(Vec<(Range<usize>, Range<usize>)>);

impl Origins {
    fn new(edits: &[&Edit]) -> Self {
        let (mut added, mut removed) = (0, 0);
        let place = |edit: &&Edit| {
            let start = edit.span.start + added - removed;
            added += edit.text.len();
            removed += edit.span.len();
            (start..start + edit.text.len(), edit.span.clone())
        };
        Self(edits.iter().map(place).collect())
    }

    fn of(&self, offset: usize) -> usize {
        match self.0[..self.0.partition_point(|(new, _)| new.start <= offset)].last() {
            Some((new, old)) if offset < new.end => old.start,
            Some((new, old)) => old.end + offset - new.end,
            None => offset,
        }
    }

    fn restore(&self, node: &mut Node) {
        let span = |span: &Range<usize>| self.of(span.start)..self.of(span.end);
        node.span = span(&node.span);
        match &mut node.value {
            Value::List(items) => items.iter_mut().for_each(|item| self.restore(item)),
            Value::Map(entries) => entries.iter_mut().for_each(|entry| {
                entry.key_span = span(&entry.key_span);
                self.restore(&mut entry.value);
            }),
            _ => {}
        }
    }
}

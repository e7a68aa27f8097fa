//! Takes settings out of a file, with the containers that only they filled.

use std::collections::HashSet;
use std::ops::Range;

use jsonc_parser::ast::{Array, Object, Value as Node};
use serde_json::{Map, Value};

use super::{Document, Originals, Syntax, Unwritten, is_line_comment, pointer_to, span};
use crate::diagnostic::Diagnostic;
use crate::edit::{self, Edit};

/// `text` without whatever it has of `settings`. `None` when [`add`](super::add) made the file from
/// `seed`, and nothing else is left in it.
pub fn remove(
    text: &str,
    syntax: Syntax,
    settings: &Value,
    seed: &Value,
    originals: &Originals,
) -> Result<Option<String>, Box<Diagnostic>> {
    let Some(settings) = settings.as_object().filter(|_| !text.trim().is_empty()) else {
        return Ok(Some(text.to_owned()));
    };
    let document = Document::parse(text, syntax)?;
    let removal = Removal {
        document: &document,
        originals,
    };
    let mut edits = match removal.of_object(&document.root, settings, "") {
        Outcome::Edited(edits) => edits,
        Outcome::Gone => vec![Edit::new(span(&document.root), "{}")],
    };
    edits.sort_by_key(|edit| edit.span.start);
    let left = edit::apply(text, &edits);
    // Plain JSON has no comments, so a file in which someone wrote one stays.
    if edits.is_empty() || Syntax::Plain.parse(&left).as_ref() != Some(seed) {
        return Ok(Some(left));
    }
    Ok(match &originals.file {
        Some(Unwritten::Missing) => None,
        Some(Unwritten::Blank(blank)) => Some(blank.clone()),
        None => Some(left),
    })
}

struct Removal<'a> {
    document: &'a Document<'a>,
    originals: &'a Originals,
}

/// What becomes of one value.
enum Outcome {
    Edited(Vec<Edit>),
    /// Its parent drops it.
    Gone,
}

impl Removal<'_> {
    fn of_value(&self, node: &Node<'_>, settings: &Value, pointer: &str) -> Outcome {
        match (node, settings) {
            (Node::Object(object), Value::Object(inner)) => self.of_object(object, inner, pointer),
            (Node::Array(list), Value::Array(items)) => self.of_list(list, items, pointer),
            (Node::BooleanLit(flag), Value::Bool(unwanted)) if flag.value == *unwanted => {
                self.restore(span(node), pointer)
            }
            (Node::StringLit(text), Value::String(unwanted)) if text.value == **unwanted => {
                Outcome::Gone
            }
            _ => Outcome::Edited(Vec::new()),
        }
    }

    fn of_object(
        &self,
        object: &Object<'_>,
        settings: &Map<String, Value>,
        pointer: &str,
    ) -> Outcome {
        let items = object.properties.iter().map(|property| {
            let key = property.name.as_str();
            let outcome = match settings.get(key) {
                Some(inner) => self.of_value(&property.value, inner, &pointer_to(pointer, key)),
                None => Outcome::Edited(Vec::new()),
            };
            (span(property), outcome)
        });
        self.of_container(span(object), items.collect(), pointer)
    }

    fn of_list(&self, list: &Array<'_>, items: &[Value], pointer: &str) -> Outcome {
        let unwanted: HashSet<&str> = items.iter().filter_map(Value::as_str).collect();
        let items = list.elements.iter().map(|element| {
            let outcome = match element.as_string_lit() {
                Some(text) if unwanted.contains(&*text.value) => Outcome::Gone,
                _ => Outcome::Edited(Vec::new()),
            };
            (span(element), outcome)
        });
        self.of_container(span(list), items.collect(), pointer)
    }

    fn of_container(
        &self,
        container: Range<usize>,
        items: Vec<(Range<usize>, Outcome)>,
        pointer: &str,
    ) -> Outcome {
        let is_gone = |(_, outcome): &(_, Outcome)| matches!(outcome, Outcome::Gone);
        let is_emptied = !items.is_empty() && items.iter().all(is_gone);
        if is_emptied && !self.document.has_comment_in(container.clone()) {
            return self.restore(container, pointer);
        }
        let loses_bare_end = items
            .last()
            .is_some_and(|last| is_gone(last) && self.document.comma_after(last.0.end).is_none());
        let last_kept = items.iter().rfind(|item| !is_gone(item));
        let stranded_comma = last_kept
            .filter(|_| loses_bare_end)
            .and_then(|(item, _)| self.document.comma_after(item.end));

        let mut edits = Vec::from_iter(stranded_comma.map(|comma| Edit::new(comma, "")));
        let mut cuts = Cuts::default();
        for (item, outcome) in items {
            match outcome {
                Outcome::Edited(inner) => edits.extend(inner),
                Outcome::Gone => cuts.cut(self.document, item, container.start),
            }
        }
        edits.extend(cuts.spans.into_iter().map(|cut| Edit::new(cut, "")));
        Outcome::Edited(edits)
    }

    /// Puts back what stood at `pointer` before an addition, if anything did.
    fn restore(&self, value: Range<usize>, pointer: &str) -> Outcome {
        match self.originals.values.get(pointer) {
            Some(original) => Outcome::Edited(vec![Edit::new(value, original.as_str())]),
            None => Outcome::Gone,
        }
    }
}

/// The parts of one container that go, in reading order and without overlap.
#[derive(Default)]
struct Cuts {
    spans: Vec<Range<usize>>,
}

impl Cuts {
    /// Cuts `item` with its comma, and with the white space on one side of it.
    fn cut(&mut self, document: &Document<'_>, item: Range<usize>, container_start: usize) {
        let text = document.text;
        let comma = document.comma_after(item.end);
        let end = comma.as_ref().map_or(item.end, |comma| comma.end);
        let (gap, _) = document.gap_before(item.start);
        let rest = text[end..].trim_start_matches([' ', '\t']);

        // What stays before this item, once those that were cut just before it are gone.
        let joined = self.spans.last().filter(|last| last.end >= gap.start);
        let (kept_gap, kept) = document.gap_before(joined.map_or(item.start, |last| last.start));
        let is_first = kept_gap.start == container_start + 1;
        let begins_line = text[gap.clone()].contains('\n');
        let shares_line = !rest.starts_with(['\r', '\n']);
        let is_before_more = comma.is_some() && !rest.starts_with([']', '}']);
        let leaves_its_place =
            shares_line && (is_line_comment(kept) || (is_before_more && (is_first || begins_line)));
        let (start, end) = if leaves_its_place {
            (item.start, text.len() - rest.len())
        } else {
            (gap.start, end)
        };
        match comma.filter(|comma| document.has_comment_in(item.end..comma.start)) {
            Some(comma) => {
                self.push(start..item.end);
                self.push(comma);
            }
            None => self.push(start..end),
        }
    }

    fn push(&mut self, cut: Range<usize>) {
        match self.spans.last_mut() {
            Some(last) if last.end >= cut.start => last.end = cut.end,
            _ => self.spans.push(cut),
        }
    }
}

//! Merges settings into a file, in the layout that the file already has.

use std::collections::HashSet;
use std::ops::Range;

use jsonc_parser::ast::{Array, Object, Value as Node};
use serde_json::{Map, Value};

use super::{
    Document, Originals, Syntax, Unwritten, by_name, is_line_comment, pointer_to, problem, span,
};
use crate::diagnostic::Diagnostic;
use crate::edit::{self, Edit};

/// `text` with `settings` merged in: objects key by key, and lists by adding the missing items.
/// `None` stands for a file that does not exist, which begins as `seed`.
pub fn add(
    text: Option<&str>,
    syntax: Syntax,
    settings: &Value,
    seed: &Value,
    originals: &mut Originals,
) -> Result<String, Box<Diagnostic>> {
    let Some(text) = text.filter(|text| !text.trim().is_empty()) else {
        *originals = Originals {
            file: Some(text.map_or(Unwritten::Missing, |it| Unwritten::Blank(it.into()))),
            ..Originals::default()
        };
        let seeded = format!("{seed:#}\n");
        return add(
            Some(&seeded),
            syntax,
            settings,
            seed,
            &mut Originals::default(),
        );
    };
    let document = Document::parse(text, syntax)?;
    if document.root.properties.is_empty() || syntax.parse(text).as_ref() == Some(seed) {
        originals.file = None;
    }
    let mut addition = Addition {
        document: &document,
        layout: Layout::of(&document),
        originals,
        edits: Vec::new(),
    };
    if let Some(settings) = settings.as_object() {
        addition.merge_object(&document.root, settings, "")?;
    }
    addition.edits.sort_by_key(|edit| edit.span.start);
    Ok(edit::apply(text, &addition.edits))
}

struct Addition<'a> {
    document: &'a Document<'a>,
    layout: Layout<'a>,
    originals: &'a mut Originals,
    edits: Vec<Edit>,
}

/// A new property or list item.
struct Item<'a> {
    key: Option<&'a str>,
    value: &'a Value,
}

impl Addition<'_> {
    fn merge_object(
        &mut self,
        object: &Object<'_>,
        settings: &Map<String, Value>,
        pointer: &str,
    ) -> Result<(), Box<Diagnostic>> {
        let text = self.document.text;
        let existing = by_name(object);
        let mut missing = Vec::new();
        for (key, value) in settings {
            let pointer = pointer_to(pointer, key);
            let Some(property) = existing.get(key.as_str()) else {
                self.forget(&pointer, value);
                let key = Some(key.as_str());
                missing.push(Item { key, value });
                continue;
            };
            match (&property.value, value) {
                (Node::Object(inner), Value::Object(value)) => {
                    self.merge_object(inner, value, &pointer)?;
                }
                (Node::Array(list), Value::Array(items)) => self.merge_list(list, items, &pointer),
                (Node::BooleanLit(old), Value::Bool(new)) if old.value == *new => {}
                (Node::BooleanLit(old), Value::Bool(new)) => {
                    self.originals.values.insert(pointer, old.value.to_string());
                    self.edits.push(Edit::new(span(old), new.to_string()));
                }
                (other, _) => {
                    let message = format!("`{key}` is not {}", kind_of(value));
                    return Err(problem(text, span(other).start, message));
                }
            }
        }
        let last = object.properties.last().map(span);
        self.append(span(object), last, &missing, pointer);
        Ok(())
    }

    fn merge_list(&mut self, list: &Array<'_>, items: &[Value], pointer: &str) {
        let strings = list.elements.iter().filter_map(Node::as_string_lit);
        let present: HashSet<&str> = strings.map(|it| &*it.value).collect();
        let missing: Vec<_> = items
            .iter()
            .filter(|item| !item.as_str().is_some_and(|it| present.contains(it)))
            .map(|value| Item { key: None, value })
            .collect();
        self.append(
            span(list),
            list.elements.last().map(span),
            &missing,
            pointer,
        );
    }

    /// Whatever once stood where `value` now goes must not come back.
    fn forget(&mut self, pointer: &str, value: &Value) {
        self.originals.values.remove(pointer);
        for (key, inner) in value.as_object().into_iter().flatten() {
            self.forget(&pointer_to(pointer, key), inner);
        }
    }

    /// Adds `items` at the end of `container`, after its `last` item and any comment on that.
    fn append(
        &mut self,
        container: Range<usize>,
        last: Option<Range<usize>>,
        items: &[Item<'_>],
        pointer: &str,
    ) {
        if items.is_empty() {
            return;
        }
        let (document, layout) = (self.document, self.layout);
        let (closing_gap, final_token) = document.gap_before(container.end - 1);
        let outer = line_indent(document.text, container.start);
        let indent = match &last {
            Some(last) => {
                let gap = &document.text[document.gap_before(last.start).0];
                gap.rsplit_once('\n').map(|(_, indent)| indent.to_owned())
            }
            None => layout
                .is_indented
                .then(|| format!("{outer}{}", layout.unit)),
        };
        let indent = indent
            .or_else(|| is_line_comment(final_token).then(|| format!("{outer}{}", layout.unit)));
        let mut written = layout.items(items, indent.as_deref());

        let at = closing_gap.start;
        match last {
            Some(last) if document.comma_after(last.end).is_some() => written.push(','),
            Some(last) => self.edits.push(Edit::new(last.end..last.end, ",")),
            None if document.has_comment_in(container.clone()) => {}
            None => {
                let original = document.text[container].to_owned();
                self.originals.values.insert(pointer.to_owned(), original);
                let filled = match indent {
                    Some(_) => format!("{written}{}{outer}", layout.newline),
                    None => written.trim_start().to_owned(),
                };
                return self.edits.push(Edit::new(closing_gap, filled));
            }
        }
        self.edits.push(Edit::new(at..at, written));
    }
}

/// How a file breaks and indents its lines.
#[derive(Clone, Copy)]
pub(super) struct Layout<'a> {
    newline: &'static str,
    /// One level of indentation.
    unit: &'a str,
    /// False for a file that has all its settings on one line.
    is_indented: bool,
}

impl<'a> Layout<'a> {
    pub(super) fn of(document: &Document<'a>) -> Self {
        let text = document.text;
        let first = document.root.properties.first();
        let unit = first.map(|it| line_indent(text, span(it).start));
        Self {
            newline: if text.contains("\r\n") { "\r\n" } else { "\n" },
            unit: unit.filter(|it| !it.is_empty()).unwrap_or("  "),
            is_indented: first.is_none() || text[span(&document.root)].contains('\n'),
        }
    }

    /// Each item on a line of its own at `indent`, or without one, each after a space.
    fn items(self, items: &[Item<'_>], indent: Option<&str>) -> String {
        let gap = indent.map_or(" ".to_owned(), |it| format!("{}{it}", self.newline));
        let write = |item: &Item<'_>| {
            let key = item.key.map(|key| format!("{}: ", Value::from(key)));
            let value = self.value(item.value, indent);
            format!("{gap}{}{value}", key.unwrap_or_default())
        };
        items.iter().map(write).collect::<Vec<_>>().join(",")
    }

    pub(super) fn value(self, value: &Value, indent: Option<&str>) -> String {
        let (open, close, items): (_, _, Vec<_>) = match value {
            Value::Object(entries) => {
                let items = entries.iter().map(|(key, value)| Item {
                    key: Some(key),
                    value,
                });
                ('{', '}', items.collect())
            }
            Value::Array(values) => {
                let items = values.iter().map(|value| Item { key: None, value });
                ('[', ']', items.collect())
            }
            scalar => return scalar.to_string(),
        };
        let Some(indent) = indent else {
            return format!("{open}{}{close}", self.items(&items, None).trim_start());
        };
        let inner = self.items(&items, Some(&format!("{indent}{}", self.unit)));
        format!("{open}{inner}{}{indent}{close}", self.newline)
    }
}

/// The white space that begins the line holding `offset`.
pub(super) fn line_indent(text: &str, offset: usize) -> &str {
    let line = &text[edit::line_start(text, offset)..offset];
    &line[..line.len() - line.trim_start().len()]
}

fn kind_of(value: &Value) -> &'static str {
    match value {
        Value::Object(_) => "an object",
        Value::Array(_) => "a list",
        _ => "`true` or `false`",
    }
}

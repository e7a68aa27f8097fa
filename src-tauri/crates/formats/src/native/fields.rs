//! Typed access to a YAML mapping, reporting each value that is not what its key needs.
//!
//! Every getter gives `None` for a missing key and for a bad value alike. The report tells them apart.

use crate::diagnostic::{Code, Diagnostic, Report};
use crate::keyword::{Keyword, nearest};
use crate::yaml::{Entry, Node, Value};

crate::codes! {
    /// A key that the format requires is missing.
    MISSING_FIELD = Error "missing-field";
    /// The format has no such key.
    UNKNOWN_FIELD = Error "unknown-field";
    /// A value has the wrong type, is too long, or is not one of its key's choices.
    INVALID_VALUE = Error "invalid-value";
}

pub struct Fields<'a, 'text> {
    map: &'a Node,
    pub report: &'a mut Report<'text>,
}

impl<'a, 'text> Fields<'a, 'text> {
    /// `what` names the mapping in the message, should it be something else.
    pub fn new(what: &str, map: &'a Node, report: &'a mut Report<'text>) -> Option<Self> {
        if map.as_map().is_none() {
            let message = format!("{what} must be a mapping, but is {}", map.describe());
            let problem = Diagnostic::new(&INVALID_VALUE, message)
                .with_hint("write one `key: value` on each line");
            report.add_suspect(map.span.start, problem);
            return None;
        }
        Some(Self { map, report })
    }

    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.map.get(key)
    }

    pub fn require(&mut self, keys: &[&str]) {
        for key in keys.iter().filter(|key| self.map.entry(key).is_none()) {
            let (message, hint) = (
                format!("`{key}` is missing"),
                format!("add a `{key}:` line"),
            );
            self.report
                .add(&MISSING_FIELD, self.map.span.start, message, hint);
        }
    }

    pub fn unknown(&self, known: &'a [&'a str]) -> impl Iterator<Item = &'a Entry> + use<'a> {
        self.map
            .as_map()
            .unwrap_or_default()
            .iter()
            .filter(|entry| !known.contains(&entry.key.as_str()))
    }

    pub fn reject_unknown(&mut self, known: &'a [&'a str]) {
        for entry in self.unknown(known) {
            self.report_unknown(&UNKNOWN_FIELD, entry, known);
        }
    }

    pub fn report_unknown(&mut self, code: &Code, entry: &Entry, known: &[&str]) {
        if !self.report.has_room_for(code.severity) {
            return;
        }
        let hint = match nearest(&entry.key, known.iter().copied()) {
            Some(key) => format!("did you mean `{key}`?"),
            None => format!("remove it; the keys are {}", known.join(", ")),
        };
        self.report.add(
            code,
            entry.key_span.start,
            format!("unknown key `{}`", entry.key),
            hint,
        );
    }

    /// Trimmed text of 1 to `max_length` UTF-16 units.
    pub fn text(&mut self, key: &str, max_length: usize) -> Option<String> {
        let node = self.get(key)?;
        let text = self.non_blank(&format!("`{key}`"), node)?;
        let length = text.encode_utf16().count();
        if length > max_length {
            let message = format!("`{key}` has {length} characters, and the limit is {max_length}");
            return self.invalid(node, message, "shorten it");
        }
        Some(text)
    }

    /// A list of trimmed, non-blank texts.
    pub fn texts(&mut self, key: &str, max_items: usize) -> Option<Vec<String>> {
        let what = format!("each item of `{key}`");
        Some(
            self.list(key, max_items)?
                .iter()
                .filter_map(|item| self.non_blank(&what, item))
                .collect(),
        )
    }

    pub fn keyword<T: Keyword>(&mut self, key: &str) -> Option<T> {
        self.choice(key, T::ALL)
    }

    /// A keyword that must be among `choices`.
    pub fn choice<T: Keyword>(&mut self, key: &str, choices: &[T]) -> Option<T> {
        let node = self.get(key)?;
        self.one_of(&format!("`{key}`"), node, choices)
    }

    pub fn keywords<T: Keyword>(&mut self, key: &str) -> Option<Vec<T>> {
        let what = format!("each item of `{key}`");
        Some(
            self.list(key, T::ALL.len())?
                .iter()
                .filter_map(|item| self.one_of(&what, item, T::ALL))
                .collect(),
        )
    }

    pub fn list(&mut self, key: &str, max_items: usize) -> Option<&'a [Node]> {
        let node = self.get(key)?;
        match node.as_list() {
            Some(items) if items.len() <= max_items => Some(items),
            Some(items) => {
                let message = format!(
                    "`{key}` has {} items, and the limit is {max_items}",
                    items.len()
                );
                self.invalid(node, message, "remove some")
            }
            None => {
                let message = format!("`{key}` must be a list, but is {}", node.describe());
                self.invalid(
                    node,
                    message,
                    format!("write `{key}: [one, two]`, or `{key}: []` for none"),
                )
            }
        }
    }

    pub fn integer(&mut self, key: &str, least: u64) -> Option<u64> {
        /// Past this, JSON readers lose digits.
        const LARGEST: f64 = 9_007_199_254_740_991.0;

        let node = self.get(key)?;
        let number = match node.value {
            Value::Integer(number) => number as f64,
            Value::Float(number) => number,
            _ => f64::NAN,
        };
        if number.fract() == 0.0 && (least as f64..=LARGEST).contains(&number) {
            return Some(number as u64);
        }
        let message = format!("`{key}` must be a whole number, {least} or more");
        self.invalid(node, message, "write digits only, with no quotes or unit")
    }

    pub fn flag(&mut self, key: &str) -> Option<bool> {
        let node = self.get(key)?;
        match node.value {
            Value::Bool(flag) => Some(flag),
            _ => self.invalid(
                node,
                format!("`{key}` must be a boolean"),
                "write `true` or `false`, with no quotes",
            ),
        }
    }

    /// Reports `node`, and gives the `None` that its getter returns.
    pub fn invalid<T>(
        &mut self,
        node: &Node,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Option<T> {
        self.report
            .add(&INVALID_VALUE, node.span.start, message, hint);
        None
    }

    fn non_blank(&mut self, what: &str, node: &Node) -> Option<String> {
        match &node.value {
            Value::String(text) if !text.trim().is_empty() => Some(text.trim().to_owned()),
            Value::String(_) | Value::Null => {
                self.invalid(node, format!("{what} must not be empty"), "give it a value")
            }
            _ => {
                let message = format!("{what} must be text, but is {}", node.describe());
                self.invalid(node, message, "put quotes around it")
            }
        }
    }

    fn one_of<T: Keyword>(&mut self, what: &str, node: &Node, choices: &[T]) -> Option<T> {
        let written = node.as_str().unwrap_or_default();
        if let Some(&choice) = choices.iter().find(|it| it.word() == written) {
            return Some(choice);
        }
        let words: Vec<_> = choices.iter().map(|it| it.word()).collect();
        let hint = match nearest(written, words.iter().copied()) {
            Some(word) => format!("did you mean `{word}`?"),
            None => "choose one of these".to_owned(),
        };
        self.invalid(
            node,
            format!("{what} must be one of {}", words.join(", ")),
            hint,
        )
    }
}

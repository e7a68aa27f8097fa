//! JSON-compatible YAML as a tree whose nodes know where they were written.

mod parse;

use std::ops::Range;

pub use parse::parse;

crate::codes! {
    /// The YAML does not parse.
    YAML_SYNTAX = Error "yaml-syntax";
    /// YAML aliases (`*name`) are refused: what an agent may do must be readable in place.
    YAML_ALIAS = Error "yaml-alias";
    /// YAML merge keys (`<<`) are refused.
    YAML_MERGE_KEY = Error "yaml-merge-key";
    /// Only the standard tags for JSON's types, such as `!!str`, are accepted.
    YAML_TAG = Error "yaml-tag";
    /// The value has no JSON equivalent: `.inf`, `.nan`, a list as a key, or a second document.
    YAML_NOT_JSON = Error "yaml-not-json";
    /// A key appears twice in one mapping, and tools disagree about which counts.
    DUPLICATE_KEY = Error "duplicate-key";
    /// Lists and mappings are nested more than 32 levels deep.
    TOO_DEEP = Error "too-deep";
}

/// The limit on nesting, in files and in folders.
pub const MAX_DEPTH: usize = 32;

#[derive(Debug, Clone, PartialEq)]
pub struct Node {
    pub value: Value,
    /// Bytes of the whole file. A block scalar's span leaves out its `|` or `>` line, and an empty
    /// value's is empty.
    pub span: Range<usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    Integer(i64),
    Float(f64),
    String(String),
    List(Vec<Node>),
    /// In written order, with no key twice.
    Map(Vec<Entry>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub key: String,
    pub key_span: Range<usize>,
    pub value: Node,
}

impl Node {
    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&[Node]> {
        match &self.value {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_map(&self) -> Option<&[Entry]> {
        match &self.value {
            Value::Map(entries) => Some(entries),
            _ => None,
        }
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.as_map()?.iter().find(|entry| entry.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// What the value is, to finish "this is …" in a message.
    pub fn describe(&self) -> &'static str {
        match self.value {
            Value::Null => "empty",
            Value::Bool(_) => "a boolean",
            Value::Integer(_) | Value::Float(_) => "a number",
            Value::String(_) => "text",
            Value::List(_) => "a list",
            Value::Map(_) => "a mapping",
        }
    }

    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Null => serde_json::Value::Null,
            Value::Bool(flag) => (*flag).into(),
            Value::Integer(number) => (*number).into(),
            Value::Float(number) => (*number).into(),
            Value::String(text) => text.as_str().into(),
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Map(entries) => entries
                .iter()
                .map(|entry| (&entry.key, entry.value.to_json()))
                .collect(),
        }
    }
}

//! Reads the `schema:` block of a `produces` entry.

use super::schema::{self, Field, Schema, Shape};
use crate::diagnostic::Report;
use crate::native::amplify::warn_of_unknown;
use crate::native::fields::Fields;
use crate::yaml::Node;

crate::codes! {
    /// A kind's schema is incomplete, contradicts itself, or is over a limit: 8 levels, 32 fields in one
    /// object, 256 fields in all, 32 KiB.
    INVALID_SCHEMA = Error "invalid-schema";
    /// Amplify keeps `kind`, `summary` and `finding_ids` for every artifact, and refuses a schema that
    /// declares one of them at its top level. Rolecall accepts it.
    RESERVED_FIELD = Warning "reserved-field";
}

// Amplify's limits, so that a kind written here registers there too.
const MAX_LEVELS: usize = 8;
const MAX_FIELDS_PER_OBJECT: usize = 32;
const MAX_FIELDS: usize = 256;
const MAX_BYTES: usize = 32 * 1024;
const MAX_NAME_LENGTH: usize = 64;
const MAX_DESCRIPTION_LENGTH: usize = 1000;
const RESERVED_FIELDS: [&str; 3] = ["kind", "summary", "finding_ids"];

crate::keywords! {
    enum Type {
        String = "string",
        Number = "number",
        Integer = "integer",
        Boolean = "boolean",
        Object = "object",
        Array = "array",
    }
}

pub(crate) fn schema(node: &Node, report: &mut Report<'_>) -> Option<Schema> {
    let mut block = Fields::new("`schema`", node, report)?;
    block.require(&["fields"]);
    warn_of_unknown(&mut block, &["fields", "description"]);
    let description = block.text("description", MAX_DESCRIPTION_LENGTH);
    let mut reader = Reader { report, count: 0 };
    let schema = Schema {
        description,
        fields: reader.fields(node.get("fields")?, 1)?,
    };

    if reader.count > MAX_FIELDS {
        let message = format!(
            "the schema has {} fields, and the limit is {MAX_FIELDS}",
            reader.count
        );
        return reader.refuse(node.span.start, message, "split it into several kinds");
    }
    if serde_json::json!(schema).to_string().len() > MAX_BYTES {
        let message = format!(
            "the schema is too large: the limit is {} KiB",
            MAX_BYTES / 1024
        );
        return reader.refuse(
            node.span.start,
            message,
            "shorten its descriptions and `enum` lists",
        );
    }
    Some(schema)
}

struct Reader<'a, 'text> {
    report: &'a mut Report<'text>,
    count: usize,
}

impl Reader<'_, '_> {
    fn fields(&mut self, node: &Node, level: usize) -> Option<schema::Fields> {
        let Some(entries) = node.as_map() else {
            let message = format!("`fields` must be a mapping, but is {}", node.describe());
            return self.refuse(
                node.span.start,
                message,
                "write each field as `name: {type: string}`",
            );
        };
        if let Some(surplus) = entries.get(MAX_FIELDS_PER_OBJECT) {
            let message = format!("an object has at most {MAX_FIELDS_PER_OBJECT} fields");
            return self.refuse(
                surplus.key_span.start,
                message,
                "move some into a nested `object`",
            );
        }
        self.count += entries.len();
        let read = |entry: &crate::yaml::Entry| {
            self.check_name(&entry.key, entry.key_span.start, level);
            Some((
                entry.key.clone(),
                self.field(&entry.key, &entry.value, level)?,
            ))
        };
        Some(entries.iter().filter_map(read).collect())
    }

    fn check_name(&mut self, name: &str, at: usize, level: usize) {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
        if !(1..=MAX_NAME_LENGTH).contains(&name.len()) || !name.chars().all(is_allowed) {
            let hint = format!("use up to {MAX_NAME_LENGTH} letters, digits, `_` and `-`");
            self.refuse::<()>(at, format!("`{name}` cannot be the name of a field"), hint);
        } else if level == 1 && RESERVED_FIELDS.contains(&name) {
            let message = format!("Amplify would refuse a top-level field named `{name}`");
            self.report.add(
                &RESERVED_FIELD,
                at,
                message,
                "rename it if the agent is to run there too",
            );
        }
    }

    fn field(&mut self, name: &str, node: &Node, level: usize) -> Option<Field> {
        if level > MAX_LEVELS {
            let message = format!("the schema is nested more than {MAX_LEVELS} levels deep");
            return self.refuse(node.span.start, message, "flatten it");
        }
        if let Some(word) = node.as_str() {
            let message = format!("`{name}` must be a mapping, but is text");
            return self.refuse(
                node.span.start,
                message,
                format!("write `{name}: {{type: {word}}}`"),
            );
        }
        let mut block = Fields::new(&format!("`{name}`"), node, self.report)?;
        block.require(&["type"]);
        warn_of_unknown(
            &mut block,
            &["type", "required", "description", "enum", "fields", "items"],
        );
        let required = block.flag("required").unwrap_or_default();
        let description = block.text("description", MAX_DESCRIPTION_LENGTH);
        let choices = block.texts("enum", usize::MAX);
        let declared = block.keyword("type")?;
        self.check_keys(node, declared);

        let shape = match declared {
            Type::String => Shape::String { choices },
            Type::Number => Shape::Number,
            Type::Integer => Shape::Integer,
            Type::Boolean => Shape::Boolean,
            Type::Object => Shape::Object {
                fields: self.fields(node.get("fields")?, level + 1)?,
            },
            Type::Array => Shape::Array {
                items: self.field("items", node.get("items")?, level + 1)?.into(),
            },
        };
        Some(Field {
            shape,
            required,
            description,
        })
    }

    /// Reports a key that belongs to another type, and a missing key that this type requires.
    fn check_keys(&mut self, node: &Node, declared: Type) {
        for (key, owner) in [
            ("enum", Type::String),
            ("fields", Type::Object),
            ("items", Type::Array),
        ] {
            match node.entry(key) {
                Some(entry) if owner != declared => {
                    let message = format!(
                        "`{key}` belongs to `type: {owner}`, and this field is `{declared}`"
                    );
                    self.refuse::<()>(
                        entry.key_span.start,
                        message,
                        format!("remove `{key}`, or change the type"),
                    );
                }
                Some(entry)
                    if key == "enum" && entry.value.as_list().is_some_and(<[Node]>::is_empty) =>
                {
                    let hint = "list the values, or remove `enum` to allow any text";
                    self.refuse::<()>(
                        entry.value.span.start,
                        "an empty `enum` allows no value",
                        hint,
                    );
                }
                None if owner == declared && key != "enum" => {
                    let hint = format!("add `{key}:` to say what it holds");
                    self.refuse::<()>(
                        node.span.start,
                        format!("`type: {owner}` needs `{key}`"),
                        hint,
                    );
                }
                _ => {}
            }
        }
    }

    fn refuse<T>(
        &mut self,
        at: usize,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Option<T> {
        self.report.add(&INVALID_SCHEMA, at, message, hint);
        None
    }
}

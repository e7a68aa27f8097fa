//! The text of an exported file, in a form that even a careless reader cannot misread.

use serde_json::{Map, Value};

use crate::edit;

/// Markdown with `header` as its frontmatter.
pub fn render(header: &Map<String, Value>, instructions: &str) -> String {
    let mut text = String::with_capacity(instructions.len() + 512);
    text += "---\n";
    yaml_entries(header, "", &mut text);
    text.extend(["---\n\n", instructions, "\n"]);
    text
}

/// Whether `text` needs no quotes in YAML.
pub fn is_plain(text: &str) -> bool {
    scalar(text) == text
}

fn yaml_entries(entries: &Map<String, Value>, indent: &str, text: &mut String) {
    for (key, value) in entries {
        text.extend([indent, &scalar(key), ":"]);
        match value {
            Value::Object(nested) => {
                text.push('\n');
                yaml_entries(nested, &format!("{indent}  "), text);
            }
            other => text.extend([" ", &inline(other), "\n"]),
        }
    }
}

fn inline(value: &Value) -> String {
    match value {
        Value::String(text) => scalar(text),
        // The items are tool names, which hold no comma or bracket.
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(inline).collect::<Vec<_>>().join(", ")
        ),
        other => other.to_string(),
    }
}

/// Some readers end a header at any three dashes, so they are written as an escape.
fn scalar(text: &str) -> String {
    if text.contains("---") {
        Value::from(text).to_string().replace("---", r"--\u002d")
    } else {
        edit::scalar(text)
    }
}

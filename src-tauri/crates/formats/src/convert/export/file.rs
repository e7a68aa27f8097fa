//! The text of an exported file, in a form that even a careless reader cannot misread.

use serde_json::{Map, Value};

use crate::edit;
use crate::format::Tool;

pub(super) fn write(target: Tool, header: Map<String, Value>, instructions: &str) -> String {
    if target == Tool::Codex {
        return toml_file(header, instructions);
    }
    let mut text = String::with_capacity(instructions.len() + 512);
    text += "---\n";
    yaml_entries(&header, "", &mut text);
    text.extend(["---\n\n", instructions, "\n"]);
    text
}

/// Whether `text` needs no quotes in YAML.
pub(super) fn is_plain(text: &str) -> bool {
    scalar(text) == text
}

/// A line that means the same to Cursor, which keeps quotes as text, and to a YAML parser.
pub(super) fn plain(line: &str) -> String {
    let line = line
        .replace(": ", " – ")
        .replace(" #", " ")
        .replace("---", "—");
    let line = line.trim_end_matches([':', ' ']);
    if is_plain(line) {
        line.to_owned()
    } else {
        format!("Agent – {line}").trim_end().to_owned()
    }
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

/// Claude Code ends a header at any three dashes, so they are written as an escape.
fn scalar(text: &str) -> String {
    if text.contains("---") {
        Value::from(text).to_string().replace("---", r"--\u002d")
    } else {
        edit::scalar(text)
    }
}

fn toml_file(mut header: Map<String, Value>, instructions: &str) -> String {
    header.insert(
        "developer_instructions".to_owned(),
        format!("{instructions}\n").into(),
    );
    toml::to_string(&header).expect("the header holds no null, which is all that TOML lacks")
}

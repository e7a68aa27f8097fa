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

/// The value of a top-level key. A mapping is a block, and begins with a line break.
pub fn value(value: &Value) -> String {
    let Some(entries) = value.as_object().filter(|it| !it.is_empty()) else {
        return inline(value);
    };
    let mut block = "\n".to_owned();
    yaml_entries(entries, "  ", &mut block);
    block.trim_end().to_owned()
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
        Value::Array(items) => {
            let items: Vec<_> = items.iter().map(list_item).collect();
            format!("[{}]", items.join(", "))
        }
        other => other.to_string(),
    }
}

fn list_item(item: &Value) -> String {
    match item.as_str() {
        Some(text) if text.contains([',', '[', ']', '{', '}', '?', ':']) && is_plain(text) => {
            edit::quoted(text)
        }
        _ => inline(item),
    }
}

/// Some readers end a header at any three dashes, so they are written as an escape.
fn scalar(text: &str) -> String {
    if text.contains("---") {
        Value::from(text).to_string().replace("---", r"--\u002d")
    } else if is_surely_plain(text) {
        text.to_owned()
    } else {
        edit::scalar(text)
    }
}

/// Spares most values the cost of being parsed to see whether they read back.
fn is_surely_plain(text: &str) -> bool {
    const TYPED_WORDS: [&str; 9] = ["true", "false", "null", "y", "n", "yes", "no", "on", "off"];

    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && !text.ends_with(' ')
        && text
            .bytes()
            .all(|byte| matches!(byte, b' '..=b'~') && !matches!(byte, b':' | b'#'))
        && !TYPED_WORDS
            .iter()
            .any(|word| word.eq_ignore_ascii_case(text))
}

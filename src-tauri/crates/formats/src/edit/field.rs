//! Sets one top-level key of an agent's file, in whichever syntax its format has.

use serde_json::Value;
use toml::de::{DeTable, DeValue};

use super::{Edit, apply, line_start, next_line, scalar, set_key};
use crate::convert::export::yaml_file;
use crate::diagnostic::Diagnostic;
use crate::foreign::TOML_SYNTAX;
use crate::format::Format;
use crate::source::Position;
use crate::{frontmatter, repair};

/// `text` with `key` set to `value`, or without `key`. Every other line stays as it is.
pub fn set_field(
    format: Format,
    text: &str,
    key: &str,
    value: Option<&Value>,
) -> Result<String, Box<Diagnostic>> {
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let has_no_body = format
        .tool()
        .is_some_and(|it| it.adapter().instructions_key().is_some());
    let mut edit = if has_no_body {
        set_in_toml(text, key, value)?
    } else {
        let written = value.map(|value| as_yaml(text, key, value));
        set_key(text, key, written.as_deref())?
    };
    edit.text = edit.text.replace("\r\n", "\n").replace('\n', newline);
    Ok(apply(text, [&edit]))
}

/// A list keeps the style that the file has for it: between commas, or an item to a line.
fn as_yaml(text: &str, key: &str, value: &Value) -> String {
    let names = value.as_array().filter(|it| !it.is_empty());
    let names = names.and_then(|it| it.iter().map(Value::as_str).collect::<Option<Vec<_>>>());
    let in_its_style = names.and_then(|names| {
        let header = frontmatter::split(text).ok()?.header;
        let root = repair::parse(text, header).ok()?.root;
        let old = root.get(key)?;
        if old.as_str().is_some() {
            return Some(scalar(&names.join(", ")));
        }
        let first = old.as_list()?.first()?.span.start;
        let dash = Some(&text[line_start(text, first)..first]).filter(|it| it.trim() == "-")?;
        Some(
            names
                .iter()
                .map(|name| format!("\n{dash}{}", scalar(name)))
                .collect(),
        )
    });
    in_its_style.unwrap_or_else(|| yaml_file::value(value))
}

fn set_in_toml(text: &str, key: &str, value: Option<&Value>) -> Result<Edit, Box<Diagnostic>> {
    let problem = |offset, message: String| {
        Box::new(Diagnostic::new(&TOML_SYNTAX, message).at(Position::of(text, offset)))
    };
    let root = DeTable::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        problem(offset, format!("invalid TOML: {}", error.message()))
    })?;
    let written = value.map(toml::Value::try_from).transpose();
    let written =
        written.map_err(|error| problem(0, format!("`{key}` cannot be written: {error}")))?;
    let entry = |key: &str| root.get_ref().get_key_value(key);

    let Some((old_key, old_value)) = entry(key) else {
        let Some(written) = written else {
            return Ok(Edit::new(0..0, ""));
        };
        let above = entry("description").or_else(|| entry("name"));
        let at = above.map_or(0, |(_, value)| next_line(text, value.span().end));
        let line_break = if at == 0 || text[..at].ends_with('\n') {
            ""
        } else {
            "\n"
        };
        return Ok(Edit::new(
            at..at,
            format!("{line_break}{key} = {written}\n"),
        ));
    };
    let (start, span) = (old_key.span().start, old_value.span());
    let is_inline = text[old_key.span().end..].trim_start().starts_with('=');
    if matches!(old_value.get_ref(), DeValue::Table(_) | DeValue::Array(_)) && !is_inline {
        return Err(problem(
            start,
            format!("`{key}` is a table, spread over the file"),
        ));
    }
    Ok(match written {
        Some(written) => Edit::new(span, written.to_string()),
        None => Edit::new(line_start(text, start)..next_line(text, span.end), ""),
    })
}

//! Reads roles from TOML.

use std::collections::HashSet;

use serde_json::Value;
use toml::de::{DeTable, DeValue};

use crate::diagnostic::Diagnostic;
use crate::foreign::vocabulary::Meaning;
use crate::foreign::{
    Field, Origin, Parsed, ParsedAgent, TOML_SYNTAX, file_stem, not_a_definition, unreadable,
};
use crate::format::Tool;
use crate::source::Position;
use crate::stray;

pub(super) fn roles<'a>(path: &str, text: &'a str) -> Vec<Parsed<'a>> {
    let stem = file_stem(path);
    let is_named_config = stem == "config";
    let root = match parse(text) {
        Ok(root) => root,
        Err(problem) if is_named_config => {
            return vec![Err(not_a_definition(Tool::Codex, path, *problem))];
        }
        Err(problem) => {
            // What parses above the fault usually includes the name.
            let readable = DeTable::parse_recoverable(text).0.into_inner();
            return vec![Err(unreadable(
                Tool::Codex,
                role(&readable, stem).name,
                *problem,
            ))];
        }
    };
    let declared = declared_roles(&root);
    if root.contains_key("name") || (declared.is_empty() && !is_named_config) {
        return vec![Ok(role(&root, stem))];
    }
    declared.into_iter().map(Ok).collect()
}

/// Adds the fields of a declared role's `config_file`, which win over the table's.
pub(super) fn merge_role_file(
    agent: &mut ParsedAgent<'_>,
    text: &str,
) -> Result<(), Box<Diagnostic>> {
    let file = role(&parse(text)?, &agent.name);
    let winners: HashSet<_> = file.fields.iter().map(|field| &field.key).collect();
    agent.fields.retain(|field| !winners.contains(&field.key));
    agent.fields.extend(file.fields);
    agent.name = file.name;
    Ok(())
}

fn parse(text: &str) -> Result<DeTable<'_>, Box<Diagnostic>> {
    DeTable::parse(text)
        .map(toml::Spanned::into_inner)
        .map_err(|error| {
            let hint = if error.message().contains("escape") {
                "double the backslash, or put the text between ''' quotes"
            } else {
                "Codex needs strict TOML: check the quotes and brackets on this line"
            };
            let at = Position::of(text, error.span().map_or(0, |span| span.start));
            let problem =
                Diagnostic::new(&TOML_SYNTAX, format!("invalid TOML: {}", error.message()));
            stray::explain(problem.at(at).with_hint(hint), text).into()
        })
}

/// Only the sub-tables of `[agents]` are roles. Its other keys are settings.
fn declared_roles(root: &DeTable<'_>) -> Vec<ParsedAgent<'static>> {
    let entries = root
        .get("agents")
        .and_then(|agents| agents.get_ref().as_table())
        .into_iter()
        .flatten();
    entries
        .filter_map(|(key, table)| {
            let role = role(table.get_ref().as_table()?, key.get_ref());
            Some(ParsedAgent {
                origin: Origin::Entry(key.get_ref().to_string()),
                start: key.span().start,
                ..role
            })
        })
        .collect()
}

fn role(table: &DeTable<'_>, fallback_name: &str) -> ParsedAgent<'static> {
    let fields: Vec<_> = table
        .iter()
        .map(|(key, value)| {
            let span = key.span().start..value.span().end;
            Field::new(
                Tool::Codex,
                key.get_ref().to_string(),
                to_json(value.get_ref()),
                span,
            )
        })
        .collect();
    let declared = fields
        .iter()
        .find(|field| field.meaning == Meaning::Name)
        .and_then(Field::text);
    let name = declared.unwrap_or(fallback_name).to_owned();
    ParsedAgent::of_fields(Tool::Codex, name, Origin::File, fields, 0)
}

fn to_json(value: &DeValue<'_>) -> Value {
    match value {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
            .ok()
            .into(),
        DeValue::Float(number) => number.as_str().parse::<f64>().ok().into(),
        DeValue::Boolean(flag) => (*flag).into(),
        DeValue::Datetime(time) => time.to_string().into(),
        DeValue::Array(items) => items.iter().map(|item| to_json(item.get_ref())).collect(),
        DeValue::Table(table) => table
            .iter()
            .map(|(key, value)| (key.get_ref().as_ref(), to_json(value.get_ref())))
            .collect(),
    }
}

//! The agents in an OpenCode configuration, which is JSON with comments.

use jsonc_parser::ast::{Object, ObjectProp, Value as Json};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};
use serde_json::Value;

use super::field::keep_last_of_each_key;
use super::{Agent, Field, JSON_SYNTAX, NOT_A_MAPPING, Origin, not_a_definition};
use crate::diagnostic::Diagnostic;
use crate::format::Tool;
use crate::source::{Locator, Position};
use crate::stray;
use crate::summary::Summary;

/// The current key, version 2's and the legacy one.
const AGENT_MAPS: [&str; 3] = ["agent", "agents", "mode"];

pub(super) fn is_configuration(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, end)| {
        ["json", "jsonc"]
            .iter()
            .any(|e| e.eq_ignore_ascii_case(end))
    })
}

pub(super) fn read<'a>(path: &str, text: &'a str) -> Vec<Result<Agent<'a>, Box<Summary>>> {
    let root = match jsonc_parser::parse_to_ast(
        text,
        &CollectOptions::default(),
        &ParseOptions::default(),
    ) {
        Ok(parsed) => parsed.value,
        Err(error) => {
            let problem = Diagnostic::new(&JSON_SYNTAX, format!("invalid JSON: {}", error.kind()))
                .at(Position::of(text, error.range().start))
                .with_hint(
                    "check the quotes, commas and brackets here: OpenCode will not start until this parses",
                );
            return vec![Err(not_a_definition(
                Tool::Opencode,
                path,
                stray::blame(problem, text),
            ))];
        }
    };
    let settings = root
        .as_ref()
        .and_then(Json::as_object)
        .map_or(&[][..], |root| &root.properties);
    let maps = settings
        .iter()
        .filter(|setting| AGENT_MAPS.contains(&setting.name.as_str()));
    let mut locator = Locator::new(text);
    maps.flat_map(|map| match map.value.as_object() {
        Some(entries) => entries
            .properties
            .iter()
            .map(|entry| agent(entry, &mut locator))
            .collect(),
        None => vec![Err(not_a_definition(
            Tool::Opencode,
            path,
            not_a_mapping(map, &mut locator),
        ))],
    })
    .collect()
}

fn agent(
    entry: &ObjectProp<'_>,
    locator: &mut Locator<'_>,
) -> Result<Agent<'static>, Box<Summary>> {
    let key = entry.name.as_str();
    let Some(Object { properties, .. }) = entry.value.as_object() else {
        return Err(Summary::unreadable(
            Tool::Opencode.format(),
            key,
            not_a_mapping(entry, locator),
        )
        .into());
    };
    let mut fields = Vec::<Field>::new();
    for property in properties {
        let (key, span) = (property.name.as_str(), property.start()..property.end());
        fields.push(Field::new(
            Tool::Opencode,
            key.to_owned(),
            to_json(&property.value),
            span,
        ));
    }
    keep_last_of_each_key(&mut fields);
    let (name, origin) = (key.to_owned(), Origin::Entry(key.to_owned()));
    Ok(Agent {
        tool: Tool::Opencode,
        name,
        origin,
        fields,
        body: "",
        start: entry.start(),
        repairs: Vec::new(),
    })
}

fn not_a_mapping(entry: &ObjectProp<'_>, locator: &mut Locator<'_>) -> Diagnostic {
    Diagnostic::new(
        &NOT_A_MAPPING,
        format!("`{}` is not an object", entry.name.as_str()),
    )
    .at(locator.seek(entry.start()))
    .with_hint(r#"write it as `"agent": {"NAME": {"description": "…"}}`"#)
}

fn to_json(value: &Json<'_>) -> Value {
    match value {
        Json::StringLit(text) => text.value.as_ref().into(),
        Json::NumberLit(number) => number.value.parse().map_or(Value::Null, Value::Number),
        Json::BooleanLit(flag) => flag.value.into(),
        Json::NullKeyword(_) => Value::Null,
        Json::Array(array) => array.elements.iter().map(to_json).collect(),
        Json::Object(object) => object
            .properties
            .iter()
            .map(|it| (it.name.as_str(), to_json(&it.value)))
            .collect(),
    }
}

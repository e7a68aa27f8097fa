//! The agents in a configuration, which is JSON with comments.

use jsonc_parser::ast::{ObjectProp, Value as Json};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};
use serde_json::Value;

use crate::diagnostic::Diagnostic;
use crate::foreign::vocabulary::Meaning;
use crate::foreign::{
    Field, JSON_SYNTAX, NOT_A_MAPPING, Origin, Parsed, ParsedAgent, keep_last_of_each_key,
    not_a_definition,
};
use crate::format::Tool;
use crate::source::{Locator, Position};
use crate::stray;
use crate::summary::Summary;

/// The current key, version 2's and the legacy one.
pub(super) const AGENT_MAPS: [&str; 3] = ["agent", "agents", "mode"];

const FILE_REFERENCE: &str = "{file:";

pub(super) fn parse<'a>(tool: Tool, path: &str, text: &'a str) -> Vec<Parsed<'a>> {
    let root = match jsonc_parser::parse_to_ast(
        text,
        &CollectOptions::default(),
        &ParseOptions::default(),
    ) {
        Ok(parsed) => parsed.value,
        Err(error) => {
            let hint = format!(
                "check the quotes, commas and brackets here: {} will not start until this parses",
                tool.title()
            );
            let problem = Diagnostic::new(&JSON_SYNTAX, format!("invalid JSON: {}", error.kind()))
                .at(Position::of(text, error.range().start))
                .with_hint(hint);
            return vec![Err(not_a_definition(
                tool,
                path,
                stray::explain(problem, text),
            ))];
        }
    };
    let Some(root) = root.as_ref().and_then(Json::as_object) else {
        return Vec::new();
    };

    let mut locator = Locator::new(text);
    let mut agents = Vec::new();
    for map in root
        .properties
        .iter()
        .filter(|it| AGENT_MAPS.contains(&it.name.as_str()))
    {
        match map.value.as_object() {
            Some(entries) => agents.extend(
                entries
                    .properties
                    .iter()
                    .map(|entry| agent(tool, entry, &mut locator)),
            ),
            None => agents.push(Err(not_a_definition(
                tool,
                path,
                not_a_mapping(map, &mut locator),
            ))),
        }
    }
    agents
}

fn agent(tool: Tool, entry: &ObjectProp<'_>, locator: &mut Locator<'_>) -> Parsed<'static> {
    let name = entry.name.as_str();
    let Some(object) = entry.value.as_object() else {
        return Err(Summary::unreadable(tool.format(), name, not_a_mapping(entry, locator)).into());
    };
    let field = |property: &ObjectProp<'_>| {
        let key = property.name.as_str().to_owned();
        Field::new(
            tool,
            key,
            to_json(&property.value),
            property.start()..property.end(),
        )
    };
    let mut fields = object.properties.iter().map(field).collect();
    keep_last_of_each_key(&mut fields);
    let origin = Origin::Entry(name.to_owned());
    Ok(ParsedAgent::of_fields(
        tool,
        name.to_owned(),
        origin,
        fields,
        entry.start(),
    ))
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
        Json::Object(object) => {
            let properties = object.properties.iter();
            properties
                .map(|it| (it.name.as_str(), to_json(&it.value)))
                .collect()
        }
    }
}

/// The paths that an entry's prompt includes with `{file:PATH}`. A Markdown agent includes nothing.
pub(super) fn prompt_files(agent: &ParsedAgent<'_>) -> Vec<String> {
    let (Origin::Entry(_), Some(prompt)) = (&agent.origin, agent.text(Meaning::Instructions))
    else {
        return Vec::new();
    };
    let references = prompt.split(FILE_REFERENCE).skip(1);
    references
        .filter_map(|rest| Some(rest.split_once('}')?.0.to_owned()))
        .collect()
}

/// Replaces each reference with its file's text, which is not searched for more.
pub(super) fn expand_prompt(agent: &mut ParsedAgent<'_>, texts: &[&str]) {
    let Some(field) = agent
        .fields
        .iter_mut()
        .find(|it| it.meaning == Meaning::Instructions)
    else {
        return;
    };
    let mut parts = field.text().unwrap_or_default().split(FILE_REFERENCE);
    let mut texts = texts.iter();
    let mut expanded = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part
            .split_once('}')
            .and_then(|(_, rest)| Some((texts.next()?, rest)))
        {
            Some((text, rest)) => expanded.extend([text.trim(), rest]),
            None => expanded.extend([FILE_REFERENCE, part]),
        }
    }
    field.value = expanded.into();
}

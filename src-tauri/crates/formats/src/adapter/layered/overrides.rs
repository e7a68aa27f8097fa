//! The rules that reach an agent from other files: those for every agent, and those of its namesakes.

use serde_json::Value;

use super::configuration::AGENT_MAPS;
use crate::foreign::rules::limits_of_layers;
use crate::foreign::settings::Override;
use crate::foreign::vocabulary::Meaning;
use crate::foreign::{self, Field, Origin, ParsedAgent};
use crate::name;

pub(super) fn of_configuration(
    agent: &ParsedAgent<'_>,
    root: &Value,
    is_own_file: bool,
) -> Vec<Override> {
    let mut found = Vec::new();
    // The agent's own rules come after those for every agent.
    let layers = [rules_in(root), rules_of(agent)];
    if limits_of_layers(&layers) != limits_of_layers(&layers[1..]) {
        found.push(layered("rules".to_owned(), layers.to_vec()));
    }
    if is_own_file && matches!(agent.origin, Origin::Entry(_)) {
        return found;
    }
    for map in AGENT_MAPS {
        found.extend(of_entry(map, agent, rules_in(&root[map][&agent.name])));
        found.extend(missing_settings(map, agent, &root[map][&agent.name]));
    }
    found
}

/// The Markdown file that is merged with an entry of a configuration, below an agents folder.
pub(super) fn namesake_file(agent: &ParsedAgent<'_>) -> Option<String> {
    let is_safe_as_path = agent
        .name
        .split('/')
        .all(|part| name::check(&part.to_lowercase()).is_ok());
    let is_entry = matches!(agent.origin, Origin::Entry(_));
    (is_entry && is_safe_as_path).then(|| format!("{}.md", agent.name))
}

pub(super) fn of_namesake(agent: &ParsedAgent<'_>, text: &str) -> Vec<Override> {
    let parsed = foreign::read(agent.tool, &format!("{}.md", agent.name), text);
    let namesakes = parsed.iter().flatten().filter(|it| it.name == agent.name);
    namesakes
        .filter_map(|namesake| of_entry("agent", agent, rules_of(namesake)))
        .collect()
}

/// What a namesake's `entry` sets besides rules, where the agent's own file says nothing.
fn missing_settings(map: &str, agent: &ParsedAgent<'_>, entry: &Value) -> Vec<Override> {
    const CARRIED: [Meaning; 4] = [
        Meaning::Description,
        Meaning::Model,
        Meaning::Effort,
        Meaning::TurnBudget,
    ];

    let setting = |(key, value): (&String, &Value)| {
        let meaning = agent.vocabulary().meaning(key)?;
        (CARRIED.contains(&meaning) && agent.field(meaning).is_none()).then(|| Override {
            key: format!("{map}.{}.{key}", agent.name),
            meaning,
            value: value.clone(),
        })
    };
    entry
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(setting)
        .collect()
}

fn of_entry(map: &str, agent: &ParsedAgent<'_>, rules: Value) -> Option<Override> {
    let layers = vec![rules];
    let restricts = limits_of_layers(&layers).is_none_or(|limits| !limits.is_empty());
    restricts.then(|| layered(format!("{map}.{}", agent.name), layers))
}

fn layered(key: String, layers: Vec<Value>) -> Override {
    Override {
        key,
        meaning: Meaning::Layers,
        value: layers.into(),
    }
}

fn rules_of(agent: &ParsedAgent<'_>) -> Value {
    let is_rules = |field: &&Field| match field.meaning {
        Meaning::Permission => field.is_read,
        Meaning::ToolSwitches => field.value.is_object(),
        _ => false,
    };
    let fields = agent.fields.iter().filter(is_rules);
    fields
        .map(|field| (field.key.as_str(), field.value.clone()))
        .collect()
}

/// Only the rules, since the rest of a configuration may hold secrets.
fn rules_in(object: &Value) -> Value {
    let keys = ["tools", "permission"].into_iter();
    keys.filter_map(|key| Some((key, object.get(key)?.clone())))
        .collect()
}

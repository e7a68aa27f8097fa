//! Restrictions that a tool keeps outside an agent's own file, and that an import must not leave behind.

use jsonc_parser::ParseOptions;
use serde_json::{Value, json};

use crate::foreign::dialect::Meaning;
use crate::foreign::{Agent, Field, Origin, permission};
use crate::format::Tool;

/// An OpenCode configuration, or the `settings.json` of Gemini CLI or Pi.
pub struct Settings {
    /// What a plan calls the file.
    label: String,
    /// `None` when it does not parse.
    root: Option<Value>,
}

impl Settings {
    pub fn parse(label: String, text: &str) -> Self {
        Self {
            label,
            root: jsonc_parser::parse_to_serde_value(text, &ParseOptions::default()).ok(),
        }
    }

    /// An OpenCode agent in Markdown, which is merged with the entry of its name.
    pub fn of_agent(label: String, agent: &Agent<'_>) -> Self {
        Self {
            label,
            root: Some(json!({"agent": {&agent.name: rules_of(agent)}})),
        }
    }

    /// Gives `agent` a field for each restriction that is set here, and says whether there was any.
    pub fn restrict(&self, agent: &mut Agent<'_>, is_its_own_file: bool) -> bool {
        let found = match (&self.root, agent.tool) {
            (None, _) => vec![(String::new(), Meaning::Layers, Value::Null)],
            (Some(root), Tool::GeminiCli) => gemini_overrides(root, &agent.name),
            (Some(root), Tool::Pi) => pi_overrides(root, agent),
            (Some(root), _) => opencode_rules(root, agent, is_its_own_file),
        };
        let restricts = !found.is_empty();
        let fields = found.into_iter().map(|(path, meaning, value)| {
            let key = format!("{} {path}", self.label).trim_end().to_owned();
            Field {
                key,
                value,
                span: 0..0,
                meaning,
                heeded: true,
            }
        });
        // First, since an override takes the place of the agent's own list.
        agent.fields.splice(0..0, fields);
        restricts
    }
}

type Found = (String, Meaning, Value);

fn gemini_overrides(root: &Value, name: &str) -> Vec<Found> {
    let overrides = &root["agents"]["overrides"][name];
    let keys = [
        ("tools", Meaning::Allowlist),
        ("enabled", Meaning::Guard),
        ("runConfig", Meaning::TurnBudget),
    ];
    let set = keys
        .into_iter()
        .filter(|(key, _)| !overrides[key].is_null() && overrides[key] != true);
    set.map(|(key, meaning)| (format!("overrides.{key}"), meaning, overrides[key].clone()))
        .collect()
}

fn pi_overrides(root: &Value, agent: &Agent<'_>) -> Vec<Found> {
    const KEYS: [&str; 7] = [
        "tools",
        "excludeTools",
        "skills",
        "inheritSkills",
        "extensions",
        "allowedAgents",
        "machine",
    ];

    let package = agent.fields.iter().find(|field| field.key == "package");
    let name = match package.and_then(Field::text) {
        Some(package) => format!("{package}.{}", agent.name),
        None => agent.name.clone(),
    };
    let overrides = &root["subagents"]["agentOverrides"][&name];
    let mut found = Vec::new();
    for key in KEYS {
        let value = match (key, &overrides[key]) {
            ("tools" | "skills", Value::Bool(false)) => json!([]),
            ("inheritSkills", Value::Bool(false)) => false.into(),
            // These lift the file's own limit, which an import keeps.
            (_, Value::Null | Value::Bool(_)) => continue,
            (_, value) if value == "inherit" => continue,
            (_, value) => value.clone(),
        };
        let meaning = agent.dialect().meaning(key).unwrap_or(Meaning::Other);
        found.push((format!("agentOverrides.{key}"), meaning, value));
    }
    found
}

/// The rules for every agent, which the agent's own follow, and those of another entry of its name.
fn opencode_rules(root: &Value, agent: &Agent<'_>, is_its_own_file: bool) -> Vec<Found> {
    let own = rules_of(agent);
    let limits = |layers: &[Value]| permission::limits_of_layers(layers);
    let mut found = Vec::new();
    let beneath = [rules_in(root), own.clone()];
    if limits(&beneath) != limits(&[own]) {
        found.push(("rules".to_owned(), Meaning::Layers, beneath.to_vec().into()));
    }
    let is_itself = is_its_own_file && matches!(agent.origin, Origin::Entry(_));
    for map in ["agent", "agents", "mode"]
        .into_iter()
        .filter(|_| !is_itself)
    {
        let namesake = [rules_in(&root[map][&agent.name])];
        if limits(&namesake).is_none_or(|limits| !limits.is_empty()) {
            found.push((
                format!("{map}.{}", agent.name),
                Meaning::Layers,
                namesake.to_vec().into(),
            ));
        }
    }
    found
}

fn rules_of(agent: &Agent<'_>) -> Value {
    let is_rules = |field: &&Field| match field.meaning {
        Meaning::Permission => field.heeded,
        Meaning::ToolSwitches => field.value.is_object(),
        _ => false,
    };
    agent
        .fields
        .iter()
        .filter(is_rules)
        .map(|field| (field.key.as_str(), field.value.clone()))
        .collect()
}

/// Only the rules, since the rest of a configuration may hold secrets.
fn rules_in(object: &Value) -> Value {
    ["tools", "permission"]
        .into_iter()
        .filter_map(|key| Some((key, object.get(key)?.clone())))
        .collect()
}

//! The limits that `pi-subagents` applies, from an agent's file and from `agentOverrides`.

use serde_json::{Value, json};

use crate::agent::Limit;
use crate::foreign::limits::{self, enforced, unenforced};
use crate::foreign::settings::Override;
use crate::foreign::vocabulary::{Meaning, Power};
use crate::foreign::{Field, ParsedAgent, names};

const OVERRIDDEN_KEYS: [&str; 7] = [
    "tools",
    "excludeTools",
    "skills",
    "inheritSkills",
    "extensions",
    "allowedAgents",
    "machine",
];

pub(super) fn of_field(agent: &ParsedAgent<'_>, field: &Field) -> Vec<(Limit, bool)> {
    let value = &field.value;
    match (field.meaning, own_key(field)) {
        // `pi-subagents` gives such an agent no tools, and Pi's example extension gives it all.
        _ if agent.is_empty_list(field) => unenforced([Limit::Only(Vec::new())]),
        (Meaning::SkillSwitches, _) if agent.fields.iter().any(selects_skills) => Vec::new(),
        (Meaning::Special, "permission" | "permissions") => enforced(tool_actions(agent, value)),
        (Meaning::Special, "skills" | "skill") => enforced(selected_skills(agent, value)),
        // MCP servers reach Pi through extensions.
        (Meaning::Special, "extensions") => enforced([Limit::NoServers]),
        // Another program runs the agent, with tools and limits of its own.
        (Meaning::Special, "runner") if !value.is_null() && value["type"] != "pi" => {
            limits::unclear()
        }
        _ => limits::usual(agent, field),
    }
}

/// A field's key, without the path that leads to it in the settings.
fn own_key(field: &Field) -> &str {
    field.key.rsplit('.').next().unwrap_or_default()
}

fn selects_skills(field: &Field) -> bool {
    field.meaning == Meaning::Special && matches!(own_key(field), "skills" | "skill")
}

/// The agent gets these skills, and no others unless it inherits them.
fn selected_skills(agent: &ParsedAgent<'_>, value: &Value) -> Option<Limit> {
    let inherits = agent
        .field(Meaning::SkillSwitches)
        .is_some_and(|it| it.value == true);
    (!inherits).then(|| Limit::Skills(names::list(value, false).unwrap_or_default()))
}

/// A map of tools to `allow`, `ask` or `deny`.
fn tool_actions(agent: &ParsedAgent<'_>, value: &Value) -> Vec<Limit> {
    let Some(actions) = value.as_object() else {
        return vec![Limit::Unclear];
    };
    let (mut denied, mut guarded, mut asks) = (Vec::new(), Vec::new(), false);
    for (name, action) in actions {
        let tool = agent.vocabulary().tool(name);
        let can_ask_in_rolecall = tool.is_some_and(|tool| tool.powers().all(Power::needs_approval));
        match action.as_str() {
            Some("allow") => {}
            // `pi-subagents` has no rules for `bash`.
            Some("deny") if name != "bash" => denied.push(name.clone()),
            Some("ask") if can_ask_in_rolecall => asks = true,
            _ => guarded.push(name.clone()),
        }
    }
    let limits = [
        (!denied.is_empty()).then_some(Limit::Except(denied)),
        (!guarded.is_empty()).then_some(Limit::Guarded(guarded)),
        asks.then_some(Limit::Asks),
    ];
    limits.into_iter().flatten().collect()
}

pub(super) fn overrides(agent: &ParsedAgent<'_>, settings: &Value) -> Vec<Override> {
    let package = agent.fields.iter().find(|field| field.key == "package");
    let name = match package.and_then(Field::text) {
        Some(package) => format!("{package}.{}", agent.name),
        None => agent.name.clone(),
    };
    let overrides = &settings["subagents"]["agentOverrides"][&name];
    let mut found = Vec::new();
    for key in OVERRIDDEN_KEYS {
        let value = match (key, &overrides[key]) {
            ("tools" | "skills", Value::Bool(false)) => json!([]),
            ("inheritSkills", Value::Bool(false)) => false.into(),
            // These lift the file's own limit, which an import keeps.
            (_, Value::Null | Value::Bool(_)) => continue,
            (_, value) if value == "inherit" => continue,
            (_, value) => value.clone(),
        };
        let meaning = agent.vocabulary().meaning(key).unwrap_or(Meaning::Other);
        found.push(Override {
            key: format!("agentOverrides.{key}"),
            meaning,
            value,
        });
    }
    found
}

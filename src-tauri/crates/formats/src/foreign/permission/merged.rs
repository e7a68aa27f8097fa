//! The `permission` rules that result when OpenCode merges several definitions of one agent.

use serde_json::{Map, Value};

use super::{Action, Rule};
use crate::foreign::dialect::Dialect;
use crate::foreign::names::wildcard;
use crate::format::Tool;

/// Permissions that let an agent do nothing outside its conversation.
const HARMLESS_KEYS: [&str; 7] = [
    "doom_loop",
    "list",
    "plan_enter",
    "plan_exit",
    "question",
    "todoread",
    "todowrite",
];

/// An ordered map of rules, in which the last match wins.
#[derive(Debug, Clone, Default)]
pub struct Permissions(Map<String, Value>);

/// Something that one set of rules allows more freely than another.
#[derive(Debug, Clone, PartialEq)]
pub enum Excess {
    /// A tool, or a skill, that the other rules deny.
    Offered(String),
    /// A call runs unasked where the other rules ask.
    Unasked,
}

impl Permissions {
    /// The rules under the `tools` and `permission` keys of an agent or a configuration.
    pub fn of(object: &Value) -> Self {
        let mut switches = object["tools"].as_object().cloned().unwrap_or_default();
        // An import honours these two, but OpenCode does not.
        switches.retain(|name, _| name != "multiedit" && name != "apply_patch");
        let merged = super::merge(Some(&switches.into()), object.get("permission"));
        Self(merged.map(|(map, _)| map).unwrap_or_default())
    }

    /// Merges key by key. A key that was already there takes the later value, but keeps its place in the order.
    pub fn merge(&mut self, later: &Self) {
        merge_maps(&mut self.0, &later.0);
    }

    /// What these rules allow beyond `other`, when both follow the `shared` rules for every agent.
    pub fn excess_over(&self, other: &Self, shared: &Self) -> Vec<Excess> {
        let (wide, narrow) = (self.after(shared), other.after(shared));
        let tools = Dialect::of(Tool::Opencode).tools;
        let mut found = Vec::new();
        // A wildcard matches its own text, so each rule serves as a sample of the calls that it covers.
        for rule in wide.iter().chain(&narrow) {
            let covered = tools
                .iter()
                .map(|tool| tool.spellings[0])
                .filter(|key| wildcard(rule.key, key));
            for key in covered.chain([rule.key]) {
                let before = action_for(&narrow, key, rule.pattern);
                let after = action_for(&wide, key, rule.pattern);
                let excess = Excess::between(before, after, key, rule.pattern);
                found.extend(excess.filter(|excess| !found.contains(excess)));
            }
        }
        found
    }

    /// OpenCode refuses to start on rules that it cannot read, so those allow nothing.
    fn after<'a>(&'a self, shared: &'a Self) -> Vec<Rule<'a>> {
        let maps = [&shared.0, &self.0];
        maps.into_iter()
            .filter_map(super::rules)
            .flatten()
            .collect()
    }
}

impl Excess {
    fn between(before: Action, after: Action, key: &str, pattern: &str) -> Option<Self> {
        if HARMLESS_KEYS.contains(&key) {
            return None;
        }
        match (before, after) {
            (Action::Deny, Action::Allow | Action::Ask) => Some(Self::Offered(match key {
                "*" | "*_*" => "every MCP server".to_owned(),
                "skill" if pattern == "*" => "every skill".to_owned(),
                "skill" => format!("skill {pattern}"),
                _ => key.to_owned(),
            })),
            (Action::Ask, Action::Allow) => Some(Self::Unasked),
            _ => None,
        }
    }
}

fn action_for(rules: &[Rule<'_>], key: &str, input: &str) -> Action {
    rules
        .iter()
        .rfind(|rule| wildcard(rule.key, key) && wildcard(rule.pattern, input))
        .map_or(Action::Allow, |rule| rule.action)
}

fn merge_maps(earlier: &mut Map<String, Value>, later: &Map<String, Value>) {
    for (key, value) in later {
        if let (Some(Value::Object(old)), Value::Object(new)) = (earlier.get_mut(key), value) {
            merge_maps(old, new);
        } else {
            earlier.insert(key.clone(), value.clone());
        }
    }
}

//! The `permission` rules that result when a tool merges several definitions of one agent.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::{Map, Value};

use super::{Action, Rule, tools_named};
use crate::foreign::names::wildcard;

/// RuleMap that let an agent do nothing outside its conversation.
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
pub struct RuleMap(Map<String, Value>);

/// Something that one set of rules allows more freely than another.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Excess {
    /// A tool, or a skill, that the other rules deny.
    Offered(String),
    /// A call runs unasked where the other rules ask.
    Unasked,
}

impl RuleMap {
    /// The rules under the `tools` and `permission` keys of an agent or a configuration.
    pub fn of(object: &Value) -> Self {
        let mut switches = object["tools"].as_object().cloned().unwrap_or_default();
        // An import honours these two, but the tool itself does not.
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
        let (wide, narrow) = (
            Index::new(self.after(shared)),
            Index::new(other.after(shared)),
        );
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        // A wildcard matches its own text, so each rule serves as a sample of the calls that it covers.
        for rule in wide.rules.iter().chain(&narrow.rules) {
            let mut keys: Vec<&str> = tools_named(rule.key)
                .map(|tool| tool.spellings[0])
                .collect();
            keys.push(rule.key);
            for key in keys {
                let before = narrow.action_for(key, rule.pattern);
                let after = wide.action_for(key, rule.pattern);
                let excess = Excess::between(before, after, key, rule.pattern);
                found.extend(excess.filter(|excess| seen.insert(excess.clone())));
            }
        }
        found
    }

    /// A tool refuses to start on rules that it cannot read, so those allow nothing.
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

/// Rules, filed under the text that they begin with, so that a call is compared with few of them.
struct Index<'a> {
    rules: Vec<Rule<'a>>,
    by_prefix: HashMap<String, Vec<usize>>,
    prefix_lengths: BTreeSet<usize>,
}

impl<'a> Index<'a> {
    fn new(rules: Vec<Rule<'a>>) -> Self {
        let mut by_prefix: HashMap<_, Vec<_>> = HashMap::new();
        for (position, rule) in rules.iter().enumerate() {
            let mut prefix = format!("{}\0{}", rule.key, rule.pattern);
            prefix.truncate(prefix.find(['*', '?']).unwrap_or(prefix.len()));
            by_prefix.entry(prefix).or_default().push(position);
        }
        let prefix_lengths = by_prefix.keys().map(String::len).collect();
        Self {
            rules,
            by_prefix,
            prefix_lengths,
        }
    }

    fn action_for(&self, key: &str, input: &str) -> Action {
        let call = format!("{key}\0{input}");
        let matches = |&&position: &&usize| {
            let rule = &self.rules[position];
            wildcard(rule.key, key) && wildcard(rule.pattern, input)
        };
        let lengths = self.prefix_lengths.range(..=call.len());
        let candidates = lengths.filter_map(|&length| self.by_prefix.get(call.get(..length)?));
        let last = candidates
            .filter_map(|positions| positions.iter().rfind(matches))
            .max();
        last.map_or(Action::Allow, |&position| self.rules[position].action)
    }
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

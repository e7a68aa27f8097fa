//! `permission` rules: everything starts allowed, and the last rule that matches decides.
//!
//! Tools with a [layered](crate::adapter::layered) configuration enforce them, and people copy them into
//! the files of other tools.

pub mod merged;

use serde_json::{Map, Value};

use super::names::wildcard;
use super::patterns::has_wildcard;
use super::vocabulary::{Power, ToolName, name};
use crate::agent::Limit;
use crate::format::Tool;

/// The keys that stand for a tool.
pub const TOOLS: &[ToolName] = &[
    name(&["read"]).grants(&[Power::Read]).touches(&[Power::Ls]),
    name(&["grep"]).grants(&[Power::Grep]),
    name(&["glob"]).grants(&[Power::Find]),
    name(&["edit", "write", "patch", "apply_patch", "multiedit"])
        .grants(&[Power::Write, Power::Edit]),
    name(&["bash"]).grants(&[Power::Bash]),
    name(&["webfetch"]).grants(&[Power::WebFetch]),
    name(&["websearch"]).grants(&[Power::WebSearch]),
    name(&["task"]).grants(&[Power::Spawn]),
    name(&["skill"]).grants(&[Power::Skills]),
    name(&["lsp"]).touches(&[Power::Read]),
];

/// The rules for `read` that an export restates: the default prompt for `.env` files, which `allow` would
/// remove, and a bar on MCP resources, which share the key. They leave reading files as it is by default.
pub const READ_SAFEGUARDS: [(&str, &str); 4] = [
    ("*.env", "ask"),
    ("*.env.*", "ask"),
    ("*.env.example", "allow"),
    ("mcp:*", "deny"),
];

const SHELL: &str = "bash";

/// Keys that set the one `edit` permission under `tools`, and do nothing under `permission`.
pub const EDIT_ALIASES: [&str; 4] = ["write", "patch", "multiedit", "apply_patch"];

/// The limits that a `permission` value sets on top of the older `tools` switches, each with whether
/// it is enforced. `None` when either has a shape that a tool would not read.
pub fn limits(switches: Option<&Value>, permission: Option<&Value>) -> Option<Vec<(Limit, bool)>> {
    let (merged, meant) = merge(switches, permission)?;
    let rules = rules(&merged)?;
    Some(limits_of_rules(&rules, meant, &overridden(&rules)))
}

/// [`limits`] for objects that each have `tools` or `permission`, and whose rules run one after another.
pub fn limits_of_layers(layers: &[Value]) -> Option<Vec<(Limit, bool)>> {
    let merged = layers
        .iter()
        .map(|layer| merge(layer.get("tools"), layer.get("permission")));
    let (maps, meant): (Vec<_>, Vec<_>) = merged.collect::<Option<_>>()?;
    let rules = maps.iter().map(rules).collect::<Option<Vec<_>>>()?;
    // A limit in an earlier layer is there to be undone by a later one that names its key.
    let mut dead = Vec::new();
    for (index, layer) in rules.iter().enumerate() {
        let is_named_later = |key| maps[index + 1..].iter().any(|map| map.contains_key(key));
        dead.extend(
            overridden(layer)
                .into_iter()
                .filter(|rule| !is_named_later(rule.key)),
        );
    }
    let meant = meant.into_iter().next_back().unwrap_or_default();
    Some(limits_of_rules(&rules.concat(), meant, &dead))
}

/// The key and the pattern of each `deny` or `ask` that a later, wider rule undoes.
pub fn overridden_rules(
    switches: Option<&Value>,
    permission: Option<&Value>,
) -> Vec<(String, String)> {
    let Some((merged, _)) = merge(switches, permission) else {
        return Vec::new();
    };
    let rules = rules(&merged).unwrap_or_default();
    let owned = |rule: &Rule| (rule.key.to_owned(), rule.pattern.to_owned());
    overridden(&rules).into_iter().map(owned).collect()
}

/// What `permission` says of the shell: the action for other commands, and each pattern's. `None` unless
/// it has patterns and all of them hold.
pub fn for_commands(permission: &Value) -> Option<(Action, Vec<(String, Action)>)> {
    let rules = rules(permission.as_object()?)?;
    let (base, exceptions) = split(&rules, SHELL);
    let has_dead_rule = overridden(&rules)
        .iter()
        .any(|rule| wildcard(rule.key, SHELL));
    if exceptions.is_empty() || has_dead_rule || exceptions.iter().any(|it| it.key != SHELL) {
        return None;
    }
    // Allowing some commands is meant to withhold the others.
    let lists_allowed = exceptions.iter().any(|rule| rule.action == Action::Allow);
    let others = base.unwrap_or(if lists_allowed {
        Action::Deny
    } else {
        Action::Allow
    });
    let patterns = exceptions
        .iter()
        .map(|rule| (rule.pattern.to_owned(), rule.action));
    Some((others, patterns.collect()))
}

/// Whether `permission` only allows, and covers every tool. That lifts the approvals that are asked by default.
pub fn allows_everything(permission: &Value) -> bool {
    let (merged, _) = merge(None, Some(permission)).unwrap_or_default();
    let rules = rules(&merged).unwrap_or_default();
    rules
        .iter()
        .any(|rule| rule.key == "*" && rule.pattern == "*")
        && rules.iter().all(|rule| rule.action == Action::Allow)
}

fn overridden<'r, 'a>(rules: &'r [Rule<'a>]) -> Vec<&'r Rule<'a>> {
    /// Each rule is compared with this many later ones, and with every one that covers a whole tool.
    const MAX_COMPARED: usize = 64;

    let mut later: Vec<&Rule> = Vec::new();
    let mut dead = Vec::new();
    for rule in rules.iter().rev() {
        let covers = |it: &&&Rule| wildcard(it.key, rule.key) && wildcard(it.pattern, rule.pattern);
        if let Some(winner) = later.iter().find(covers) {
            dead.extend((winner.action < rule.action).then_some(rule));
            continue;
        }
        let can_cover = has_wildcard(rule.key) || has_wildcard(rule.pattern);
        let covers_a_tool = || rule.pattern == "*" && tools_named(rule.key).next().is_some();
        if can_cover && (later.len() < MAX_COMPARED || covers_a_tool()) {
            later.push(rule);
        }
    }
    dead.reverse();
    dead
}

fn tools_named(key: &str) -> impl Iterator<Item = &'static ToolName> {
    let tools = TOOLS.iter();
    tools.filter(move |tool| wildcard(key, tool.name()))
}

/// `meant` names tools that the author wanted off, and `dead` are rules that later ones undo.
fn limits_of_rules(rules: &[Rule], mut meant: Vec<String>, dead: &[&Rule]) -> Vec<(Limit, bool)> {
    let (mut offered, mut hidden, mut asks) = (Vec::new(), Vec::new(), false);
    for tool in TOOLS {
        let key = tool.name().to_owned();
        let verdict = verdict(rules, tool);
        asks |= verdict == Verdict::Asks;
        if verdict == Verdict::Conditional {
            meant.push(key.clone());
        }
        if verdict == Verdict::Hidden {
            hidden.push(key)
        } else {
            offered.push(key)
        }
    }

    let mut meant_to_ask = false;
    for rule in dead {
        for tool in tools_named(rule.key) {
            if rule.action == Action::Ask && tool.grants.iter().all(|power| power.needs_approval())
            {
                meant_to_ask = true;
            } else {
                meant.push(tool.name().to_owned());
            }
        }
    }

    let mut limits = Vec::new();
    let mut limits_servers = false;
    if verdict_of_rest(rules) == Action::Deny {
        limits.push((Limit::Only(offered), true));
    } else if !hidden.is_empty() {
        limits.push((Limit::Except(hidden), true));
    }
    for rule in rules
        .iter()
        .filter(|rule| rule.action != Action::Allow && rule.key != "*")
    {
        match rule.key {
            "external_directory" if rule.action == Action::Deny => asks = true,
            "external_directory" | "doom_loop" | "question" | "todowrite" | "todoread" => {}
            "plan_enter" | "plan_exit" => {}
            key if TOOLS.iter().any(|tool| tool.name() == key) => {}
            key if key.contains('_') && !is_a_tool_somewhere(key) => limits_servers = true,
            key => meant.push(key.to_owned()),
        }
    }
    limits.extend(limits_servers.then_some((Limit::NoServers, true)));
    if let Some(skills) = named_skills(rules) {
        meant.retain(|key| key != "skill");
        limits.push((Limit::Skills(skills), true));
    }
    limits.extend((!meant.is_empty()).then_some((Limit::Guarded(meant), false)));
    limits.extend((asks || meant_to_ask).then_some((Limit::Asks, asks)));
    limits
}

#[derive(Clone)]
struct Rule<'a> {
    key: &'a str,
    pattern: &'a str,
    action: Action,
}

/// Ordered from the widest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd)]
pub enum Action {
    Allow,
    Ask,
    Deny,
}

/// What the rules leave of one tool.
#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Allowed,
    Asks,
    /// Usable for some commands or paths only.
    Conditional,
    Hidden,
}

/// One ordered map, as a tool builds it, and the switches that are off though a later one may undo them.
fn merge(
    switches: Option<&Value>,
    permission: Option<&Value>,
) -> Option<(Map<String, Value>, Vec<String>)> {
    let mut merged = Map::new();
    let mut meant = Vec::new();
    if let Some(switches) = switches {
        for (name, switch) in switches.as_object()? {
            let is_on = switch.as_bool()?;
            let key = if EDIT_ALIASES.contains(&name.as_str()) {
                "edit"
            } else {
                name
            };
            merged.insert(key.to_owned(), if is_on { "allow" } else { "deny" }.into());
            meant.extend((!is_on && key == "edit").then(|| name.clone()));
        }
    }
    let written = match permission {
        Some(Value::Object(map)) => map.clone(),
        Some(action) => Map::from_iter([("*".to_owned(), action.clone())]),
        None => Map::new(),
    };
    for (key, action) in written {
        if action == "allow" && merged.get(&key).is_some_and(|switch| switch == "deny") {
            meant.push(key.clone());
        }
        merged.insert(key, action);
    }
    Some((merged, meant))
}

fn rules(merged: &Map<String, Value>) -> Option<Vec<Rule<'_>>> {
    let action = |value: &Value| match value.as_str()? {
        "allow" => Some(Action::Allow),
        "ask" => Some(Action::Ask),
        "deny" => Some(Action::Deny),
        _ => None,
    };
    let mut rules = Vec::new();
    for (key, value) in merged {
        let Value::Object(patterns) = value else {
            rules.push(Rule {
                key,
                pattern: "*",
                action: action(value)?,
            });
            continue;
        };
        for (pattern, value) in patterns {
            if key != "read" || !READ_SAFEGUARDS.contains(&(pattern, value.as_str()?)) {
                rules.push(Rule {
                    key,
                    pattern,
                    action: action(value)?,
                });
            }
        }
    }
    Some(rules)
}

/// A name with an underscore is an MCP server's tool, unless it was borrowed from a tool that has it.
fn is_a_tool_somewhere(key: &str) -> bool {
    Tool::all().any(|tool| tool.profile().vocabulary.tool(key).is_some())
}

fn verdict(rules: &[Rule], tool: &ToolName) -> Verdict {
    let (base, exceptions) = split(rules, tool.name());
    let any = |action| base == Some(action) || exceptions.iter().any(|rule| rule.action == action);
    // Allowing some commands is meant to withhold the others, though by default they are allowed too.
    let lists_allowed = base.is_none() && any(Action::Allow);
    if base == Some(Action::Deny) && exceptions.iter().all(|rule| rule.action == Action::Deny) {
        Verdict::Hidden
    } else if any(Action::Deny) || lists_allowed {
        Verdict::Conditional
    } else if !any(Action::Ask) {
        Verdict::Allowed
    } else if tool.grants.iter().all(|power| power.needs_approval()) {
        Verdict::Asks
    } else {
        Verdict::Conditional
    }
}

/// What happens to a tool that no rule names.
fn verdict_of_rest(rules: &[Rule]) -> Action {
    rules
        .iter()
        .rfind(|rule| rule.key == "*" && rule.pattern == "*")
        .map_or(Action::Allow, |rule| rule.action)
}

/// The last rule that covers the whole of a key, and the narrower rules after it.
fn split<'r, 'a>(rules: &'r [Rule<'a>], key: &str) -> (Option<Action>, Vec<&'r Rule<'a>>) {
    let mut matching: Vec<_> = rules
        .iter()
        .filter(|rule| wildcard(rule.key, key))
        .collect();
    match matching.iter().rposition(|rule| rule.pattern == "*") {
        Some(last) => (Some(matching[last].action), matching.split_off(last + 1)),
        None => (None, matching),
    }
}

/// The skills allowed by name after all were denied.
fn named_skills(rules: &[Rule]) -> Option<Vec<String>> {
    let (base, exceptions) = split(rules, "skill");
    let is_name = |rule: &&Rule| rule.action == Action::Allow && !rule.pattern.contains(['*', '?']);
    (base == Some(Action::Deny) && !exceptions.is_empty() && exceptions.iter().all(is_name)).then(
        || {
            exceptions
                .iter()
                .map(|rule| rule.pattern.to_owned())
                .collect()
        },
    )
}

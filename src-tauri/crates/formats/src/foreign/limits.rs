//! What an agent's fields restrict, in terms that are the same for every tool.

use serde_json::Value;

use super::vocabulary::Meaning;
use super::{Field, ParsedAgent, names, rules};
use crate::agent::Limit;

/// A limit and the field that sets it.
pub struct FieldLimit<'a> {
    pub field: &'a Field,
    pub limit: Limit,
    /// False for a limit that the author meant but the tool does not apply. Import keeps both kinds.
    pub is_enforced: bool,
}

impl ParsedAgent<'_> {
    pub fn limits(&self) -> Vec<FieldLimit<'_>> {
        /// Each limit costs a pass over the list of tools, and no real file misspells this many keys.
        const MAX_UNREAD_FIELDS: usize = 32;

        let mut found = Vec::new();
        let mut unread = 0;
        for field in &self.fields {
            unread += usize::from(!field.is_read);
            let limits = if field.is_read || unread <= MAX_UNREAD_FIELDS {
                self.tool.adapter().limits(self, field)
            } else if unread == MAX_UNREAD_FIELDS + 1 {
                vec![(Limit::Unclear, false)]
            } else {
                continue;
            };
            found.extend(limits.into_iter().map(|(limit, is_enforced)| FieldLimit {
                field,
                limit,
                is_enforced: is_enforced && field.is_read,
            }));
        }
        found
    }

    /// Whether `field` is a list of tools with nothing in it.
    pub fn is_empty_list(&self, field: &Field) -> bool {
        match field.value.as_array() {
            _ if field.meaning != Meaning::Allowlist => false,
            Some(items) => items.is_empty(),
            None => self.tool_names(field).is_some_and(|names| names.is_empty()),
        }
    }

    /// Reads an empty `tools` as OpenWaggle does in a Pi-style file: as every tool.
    pub fn inherit_if_no_tools_are_listed(&mut self) {
        let is_empty = |field: &Field| field.is_read && self.is_empty_list(field);
        if let Some(index) = self.fields.iter().position(is_empty) {
            self.fields[index].value = "*".into();
        }
    }
}

/// What a field with this meaning restricts in most tools, each with whether it is enforced.
pub fn usual(agent: &ParsedAgent<'_>, field: &Field) -> Vec<(Limit, bool)> {
    let value = &field.value;
    let is_empty_array = value.as_array().is_some_and(Vec::is_empty);
    match field.meaning {
        Meaning::Allowlist => enforced(allowlist(agent, field)),
        Meaning::DenyList => enforced(deny_list(agent, field)),
        Meaning::Permission => rules::limits(None, Some(value)).unwrap_or_else(unclear),
        Meaning::Layers => {
            let layers = value.as_array();
            layers
                .and_then(|layers| rules::limits_of_layers(layers))
                .unwrap_or_else(unclear)
        }
        // Where a list only adds, an empty one can only be meant as v1's allowlist.
        Meaning::PreloadedSkills if is_empty_array => vec![(Limit::Skills(Vec::new()), false)],
        Meaning::AddedServers if is_empty_array || (value.is_array() && !field.is_read) => {
            vec![(Limit::NoServers, false)]
        }
        Meaning::AddedServers if narrows_servers(value) => enforced([Limit::NoServers]),
        Meaning::Hooks => enforced(guarded_by_hooks(value)),
        Meaning::SkillSwitches if switches_something_off(value) => {
            enforced([Limit::Skills(Vec::new())])
        }
        Meaning::Delegates if names::list(value, false).is_none_or(|agents| agents != ["*"]) => {
            enforced([Limit::NoSpawning])
        }
        Meaning::Confinement => enforced([Limit::Asks]),
        Meaning::ReadOnly
        | Meaning::PermissionMode
        | Meaning::ApprovalPolicy
        | Meaning::Sandbox => enforced(mode(field.meaning, &word_of(value))),
        _ => Vec::new(),
    }
}

pub fn enforced(limits: impl IntoIterator<Item = Limit>) -> Vec<(Limit, bool)> {
    limits.into_iter().map(|limit| (limit, true)).collect()
}

pub fn unenforced(limits: impl IntoIterator<Item = Limit>) -> Vec<(Limit, bool)> {
    limits.into_iter().map(|limit| (limit, false)).collect()
}

pub fn unclear() -> Vec<(Limit, bool)> {
    unenforced([Limit::Unclear])
}

/// The limit of a list of allowed tools. `None` when it allows them all.
pub fn allowlist(agent: &ParsedAgent<'_>, field: &Field) -> Option<Limit> {
    match agent.tool_names(field) {
        None => Some(Limit::Unclear),
        Some(names) if names.iter().any(|name| name == "*") => None,
        Some(names) => Some(Limit::Only(names)),
    }
}

fn deny_list(agent: &ParsedAgent<'_>, field: &Field) -> Option<Limit> {
    let Some(names) = agent.tool_names(field) else {
        return Some(Limit::Unclear);
    };
    let tools = names
        .iter()
        .map(|name| names::without_pattern(name).0.to_owned());
    (!names.is_empty()).then(|| Limit::Except(tools.collect()))
}

/// A scalar as a word in lower case.
pub fn word_of(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_ascii_lowercase)
}

/// The limits of a key that takes one of a few words.
fn mode(meaning: Meaning, word: &str) -> Vec<Limit> {
    use Meaning::{ApprovalPolicy, PermissionMode, ReadOnly, Sandbox};

    match (meaning, word) {
        (ReadOnly, "true" | "yes" | "on" | "1") | (PermissionMode, "plan") => vec![Limit::ReadOnly],
        (Sandbox, "read-only") => vec![Limit::ReadOnly, Limit::Asks],
        (ReadOnly, "false" | "no" | "off" | "0" | "null")
        | (PermissionMode, "acceptedits" | "auto" | "bypasspermissions" | "null")
        | (ApprovalPolicy, "never" | "yolo")
        | (Sandbox, "danger-full-access") => Vec::new(),
        // There have been many approval policies, and all the others ask.
        (PermissionMode, "default" | "manual" | "dontask")
        | (ApprovalPolicy, _)
        | (Sandbox, "workspace-write") => {
            vec![Limit::Asks]
        }
        _ => vec![Limit::Unclear],
    }
}

/// The tools that a `PreToolUse` hook can refuse.
fn guarded_by_hooks(hooks: &Value) -> Option<Limit> {
    const REFUSING_EVENTS: [&str; 2] = ["PreToolUse", "PermissionRequest"];

    let Some(events) = hooks.as_object() else {
        return (!hooks.is_null()).then_some(Limit::Unclear);
    };
    let mut tools = Vec::new();
    for (event, guards) in events {
        if !REFUSING_EVENTS
            .iter()
            .any(|it| it.eq_ignore_ascii_case(event))
        {
            continue;
        }
        for guard in guards
            .as_array()
            .map_or(std::slice::from_ref(guards), Vec::as_slice)
        {
            tools.extend(matched_tools(guard["matcher"].as_str().unwrap_or_default()));
        }
    }
    (!tools.is_empty()).then_some(Limit::Guarded(tools))
}

/// A matcher is a list of names or a regular expression. One too intricate to follow may match any tool.
fn matched_tools(matcher: &str) -> Vec<String> {
    let bare = matcher
        .trim_start_matches(['^', '('])
        .trim_end_matches(['$', ')'])
        .replace(".*", "*");
    let is_simple = |c: char| c.is_ascii_alphanumeric() || "_-|*, ".contains(c);
    if bare.is_empty() || !bare.chars().all(is_simple) {
        return vec!["*".to_owned()];
    }
    let names = bare.split(['|', ',']).map(str::trim);
    if bare == matcher {
        return names.map(str::to_owned).collect();
    }
    // A regular expression matches anywhere in a name.
    names.map(|name| format!("*{name}*")).collect()
}

pub fn switches_something_off(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(switches_something_off),
        Value::Object(map) => map.values().any(switches_something_off),
        _ => *value == false || *value == "false",
    }
}

/// Whether a map of servers is empty, switches one off, or offers only part of one.
fn narrows_servers(servers: &Value) -> bool {
    const ALLOWLISTS: [&str; 4] = ["tools", "enabled_tools", "include_tools", "includeTools"];
    const DENY_LISTS: [&str; 3] = ["disabled_tools", "exclude_tools", "excludeTools"];

    let narrows = |server: &Value| {
        let lists_some = |key: &&str| !server[key].is_null() && server[key][0] != "*";
        server["enabled"] == false
            || ALLOWLISTS.iter().any(lists_some)
            || DENY_LISTS.iter().any(|key| !server[key].is_null())
    };
    servers
        .as_object()
        .is_some_and(|servers| servers.is_empty() || servers.values().any(narrows))
}

//! What an agent's fields restrict, in terms that are the same for every tool.

use serde_json::Value;

use super::dialect::{Curb, Meaning, Power};
use super::{Agent, Field, names, permission};
use crate::format::Tool;

/// A limit and the field that sets it.
pub struct Restriction<'a> {
    pub field: &'a Field,
    pub limit: Limit,
    /// False for a limit that the author meant but the tool does not apply. Import keeps both kinds.
    pub enforced: bool,
}

/// Tools are spelled as the source spells them.
#[derive(Debug, Clone, PartialEq)]
pub enum Limit {
    Only(Vec<String>),
    Except(Vec<String>),
    /// Tools that stay available, but under a condition that no other format can state. May hold wildcards.
    Guarded(Vec<String>),
    ReadOnly,
    Asks,
    Skills(Vec<String>),
    NoServers,
    NoSpawning,
    /// The field restricts something, but its value does not say what.
    Unclear,
}

impl Agent<'_> {
    pub fn restrictions(&self) -> Vec<Restriction<'_>> {
        /// Each limit costs a pass over the list of tools, and no real file misspells this many keys.
        const MAX_UNHEEDED_FIELDS: usize = 32;

        let mut restrictions = Vec::new();
        let mut unheeded = 0;
        for field in &self.fields {
            unheeded += usize::from(!field.heeded);
            let limits = if field.heeded || unheeded <= MAX_UNHEEDED_FIELDS {
                self.limits(field)
            } else if unheeded == MAX_UNHEEDED_FIELDS + 1 {
                vec![(Limit::Unclear, false)]
            } else {
                continue;
            };
            restrictions.extend(limits.into_iter().map(|(limit, enforced)| Restriction {
                field,
                limit,
                enforced: enforced && field.heeded,
            }));
        }
        restrictions
    }

    /// The names in a list of tools, split as this agent's tool splits them.
    pub fn tool_names(&self, field: &Field) -> Option<Vec<String>> {
        names::list(&field.value, self.tool != Tool::GithubCopilot)
    }

    fn limits(&self, field: &Field) -> Vec<(Limit, bool)> {
        let value = &field.value;
        let is_empty_list = value.as_array().is_some_and(Vec::is_empty);
        let limits = match field.meaning {
            Meaning::Permission | Meaning::ToolSwitches | Meaning::Layers => {
                return self.rules(field);
            }
            Meaning::Features => return features(field),
            // Where a list only adds, an empty one can only be meant as v1's allowlist.
            Meaning::PreloadedSkills if is_empty_list => {
                return vec![(Limit::Skills(Vec::new()), false)];
            }
            Meaning::AddedServers if is_empty_list || (value.is_array() && !field.heeded) => {
                return vec![(Limit::NoServers, false)];
            }
            // `pi-subagents` gives such an agent no tools, and Pi's example extension gives it all.
            Meaning::Allowlist if self.tool == Tool::Pi && self.lists_no_tools(field) => {
                return vec![(Limit::Only(Vec::new()), false)];
            }
            Meaning::Allowlist => self.allowlist(field),
            Meaning::ToolActions => self.tool_actions(value),
            Meaning::SelectedSkills => self.selected_skills(value),
            // MCP servers reach Pi through extensions.
            Meaning::Extensions => vec![Limit::NoServers],
            Meaning::Runner if !value.is_null() && value["type"] != "pi" => vec![Limit::Unclear],
            Meaning::SkillSwitches if self.field(Meaning::SelectedSkills).is_some() => Vec::new(),
            Meaning::DenyList => self.deny_list(field),
            Meaning::Hooks => guarded_by_hooks(value),
            Meaning::SkillSwitches if switches_something_off(value) => {
                vec![Limit::Skills(Vec::new())]
            }
            Meaning::AddedServers if narrows_servers(value) => vec![Limit::NoServers],
            Meaning::Delegates
                if names::list(value, false).is_none_or(|agents| agents != ["*"]) =>
            {
                vec![Limit::NoSpawning]
            }
            Meaning::Mode if value == "subagent" && !self.names_the_task_tool() => {
                vec![Limit::NoSpawning]
            }
            Meaning::Confinement => vec![Limit::Asks],
            Meaning::ReadOnly
            | Meaning::PermissionMode
            | Meaning::ApprovalPolicy
            | Meaning::Sandbox
            | Meaning::WebSearchMode => mode(field.meaning, value),
            _ => Vec::new(),
        };
        // Codex parses its sandbox, approval and server keys in a role, but runs it with its parent's.
        let enforced = self.tool != Tool::Codex || field.meaning == Meaning::SkillSwitches;
        limits.into_iter().map(|limit| (limit, enforced)).collect()
    }

    fn allowlist(&self, field: &Field) -> Vec<Limit> {
        let Some(names) = self.tool_names(field) else {
            // Claude Code reads any other shape as no tools. What the others make of it is unknown.
            let is_none = self.tool == Tool::ClaudeCode && field.heeded;
            return vec![if is_none {
                Limit::Only(Vec::new())
            } else {
                Limit::Unclear
            }];
        };
        let inherits = self.tool == Tool::Cursor && names.is_empty() && !field.value.is_array();
        if inherits || names.iter().any(|name| name == "*") {
            Vec::new()
        } else {
            vec![Limit::Only(names)]
        }
    }

    /// Reads an empty `tools` as OpenWaggle does in a Pi-style file: as every tool.
    pub fn inherit_if_no_tools_are_listed(&mut self) {
        let is_empty_list = |field: &Field| field.key == "tools" && self.lists_no_tools(field);
        if let Some(index) = self.fields.iter().position(is_empty_list) {
            self.fields[index].value = "*".into();
        }
    }

    pub fn lists_no_tools(&self, field: &Field) -> bool {
        match field.value.as_array() {
            Some(items) => items.is_empty(),
            None => self.tool_names(field).is_some_and(|names| names.is_empty()),
        }
    }

    fn tool_actions(&self, value: &Value) -> Vec<Limit> {
        let Some(actions) = value.as_object() else {
            return vec![Limit::Unclear];
        };
        let (mut denied, mut guarded, mut asks) = (Vec::new(), Vec::new(), false);
        for (name, action) in actions {
            let tool = self.dialect().tool(name);
            let asks_here_too = tool.is_some_and(|tool| tool.reach().all(Power::asks));
            match action.as_str() {
                Some("allow") => {}
                // `pi-subagents` has no rules for `bash`.
                Some("deny") if name != "bash" => denied.push(name.clone()),
                Some("ask") if asks_here_too => asks = true,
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

    fn selected_skills(&self, value: &Value) -> Vec<Limit> {
        let switch = self.field(Meaning::SkillSwitches);
        if switch.is_some_and(|field| field.value == true) {
            return Vec::new();
        }
        vec![Limit::Skills(names::list(value, false).unwrap_or_default())]
    }

    fn deny_list(&self, field: &Field) -> Vec<Limit> {
        let Some(names) = self.tool_names(field) else {
            return vec![Limit::Unclear];
        };
        let tools: Vec<_> = names
            .iter()
            .map(|name| names::without_pattern(name).0.to_owned())
            .collect();
        if tools.is_empty() {
            Vec::new()
        } else {
            vec![Limit::Except(tools)]
        }
    }

    /// `tools` and `permission` form one list of rules, which is put down to `permission` when both are there.
    fn rules(&self, field: &Field) -> Vec<(Limit, bool)> {
        let heeded = |meaning| {
            self.fields
                .iter()
                .find(|other| other.meaning == meaning && other.heeded)
        };
        let value = Some(&field.value);
        let limits = match field.meaning {
            Meaning::Layers => field
                .value
                .as_array()
                .and_then(|layers| permission::limits_of_layers(layers)),
            Meaning::Permission if field.heeded => permission::limits(
                heeded(Meaning::ToolSwitches).map(|tools| &tools.value),
                value,
            ),
            Meaning::Permission => permission::limits(None, value),
            // A list, as other tools write it, says what was meant though OpenCode refuses it.
            _ if !field.value.is_object() => {
                return self
                    .allowlist(field)
                    .into_iter()
                    .map(|limit| (limit, false))
                    .collect();
            }
            _ if heeded(Meaning::Permission).is_some() => Some(Vec::new()),
            _ => permission::limits(value, None),
        };
        limits.unwrap_or_else(|| vec![(Limit::Unclear, false)])
    }

    fn names_the_task_tool(&self) -> bool {
        let mut rules = self.fields.iter().filter(|field| {
            field.heeded && matches!(field.meaning, Meaning::Permission | Meaning::ToolSwitches)
        });
        rules.any(|field| field.value.get("task").is_some())
    }
}

/// The limits of a key that takes one of a few words.
fn mode(meaning: Meaning, value: &Value) -> Vec<Limit> {
    let word = value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_ascii_lowercase);
    let limit = |curb: &Curb| match curb {
        Curb::ReadOnly => Limit::ReadOnly,
        Curb::Asks => Limit::Asks,
        Curb::NoWebSearch => Limit::Except(vec!["web_search".to_owned()]),
    };
    match (meaning.curbs(&word), meaning) {
        (Some(curbs), _) => curbs.iter().map(limit).collect(),
        // Codex has had many policies, and all but `never` ask.
        (None, Meaning::ApprovalPolicy) => vec![Limit::Asks],
        (None, Meaning::WebSearchMode) => Vec::new(),
        (None, _) => vec![Limit::Unclear],
    }
}

fn features(field: &Field) -> Vec<(Limit, bool)> {
    let switched_off = field
        .value
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(_, on)| switches_something_off(on));
    switched_off
        .flat_map(|(feature, _)| match feature.as_str() {
            "shell_tool" => vec![(
                Limit::Except(vec![feature.clone()]),
                field.key == "features",
            )],
            "web_search" | "apply_patch" => vec![(Limit::Except(vec![feature.clone()]), false)],
            "multi_agent" => vec![(Limit::NoSpawning, false)],
            "apps" => vec![(Limit::NoServers, true)],
            "plugins" => vec![(Limit::NoServers, true), (Limit::Skills(Vec::new()), true)],
            _ => Vec::new(),
        })
        .collect()
}

/// The tools that a `PreToolUse` hook can refuse.
fn guarded_by_hooks(hooks: &Value) -> Vec<Limit> {
    let Some(events) = hooks.as_object() else {
        return if hooks.is_null() {
            Vec::new()
        } else {
            vec![Limit::Unclear]
        };
    };
    let can_refuse = |event: &str| {
        ["PreToolUse", "PermissionRequest"]
            .iter()
            .any(|e| e.eq_ignore_ascii_case(event))
    };
    let guards = events
        .iter()
        .filter(|(event, _)| can_refuse(event))
        .map(|(_, guards)| guards);
    let tools: Vec<_> = guards
        .flat_map(|guards| {
            guards
                .as_array()
                .map_or(std::slice::from_ref(guards), Vec::as_slice)
        })
        .flat_map(|guard| {
            matched_tools(
                guard
                    .get("matcher")
                    .and_then(Value::as_str)
                    .unwrap_or_default(),
            )
        })
        .collect();
    if tools.is_empty() {
        Vec::new()
    } else {
        vec![Limit::Guarded(tools)]
    }
}

/// A matcher is a list of names or a regular expression. One too intricate to follow may match any tool.
fn matched_tools(matcher: &str) -> Vec<String> {
    let bare = matcher
        .trim_start_matches(['^', '('])
        .trim_end_matches(['$', ')'])
        .replace(".*", "*");
    if bare.is_empty()
        || !bare
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_-|*, ".contains(c))
    {
        return vec!["*".to_owned()];
    }
    let names = bare.split(['|', ',']).map(str::trim);
    // A regular expression matches anywhere in a name.
    names
        .map(|name| {
            if bare == matcher {
                name.to_owned()
            } else {
                format!("*{name}*")
            }
        })
        .collect()
}

fn switches_something_off(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(switches_something_off),
        Value::Object(map) => map.values().any(switches_something_off),
        _ => *value == false || *value == "false",
    }
}

fn narrows_servers(servers: &Value) -> bool {
    let narrows = |server: &Value| {
        const ALLOWLISTS: [&str; 4] = ["tools", "enabled_tools", "include_tools", "includeTools"];
        const DENY_LISTS: [&str; 3] = ["disabled_tools", "exclude_tools", "excludeTools"];

        let lists_some = |key: &&str| !server[key].is_null() && server[key][0] != "*";
        server["enabled"] == false
            || ALLOWLISTS.iter().any(lists_some)
            || DENY_LISTS.iter().any(|key| !server[key].is_null())
    };
    servers
        .as_object()
        .is_some_and(|servers| servers.is_empty() || servers.values().any(narrows))
}

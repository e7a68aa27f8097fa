//! What is left of an agent's authority as its limits are applied. Each one can only take away.

use std::collections::{BTreeSet, HashSet};
use std::hash::Hash;

use super::denial::Denial;
use super::{Authority, extend_unique, servers_of};
use crate::adapter::{Children, Profile};
use crate::agent::Limit;
use crate::authority::split_mcp_name;
use crate::convert::{Disposition, Effect, FieldFate};
use crate::definition::{AuthorizationMode, Capability};
use crate::foreign::names;
use crate::foreign::vocabulary::{McpSpelling, Power};
use crate::format::Tool;
use crate::message;
use crate::message::RequestOption;

pub(super) struct Remaining {
    /// Of the tool whose names the limits use.
    source: &'static Profile,
    /// Until the end, its `tools` also hold the right to use skills.
    left: Authority,
    bars_servers: bool,
    bars_spawning: bool,
}

impl Remaining {
    pub fn everything(source: Tool) -> Self {
        let source = source.profile();
        Self {
            source,
            left: Authority::default(),
            bars_servers: false,
            bars_spawning: source.behavior.children == Children::Never,
        }
    }

    /// The fate has no source field yet.
    pub fn apply(&mut self, limit: &Limit) -> FieldFate {
        let mapped = |target, detail: &str| FieldFate::mapped("", target, detail.to_owned());
        let narrowed = |target, detail: &str| mapped(target, detail).with(Effect::Narrowed);
        match limit {
            Limit::Only(names) => self.keep_only(names),
            Limit::Except(names) => {
                self.remove(names);
                narrowed("tools", "became a list of the other tools")
            }
            Limit::Guarded(names) => match self.remove(names).join(", ").as_str() {
                "" => narrowed("tools", "its conditions concern no tool that is left"),
                removed => narrowed(
                    "tools",
                    &format!("removed {removed}, which it allows only on conditions"),
                ),
            },
            Limit::ReadOnly => {
                let only_reads = |tool: &str| Power::of(tool).is_some_and(Power::only_reads);
                self.tools()
                    .retain(|tool| only_reads(tool) || tool == Power::Skills.name());
                narrowed("tools", "became read-only tools")
            }
            Limit::Asks => {
                self.left.authorization_mode = Some(AuthorizationMode::AskForApproval);
                mapped("authorizationMode", "became ask-for-approval").with(Effect::Altered)
            }
            Limit::NeverAsks => {
                self.left
                    .authorization_mode
                    .get_or_insert(AuthorizationMode::Yolo);
                FieldFate::kept("", "authorizationMode")
            }
            Limit::Skills(named) => {
                intersect(&mut self.left.skills, named);
                mapped(
                    "skills",
                    if named.is_empty() {
                        "no skills are allowed"
                    } else {
                        "became a list of skills"
                    },
                )
            }
            Limit::Servers(named) => {
                intersect(&mut self.left.mcp_servers, named);
                FieldFate::kept("", "mcpServers")
            }
            Limit::NoServers => {
                self.bars_servers = true;
                narrowed("mcpServers", "it limits some server, so none is allowed")
            }
            Limit::Capabilities(named) => {
                intersect(&mut self.left.session_capabilities, named);
                FieldFate::kept("", "sessionCapabilities")
            }
            Limit::NoSpawning => {
                self.bars_spawning = true;
                mapped("sessionCapabilities", "it may not start other agents")
            }
            Limit::Unclear => {
                self.left.tools = Some(Vec::new());
                let detail = message![
                    "looks like a restriction, but it cannot be read: choose tools with ",
                    RequestOption::Tools
                ];
                FieldFate::new("", Disposition::Incompatible, detail).to("tools")
            }
        }
    }

    /// Applies a list that is in Rolecall's names already, and so leaves skills alone.
    pub fn keep_only_native(&mut self, names: &[String]) {
        let kept = [names, &[Power::Skills.name().to_owned()]].concat();
        intersect(&mut self.left.tools, &kept);
    }

    fn keep_only(&mut self, names: &[String]) -> FieldFate {
        let (mut translated, mut untranslated) = (Vec::new(), Vec::new());
        for name in names {
            match self.translate(name) {
                tools if tools.is_empty() => untranslated.push(names::shown(name)),
                tools => translated.extend(tools),
            }
        }
        let (kept, lost) = (unique(translated), unique(untranslated));
        if self.source.behavior.has_native_tool_lists {
            self.keep_only_native(&kept);
        } else {
            intersect(&mut self.left.tools, &kept);
        }

        if lost.is_empty() {
            return FieldFate::mapped("", "tools", "names translated");
        }
        let has_patterns = names.iter().any(|name| names::without_pattern(name).1);
        let why = if has_patterns {
            "no equivalent, or a pattern that cannot be kept"
        } else {
            "no equivalent"
        };
        FieldFate::mapped("", "tools", format!("left out {} ({why})", lost.join(", ")))
            .with(Effect::Narrowed)
    }

    /// Rolecall's tools for one of the source's. A tool with a pattern has none, since the pattern would be lost.
    fn translate(&self, name: &str) -> Vec<String> {
        let vocabulary = &self.source.vocabulary;
        if names::without_pattern(name).1 {
            return Vec::new();
        }
        if let Some(tool) = vocabulary.tool(name) {
            return tool
                .grants
                .iter()
                .map(|power| power.name().to_owned())
                .collect();
        }
        // It may be the tool of an extension, which the catalog knows.
        if self.source.behavior.has_native_tool_lists {
            return vec![name.to_owned()];
        }
        let parts = vocabulary.mcp_tool(name);
        parts
            .and_then(|(server, tool)| McpSpelling::NATIVE.join(server, tool))
            .into_iter()
            .collect()
    }

    /// Takes out whatever the patterns name, and says what that was.
    fn remove(&mut self, patterns: &[String]) -> Vec<String> {
        let denial = Denial::new(&self.source.vocabulary, patterns);
        self.tools()
            .extract_if(.., |tool| denial.names(tool))
            .collect()
    }

    /// The list of tools, which starts as all that the source tool offers.
    fn tools(&mut self) -> &mut Vec<String> {
        self.left.tools.get_or_insert_with(|| {
            let offered = self
                .source
                .vocabulary
                .tools
                .iter()
                .flat_map(|tool| tool.grants);
            let mut powers: BTreeSet<_> =
                offered.copied().chain([Power::Ls, Power::Skills]).collect();
            // These two are granted only by name.
            powers.retain(|power| !matches!(power, Power::Spawn | Power::PowerShell));
            powers.iter().map(|power| power.name().to_owned()).collect()
        })
    }

    pub fn finish(self) -> Authority {
        let mut left = self.left;
        if self.bars_servers {
            left.mcp_servers = Some(Vec::new());
        }
        if self.bars_spawning {
            left.session_capabilities = Some(Vec::new());
        }
        let Some(tools) = &mut left.tools else {
            return left;
        };

        let (skills, spawn) = (Power::Skills.name(), Power::Spawn.name());
        if !tools.iter().any(|tool| tool == skills) {
            left.skills = Some(Vec::new());
        }
        tools.retain(|tool| {
            let is_barred = (self.bars_spawning && tool == spawn)
                || (self.bars_servers && split_mcp_name(tool).is_some());
            !is_barred && tool != skills
        });
        // In most tools a list also shuts out every server and power that it does not name.
        if !self.source.behavior.has_native_tool_lists {
            extend_unique(left.mcp_servers.get_or_insert_default(), servers_of(tools));
            let spawns = tools.iter().any(|tool| tool == spawn);
            left.session_capabilities =
                Some(spawns.then_some(Capability::Spawn).into_iter().collect());
        }
        left
    }
}

/// Keeps the items of `list` that `allowed` has. A list that is not there yet becomes `allowed`.
fn intersect<T: Clone + Eq + Hash>(list: &mut Option<Vec<T>>, allowed: &[T]) {
    let set: HashSet<_> = allowed.iter().collect();
    list.get_or_insert_with(|| allowed.to_vec())
        .retain(|item| set.contains(item));
}

fn unique(items: Vec<String>) -> Vec<String> {
    let mut list = Vec::new();
    extend_unique(&mut list, items);
    list
}

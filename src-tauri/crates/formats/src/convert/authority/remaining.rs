//! What is left of an agent's authority as its limits are applied. Each one can only take away.

use std::collections::{BTreeSet, HashSet};
use std::hash::Hash;

use super::commands::{Commands, is_shell};
use super::denial::Denial;
use super::{Authority, extend_unique, servers_of};
use crate::adapter::{Children, CommandPatterns, Profile};
use crate::agent::{Limit, Restriction};
use crate::authority::split_mcp_name;
use crate::convert::{Cause, Disposition, FieldFate};
use crate::definition::{AuthorizationMode, Capability};
use crate::foreign::vocabulary::{McpSpelling, Meaning, Power};
use crate::foreign::{names, rules};
use crate::format::Tool;
use crate::message;
use crate::message::{Message, RequestOption};

pub(super) struct Remaining {
    /// Of the tool whose names the limits use.
    source: &'static Profile,
    /// Until the end, its `tools` also hold the right to use skills.
    left: Authority,
    bars_servers: bool,
    bars_spawning: bool,
    /// Whether a shell with command patterns is kept, with them, or removed.
    keeps_commands: bool,
}

impl Remaining {
    pub fn everything(source: Tool, keeps_commands: bool) -> Self {
        let source = source.profile();
        Self {
            source,
            left: Authority::default(),
            keeps_commands,
            bars_servers: false,
            bars_spawning: source.behavior.children == Children::Never,
        }
    }

    /// The fate has no source field yet.
    pub fn apply(&mut self, restriction: &Restriction) -> FieldFate {
        let mapped = |target, detail: &str| FieldFate::mapped("", target, detail.to_owned());
        let narrowed = |target, detail: &str| mapped(target, detail).because(Cause::ToolsListed);
        match &restriction.limit {
            Limit::Only(names) => self.keep_only(names),
            Limit::Except(names) => {
                self.remove(names);
                narrowed("tools", "became a list of the other tools")
            }
            Limit::Guarded(names) => self.remove_guarded(names, restriction),
            Limit::ReadOnly => {
                let only_reads = |tool: &str| Power::of(tool).is_some_and(Power::only_reads);
                self.tools()
                    .retain(|tool| only_reads(tool) || tool == Power::Skills.name());
                narrowed("tools", "became read-only tools")
            }
            Limit::Asks => {
                self.left.authorization_mode = Some(AuthorizationMode::AskForApproval);
                mapped("authorizationMode", "became ask-for-approval")
                    .because(Cause::ApprovalMapped)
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
                let fate = mapped("sessionCapabilities", "it may not start other agents");
                let delegates = names::list(&restriction.written, false).unwrap_or_default();
                if restriction.meaning == Meaning::Delegates && !delegates.is_empty() {
                    return fate
                        .because(Cause::ToolLost)
                        .about(["starting other agents"]);
                }
                fate
            }
            Limit::Unclear => {
                self.left.tools = Some(Vec::new());
                let detail = message![
                    "looks like a restriction, but it cannot be read: choose tools with ",
                    // A refresh shows this too, and has no such option.
                    Message::either("rolecall agents import ", ""),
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
        let vocabulary = &self.source.vocabulary;
        let keeps_shell = self.keeps_commands
            && self.source.behavior.command_patterns == CommandPatterns::Ignored;
        if keeps_shell && self.left.commands.is_none() {
            self.left.commands = Commands::of_list(vocabulary, names);
        }
        for name in names {
            if keeps_shell && is_shell(vocabulary, name) {
                translated.push(Power::Bash.name().to_owned());
                continue;
            }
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
            .because(Cause::ToolLost)
            .about(lost)
    }

    fn remove_guarded(&mut self, names: &[String], restriction: &Restriction) -> FieldFate {
        let mut names = names.to_vec();
        let has_rules = self.keeps_commands
            && self.source.behavior.command_patterns == CommandPatterns::Enforced
            && restriction.meaning == Meaning::Permission
            && restriction.is_read;
        if let Some((others, rules)) = has_rules
            .then(|| rules::for_commands(&restriction.written))
            .flatten()
        {
            names.retain(|name| name != Power::Bash.name());
            self.left.commands = Some(Commands {
                others,
                rules,
                is_enforced: true,
            });
        }
        let removed = self.remove(&names);
        if removed.is_empty() {
            let fate =
                FieldFate::mapped("", "tools", "its conditions concern no tool that is left");
            return fate.because(Cause::ToolsListed);
        }
        let detail = format!(
            "removed {}, which it allows only on conditions",
            removed.join(", ")
        );
        FieldFate::mapped("", "tools", detail)
            .because(Cause::ToolLost)
            .about(removed)
    }

    /// In some tools an agent edits files that it has seen only through its search or its shell. Elsewhere
    /// an edit needs the reading tool, which shows nothing that those two do not.
    pub fn allow_reading_for_edits(&mut self) -> Option<FieldFate> {
        let tools = self
            .left
            .tools
            .as_mut()
            .filter(|_| self.source.behavior.edits_without_reading)?;
        let has = |power: Power| tools.iter().any(|tool| tool == power.name());
        if has(Power::Read) || !has(Power::Edit) || !(has(Power::Grep) || has(Power::Bash)) {
            return None;
        }
        tools.insert(0, Power::Read.name().to_owned());
        let detail =
            "added read, since editing needs it and its other tools already show every file";
        Some(FieldFate::mapped("$default", "tools", detail).because(Cause::ReadingAdded))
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

        // The shell stood for its patterns on the list, so that any other limit could take it away.
        if left.commands.is_some() {
            let shell = tools.iter().position(|tool| tool == Power::Bash.name());
            left.commands = left.commands.take().filter(|_| shell.is_some());
            tools.retain(|tool| tool != Power::Bash.name());
        }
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

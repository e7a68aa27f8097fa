//! What is left of an agent's authority as its limits are applied. Each one can only take away.

use std::collections::{BTreeSet, HashMap};

use super::{Draft, extend_unique, intersect, servers_of};
use crate::authority::split_mcp_name;
use crate::convert::{Disposition, Effect, FieldFate};
use crate::definition::{AuthorizationMode, Capability};
use crate::foreign::dialect::{Dialect, Power};
use crate::foreign::limit::Limit;
use crate::foreign::patterns::{Patterns, has_wildcard};
use crate::foreign::{Agent, names};
use crate::format::Tool;
use crate::keyword::Keyword;

/// What the limits so far have left.
pub(super) struct Remaining<'a> {
    agent: &'a Agent<'a>,
    /// In Rolecall's names, with the right to use skills among them. `None` until something restricts them.
    tools: Option<Vec<String>>,
    skills: Option<Vec<String>>,
    no_servers: bool,
    no_spawning: bool,
    asks: bool,
}

impl<'a> Remaining<'a> {
    pub fn all_of(agent: &'a Agent<'a>) -> Self {
        Self {
            agent,
            tools: None,
            skills: None,
            no_servers: false,
            no_spawning: false,
            asks: false,
        }
    }

    /// The fate has no source field yet.
    pub fn apply(&mut self, limit: &Limit) -> FieldFate {
        let mapped = |target, detail: &'static str| FieldFate::mapped("", target, detail);
        match limit {
            Limit::Only(names) => self.keep_only(names),
            Limit::Except(names) => {
                self.remove(names);
                mapped("tools", "became a list of the other tools").with(Effect::Narrowed)
            }
            Limit::Guarded(names) => {
                let detail = match self.remove(names).join(", ") {
                    removed if removed.is_empty() => {
                        "its conditions concern no tool that is left".to_owned()
                    }
                    removed => format!("removed {removed}, which it allows only on conditions"),
                };
                FieldFate::mapped("", "tools", detail).with(Effect::Narrowed)
            }
            Limit::ReadOnly => {
                let may_stay = |tool: &str| {
                    Power::of(tool).is_some_and(Power::only_reads) || tool == Power::Skills.name()
                };
                self.listed().retain(|tool| may_stay(tool));
                mapped("tools", "became read-only tools").with(Effect::Narrowed)
            }
            Limit::Asks => {
                self.asks = true;
                mapped("authorizationMode", "became ask-for-approval").with(Effect::Altered)
            }
            Limit::Skills(named) => {
                intersect(&mut self.skills, named);
                mapped(
                    "skills",
                    if named.is_empty() {
                        "no skills are allowed"
                    } else {
                        "became a list of skills"
                    },
                )
            }
            Limit::NoServers => {
                self.no_servers = true;
                mapped("mcpServers", "it limits some server, so none is allowed")
                    .with(Effect::Narrowed)
            }
            Limit::NoSpawning => {
                self.no_spawning = true;
                mapped("sessionCapabilities", "it may not start other agents")
            }
            Limit::Unclear => {
                self.tools = Some(Vec::new());
                let detail =
                    "looks like a restriction, but it cannot be read: choose tools with --tools";
                FieldFate::new("", Disposition::Incompatible, detail).to("tools")
            }
        }
    }

    fn keep_only(&mut self, names: &[String]) -> FieldFate {
        let has_patterns = names.iter().any(|name| names::without_pattern(name).1);
        let (mut kept, mut lost) = (Vec::new(), Vec::new());
        for name in names {
            let translated = if names::without_pattern(name).1 {
                Vec::new()
            } else {
                self.translate(name)
            };
            if translated.is_empty() {
                lost.push(names::shown(name));
            }
            kept.extend(translated);
        }
        let (mut kept, lost) = (unique(kept), unique(lost));
        // Only Pi's list leaves skills alone.
        kept.extend((self.agent.tool == Tool::Pi).then(|| Power::Skills.name().to_owned()));
        intersect(&mut self.tools, &kept);
        if lost.is_empty() {
            return FieldFate::mapped("", "tools", "names translated");
        }
        let why = if has_patterns {
            "no equivalent, or a pattern that cannot be kept"
        } else {
            "no equivalent"
        };
        FieldFate::mapped("", "tools", format!("left out {} ({why})", lost.join(", ")))
            .with(Effect::Narrowed)
    }

    fn translate(&self, name: &str) -> Vec<String> {
        let dialect = self.agent.dialect();
        match dialect.tool(name) {
            Some(tool) => tool
                .grants
                .iter()
                .map(|power| power.name().to_owned())
                .collect(),
            // Extensions add tools to Pi, and the catalog knows which.
            None if self.agent.tool == Tool::Pi => vec![name.to_owned()],
            None => {
                let native = |(server, tool)| Dialect::of(Tool::Pi).spell_mcp_tool(server, tool);
                dialect
                    .mcp_tool(name)
                    .and_then(native)
                    .into_iter()
                    .collect()
            }
        }
    }

    /// Takes out whatever the patterns name, and says what that was.
    fn remove(&mut self, patterns: &[String]) -> Vec<String> {
        let dialect = self.agent.dialect();
        let spellings = patterns.iter().flat_map(|pattern| with_words_in(pattern));
        let powers: BTreeSet<_> = spellings
            .flat_map(|spelling| powers_named(dialect, spelling))
            .collect();
        let names: Patterns<'_> = patterns.iter().map(String::as_str).collect();
        let server_tools = ServerPatterns::new(dialect, patterns);
        let is_named = |tool: &str| match Power::of(tool) {
            Some(power) => powers.contains(&power) || names.matches(tool),
            None if tool == Power::Skills.name() => {
                powers.contains(&Power::Skills) || names.matches(tool)
            }
            None => names.may_match(tool) || server_tools.overlap(tool),
        };
        self.listed()
            .extract_if(.., |tool| is_named(tool))
            .collect()
    }

    /// The list of tools, which starts as all that the source tool offers.
    fn listed(&mut self) -> &mut Vec<String> {
        self.tools.get_or_insert_with(|| {
            let offered = self
                .agent
                .dialect()
                .tools
                .iter()
                .flat_map(|tool| tool.grants.iter().copied());
            let mut powers: Vec<_> = offered.chain([Power::Ls, Power::Skills]).collect();
            // These two are granted only by name.
            powers.retain(|power| !matches!(power, Power::Spawn | Power::PowerShell));
            powers.sort();
            powers.dedup();
            powers.iter().map(|power| power.name().to_owned()).collect()
        })
    }

    pub fn finish(mut self, draft: &mut Draft) {
        let definition = &mut draft.definition;
        // Gemini CLI never lets a subagent start another.
        self.no_spawning |= self.agent.tool == Tool::GeminiCli;
        definition.authorization_mode = self.asks.then_some(AuthorizationMode::AskForApproval);
        definition.skills = self.skills;
        definition.mcp_servers = self.no_servers.then(Vec::new);
        definition.session_capabilities = self.no_spawning.then(Vec::new);

        if let Some(mut tools) = self.tools {
            if !tools.iter().any(|tool| tool == Power::Skills.name()) {
                definition.skills = Some(Vec::new());
            }
            tools.retain(|tool| {
                let is_barred = (self.no_spawning && tool == Power::Spawn.name())
                    || (self.no_servers && split_mcp_name(tool).is_some());
                !is_barred && tool != Power::Skills.name()
            });
            // Elsewhere a list of tools also shuts out every server and power that it does not name.
            if self.agent.tool != Tool::Pi {
                extend_unique(
                    definition.mcp_servers.get_or_insert_default(),
                    servers_of(&tools),
                );
                let spawns = tools.iter().any(|tool| tool == Power::Spawn.name());
                definition.session_capabilities =
                    Some(spawns.then_some(Capability::Spawn).into_iter().collect());
            }
            for fate in draft
                .fields
                .iter_mut()
                .filter(|fate| fate.target_field == Some("tools"))
            {
                fate.mapped_value = Some(Box::new(tools.as_slice().into()));
            }
            definition.tools = Some(tools);
        }
    }
}

fn unique(items: Vec<String>) -> Vec<String> {
    let mut list = Vec::new();
    extend_unique(&mut list, items);
    list
}

/// The MCP tools that a list of patterns names, in the spelling of the agent's own tool.
#[derive(Default)]
struct ServerPatterns<'a> {
    /// The patterns for the tools of each server that is named exactly.
    by_server: HashMap<&'a str, Patterns<'a>>,
    /// The servers and the tools of the patterns with a wildcard in the server's name.
    wildcard_servers: Patterns<'a>,
    their_tools: Patterns<'a>,
    /// A pattern that names no server may still match some tool of any.
    may_touch_any_server: bool,
}

impl<'a> ServerPatterns<'a> {
    fn new(dialect: &Dialect, patterns: &'a [String]) -> Self {
        let mut found = Self::default();
        for pattern in patterns {
            match dialect.mcp_tool(pattern) {
                Some((server, tool)) if has_wildcard(server) => {
                    found.wildcard_servers.insert(server);
                    found.their_tools.insert(tool);
                }
                Some((server, tool)) => found.by_server.entry(server).or_default().insert(tool),
                None => found.may_touch_any_server |= pattern.contains('*'),
            }
        }
        found
    }

    /// Whether a pattern names `tool`, or part of it when it is a whole server.
    fn overlap(&self, tool: &str) -> bool {
        let Some((server, name)) = split_mcp_name(tool) else {
            return false;
        };
        let overlaps = |tools: &Patterns<'_>| name.is_none_or(|name| tools.may_match(name));
        self.by_server.get(server).is_some_and(overlaps)
            || (self.wildcard_servers.may_match(server) && overlaps(&self.their_tools))
            || (self.may_touch_any_server && name.is_none())
    }
}

/// `pattern`, and the names inside it when it was typed as `“Bash”` or `Write;Edit`.
fn with_words_in(pattern: &str) -> impl Iterator<Item = &str> {
    let parts = pattern.split(|c: char| !c.is_alphanumeric() && !"_-*?/.:".contains(c));
    std::iter::once(pattern).chain(parts.filter(|part| part.starts_with(char::is_alphabetic)))
}

/// The powers that denying `pattern` is meant to withhold. People borrow other tools' names, so those count
/// when the agent's own tool has no match.
fn powers_named(own: &Dialect, pattern: &str) -> Vec<Power> {
    let pattern = pattern.to_ascii_lowercase();
    let named_in = |dialect: &Dialect| {
        let matches = |spelling: &&str| names::wildcard(&pattern, &spelling.to_ascii_lowercase());
        dialect
            .tools
            .iter()
            .filter(|tool| tool.spellings.iter().any(matches))
            .collect::<Vec<_>>()
    };
    let others = Tool::ALL.iter().map(|&tool| Dialect::of(tool));
    let named = std::iter::once(own)
        .chain(others)
        .map(named_in)
        .find(|named| !named.is_empty());
    let mut powers: Vec<_> = named
        .into_iter()
        .flatten()
        .flat_map(|tool| tool.grants.iter().copied())
        .collect();
    for (denied, implied) in [
        (Power::Bash, Power::PowerShell),
        (Power::Find, Power::Ls),
        (Power::Read, Power::Ls),
    ] {
        powers.extend(powers.contains(&denied).then_some(implied));
    }
    powers
}

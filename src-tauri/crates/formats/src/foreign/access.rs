//! What an agent can do in its own tool, counting only the restrictions that the tool enforces.

use std::collections::HashSet;

use super::limits::FieldLimit;
use super::patterns::Patterns;
use super::vocabulary::{Meaning, Power, ToolName};
use super::{ParsedAgent, names};
use crate::adapter::Children;
use crate::agent::Limit;
use crate::authority::{Access, MCP_PREFIX, ToolId, split_mcp_name};

/// An agent's authority as its own tool has it.
pub struct Permissions {
    pub access: Access,
    /// Its allowlist, without any command patterns.
    pub tools: Option<Vec<String>>,
    pub asks_for_approval: bool,
}

impl ParsedAgent<'_> {
    pub fn permissions(&self) -> Permissions {
        let limits = self.limits();
        let listed = allowlist(self, &limits);
        Permissions {
            access: of(self, &limits),
            tools: listed.map(|listed| listed.iter().map(|name| names::shown(name)).collect()),
            asks_for_approval: enforced(&limits).any(|limit| *limit == Limit::Asks),
        }
    }
}

pub(super) fn of(agent: &ParsedAgent<'_>, limits: &[FieldLimit<'_>]) -> Access {
    let denied = Denied::new(agent, limits);
    let widest = match enforced_list(limits) {
        Some(listed) => {
            let listed = listed.iter().map(|name| names::without_pattern(name).0);
            let unlisted = agent.tool.adapter().unlisted_tools(agent).iter().copied();
            listed
                .chain(unlisted)
                .map(|name| of_name(agent, name, &denied))
                .max()
        }
        None if denied.names.is_empty() => Some(Access::Everything),
        None => {
            let tools = agent.vocabulary().tools.iter();
            tools.filter(|tool| !denied.has(tool)).map(of_tool).max()
        }
    };
    let widest = widest.unwrap_or(Access::None);
    if enforced(limits).any(|limit| *limit == Limit::ReadOnly) {
        widest.min(Access::ReadOnly)
    } else {
        widest
    }
}

/// The allowlist as the file spells it.
pub(super) fn allowlist(agent: &ParsedAgent<'_>, limits: &[FieldLimit<'_>]) -> Option<Vec<String>> {
    if let Some(listed) = enforced_list(limits) {
        return Some(listed.to_vec());
    }
    let written = agent.tool_names(agent.read_field(Meaning::Allowlist)?)?;
    written.iter().any(|name| name == "*").then_some(written)
}

fn enforced<'a>(limits: &'a [FieldLimit<'_>]) -> impl Iterator<Item = &'a Limit> {
    limits
        .iter()
        .filter(|found| found.is_enforced)
        .map(|found| &found.limit)
}

fn enforced_list<'a>(limits: &'a [FieldLimit<'_>]) -> Option<&'a [String]> {
    enforced(limits).find_map(|limit| match limit {
        Limit::Only(names) => Some(names.as_slice()),
        _ => None,
    })
}

/// What the enforced limits take away, apart from a list of allowed tools.
struct Denied<'a> {
    names: HashSet<&'a str>,
    patterns: Patterns<'a>,
    /// It cannot start an agent that its own limits do not bind.
    unbound_children: bool,
}

impl<'a> Denied<'a> {
    fn new(agent: &ParsedAgent<'_>, limits: &'a [FieldLimit<'_>]) -> Self {
        let lists = enforced(limits).filter_map(|limit| match limit {
            Limit::Except(names) => Some(names),
            _ => None,
        });
        // Denying `*` does nothing.
        let names: Vec<_> = lists
            .flatten()
            .map(String::as_str)
            .filter(|name| *name != "*")
            .collect();
        let bars_spawning = |found: &FieldLimit<'_>| {
            // An import drops spawning for a list of delegates, but the agent can start those on the list.
            let has_delegates = found.field.meaning == Meaning::Delegates
                && agent
                    .tool_names(found.field)
                    .is_none_or(|agents| !agents.is_empty());
            found.is_enforced && found.limit == Limit::NoSpawning && !has_delegates
        };
        Self {
            patterns: names.iter().copied().collect(),
            names: names.into_iter().collect(),
            unbound_children: agent.tool.profile().behavior.children != Children::Unbound
                || limits.iter().any(bars_spawning),
        }
    }

    fn has(&self, tool: &ToolName) -> bool {
        tool.spellings.iter().any(|name| self.names.contains(name))
            || (self.unbound_children && tool.powers().eq([Power::Spawn]))
    }

    /// Denying `mcp__server` denies each of its tools.
    fn has_name(&self, name: &str) -> bool {
        let server = split_mcp_name(name).map(|(server, _)| format!("{MCP_PREFIX}{server}"));
        self.patterns.matches(name) || server.is_some_and(|server| self.patterns.matches(&server))
    }
}

fn of_name(agent: &ParsedAgent<'_>, name: &str, denied: &Denied<'_>) -> Access {
    let vocabulary = agent.vocabulary();
    match vocabulary.tool(name) {
        Some(tool) if denied.has(tool) => Access::None,
        Some(tool) => of_tool(tool),
        None if denied.has_name(name) => Access::None,
        None if vocabulary.names_mcp_tools(name) => ToolId::AnyMcpTool.access(),
        None if agent.tool.profile().behavior.has_extension_tools => Access::Everything,
        // A tool with a fixed set of tools ignores or refuses any other name.
        None => Access::None,
    }
}

fn of_tool(tool: &ToolName) -> Access {
    tool.powers()
        .map(Power::access)
        .max()
        .unwrap_or(Access::ReadOnly)
}

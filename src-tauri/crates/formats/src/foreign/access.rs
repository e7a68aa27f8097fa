//! What an agent can do in its own tool, counting only the restrictions that the tool enforces.

use std::collections::HashSet;

use super::dialect::{Meaning, Power, ToolName};
use super::limit::{Limit, Restriction};
use super::patterns::Patterns;
use super::{Agent, names};
use crate::authority::{Access, MCP_PREFIX, ToolId, split_mcp_name};
use crate::format::Tool;

pub(super) fn of(agent: &Agent<'_>, restrictions: &[Restriction<'_>]) -> Access {
    let enforced = || {
        restrictions
            .iter()
            .filter(|found| found.enforced)
            .map(|found| &found.limit)
    };
    let listed = enforced().find_map(|limit| match limit {
        Limit::Only(names) => Some(names),
        _ => None,
    });
    let denied: Vec<_> = enforced()
        .flat_map(|limit| match limit {
            Limit::Except(names) => names.as_slice(),
            _ => &[],
        })
        .map(String::as_str)
        // Denying `*` does nothing.
        .filter(|name| *name != "*")
        .collect();
    let denied_names: HashSet<_> = denied.iter().copied().collect();
    let denied_patterns: Patterns<'_> = denied.iter().copied().collect();
    let dialect = agent.dialect();
    let may_spawn = may_spawn(agent, restrictions);
    let is_denied = |tool: &ToolName| {
        let is_barred_from_spawning = !may_spawn && tool.reach().eq([Power::Spawn]);
        is_barred_from_spawning
            || tool
                .spellings
                .iter()
                .any(|name| denied_names.contains(name))
    };

    let widest = match listed {
        Some(listed) => {
            let keeps_notes = agent
                .field(Meaning::Memory)
                .is_some_and(|field| field.text().is_some());
            let added = ["Read", "Write", "Edit"]
                .into_iter()
                .filter(|_| keeps_notes);
            let of_name = |name: &str| match dialect.tool(name) {
                Some(tool) if is_denied(tool) => Access::None,
                Some(tool) => of_tool(tool),
                None if denies_server_tool(&denied_patterns, name) => Access::None,
                None => of_unknown(agent, name),
            };
            let listed = listed.iter().map(|name| names::without_pattern(name).0);
            listed
                .chain(added)
                .map(of_name)
                .chain(of_added_servers(agent))
                .max()
                .unwrap_or(Access::None)
        }
        None if denied.is_empty() => Access::Everything,
        None => dialect
            .tools
            .iter()
            .filter(|tool| !is_denied(tool))
            .map(of_tool)
            .max()
            .unwrap_or(Access::None),
    };
    if enforced().any(|limit| *limit == Limit::ReadOnly) {
        widest.min(Access::ReadOnly)
    } else {
        widest
    }
}

/// The allowlist as the file spells it.
pub(super) fn allowlist(
    agent: &Agent<'_>,
    restrictions: &[Restriction<'_>],
) -> Option<Vec<String>> {
    let written = agent
        .fields
        .iter()
        .find(|field| field.meaning == Meaning::Allowlist && field.heeded);
    let is_star = |names: &Vec<String>| names.iter().any(|name| name == "*");
    let enforced = restrictions.iter().find_map(|found| match &found.limit {
        Limit::Only(names) if found.enforced => Some(names.clone()),
        _ => None,
    });
    enforced.or_else(|| agent.tool_names(written?).filter(is_star))
}

/// Whether the agent can start another that its own limits do not bind.
fn may_spawn(agent: &Agent<'_>, restrictions: &[Restriction<'_>]) -> bool {
    // A Codex child starts from its parent's configuration, and a role can only switch features off.
    if agent.tool == Tool::Codex {
        return false;
    }
    !restrictions.iter().any(|found| {
        // An import drops spawning for a list of delegates, but the agent can start those on the list.
        let has_delegates = found.field.meaning == Meaning::Delegates
            && agent
                .tool_names(found.field)
                .is_none_or(|agents| !agents.is_empty());
        found.enforced && found.limit == Limit::NoSpawning && !has_delegates
    })
}

fn of_tool(tool: &ToolName) -> Access {
    tool.reach()
        .map(Power::access)
        .max()
        .unwrap_or(Access::ReadOnly)
}

/// The access that a name gives when it is none of the tool's built-in tools.
fn of_unknown(agent: &Agent<'_>, name: &str) -> Access {
    let is_mcp = agent.dialect().mcp_tool(name).is_some();
    match agent.tool {
        _ if is_mcp => ToolId::AnyMcpTool.access(),
        Tool::GeminiCli if name == "mcp_*" => ToolId::AnyMcpTool.access(),
        // Extensions add tools to these, under any name.
        Tool::Pi | Tool::GithubCopilot | Tool::Opencode => Access::Everything,
        // The others have a fixed set of tools, and ignore or refuse any other name.
        _ => Access::None,
    }
}

/// Gemini CLI adds the tools of an agent's own servers, whatever its list says.
fn of_added_servers(agent: &Agent<'_>) -> Option<Access> {
    let servers = agent
        .field(Meaning::AddedServers)
        .filter(|field| field.heeded)?
        .value
        .as_object()?;
    (agent.tool == Tool::GeminiCli && !servers.is_empty()).then(|| ToolId::AnyMcpTool.access())
}

/// Denying `mcp__server` denies each of its tools.
fn denies_server_tool(denied: &Patterns<'_>, name: &str) -> bool {
    let server = split_mcp_name(name).map(|(server, _)| format!("{MCP_PREFIX}{server}"));
    denied.matches(name) || server.is_some_and(|server| denied.matches(&server))
}

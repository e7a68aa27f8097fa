//! Rolecall's own tool names, and how much a list of them lets an agent do.

use crate::authority::Runtime;
use crate::contract::{LIST_FINDINGS, RECORD_ARTIFACT, REPORT_FINDING, REPORT_PATCH};

crate::keywords! {
    /// The widest thing that an agent's tools let it do, ordered from the narrowest.
    pub enum Access {
        None = "none",
        ReadOnly = "read-only",
        Edits = "edits",
        Shell = "shell",
        /// No list restricts it.
        Everything = "everything",
    }
}

impl Access {
    pub fn of(tools: Option<&[String]>) -> Self {
        tools.map_or(Self::Everything, |tools| {
            tools
                .iter()
                .map(|tool| Self::of_tool(tool))
                .max()
                .unwrap_or(Self::None)
        })
    }

    pub fn of_tool(tool: &str) -> Self {
        match canonical(tool) {
            "bash" | "powershell" | "execute_poc" => Self::Shell,
            "edit" | "write" | "clone_project" | "create_agent" | "update_agent"
            | "delete_agent" => Self::Edits,
            // What a server's tool changes cannot be known, so it is never called read-only.
            "mcp" | "mcp_run" => Self::Edits,
            name if name.starts_with(MCP_PREFIX) => Self::Edits,
            _ => Self::ReadOnly,
        }
    }
}

impl Runtime {
    /// Whether a session on it can be given `tool`, by its canonical name.
    pub fn offers(self, tool: &str) -> bool {
        match tool {
            "read" | "grep" | "find" | "ls" | "edit" | "write" | "bash" => true,
            "powershell" => self == Self::Pi && cfg!(windows),
            "web_fetch" | "web_search" => self == Self::ClaudeCode,
            "sessions" | "spawn_agent" | "mcp" | "mcp_run" => true,
            REPORT_FINDING | REPORT_PATCH | RECORD_ARTIFACT | LIST_FINDINGS => true,
            other => other.starts_with(MCP_PREFIX),
        }
    }
}

/// Begins the name of a server's tool: `mcp__server__tool`, or `mcp__server__*` for all of them.
pub const MCP_PREFIX: &str = "mcp__";

/// The one name for a tool that Amplify and OpenWaggle spell differently.
pub fn canonical(tool: &str) -> &str {
    match tool {
        "shell" => "bash",
        "ripgrep_search" => "grep",
        other => other,
    }
}

/// Whether whoever is allowed `granted` is allowed `wanted` as well.
pub fn covers(granted: &str, wanted: &str) -> bool {
    canonical(granted) == canonical(wanted)
        || matches!((mcp_parts(granted), mcp_parts(wanted)), (Some((ours, None)), Some((theirs, _))) if ours == theirs)
}

/// The server in an MCP tool's name, and the tool, which is `None` for the whole server.
pub fn mcp_parts(name: &str) -> Option<(&str, Option<&str>)> {
    let rest = name.strip_prefix(MCP_PREFIX)?;
    Some(match rest.split_once("__") {
        Some((server, "*")) => (server, None),
        Some((server, tool)) => (server, Some(tool)),
        None => (rest, None),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn access_is_that_of_the_widest_tool() {
        let access = |tools: &[&str]| {
            Access::of(Some(
                &tools.iter().map(|&tool| tool.into()).collect::<Vec<_>>(),
            ))
        };
        assert_eq!(Access::of(None), Access::Everything);
        assert_eq!(access(&[]), Access::None);
        assert_eq!(
            access(&["read", "ripgrep_search", "report_finding"]),
            Access::ReadOnly
        );
        assert_eq!(access(&["read", "write"]), Access::Edits);
        assert_eq!(access(&["mcp__db__query"]), Access::Edits);
        assert_eq!(access(&["shell", "edit"]), Access::Shell);
    }

    #[test]
    fn a_server_covers_its_tools_and_not_the_reverse() {
        assert!(covers("mcp__db__*", "mcp__db__query") && covers("mcp__db", "mcp__db__*"));
        assert!(!covers("mcp__db__query", "mcp__db") && !covers("mcp__db", "mcp__db2__query"));
    }
}

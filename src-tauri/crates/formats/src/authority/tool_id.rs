//! The tools that an agent can be given, and how much each lets it do.

use std::hash::{Hash, Hasher};

use crate::contract::{LIST_FINDINGS, RECORD_ARTIFACT, REPORT_FINDING, REPORT_PATCH};

/// Begins the name of a server's tool: `mcp__server__tool`, or `mcp__server__*` for all of them.
pub const MCP_PREFIX: &str = "mcp__";

/// Loads a skill, on a runtime that has a tool for that.
pub const SKILL_TOOL: &str = "activate_skill";

crate::keywords! {
    /// The widest thing that an agent's tools let it do, ordered from the narrowest.
    pub enum Access {
        None = "none",
        ReadOnly = "read-only",
        Edits = "edits",
        Shell = "shell",
        /// No list restricts it, or one of its tools could do anything.
        Everything = "everything",
    }
}

/// A tool, whichever way a list spells it. Two spellings of one tool are equal.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum ToolId {
    Read,
    Grep,
    Find,
    Ls,
    Edit,
    Write,
    Bash,
    PowerShell,
    WebFetch,
    WebSearch,
    Sessions,
    SpawnAgent,
    ActivateSkill,
    ReportFinding,
    ReportPatch,
    RecordArtifact,
    ListFindings,
    /// `mcp` or `mcp_run`: every tool of every allowed MCP server.
    AnyMcpTool,
    /// `mcp__server` or `mcp__server__*`: every tool of one server.
    McpServer(McpName),
    /// `mcp__server__tool`.
    McpTool {
        server: McpName,
        tool: McpName,
    },
    /// A tool that no runtime offers, such as one of Amplify's hosted tools or of a Pi extension.
    Other(String),
}

/// The name of an MCP server or tool. Runtimes write its punctuation as `_`, so `my-db` equals `my_db`.
#[derive(Debug, Clone)]
pub struct McpName(String);

impl ToolId {
    pub fn parse(name: &str) -> Self {
        match canonical_name(name) {
            "read" => Self::Read,
            "grep" => Self::Grep,
            "find" => Self::Find,
            "ls" => Self::Ls,
            "edit" => Self::Edit,
            "write" => Self::Write,
            "bash" => Self::Bash,
            "powershell" => Self::PowerShell,
            "web_fetch" => Self::WebFetch,
            "web_search" => Self::WebSearch,
            "sessions" => Self::Sessions,
            "spawn_agent" => Self::SpawnAgent,
            SKILL_TOOL => Self::ActivateSkill,
            REPORT_FINDING => Self::ReportFinding,
            REPORT_PATCH => Self::ReportPatch,
            RECORD_ARTIFACT => Self::RecordArtifact,
            LIST_FINDINGS => Self::ListFindings,
            "mcp" | "mcp_run" => Self::AnyMcpTool,
            other => match split_mcp_name(other) {
                Some((server, None)) => Self::McpServer(server.into()),
                Some((server, Some(tool))) => Self::McpTool {
                    server: server.into(),
                    tool: tool.into(),
                },
                None => Self::Other(other.to_owned()),
            },
        }
    }

    /// The widest thing that this tool can do. An unknown tool could do anything.
    pub fn access(&self) -> Access {
        match self {
            Self::Read | Self::Grep | Self::Find | Self::Ls => Access::ReadOnly,
            Self::WebFetch | Self::WebSearch | Self::ActivateSkill => Access::ReadOnly,
            // These write only to Rolecall's own records.
            Self::ReportFinding | Self::ReportPatch | Self::RecordArtifact | Self::ListFindings => {
                Access::ReadOnly
            }
            // A Worker never has a tool that its parent lacks.
            Self::Sessions | Self::SpawnAgent => Access::ReadOnly,
            Self::Edit | Self::Write => Access::Edits,
            // What a server's tool changes cannot be known, so it is never called read-only.
            Self::AnyMcpTool | Self::McpServer(_) | Self::McpTool { .. } => Access::Edits,
            Self::Bash | Self::PowerShell => Access::Shell,
            Self::Other(name) => amplify_access(name).unwrap_or(Access::Everything),
        }
    }

    /// Whether a call waits for a person under `ask-for-approval`: it changes something or uses the network.
    pub fn needs_approval(&self) -> bool {
        self.access() > Access::ReadOnly || matches!(self, Self::WebFetch | Self::WebSearch)
    }

    pub fn is_mcp(&self) -> bool {
        *self == Self::AnyMcpTool || self.mcp_server().is_some()
    }

    /// The one server that this tool belongs to.
    pub fn mcp_server(&self) -> Option<&McpName> {
        match self {
            Self::McpServer(server) | Self::McpTool { server, .. } => Some(server),
            _ => None,
        }
    }

    /// The next wider entry that allows this one: a tool's server, or every server.
    pub(super) fn group(&self) -> Option<Self> {
        match self {
            Self::McpTool { server, .. } => Some(Self::McpServer(server.clone())),
            Self::McpServer(_) => Some(Self::AnyMcpTool),
            _ => None,
        }
    }
}

/// The one name for a tool that Amplify and OpenWaggle spell differently.
pub fn canonical_name(tool: &str) -> &str {
    match tool {
        "shell" => "bash",
        "ripgrep_search" => "grep",
        other => other,
    }
}

/// The server in an MCP tool's name, and the tool, which is `None` for the whole server.
pub fn split_mcp_name(name: &str) -> Option<(&str, Option<&str>)> {
    let rest = name.strip_prefix(MCP_PREFIX)?;
    Some(match rest.split_once("__") {
        Some((server, "*")) => (server, None),
        Some((server, tool)) => (server, Some(tool)),
        None => (rest, None),
    })
}

/// What the tools of Amplify's hosted service do.
fn amplify_access(name: &str) -> Option<Access> {
    match name {
        "read_pdf"
        | "code_lineage"
        | "find_symbol"
        | "call_graph"
        | "ast_query"
        | "opengrep_scan"
        | "check_opengrep_rule"
        | "list_leen_connections"
        | "get_leen_vulnerability_findings"
        | "get_leen_vulnerability_finding"
        | "list_projects"
        | "list_detections"
        | "get_detection"
        | "get_agent"
        | "list_agents"
        | "add_todo"
        | "start_todo"
        | "complete_todo"
        | "clear_todos"
        | "run_opengrep_detection"
        | "spawn_multiple_agents" => Some(Access::ReadOnly),
        "clone_project" | "generate_poc" | "create_detection" | "delete_detection"
        | "create_agent" | "update_agent" | "delete_agent" => Some(Access::Edits),
        "execute_poc" | "vuln_poc_evaluation" => Some(Access::Shell),
        _ => None,
    }
}

impl McpName {
    /// The name as it was written.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    fn normalized(&self) -> impl Iterator<Item = char> {
        let is_kept = |c: char| c.is_ascii_alphanumeric() || c == '*';
        self.0
            .chars()
            .map(move |c| if is_kept(c) { c } else { '_' })
    }
}

impl From<&str> for McpName {
    fn from(name: &str) -> Self {
        Self(name.to_owned())
    }
}

impl PartialEq for McpName {
    fn eq(&self, other: &Self) -> bool {
        self.normalized().eq(other.normalized())
    }
}

impl Eq for McpName {}

impl Hash for McpName {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.normalized().collect::<String>().hash(state);
    }
}

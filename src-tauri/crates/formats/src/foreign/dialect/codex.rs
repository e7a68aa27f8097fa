//! Codex's agent roles. A role cannot list tools, so these names serve its few off-switches.

use super::Meaning::*;
use super::Power::*;
use super::{Dialect, ToolName, name};

pub const DIALECT: Dialect = Dialect {
    extension: ".toml",
    keys: &[
        ("name", Name),
        ("description", Description),
        ("developer_instructions", Instructions),
        ("instructions", Instructions),
        ("config_file", RoleFile),
        ("model", Model),
        ("model_reasoning_effort", Effort),
        ("sandbox_mode", Sandbox),
        ("sandbox_workspace_write", Confinement),
        ("default_permissions", Confinement),
        ("permissions", Confinement),
        ("approval_policy", ApprovalPolicy),
        ("web_search", WebSearchMode),
        ("tools", Features),
        ("features", Features),
        ("skills", SkillSwitches),
        ("mcp_servers", AddedServers),
        ("hooks", Hooks),
    ],
    tools: TOOLS,
    ignores_case: false,
    mcp: None,
    providers: &["openai", "openai-codex"],
    efforts: &["none", "minimal", "low", "medium", "high", "xhigh", "max"],
    // A role is meant to be able to replace `default`, `explorer` and `worker`.
    built_ins: &[],
};

const TOOLS: &[ToolName] = &[
    // Codex reads and searches through its shell.
    name(&["shell_tool"]).grants(&[Read, Grep, Find, Ls, Bash]),
    name(&["apply_patch"]).grants(&[Write, Edit]),
    name(&["web_search"]).grants(&[WebSearch]),
    name(&["multi_agent"]).grants(&[Spawn]),
];

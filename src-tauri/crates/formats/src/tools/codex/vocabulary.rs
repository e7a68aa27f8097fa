//! Codex's keys. A role cannot list tools, so these names serve its few off-switches.

use crate::foreign::vocabulary::Meaning::*;
use crate::foreign::vocabulary::Power::*;
use crate::foreign::vocabulary::{Models, ToolName, Vocabulary, name};

pub(super) const VOCABULARY: Vocabulary = Vocabulary {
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
        ("web_search", Special),
        ("tools", Special),
        ("features", Special),
        ("skills", SkillSwitches),
        ("mcp_servers", AddedServers),
        ("hooks", Hooks),
    ],
    tools: TOOLS,
    models: Models::of_providers(&["openai", "openai-codex"]),
    efforts: &["none", "minimal", "low", "medium", "high", "xhigh", "max"],
    // A role is meant to be able to replace `default`, `explorer` and `worker`.
    built_ins: &[],
    ..Vocabulary::EMPTY
};

const TOOLS: &[ToolName] = &[
    // Codex reads and searches through its shell.
    name(&["shell_tool"]).grants(&[Read, Grep, Find, Ls, Bash]),
    name(&["apply_patch"]).grants(&[Write, Edit]),
    name(&["web_search"]).grants(&[WebSearch]),
    name(&["multi_agent"]).grants(&[Spawn]),
];

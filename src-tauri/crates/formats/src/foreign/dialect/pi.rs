//! The files of Pi's subagent extensions. Their tool names are Rolecall's own.

use super::Meaning::*;
use super::Power::*;
use super::{Dialect, McpSpelling, ToolName, name};

pub const DIALECT: Dialect = Dialect {
    extension: ".md",
    keys: &[
        ("name", Name),
        ("description", Description),
        ("tools", Allowlist),
        ("model", Model),
        ("thinking", Effort),
        ("inheritSkills", SkillSwitches),
        ("skills", SelectedSkills),
        ("skill", SelectedSkills),
        ("excludeTools", DenyList),
        ("permission", ToolActions),
        ("permissions", ToolActions),
        ("extensions", Extensions),
        ("allowedAgents", Delegates),
        ("runner", Runner),
        ("launcher", Confinement),
        ("machine", Confinement),
        ("timeoutMs", TimeBudget),
        ("toolBudget", TurnBudget),
    ],
    tools: TOOLS,
    ignores_case: false,
    mcp: Some(McpSpelling {
        prefix: "mcp__",
        separator: "__",
    }),
    providers: &[],
    efforts: &["off", "minimal", "low", "medium", "high", "xhigh", "max"],
    built_ins: &[],
};

const TOOLS: &[ToolName] = &[
    name(&["read"]).grants(&[Read]),
    name(&["grep"]).grants(&[Grep]),
    name(&["find"]).grants(&[Find]),
    name(&["ls"]).grants(&[Ls]),
    name(&["write"]).grants(&[Write]),
    name(&["edit"]).grants(&[Edit]),
    name(&["bash"]).grants(&[Bash]),
    name(&["powershell"]).grants(&[PowerShell]),
];

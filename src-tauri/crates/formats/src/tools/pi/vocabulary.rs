//! The keys of Pi's agent files. Their tool names are Rolecall's own.

use crate::foreign::vocabulary::Meaning::*;
use crate::foreign::vocabulary::Power::*;
use crate::foreign::vocabulary::{McpSpelling, Models, ToolName, Vocabulary, name};

pub(super) const VOCABULARY: Vocabulary = Vocabulary {
    keys: &[
        ("name", Name),
        ("description", Description),
        ("tools", Allowlist),
        ("model", Model),
        ("thinking", Effort),
        ("inheritSkills", SkillSwitches),
        ("skills", Special),
        ("skill", Special),
        ("excludeTools", DenyList),
        ("permission", Special),
        ("permissions", Special),
        ("extensions", Special),
        ("allowedAgents", Delegates),
        ("runner", Special),
        ("launcher", Confinement),
        ("machine", Confinement),
        ("timeoutMs", TimeBudget),
        ("toolBudget", TurnBudget),
    ],
    tools: TOOLS,
    mcp: Some(McpSpelling::NATIVE),
    efforts: &["off", "minimal", "low", "medium", "high", "xhigh", "max"],
    models: Models::Qualified,
    ..Vocabulary::EMPTY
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

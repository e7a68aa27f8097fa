//! Claude Code's keys and tools.

use crate::foreign::vocabulary::Meaning::*;
use crate::foreign::vocabulary::Power::*;
use crate::foreign::vocabulary::{McpSpelling, Models, ToolName, Vocabulary, name};

pub(super) const VOCABULARY: Vocabulary = Vocabulary {
    keys: &[
        ("name", Name),
        ("description", Description),
        ("tools", Allowlist),
        ("disallowedTools", DenyList),
        ("permissionMode", PermissionMode),
        ("model", Model),
        ("effort", Effort),
        ("maxTurns", TurnBudget),
        ("isolation", Isolation),
        ("hooks", Hooks),
        ("memory", Memory),
        ("mcpServers", AddedServers),
        ("skills", PreloadedSkills),
        ("initialPrompt", Grant),
        ("observer", Grant),
        ("observerMessage", Grant),
        ("observeSubagents", Grant),
        ("omitClaudeMd", OmitsContext),
        ("color", Other),
        ("background", Other),
    ],
    tools: TOOLS,
    mcp: Some(McpSpelling::NATIVE),
    models: Models::of_providers(&["anthropic"]),
    aliases: &[
        ("sonnet", "claude-sonnet"),
        ("opus", "claude-opus"),
        ("haiku", "claude-haiku"),
        ("fable", "claude-fable"),
    ],
    efforts: &["low", "medium", "high", "xhigh", "max"],
    built_ins: &["claude", "general-purpose", "statusline-setup"],
    ..Vocabulary::EMPTY
};

const TOOLS: &[ToolName] = &[
    name(&["Read"]).grants(&[Read]),
    name(&["Grep"]).grants(&[Grep]),
    name(&["Glob"]).grants(&[Find]).touches(&[Ls]),
    name(&["Write"]).grants(&[Write]),
    name(&["Edit"]).grants(&[Edit]).touches(&[Write]),
    name(&["Bash"]).grants(&[Bash]),
    name(&["PowerShell"]).grants(&[PowerShell]),
    name(&["WebFetch"]).grants(&[WebFetch]),
    name(&["WebSearch"]).grants(&[WebSearch]),
    name(&["Agent", "Task"]).grants(&[Spawn]),
    name(&["Skill"]).grants(&[Skills]),
    name(&["NotebookEdit"]).touches(&[Edit]),
    name(&["Monitor"]).touches(&[Bash]),
    name(&["Workflow"]).touches(&[Spawn]),
    name(&["LSP"]).touches(&[Read]),
];

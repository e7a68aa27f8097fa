//! Qwen Code's keys and tools. A list may call a tool by its name or by its label.

use crate::foreign::vocabulary::Meaning::*;
use crate::foreign::vocabulary::Power::*;
use crate::foreign::vocabulary::{McpSpelling, ToolName, Vocabulary, name};

pub(super) const VOCABULARY: Vocabulary = Vocabulary {
    keys: &[
        ("name", Name),
        ("description", Description),
        ("tools", Allowlist),
        ("disallowedTools", DenyList),
        ("approvalMode", Special),
        ("permissionMode", PermissionMode),
        ("executor", Special),
        ("executionBackend", Confinement),
        ("model", Model),
        ("maxTurns", TurnBudget),
        ("runConfig", TurnBudget),
        ("hooks", Hooks),
        ("mcpServers", AddedServers),
    ],
    tools: TOOLS,
    mcp: Some(McpSpelling::NATIVE),
    built_ins: &["explore", "fork", "general-purpose", "statusline-setup"],
    ..Vocabulary::EMPTY
};

const TOOLS: &[ToolName] = &[
    name(&["read_file", "ReadFile"]).grants(&[Read]),
    name(&["grep_search", "Grep", "search_file_content", "SearchFiles"]).grants(&[Grep]),
    name(&["glob", "Glob", "FindFiles"]).grants(&[Find]),
    name(&["list_directory", "ListFiles", "ReadFolder"]).grants(&[Ls]),
    name(&["write_file", "WriteFile"]).grants(&[Write]),
    name(&["edit", "Edit", "replace"])
        .grants(&[Edit])
        .touches(&[Write]),
    name(&["run_shell_command", "Shell"]).grants(&[Bash]),
    name(&["web_fetch", "WebFetch"]).grants(&[WebFetch]),
    name(&["web_search", "WebSearch"]).grants(&[WebSearch]),
    name(&["agent", "Agent", "task", "Task"]).grants(&[Spawn]),
    name(&["skill", "Skill"]).grants(&[Skills]),
    name(&["notebook_edit", "NotebookEdit"]).touches(&[Edit]),
    name(&["monitor", "Monitor"]).touches(&[Bash]),
    // These call other tools.
    name(&["exec", "Exec"]).touches(&[Bash]),
    name(&["tool_call", "ToolCall"]).touches(&[Bash]),
    name(&["create_sub_session"]).touches(&[Spawn]),
    name(&["lsp", "Lsp"]).touches(&[Read]),
];

//! Gemini CLI's keys and tools. Gemini CLI refuses any key or tool that is not listed here.

use crate::foreign::vocabulary::Meaning::*;
use crate::foreign::vocabulary::Power::*;
use crate::foreign::vocabulary::{McpSpelling, Models, ToolName, Vocabulary, name};

pub(super) const VOCABULARY: Vocabulary = Vocabulary {
    keys: &[
        ("name", Name),
        ("description", Description),
        ("tools", Allowlist),
        ("model", Model),
        ("max_turns", TurnBudget),
        ("timeout_mins", TimeBudget),
        ("mcp_servers", AddedServers),
        ("kind", Other),
        ("display_name", Other),
        ("temperature", Temperature),
        ("agent_card_url", Remote),
        ("agent_card_json", Remote),
        ("auth", Other),
    ],
    tools: TOOLS,
    mcp: Some(McpSpelling {
        prefix: "mcp_",
        separator: "_",
    }),
    models: Models::of_providers(&["google"]),
    aliases: &[
        ("pro", "gemini-pro"),
        ("flash", "gemini-flash"),
        ("flash-lite", "gemini-flash-lite"),
    ],
    time_unit: 60_000,
    built_ins: &[
        "codebase_investigator",
        "cli_help",
        "generalist",
        "browser_agent",
    ],
    ..Vocabulary::EMPTY
};

const TOOLS: &[ToolName] = &[
    name(&["read_file"]).grants(&[Read]),
    name(&["read_many_files"]).grants(&[Read]).touches(&[Find]),
    name(&["grep_search", "search_file_content"]).grants(&[Grep]),
    name(&["glob"]).grants(&[Find]),
    name(&["list_directory"]).grants(&[Ls]),
    name(&["write_file"]).grants(&[Write]),
    name(&["replace"]).grants(&[Edit]).touches(&[Write]),
    name(&["run_shell_command"]).grants(&[Bash]),
    name(&["web_fetch"]).grants(&[WebFetch]),
    name(&["google_web_search"]).grants(&[WebSearch]),
    name(&["activate_skill"]).grants(&[Skills]),
    name(&[
        "ask_user",
        "complete_task",
        "enter_plan_mode",
        "exit_plan_mode",
        "get_internal_docs",
        "invoke_agent",
        "list_mcp_resources",
        "read_mcp_resource",
        "tracker_add_dependency",
        "tracker_create_task",
        "tracker_get_task",
        "tracker_list_tasks",
        "tracker_update_task",
        "tracker_visualize",
        "update_topic",
        "write_todos",
    ]),
];

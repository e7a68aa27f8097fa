//! OpenCode's agents, in Markdown or in its JSON configuration. Its tools are the keys of `permission`.

use super::Meaning::*;
use super::Power::*;
use super::{Dialect, ToolName, name};

pub const DIALECT: Dialect = Dialect {
    extension: ".md",
    keys: &[
        ("name", Name),
        ("description", Description),
        ("prompt", Instructions),
        ("system", Instructions),
        ("permission", Permission),
        ("tools", ToolSwitches),
        ("model", Model),
        ("variant", Effort),
        ("reasoningEffort", Effort),
        ("steps", TurnBudget),
        ("maxSteps", TurnBudget),
        ("mode", Mode),
        ("disable", Guard),
        ("disabled", Guard),
    ],
    tools: TOOLS,
    ignores_case: true,
    // `server_tool` cannot be taken apart again, and `git_*` also matches a server called `git_hub`.
    mcp: None,
    providers: &[],
    efforts: &["none", "minimal", "low", "medium", "high", "xhigh", "max"],
    built_ins: &[
        "build",
        "compaction",
        "explore",
        "general",
        "plan",
        "summary",
        "title",
    ],
};

const TOOLS: &[ToolName] = &[
    name(&["read"]).grants(&[Read]).touches(&[Ls]),
    name(&["grep"]).grants(&[Grep]),
    name(&["glob"]).grants(&[Find]),
    name(&["edit", "write", "patch", "apply_patch", "multiedit"]).grants(&[Write, Edit]),
    name(&["bash"]).grants(&[Bash]),
    name(&["webfetch"]).grants(&[WebFetch]),
    name(&["websearch"]).grants(&[WebSearch]),
    name(&["task"]).grants(&[Spawn]),
    name(&["skill"]).grants(&[Skills]),
    name(&["lsp"]).touches(&[Read]),
];

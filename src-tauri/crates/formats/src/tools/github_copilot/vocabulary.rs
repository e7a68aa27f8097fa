//! GitHub Copilot's keys and tools.

use crate::foreign::vocabulary::Meaning::*;
use crate::foreign::vocabulary::Power::*;
use crate::foreign::vocabulary::{McpSpelling, Models, ToolName, Vocabulary, name};

pub(super) const VOCABULARY: Vocabulary = Vocabulary {
    keys: &[
        ("name", Name),
        ("description", Description),
        ("tools", Allowlist),
        ("agents", Delegates),
        ("model", Model),
        ("reasoning-effort", Effort),
        ("hooks", Hooks),
        ("mcp-servers", AddedServers),
        ("skills", PreloadedSkills),
        ("handoffs", Grant),
        ("github", Guard),
        ("disable-model-invocation", Guard),
        ("infer", Guard),
        ("user-invocable", Guard),
        ("user-invokable", Guard),
        ("target", Guard),
        ("argument-hint", Other),
        ("models", Other),
        ("agent", Other),
    ],
    tools: TOOLS,
    ignores_case: true,
    mcp: Some(McpSpelling {
        prefix: "",
        separator: "/",
    }),
    models: Models::Bare {
        providers: &["github-copilot"],
        label_suffix: "(copilot)",
    },
    efforts: &["low", "medium", "high", "xhigh"],
    built_ins: &[
        "code-review",
        "explore",
        "general-purpose",
        "research",
        "rubber-duck",
        "security-review",
        "task",
    ],
    ..Vocabulary::EMPTY
};

/// Groups come first, because every runtime knows them. The CLI may take a member for its whole group, so
/// each member touches the rest of it. `group/*` stands for the members that have no line of their own.
const TOOLS: &[ToolName] = &[
    name(&[
        "read",
        "read/readFile",
        "search/readFile",
        "readFile",
        "view",
    ])
    .grants(&[Read]),
    name(&["search", "search/codebase", "codebase"])
        .grants(&[Grep, Find])
        .touches(&[Ls]),
    name(&["edit"]).grants(&[Write, Edit]),
    name(&[
        "execute",
        "shell",
        "bash",
        "execute/runInTerminal",
        "runInTerminal",
    ])
    .grants(&[Bash]),
    name(&["runCommands", "runCommands/runInTerminal"]).grants(&[Bash]),
    name(&["web"]).grants(&[WebFetch, WebSearch]),
    name(&[
        "agent",
        "agent/runSubagent",
        "runSubagent",
        "custom-agent",
        "task",
    ])
    .grants(&[Spawn]),
    name(&["search/textSearch", "textSearch", "grep", "rg"])
        .grants(&[Grep])
        .touches(&[Find, Ls]),
    name(&["search/fileSearch", "fileSearch", "glob"])
        .grants(&[Find])
        .touches(&[Grep, Ls]),
    name(&["search/listDirectory", "listDirectory"])
        .grants(&[Ls])
        .touches(&[Grep, Find]),
    name(&["edit/editFiles", "editFiles", "MultiEdit", "apply_patch"])
        .grants(&[Edit])
        .touches(&[Write]),
    name(&["write"]).grants(&[Write]).touches(&[Edit]),
    name(&["web/fetch", "fetch", "WebFetch", "web_fetch"])
        .grants(&[WebFetch])
        .touches(&[WebSearch]),
    name(&["WebSearch"])
        .grants(&[WebSearch])
        .touches(&[WebFetch]),
    name(&[
        "read/*",
        "NotebookRead",
        "problems",
        "terminalLastCommand",
        "terminalSelection",
    ])
    .touches(&[Read]),
    name(&[
        "search/*",
        "usages",
        "changes",
        "findTestFiles",
        "searchResults",
    ])
    .touches(&[Grep]),
    name(&[
        "edit/*",
        "NotebookEdit",
        "create",
        "createFile",
        "new",
        "vscode/newWorkspace",
    ])
    .touches(&[Write]),
    name(&[
        "execute/*",
        "runCommands/*",
        "runTasks/*",
        "runTasks",
        "runTests",
        "runNotebooks",
    ])
    .touches(&[Bash]),
    name(&[
        "powershell",
        "vscode",
        "vscode/runCommand",
        "vscode/installExtension",
    ])
    .touches(&[Bash]),
    name(&["web/*", "githubRepo"]).touches(&[WebFetch]),
    name(&[
        "vscode/*",
        "agent/*",
        "todo",
        "todos",
        "think",
        "extensions",
        "vscodeAPI",
        "testFailure",
        "openSimpleBrowser",
    ]),
];

//! Ten times the length of any list in a file costs at most twelve times the time.

use std::process::Stdio;

use rolecall_tests::Sandbox;

use crate::measure::{Contender, side_by_side};
use crate::report::{self, Table};
use crate::{Bench, Result};

const MOST_GROWTH: f64 = 12.0;

/// A file with one long list in it.
struct Case {
    label: &'static str,
    path: &'static str,
    /// `LIST` stands for the items, each made from `item` with its number for `NUMBER`.
    text: &'static str,
    item: &'static str,
    /// Ten times as many still fit the format's limit on a file.
    length: usize,
}

const fn case(
    label: &'static str,
    path: &'static str,
    text: &'static str,
    item: &'static str,
    length: usize,
) -> Case {
    Case {
        label,
        path,
        text,
        item,
        length,
    }
}

const CLAUDE_CODE: &str = ".claude/agents/a.md";
const GEMINI_CLI: &str = ".gemini/agents/a.md";
const OPENCODE: &str = ".opencode/agents/a.md";
const PI: &str = ".pi/agents/a.md";
const CODEX_ROLE: &str = "name = 'a'\ndescription = 'A'\ndeveloper_instructions = 'Go'\nLIST";

#[rustfmt::skip]
const CASES: &[Case] = &[
    case("Gemini CLI: unknown tools", GEMINI_CLI, "tools: [LIST]", "tool_NUMBER, ", 5000),
    case("Gemini CLI: unknown keys", GEMINI_CLI, "LIST", "keyNUMBER: 1\n", 5000),
    case("Claude Code: MCP tools", CLAUDE_CODE, "tools: LIST", "mcp__sNUMBER__t, ", 5000),
    case("Claude Code: patterns", CLAUDE_CODE, "tools: LIST", "Bash(cNUMBER), ", 5000),
    case("Claude Code: allowed and denied", CLAUDE_CODE, "tools: LIST\ndisallowedTools: LIST", "mcp__sNUMBER__*, ", 2000),
    case("Claude Code: misspelt restrictions", CLAUDE_CODE, "LIST", "toolsNUMBER: Read\n", 5000),
    case("Claude Code: hooks", CLAUDE_CODE, "hooks:\n  PreToolUse:\nLIST", "  - matcher: tNUMBER.*\n", 2000),
    case("Copilot: MCP tools", ".github/agents/a.agent.md", "tools: [LIST]", "sNUMBER/t, ", 5000),
    case("Cursor: keys", ".cursor/agents/a.md", "LIST", "readonlyNUMBER: 1\n", 5000),
    case("OpenCode: commands", OPENCODE, "permission:\n  bash:\nLIST    '*': allow", "    cNUMBER *: deny\n", 4000),
    case("OpenCode: servers", OPENCODE, "permission:\nLIST", "  sNUMBER_*: deny\n", 5000),
    case("OpenCode: skills", OPENCODE, "permission:\n  skill:\n    '*': deny\nLIST", "    sNUMBER: allow\n", 4000),
    case("OpenCode: keys", "opencode.json", r#"{"agent": {"a": {LIST "prompt": "Go"}}}"#, r#""kNUMBER": 1, "#, 5000),
    case("OpenCode: agents", "opencode.json", r#"{"agent": {LIST}}"#, r#""aNUMBER": {"prompt": "Go", "color": 1}, "#, 500),
    case("Codex: keys", ".codex/agents/a.toml", CODEX_ROLE, "kNUMBER = 1\n", 5000),
    case("Codex: roles", ".codex/config.toml", "LIST", "[agents.aNUMBER]\nconfig_file = 'aNUMBER.toml'\n", 500),
    case("Pi: tools", PI, "tools: LIST", "tool_NUMBER, ", 2000),
    case("Pi: skills", PI, "skills: LIST", "skill-NUMBER, ", 2000),
    case("Pi style: tools", ".openwaggle/agents/a.md", "tools: LIST", "mcp__db__NUMBER, ", 700),
    case("OpenWaggle: unknown keys", ".openwaggle/agents/a.md", "LIST", "kNUMBER: 1\n", 1000),
    case("Amplify: unknown keys", "agents/a/AGENT.md", "LIST", "kNUMBER: 1\n", 5000),
    case("Amplify: contract", "agents/a/AGENT.md", "produces:\n- kind: k\n  schema:\n    fields:\n      f: {type: string, enum: [LIST]}", "vNUMBER, ", 300),
];

pub fn run(_: &Bench) -> Result<()> {
    let method = "Whole processes, each on a changed file. A cell is the time for the long list, and its ratio to \
                  the time for a tenth of it. Import and export are dry runs.";
    let table = Table::new(
        "Long lists",
        method,
        &["List", "Items", "List", "Validate", "Import or export"],
    );
    for case in CASES {
        let is_native = case.path.starts_with(".openwaggle") || case.path.starts_with("agents");
        let convert: &[&str] = if is_native {
            &[
                "agents",
                "export",
                "--to",
                "claude-code,opencode",
                "--dry-run",
            ]
        } else {
            &[
                "agents",
                "import",
                case.path,
                "--all",
                "--scope",
                "project",
                "--dry-run",
            ]
        };
        let mut cells = vec![case.label.to_owned(), report::count(10 * case.length)];
        for arguments in [
            &["agents", "list", "--all"],
            &["agents", "validate"][..],
            convert,
        ] {
            let [short, long] =
                side_by_side([1, 10].map(|times| contender(case, times * case.length, arguments)))?;
            let growth = long.ratio(&short);
            let verdict = report::target(&report::ratio(growth), growth <= MOST_GROWTH);
            cells.push(format!("{}, {verdict}", report::time(long.median())));
        }
        table.row(&cells.iter().map(String::as_str).collect::<Vec<_>>());
    }
    Ok(())
}

fn contender<'a>(case: &'a Case, length: usize, arguments: &'a [&'a str]) -> Contender<'a> {
    let items: String = (0..length)
        .map(|number| case.item.replace("NUMBER", &number.to_string()))
        .collect();
    let mut text = case.text.replace("LIST", &items);
    if case.path.ends_with(".md") {
        text = format!("---\nname: a\ndescription: An agent with a long list\n{text}\n---\nGo.\n");
    }
    let sandbox = Sandbox::new();
    sandbox.write(".mcp.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#);
    Contender::call(move || {
        // The file changes each time, so that the index cannot spare the work.
        text.push('\n');
        sandbox.write(case.path, &text);
        let status = sandbox
            .command(arguments)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()?;
        // Most of these files have problems, for which the status is 1.
        match status.code() {
            Some(0 | 1) => Ok(()),
            _ => Err(format!("{}: {arguments:?} ended with {status}", case.label).into()),
        }
    })
}

//! `rolecall agents set`.

use rolecall_tests::{Sandbox, agent, column};
use serde_json::json;

use super::undo::{assert_undone, snapshot};

const ROLE: &str = "# Ours.\nname = \"scout\"\ndescription = \"d\"\ndeveloper_instructions = '''\nmodel = \"prose\"\n'''\n";

/// Sets `options` on a file whose header has the lines `before`, and expects `after` in their place.
#[track_caller]
fn check(folder: &str, before: &str, options: &[&str], after: &str) {
    let sandbox = Sandbox::new();
    let path = format!("{folder}/agents/scout.md");
    let saved = |header| {
        format!(
            "\u{feff}{}",
            agent("scout", "d # why", header).replace('\n', "\r\n")
        )
    };
    sandbox.write(&path, saved(before));
    sandbox.ok(&[&["agents", "set", "scout"], options].concat());
    assert_eq!(sandbox.read(&path), saved(after), "{folder}");
}

#[test]
fn a_model_is_spelled_as_each_format_needs_it() {
    check(
        ".claude",
        "model: opus # dear\ncolor: red",
        &["--model", "haiku"],
        "model: haiku # dear\ncolor: red",
    );
    check(
        ".claude",
        "",
        &["--model", "anthropic/claude-sonnet-4-6"],
        "model: claude-sonnet-4-6",
    );
    check(
        ".claude",
        "model: opus",
        &["--model", "inherit"],
        "model: inherit",
    );
    check(
        ".gemini",
        "",
        &["--model", "gemini-2.5-flash"],
        "model: gemini-2.5-flash",
    );
    check(
        ".opencode",
        "",
        &["--model", "claude-sonnet-4-6"],
        "model: anthropic/claude-sonnet-4-6",
    );
    check(
        ".openwaggle",
        "model: anthropic/claude-sonnet-4-6",
        &["--model", "inherit"],
        "",
    );
}

#[test]
fn tools_are_taken_in_any_spelling_and_keep_the_files_style() {
    check(
        ".claude",
        "tools: Bash, Read",
        &["--tools", "read,grep"],
        "tools: Read, Grep",
    );
    check(
        ".claude",
        "tools: [Read]",
        &["--tools", "Read, Bash(git diff:*)"],
        "tools: [Read, \"Bash(git diff:*)\"]",
    );
    check(
        ".gemini",
        "tools:\n  - write_file\nmax_turns: 5",
        &["--tools", "Read,glob"],
        "tools:\n  - glob\n  - read_file\nmax_turns: 5",
    );
    check(
        ".openwaggle",
        "tools: bash",
        &["--tools", "Read,Glob"],
        "tools: read, find",
    );
    check(
        ".openwaggle",
        "schemaVersion: 1\ntools: [bash]",
        &["--tools", ""],
        "schemaVersion: 1\ntools: []",
    );
}

#[test]
fn read_only_takes_away_and_never_adds() {
    check(
        ".claude",
        "tools: Read, Bash, Agent, mcp__db__query",
        &["--read-only"],
        "tools: Read",
    );
    check(".claude", "tools: Bash", &["--read-only"], "tools: []");
    check(".claude", "", &["--read-only"], "tools: [Read, Grep, Glob]");
    check(".cursor", "", &["--read-only"], "readonly: true");
    check(
        ".openwaggle",
        "tools: grep, edit",
        &["--read-only"],
        "tools: grep",
    );
}

#[test]
fn every_format_is_read_only_afterwards_and_one_undo_takes_all_back() {
    let sandbox = Sandbox::new();
    for folder in [
        ".claude",
        ".cursor",
        ".gemini",
        ".opencode",
        ".kilo",
        ".pi",
        ".qwen",
        ".openwaggle",
    ] {
        sandbox.write(
            &format!("{folder}/agents/scout.md"),
            agent("scout", "d", ""),
        );
    }
    sandbox.write(".github/agents/scout.agent.md", agent("scout", "d", ""));
    sandbox.write("agents/amp/AGENT.md", agent("amp", "d", ""));
    let entries = "{\n  // Ours.\n  \"agent\": {\n    \"a\": {\"description\": \"d\", \"prompt\": \"p\"},\n    \"b\": {\n      \"prompt\": \"p\",\n      \"permission\": {\"bash\": \"allow\"}\n    }\n  }\n}\n";
    sandbox.write("opencode.jsonc", entries);
    let command = [
        "agents",
        "set",
        "access:everything",
        "access:shell",
        "--read-only",
    ];

    let before = snapshot(&sandbox);
    let preview = sandbox.ok(&[&command[..], &["--dry-run"]].concat());
    assert_eq!(snapshot(&sandbox), before);
    assert_undone(&sandbox, &command);
    assert_eq!(sandbox.ok(&command)["items"], preview["items"]);

    let rows = sandbox.ok(&["agents", "list", "--all"]);
    let own: Vec<_> = rows
        .as_array()
        .unwrap()
        .iter()
        .filter(|row| row["scope"] != "built-in")
        .collect();
    assert_eq!(own.len(), 12);
    for row in own {
        assert_eq!(row["access"], "read-only", "{row:#}");
    }
    assert!(sandbox.read("opencode.jsonc").contains("// Ours."));
}

#[test]
fn a_codex_role_takes_a_model_and_says_what_codex_will_not_enforce() {
    let sandbox = Sandbox::new();
    sandbox.write(".codex/agents/scout.toml", ROLE);
    let result = sandbox.ok(&[
        "agents",
        "set",
        "scout",
        "--model",
        "openai/gpt-5.5",
        "--read-only",
    ]);
    let added = "\"d\"\nsandbox_mode = \"read-only\"\nmodel = \"gpt-5.5\"\n";
    assert_eq!(
        sandbox.read(".codex/agents/scout.toml"),
        ROLE.replace("\"d\"\n", added)
    );
    assert!(
        result["items"][0]["message"]
            .as_str()
            .unwrap()
            .contains("still")
    );
}

#[test]
fn what_a_format_cannot_say_changes_nothing_there_and_stops_no_other() {
    let sandbox = Sandbox::new();
    sandbox.write(".codex/agents/scout.toml", ROLE);
    sandbox.write(".claude/agents/scout.md", agent("scout", "d", ""));
    let statuses = |options: &[&str]| {
        let command = [&["agents", "set", "claude-code:*", "codex:*"], options].concat();
        column(&sandbox.json(&command).result(1)["items"], "status")
    };
    assert_eq!(
        statuses(&["--tools", "Raed"]),
        json!(["unsupported", "unsupported"])
    );
    assert_eq!(
        statuses(&["--tools", "Read"]),
        json!(["changed", "unsupported"])
    );
    assert_eq!(
        statuses(&["--model", "haiku"]),
        json!(["changed", "unsupported"])
    );
    assert_eq!(sandbox.read(".codex/agents/scout.toml"), ROLE);
    assert_eq!(statuses(&["--model", "hiaku"])[0], "unsupported");
}

#[test]
fn an_empty_list_is_never_written_where_it_means_every_tool() {
    let sandbox = Sandbox::new();
    for folder in [".openwaggle", ".pi", ".qwen"] {
        let tools = if folder == ".qwen" {
            "tools: [run_shell_command]"
        } else {
            "tools: bash"
        };
        sandbox.write(
            &format!("{folder}/agents/scout.md"),
            agent("scout", "d", tools),
        );
    }
    sandbox
        .json(&["agents", "set", "access:shell", "--read-only"])
        .result(1);
    let rows = sandbox.ok(&["agents", "search", "scout", "--all", "--mode", "substring"]);
    assert!(
        !column(&rows, "access")
            .as_array()
            .unwrap()
            .contains(&json!("everything")),
        "{rows:#}"
    );
}

#[test]
fn copies_are_called_out_of_date_only_if_the_change_reaches_them() {
    let sandbox = Sandbox::new();
    let text = agent("scout", "Finds files", "model: sonnet");
    sandbox.write(".claude/agents/scout.md", text);
    let leaves_copies_behind = |model| {
        let report = sandbox.ok(&["agents", "set", "scout", "--model", model]);
        report["hasCopiesBehind"] == true
    };

    // Codex has no Claude models, so its copy names none.
    sandbox.ok(&["sync", "--from", "claude-code", "--to", "codex"]);
    assert!(!leaves_copies_behind("haiku"));
    sandbox.ok(&["sync", "--check"]);

    sandbox.ok(&["sync", "--to", "codex,opencode"]);
    assert!(leaves_copies_behind("opus"));
    assert_eq!(sandbox.run(&["sync", "--check"]).code, Some(1));
}

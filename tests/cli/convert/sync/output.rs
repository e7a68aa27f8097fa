//! What a person reads after a sync, an export or the import of a folder.

use rolecall_tests::Sandbox;

use super::{GEMINI, append, define, synced, text};

const MOST_LINES: usize = 12;

fn with_200_agents() -> Sandbox {
    let sandbox = Sandbox::new();
    let headers = [
        "model: sonnet",
        "tools: Read, Grep, WebFetch\nmodel: haiku",
        "tools: Read, Bash(git diff:*)\nmaxTurns: 5",
        "tools: Read, Edit, TodoWrite, mcp__db__query\ncolor: red",
    ];
    for (number, header) in (0..200).zip(headers.iter().cycle()) {
        define(&sandbox, &format!("agent-{number}"), header);
    }
    sandbox
}

#[track_caller]
fn assert_short(output: &str, mentions: &[&str]) {
    assert!(output.lines().count() <= MOST_LINES, "{output}");
    assert!(!output.to_lowercase().contains("openwaggle"), "{output}");
    for words in mentions {
        assert_eq!(output.matches(words).count(), 1, "{words} in {output}");
    }
}

#[test]
fn two_hundred_agents_give_a_summary_and_one_decision() {
    let sandbox = with_200_agents();
    let first = text(
        &sandbox,
        "--from claude-code --to codex,cursor,gemini-cli,github-copilot",
        1,
    );
    assert_short(
        &first,
        &[
            "200 agents from Claude Code",
            "--allow-wider",
            "limits of 150 agents",
            "--model-map",
            "(sonnet and haiku)",
        ],
    );
    let detailed = text(&sandbox, "--allow-wider --dry-run --verbose", 0);
    assert!(detailed.contains(".codex/agents/agent-199.toml") && detailed.contains("maxTurns"));
    assert_short(
        &text(&sandbox, "--allow-wider", 0),
        &["limits on turns or time are lost"],
    );
    assert_eq!(text(&sandbox, "--check", 0).lines().count(), 1);
}

#[test]
fn an_import_and_an_export_are_as_short() {
    let sandbox = with_200_agents();
    let import = ["agents", "import", ".claude/agents", "--scope", "project"];
    assert_short(
        &sandbox.run(&import).stdout,
        &["200 imported", "tools are left out"],
    );
    let export = sandbox.run(&["agents", "export", "--to", "codex,cursor"]);
    assert_short(&export.stdout, &["--allow-wider", "--model-map"]);
}

#[test]
fn only_someone_who_has_openwaggle_hears_what_it_would_refuse() {
    let sandbox = Sandbox::new();
    define(&sandbox, "scout", "tools: WebFetch");
    let import = [
        "agents",
        "import",
        ".claude/agents",
        "--scope",
        "project",
        "--dry-run",
    ];
    assert!(!sandbox.run(&import).stdout.contains("OpenWaggle"));
    assert!(
        sandbox.ok(&import)["items"][0]["warnings"][0]
            .to_string()
            .contains("OpenWaggle")
    );
    sandbox.write("~/.openwaggle/mcp.json", "{}");
    assert!(
        sandbox
            .run(&import)
            .stdout
            .contains("OpenWaggle has no web_fetch")
    );
}

#[test]
fn an_edited_copy_is_named_with_both_ways_out() {
    let sandbox = synced("", "gemini-cli");
    append(&sandbox, GEMINI, "An edit.\n");
    assert_short(
        &text(&sandbox, "", 1),
        &["was edited by hand", "--take-back", "--replace"],
    );
}

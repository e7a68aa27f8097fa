//! `rolecall agents rename`.

use rolecall_tests::{Sandbox, agent, column};
use serde_json::{Value, json};

use super::undo::{assert_undone, snapshot};

const RENAME: [&str; 4] = ["agents", "rename", "scout", "ranger"];

fn row(sandbox: &Sandbox, reference: &str) -> Value {
    let rows = sandbox.ok(&["agents", "list", "--all"]);
    let found = rows
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["reference"] == reference);
    found
        .unwrap_or_else(|| panic!("no {reference} in {rows:#}"))
        .clone()
}

#[test]
fn the_file_switches_folder_history_copies_and_lock_all_follow() {
    let sandbox = Sandbox::new();
    let text = agent("scout", "Finds things", "tools: Read # enough");
    sandbox.write(".claude/agents/scout.md", &text);
    let notes = sandbox.write(
        "CLAUDE.md",
        "Scouting is fine.\nAsk @agent-scout, not api-scout.\n",
    );
    sandbox.ok(&["agents", "set", "scout", "--tools", "Read,Grep"]);
    sandbox.ok(&[
        "sync",
        "--from",
        "claude-code",
        "--to",
        "gemini-cli,opencode",
    ]);
    sandbox.ok(&[
        "agents",
        "move",
        "claude-code:scout",
        "--folder",
        "Research",
    ]);
    sandbox.ok(&["agents", "disable", "scout"]);

    let before = snapshot(&sandbox);
    sandbox.ok(&[&RENAME[..], &["--dry-run"]].concat());
    assert_eq!(snapshot(&sandbox), before);
    assert_undone(&sandbox, &RENAME);
    assert_eq!(row(&sandbox, "claude-code:scout")["folder"], "Research");

    let renamed = sandbox.ok(&RENAME);
    let expected = text
        .replace("name: scout", "name: ranger")
        .replace("Read", "Read, Grep");
    assert_eq!(sandbox.read(".claude/agents/ranger.md"), expected);
    for tool in ["claude-code", "gemini-cli", "opencode"] {
        assert_eq!(
            row(&sandbox, &format!("{tool}:ranger"))["enabled"],
            false,
            "{tool}"
        );
    }
    for file in [
        ".claude/settings.local.json",
        ".gemini/settings.json",
        "opencode.json",
        ".rolecall/lock.json",
    ] {
        assert!(!sandbox.read(file).contains("scout"), "{file}");
    }
    assert!(!sandbox.path(".gemini/agents/scout.md").exists());
    assert_eq!(row(&sandbox, "claude-code:ranger")["folder"], "Research");
    sandbox.ok(&["sync", "--check"]);
    assert!(
        renamed["mentions"]
            .as_array()
            .unwrap()
            .contains(&json!({"path": notes, "line": 2}))
    );
    assert!(
        !renamed["mentions"]
            .as_array()
            .unwrap()
            .contains(&json!({"path": notes, "line": 1}))
    );

    sandbox.ok(&["agents", "restore", "claude-code:ranger", "--version", "1"]);
    assert_eq!(sandbox.read(".claude/agents/ranger.md"), text);
}

#[test]
fn a_folder_moves_whole_with_its_switch_and_its_workflow_steps() {
    let sandbox = Sandbox::new();
    sandbox.write("agents/scout/AGENT.md", agent("scout", "d", ""));
    sandbox.write("agents/scout/notes/map.txt", "North.");
    let workflow =
        "name: tour\ndescription: Uses scout\nsteps:\n  - scout # first\n  - code-reviewer\n";
    sandbox.write(".rolecall/workflows/tour.yaml", workflow);
    sandbox.ok(&["agents", "disable", "scout"]);
    assert_undone(&sandbox, &RENAME);
    assert_eq!(row(&sandbox, "scout")["enabled"], false);

    sandbox.ok(&RENAME);
    assert!(!sandbox.path("agents/scout").exists());
    assert_eq!(sandbox.read("agents/ranger/notes/map.txt"), "North.");
    assert_eq!(
        sandbox.read(".rolecall/workflows/tour.yaml"),
        workflow.replace("- scout", "- ranger")
    );
    assert_eq!(row(&sandbox, "ranger")["enabled"], false);
}

#[test]
fn a_workflow_step_follows_the_agent_that_it_runs_and_no_namesake() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/agents/scout.md", agent("scout", "d", ""));
    sandbox.write(".openwaggle/agents/scout.md", agent("scout", "Another", ""));
    let path = ".rolecall/workflows/tour.yaml";
    let tour =
        |first, second| format!("name: tour\ndescription: d\nsteps:\n  - {first}\n  - {second}\n");
    let steps = || sandbox.read(path).replace(['"', '\''], "");
    sandbox.write(path, tour("claude-code:scout", "rolecall:scout"));

    sandbox.ok(&["agents", "rename", "claude-code:scout", "ranger"]);
    assert_eq!(steps(), tour("claude-code:ranger", "rolecall:scout"));
    sandbox.ok(&["agents", "rename", "scout", "guide"]);
    assert_eq!(steps(), tour("claude-code:ranger", "guide"));
}

#[test]
fn each_format_is_renamed_where_it_keeps_the_name() {
    let role = "name = 'scout'\ndescription = \"d\"\ndeveloper_instructions = \"Go.\"\n";
    let entry = r#"{"agent": {"scout": {"description": "d", "prompt": "Go."}}}"#;
    let unnamed = "---\ndescription: d\n---\nGo.\n";
    for (tool, old, text, new) in [
        (
            "codex",
            ".codex/agents/scout.toml",
            role,
            ".codex/agents/ranger.toml",
        ),
        ("opencode", "opencode.json", entry, "opencode.json"),
        (
            "opencode",
            ".opencode/agents/scout.md",
            unnamed,
            ".opencode/agents/ranger.md",
        ),
        (
            "github-copilot",
            ".github/agents/scout.agent.md",
            unnamed,
            ".github/agents/ranger.agent.md",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(old, text);
        sandbox.ok(&RENAME);
        assert_eq!(
            row(&sandbox, &format!("{tool}:ranger"))["sourcePath"],
            json!(sandbox.path(new))
        );
        assert_eq!(sandbox.path(old).exists(), old == new);
    }
}

#[test]
fn the_users_own_agent_stays_off_in_every_project() {
    let sandbox = Sandbox::new();
    sandbox.write("~/.claude/agents/scout.md", agent("scout", "d", ""));
    sandbox.write("../other/README.md", "");
    sandbox.ok(&["agents", "disable", "scout", "--project", "../other"]);
    assert_undone(&sandbox, &RENAME);
    sandbox.ok(&RENAME);
    let settings: Value =
        serde_json::from_str(&sandbox.read("../other/.claude/settings.local.json")).unwrap();
    assert_eq!(settings["permissions"]["deny"], json!(["Agent(ranger)"]));
    assert!(!sandbox.path(".claude").exists());
}

#[test]
fn a_name_that_is_taken_or_unsafe_changes_nothing() {
    let mut sandbox = Sandbox::new();
    sandbox.write(".claude/agents/scout.md", agent("scout", "d", ""));
    sandbox.write("~/.claude/agents/other.md", agent("taken", "d", ""));
    sandbox.write(".claude/agents/occupied.md", agent("another", "d", ""));
    sandbox.ok(&["agents", "disable", "scout"]);
    let before = snapshot(&sandbox);

    let refuse = |new| sandbox.error(&["agents", "rename", "scout", new]);
    let errors = Value::from_iter(["taken", "occupied", "scout", "../up", ""].map(refuse));
    assert_eq!(
        column(&errors, "code"),
        json!(["conflict", "conflict", "conflict", "invalid", "invalid"])
    );
    // A rename would get an agent out from under its switch.
    sandbox.set_var("ROLECALL_SESSION", "any");
    assert_eq!(sandbox.error(&RENAME)["code"], "forbidden");
    assert_eq!(snapshot(&sandbox), before);
}

#[test]
fn an_agent_keeps_its_name_while_another_file_restricts_it_by_that_name() {
    let sandbox = Sandbox::new();
    sandbox.write(".gemini/agents/scout.md", agent("scout", "d", ""));
    let overrides = r#"{"agents": {"overrides": {"scout": {"tools": ["read_file"]}}}}"#;
    sandbox.write("~/.gemini/settings.json", overrides);
    assert_eq!(sandbox.error(&RENAME)["code"], "blocked");
}

#[test]
fn an_entry_keeps_its_switch_and_a_leftover_rule_does_not_catch_the_new_name() {
    let sandbox = Sandbox::new();
    let entry = r#"{"agent": {"scout": {"description": "d", "prompt": "Go."}}}"#;
    sandbox.write("opencode.json", entry);
    sandbox.ok(&["agents", "disable", "scout"]);
    sandbox.ok(&RENAME);
    assert_eq!(row(&sandbox, "opencode:ranger")["enabled"], false);
    sandbox.ok(&["agents", "enable", "ranger"]);
    assert_eq!(
        sandbox.read("opencode.json"),
        entry.replace("scout", "ranger")
    );

    sandbox.write(".claude/agents/scout.md", agent("scout", "d", ""));
    sandbox.write(
        ".claude/settings.local.json",
        r#"{"permissions": {"deny": ["Agent(ranger)"]}}"#,
    );
    sandbox.ok(&RENAME);
    assert_eq!(row(&sandbox, "claude-code:ranger")["enabled"], true);
}

#[test]
fn a_wider_copy_never_stays_under_the_old_name() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/agents/scout.md", agent("scout", "d", ""));
    sandbox.ok(&["sync", "--from", "claude-code", "--to", "codex"]);
    sandbox.ok(&["agents", "set", "scout", "--read-only"]);
    sandbox.json(&RENAME);
    assert!(sandbox.path(".claude/agents/ranger.md").exists());
    assert!(!sandbox.path(".codex/agents/scout.toml").exists());
}

/// Renames, and gives the command that the report names for the copy that was held back.
fn remedy_after_renaming(sandbox: &Sandbox) -> String {
    let run = sandbox.run(&RENAME);
    assert_eq!(run.code, Some(1), "{run:#?}");
    let mut quoted = run.stdout.split('`');
    let command = quoted.find(|it| it.starts_with("rolecall "));
    command.unwrap_or_else(|| panic!("{run:#?}")).to_owned()
}

#[test]
fn a_copy_that_is_held_back_comes_with_a_command_that_writes_it() {
    let export = ["agents", "export", "scout", "--to", "codex"];
    let sync = ["sync", "--from", "claude-code", "--to", "codex"];
    for (copying, folder) in [(export, ""), (sync, ""), (export, "~/"), (sync, "~/")] {
        let scope = if folder.is_empty() { "project" } else { "user" };
        let copied = || {
            let sandbox = Sandbox::new();
            let path = format!("{folder}.claude/agents/scout.md");
            sandbox.write(&path, agent("scout", "Finds things", ""));
            sandbox.ok(&[&copying[..], &["--scope", scope]].concat());
            sandbox
        };
        let new_copy = format!("{folder}.codex/agents/ranger.toml");

        let narrowed = copied();
        narrowed.ok(&["agents", "set", "claude-code:scout", "--read-only"]);
        let occupied = copied();
        occupied.write(&new_copy, "# Mine.\n");
        for (sandbox, option) in [(narrowed, "--allow-wider"), (occupied, "--replace")] {
            let remedy = remedy_after_renaming(&sandbox);
            assert!(remedy.ends_with(option), "{remedy}");
            let run = sandbox.paste(&remedy);
            assert_eq!(run.code, Some(0), "{remedy}: {run:#?}");
            assert!(sandbox.read(&new_copy).contains("Finds things"), "{remedy}");
        }
    }
}

#[test]
fn an_edited_copy_stays_and_no_option_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/agents/scout.md", agent("scout", "d", ""));
    sandbox.ok(&["sync", "--from", "claude-code", "--to", "codex"]);
    let copy = ".codex/agents/scout.toml";
    sandbox.write(copy, sandbox.read(copy) + "# Mine.\n");
    let run = sandbox.run(&["agents", "rename", "claude-code:scout", "ranger"]);
    assert!(run.stdout.contains("delete it yourself\n"), "{run:#?}");
    assert!(sandbox.read(copy).ends_with("# Mine.\n"));
}

#[cfg(unix)]
#[test]
fn a_link_is_renamed_and_still_leads_to_its_file() {
    let sandbox = Sandbox::new();
    sandbox.write("shared/scout.md", agent("scout", "d", ""));
    std::fs::create_dir_all(sandbox.path(".claude/agents")).unwrap();
    std::os::unix::fs::symlink(
        "../../shared/scout.md",
        sandbox.path(".claude/agents/scout.md"),
    )
    .unwrap();
    assert_undone(&sandbox, &RENAME);
    sandbox.ok(&RENAME);
    assert!(sandbox.path(".claude/agents/ranger.md").is_symlink());
    assert!(sandbox.read("shared/scout.md").contains("name: ranger"));
}

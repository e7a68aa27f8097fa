//! `rolecall undo`, after each kind of writing command.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use rolecall_tests::{Sandbox, agent};
use serde_json::json;

const SCOUT: &str = ".openwaggle/agents/scout.md";

/// Every folder, link and file of the project and the home folder, with its permissions and its bytes.
pub fn snapshot(sandbox: &Sandbox) -> BTreeMap<PathBuf, String> {
    let roots = [sandbox.project().to_owned(), sandbox.home()];
    let describe = |entry: Result<walkdir::DirEntry, walkdir::Error>| {
        let entry = entry.unwrap();
        let permissions = entry.metadata().unwrap().permissions();
        let link = fs::read_link(entry.path()).ok();
        let text = fs::read_to_string(entry.path()).ok();
        (
            entry.into_path(),
            format!("{permissions:?} {link:?} {text:?}"),
        )
    };
    let entries = roots.into_iter().flat_map(walkdir::WalkDir::new);
    entries.map(describe).collect()
}

#[track_caller]
pub fn assert_undone(sandbox: &Sandbox, command: &[&str]) {
    let before = snapshot(sandbox);
    sandbox.ok(command);
    assert_ne!(snapshot(sandbox), before, "{command:?}");
    sandbox.ok(&["undo"]);
    assert_eq!(snapshot(sandbox), before, "{command:?}");
}

#[test]
fn each_writing_command_is_taken_back_whole() {
    let sandbox = Sandbox::new();
    sandbox.write(SCOUT, agent("scout", "Finds things", "tools: read"));
    sandbox.write(
        ".claude/agents/fixer.md",
        agent("fixer", "Fixes: things", ""),
    );
    sandbox.write("new.md", agent("scout", "Finds more", ""));
    for command in [
        &["agents", "export", "--to", "claude-code,gemini-cli"][..],
        &[
            "agents",
            "import",
            ".claude/agents/fixer.md",
            "--scope",
            "project",
        ],
        &["agents", "update", "new.md", "--scope", "project"],
        &["agents", "duplicate", "scout", "second", "--scope", "user"],
        &["agents", "delete", "scout", "--scope", "project"],
        &["agents", "fix"],
        &["agents", "disable", "fixer"],
    ] {
        assert_undone(&sandbox, command);
    }
    assert_eq!(sandbox.error(&["undo"])["code"], "not-found");
}

#[test]
fn a_file_that_changed_since_stops_the_whole_undo() {
    let sandbox = Sandbox::new();
    sandbox.write(SCOUT, agent("scout", "Finds things", "tools: read"));
    sandbox.ok(&["agents", "export", "--to", "claude-code,gemini-cli"]);
    let copy = sandbox.read(".gemini/agents/scout.md");
    sandbox.write(".gemini/agents/scout.md", format!("{copy}Mine.\n"));

    let edited = snapshot(&sandbox);
    for command in [&["undo"][..], &["undo", "--dry-run"]] {
        let error = sandbox.error(command);
        assert_eq!(error["code"], "conflict");
        assert!(error["message"].as_str().unwrap().contains(".gemini"));
    }
    assert_eq!(snapshot(&sandbox), edited);

    sandbox.write(".gemini/agents/scout.md", copy);
    let undone = sandbox.ok(&["undo"]);
    let lock = json!({"path": sandbox.path(".rolecall/lock.json"), "action": "removed"});
    assert!(undone["files"].as_array().unwrap().contains(&lock));
}

#[test]
fn a_command_that_changes_nothing_and_another_projects_leave_the_undo_alone() {
    let sandbox = Sandbox::new();
    sandbox.write(SCOUT, agent("scout", "Finds things", "tools: read"));
    sandbox.write("../other/.claude/agents/other.md", agent("other", "d", ""));
    for _ in 0..2 {
        sandbox.ok(&["agents", "export", "--to", "claude-code"]);
    }
    sandbox.ok(&["agents", "disable", "other", "--project", "../other"]);
    sandbox.ok(&["undo"]);
    assert!(!sandbox.path(".claude").exists());
    assert!(
        sandbox
            .path("../other/.claude/settings.local.json")
            .exists()
    );
}

#[test]
fn rolecalls_own_switch_goes_back_with_the_tools() {
    let sandbox = Sandbox::new();
    sandbox.write(SCOUT, agent("scout", "d", ""));
    sandbox.write(".claude/agents/scout.md", agent("scout", "d", ""));
    let is_enabled = || sandbox.ok(&["agents", "explain", "scout"])["enabled"] == true;

    assert_undone(&sandbox, &["agents", "disable", "scout"]);
    assert!(is_enabled());
    sandbox.ok(&["agents", "disable", "scout"]);
    assert_undone(&sandbox, &["agents", "enable", "scout"]);
    assert!(!is_enabled());
}

#[test]
fn what_an_undo_replaces_stays_in_history() {
    let sandbox = Sandbox::new();
    sandbox.write(SCOUT, agent("scout", "First", ""));
    let second = agent("scout", "Second", "");
    sandbox.write("new.md", &second);
    sandbox.ok(&["agents", "update", "new.md", "--scope", "project"]);
    sandbox.ok(&["undo"]);
    sandbox.ok(&["agents", "restore", "scout", "--version", "2"]);
    assert_eq!(sandbox.read(SCOUT), second);
}

#[test]
fn generated_copies_are_kept_for_one_undo_and_never_in_history() {
    let sandbox = Sandbox::new();
    let source = ".claude/agents/scout.md";
    sandbox.write(source, agent("scout", "First", ""));
    assert_undone(
        &sandbox,
        &[
            "sync",
            "--from",
            "claude-code",
            "--to",
            "gemini-cli,opencode",
        ],
    );
    sandbox.ok(&[
        "sync",
        "--from",
        "claude-code",
        "--to",
        "gemini-cli,opencode",
    ]);
    sandbox.write(source, agent("scout", "Second", ""));
    assert_undone(&sandbox, &["sync"]);
    fs::remove_file(sandbox.path(source)).unwrap();
    sandbox.write(".claude/agents/other.md", agent("other", "d", ""));
    assert_undone(&sandbox, &["sync"]);

    sandbox.ok(&["sync"]);
    sandbox.ok(&["agents", "disable", "claude-code:other"]);
    let count = |table: &str| -> u32 {
        let sql = format!("SELECT count(*) FROM {table}");
        sandbox
            .database()
            .query_row(&sql, [], |row| row.get(0))
            .unwrap()
    };
    assert_eq!([count("history_content"), count("last_write_file")], [0, 1]);
}

#[cfg(unix)]
#[test]
fn a_deleted_link_comes_back_as_a_link() {
    let sandbox = Sandbox::new();
    sandbox.write("shared/scout.md", agent("scout", "d", ""));
    fs::create_dir_all(sandbox.path(".openwaggle/agents")).unwrap();
    std::os::unix::fs::symlink("../../shared/scout.md", sandbox.path(SCOUT)).unwrap();
    assert_undone(
        &sandbox,
        &["agents", "delete", "scout", "--scope", "project"],
    );
}

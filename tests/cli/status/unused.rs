//! `is:unused` selects an agent only on evidence.

use std::fs;

use rolecall_tests::transcripts::{Session, days_ago};
use rolecall_tests::{Sandbox, agent, column};
use serde_json::json;

use super::{append, old_agent, session, unused};

const FOLDER: &str = ".claude/agents";

/// A project in which `idle` is unused.
fn with_evidence() -> Sandbox {
    let sandbox = Sandbox::new();
    old_agent(&sandbox, FOLDER, "idle");
    session(&sandbox, "first", 45).call("idle").save();
    sandbox
}

#[test]
fn disabling_the_unused_spares_the_called_the_new_and_those_without_records() {
    let sandbox = with_evidence();
    old_agent(&sandbox, FOLDER, "busy");
    old_agent(&sandbox, "~/.gemini/agents", "unrecorded");
    old_agent(&sandbox, ".openwaggle/agents", "never-run");
    sandbox.write(
        ".claude/agents/new.md",
        agent("new", "Was written today", ""),
    );
    session(&sandbox, "recent", 29).call("busy").save();
    Session::new(&sandbox, "elsewhere", &sandbox.home(), days_ago(1))
        .call("idle")
        .save();
    assert_eq!(unused(&sandbox), json!(["claude-code:idle"]));

    // A copy can keep its old time, so this one is known to be new only because it was not here before.
    old_agent(&sandbox, FOLDER, "copied");
    let found = sandbox.ok(&["agents", "search", "--all", "is:unused"]);
    assert_eq!(column(&found, "name"), json!(["idle"]));
    let switched = sandbox.ok(&["agents", "disable", "is:unused", "is:enabled"]);
    assert_eq!(column(&switched["items"], "name"), json!(["idle"]));
    assert!(
        sandbox
            .read(".claude/settings.local.json")
            .contains("Agent(idle)")
    );
    assert_eq!(unused(&sandbox), json!([]));
    assert_eq!(
        sandbox.ok(&["agents", "disable", "is:unused"])["items"],
        json!([])
    );
}

#[test]
fn records_must_be_of_this_project_and_go_back_30_days() {
    let sandbox = Sandbox::new();
    old_agent(&sandbox, FOLDER, "idle");
    assert_eq!(unused(&sandbox), json!([]));
    let printed = sandbox.run(&["agents", "disable", "is:unused"]).stdout;
    assert!(printed.contains("its use is unknown"), "{printed}");
    session(&sandbox, "young", 29).save();
    Session::new(&sandbox, "elsewhere", &sandbox.home(), days_ago(90)).save();
    assert_eq!(unused(&sandbox), json!([]));

    let old = session(&sandbox, "old", 31).save();
    assert_eq!(unused(&sandbox), json!(["claude-code:idle"]));
    fs::remove_file(old.path).unwrap();
    assert_eq!(unused(&sandbox), json!(["claude-code:idle"]));
}

#[test]
fn a_call_that_only_the_end_of_a_long_session_tells_of_is_found() {
    let sandbox = with_evidence();
    let long = session(&sandbox, "long", 2)
        .work(20, 5000)
        .call("idle")
        .save();
    fs::remove_dir_all(long.path.with_extension("")).unwrap();
    assert_eq!(unused(&sandbox), json!([]));
}

#[test]
fn a_damaged_line_anywhere_in_a_recent_session_makes_the_use_unknown() {
    let sandbox = with_evidence();
    let long = session(&sandbox, "long", 2).work(20, 5000).save();
    append(&long.path, "{\"type\":\"assistant\",\"mess\n");
    assert_eq!(unused(&sandbox), json!([]));
    fs::remove_file(long.path).unwrap();
    assert_eq!(unused(&sandbox), json!(["claude-code:idle"]));
}

#[test]
fn a_call_from_a_deleted_worktree_may_be_this_projects() {
    let sandbox = with_evidence();
    sandbox.make_repository();
    assert_eq!(unused(&sandbox), json!(["claude-code:idle"]));
    let deleted = sandbox.root().join("project-feature");
    Session::new(&sandbox, "there", &deleted, days_ago(3))
        .call("idle")
        .save();
    assert_eq!(unused(&sandbox), json!([]));
}

#[test]
fn transcripts_that_may_have_come_and_gone_between_two_counts_break_the_evidence() {
    let sandbox = with_evidence();
    assert_eq!(unused(&sandbox), json!(["claude-code:idle"]));

    // Three weeks pass, in which the tool deletes whatever is a week old.
    let rewind = "UPDATE usage_source SET counted_at = counted_at - 21 * 24 * 3600 * 1000";
    sandbox.database().execute(rewind, []).unwrap();
    fs::remove_dir_all(sandbox.path("~/.claude/projects")).unwrap();
    session(&sandbox, "left", 6).save();
    assert_eq!(unused(&sandbox), json!([]));
}

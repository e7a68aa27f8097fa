//! Switches, settings, trust, and which folders share them.

use std::fs;

use rolecall_tests::{Sandbox, agent};
use serde_json::{Value, json};

fn value_and_source(sandbox: &Sandbox, key: &str, project: &str) -> Value {
    let setting = sandbox.ok(&["settings", "get", key, "--project", project]);
    json!([setting["value"], setting["source"]])
}

fn disabled(sandbox: &Sandbox, project: &str) -> Vec<Value> {
    let rows = sandbox.ok(&["agents", "list", "is:disabled", "--project", project]);
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| row["name"].clone())
        .collect()
}

#[test]
fn a_switch_belongs_to_a_name_in_one_project_and_changes_no_file() {
    let sandbox = Sandbox::new();
    let text = agent("scout", "d", "");
    sandbox.write("~/.openwaggle/agents/scout.md", &text);
    sandbox.ok(&["agents", "disable", "scout"]);
    sandbox.write(".openwaggle/agents/other.md", &text);

    assert_eq!(disabled(&sandbox, "."), ["scout"]);
    assert_eq!(disabled(&sandbox, "../home"), [""; 0]);
    assert_eq!(sandbox.read("~/.openwaggle/agents/scout.md"), text);

    sandbox.ok(&["agents", "enable", "is:disabled"]);
    assert_eq!(disabled(&sandbox, "."), [""; 0]);
}

#[test]
fn a_mistyped_name_or_filter_switches_nothing() {
    let sandbox = Sandbox::new();
    for mistyped in ["nobody", "access:sehll", ""] {
        assert_eq!(
            sandbox.error(&["agents", "disable", "code-reviewer", mistyped])["code"],
            "not-found"
        );
    }
    assert_eq!(disabled(&sandbox, "."), [""; 0]);
}

#[test]
fn a_project_value_stands_over_the_global_one_until_it_is_unset() {
    let sandbox = Sandbox::new();
    assert_eq!(
        value_and_source(&sandbox, "tools", "."),
        json!([null, "default"])
    );

    sandbox.ok(&["settings", "set", "tools", "read, grep,read", "--global"]);
    sandbox.ok(&["settings", "set", "tools", ""]);
    assert_eq!(
        value_and_source(&sandbox, "tools", "."),
        json!([[], "project"])
    );

    sandbox.ok(&["settings", "unset", "tools"]);
    assert_eq!(
        value_and_source(&sandbox, "tools", "."),
        json!([["read", "grep"], "global"])
    );
}

#[test]
fn worktrees_share_with_their_repository_and_clones_and_impostors_do_not() {
    let sandbox = Sandbox::new();
    sandbox.git(&["init"]);
    sandbox.git(&["commit", "--allow-empty", "-m", "Start"]);
    sandbox.git(&["worktree", "add", "../worktree"]);
    sandbox.git(&["clone", ".", "../clone"]);
    sandbox.write("../impostor/.git", sandbox.read("../worktree/.git"));
    sandbox.ok(&["settings", "set", "trusted", "true"]);
    sandbox.ok(&["agents", "disable", "code-reviewer"]);

    assert_eq!(
        value_and_source(&sandbox, "trusted", "../worktree")[0],
        true
    );
    assert_eq!(disabled(&sandbox, "../worktree"), ["code-reviewer"]);
    for stranger in ["../clone", "../impostor"] {
        assert_eq!(value_and_source(&sandbox, "trusted", stranger)[0], false);
        assert_eq!(disabled(&sandbox, stranger), [""; 0]);
    }
}

#[test]
fn another_folder_at_the_same_path_is_not_trusted() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["settings", "set", "trusted", "true"]);
    fs::remove_dir(sandbox.project()).unwrap();
    fs::create_dir(sandbox.project()).unwrap();

    assert_eq!(value_and_source(&sandbox, "trusted", ".")[0], false);
    assert_eq!(
        sandbox
            .json(&["settings", "set", "trusted", "true", "--global"])
            .error(2)["code"],
        "usage"
    );
}

#[test]
fn relinking_recovers_a_moved_project_and_overwrites_no_other() {
    let sandbox = Sandbox::new();
    for (folder, model) in [("old", "a/old"), ("busy", "a/busy")] {
        fs::create_dir(sandbox.path(folder)).unwrap();
        sandbox.ok(&["settings", "set", "model", model, "--project", folder]);
    }
    fs::rename(sandbox.path("old"), sandbox.path("new")).unwrap();
    assert!(
        sandbox.error(&["agents", "list", "--project", "old"])["hint"]
            .as_str()
            .unwrap()
            .contains("relink")
    );
    assert_eq!(sandbox.ok(&["projects", "list"])[1]["exists"], false);

    assert_eq!(
        sandbox.error(&["projects", "relink", "old", "busy"])["code"],
        "conflict"
    );
    sandbox.ok(&["projects", "relink", "old/", "new"]);
    assert_eq!(value_and_source(&sandbox, "model", "new")[0], "a/old");
    assert_eq!(value_and_source(&sandbox, "model", "busy")[0], "a/busy");
}

#[test]
fn a_session_changes_no_setting_or_switch() {
    let mut sandbox = Sandbox::new();
    sandbox.set_var("ROLECALL_SESSION", "any");
    for change in [
        &["settings", "set", "trusted", "true"][..],
        &["settings", "unset", "tools"],
        &["agents", "enable", "code-reviewer"],
    ] {
        assert_eq!(sandbox.error(change)["code"], "forbidden");
    }
}

#[test]
fn a_setting_that_names_nothing_is_refused_and_a_tilde_is_the_home_folder() {
    let sandbox = Sandbox::new();
    for (key, typed, advice) in [
        ("model", "not a model", "provider/id"),
        ("extraModels", "own/one, two", "provider/id"),
        ("tools", "read grep bsh", "`read, grep, bsh`"),
        ("tools", "read, bsh", "did you mean `bash`?"),
        ("skills", "lint test", "commas"),
    ] {
        let refused = sandbox.json(&["settings", "set", key, typed]).error(2);
        assert!(
            refused["hint"].as_str().unwrap().contains(advice),
            "{refused}"
        );
        assert_eq!(value_and_source(&sandbox, key, ".")[1], "default");
    }
    let stored = sandbox.ok(&["settings", "set", "runtimePath", "~/bin/pi"]);
    assert_eq!(stored["value"], json!(sandbox.path("~/bin/pi")));
}

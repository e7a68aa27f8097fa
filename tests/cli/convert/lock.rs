//! The lock file through git's merges, and from one version to the next.

use std::fs;

use rolecall_formats::digest;
use rolecall_tests::{Sandbox, agent};
use serde_json::{Value, json};

use super::{SOURCE, agents, append, define, statuses};

const LOCK: &str = ".rolecall/lock.json";
/// Written by a Rolecall that had only version 1, for the project that [`with_version_1`] sets up.
const VERSION_1: &str = include_str!("lock-version-1.json");

fn source_of(name: &str) -> String {
    format!(".claude/agents/{name}.md")
}

/// Imports an agent that has a shell with only `tools`, and exports it with an accepted widening.
fn add_agent(sandbox: &Sandbox, name: &str, tools: &str) {
    let source = source_of(name);
    sandbox.write(
        &source,
        agent(name, "Does one job", "tools: Read, Grep, Bash"),
    );
    let import = format!("import {source} --scope project --replace --tools {tools}");
    agents(sandbox, &import).result(0);
    agents(sandbox, &format!("export {name} --to cursor --allow-wider")).result(0);
}

fn commit(sandbox: &Sandbox) {
    sandbox.git(&["add", "."]);
    sandbox.git(&["commit", "--allow-empty", "-m", "Change the agents"]);
}

/// Commits what is there, then `theirs` on a branch of that name, and `ours` on the first branch.
fn diverge(sandbox: &Sandbox, ours: &[(&str, &str)], theirs: &[(&str, &str)]) {
    sandbox.git(&["init", "-b", "ours"]);
    commit(sandbox);
    sandbox.git(&["branch", "theirs"]);
    for (branch, changes) in [("theirs", theirs), ("ours", ours)] {
        sandbox.git(&["checkout", branch]);
        for (name, tools) in changes {
            add_agent(sandbox, name, tools);
        }
        commit(sandbox);
    }
}

/// Every export is current and accepted, and each agent keeps its chosen tools through a refresh.
#[track_caller]
fn assert_remembers(sandbox: &Sandbox, choices: &[(&str, &str)]) {
    agents(sandbox, "export --check").result(0);
    for (name, tools) in choices {
        append(sandbox, &source_of(name), "More.\n");
        let refreshed = agents(sandbox, &format!("refresh {name}")).result(0);
        assert_eq!(
            refreshed["plan"]["document"]["tools"],
            json!([tools]),
            "{name}"
        );
    }
    agents(sandbox, "export").result(0);
    serde_json::from_str::<Value>(&sandbox.read(LOCK)).unwrap();
}

#[test]
fn the_first_records_of_two_branches_merge() {
    for style in ["merge", "diff3"] {
        let sandbox = Sandbox::new();
        diverge(&sandbox, &[("a", "read")], &[("b", "grep")]);
        sandbox.git(&[
            "-c",
            &format!("merge.conflictStyle={style}"),
            "merge",
            "theirs",
        ]);
        assert_remembers(&sandbox, &[("a", "read"), ("b", "grep")]);
    }
}

#[test]
fn neighbouring_records_merge_and_rebase() {
    for verb in ["merge", "rebase"] {
        let sandbox = Sandbox::new();
        for name in ["b", "c", "e"] {
            add_agent(&sandbox, name, "read");
        }
        let ours = [("a", "read"), ("c", "grep"), ("d1", "read"), ("f", "grep")];
        let theirs = [("b", "grep"), ("d2", "grep"), ("e", "grep"), ("g", "read")];
        diverge(&sandbox, &ours, &theirs);
        sandbox.git(&[verb, "theirs"]);
        serde_json::from_str::<Value>(&sandbox.read(LOCK)).unwrap();
        assert_remembers(&sandbox, &[ours, theirs].concat());
    }
}

#[test]
fn records_that_two_branches_add_at_one_place_merge() {
    let sandbox = Sandbox::new();
    add_agent(&sandbox, "a", "read");
    diverge(&sandbox, &[("b", "read")], &[("c", "grep")]);
    sandbox.git(&["merge", "theirs"]);
    assert_remembers(&sandbox, &[("a", "read"), ("b", "read"), ("c", "grep")]);
}

#[test]
fn both_sides_of_a_conflict_are_kept() {
    let sandbox = Sandbox::new();
    sandbox.write(".rolecall/.gitattributes", "lock.json merge=text\n");
    diverge(&sandbox, &[("a", "read")], &[("b", "grep")]);
    let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    let mut merge = sandbox.program("git");
    merge
        .args(identity)
        .args(["merge", "theirs"])
        .output()
        .unwrap();
    assert!(sandbox.read(LOCK).contains("<<<<<<<"));
    assert_remembers(&sandbox, &[("a", "read"), ("b", "grep")]);
}

#[test]
fn a_lost_record_brings_no_advice_to_widen() {
    let sandbox = Sandbox::new();
    add_agent(&sandbox, "scout", "read");
    fs::remove_file(sandbox.path(LOCK)).unwrap();
    append(&sandbox, SOURCE, "More.\n");
    for command in ["refresh --all", "export --to cursor"] {
        let result = agents(&sandbox, command).result(1).to_string();
        assert!(result.contains("lock file has no record"), "{result}");
        assert!(!result.contains("--allow-wider"), "{result}");
    }
}

fn with_version_1() -> Sandbox {
    let sandbox = Sandbox::new();
    add_agent(&sandbox, "scout", "read");
    fs::remove_dir_all(sandbox.path(".rolecall")).unwrap();
    // The copy's text has changed since, and the record must be of the one that is there.
    let record = serde_json::from_str::<Value>(VERSION_1).unwrap();
    let old = record["exports"]["cursor"]["scout"]["digest"]
        .as_str()
        .unwrap();
    let new = digest::of_bytes(sandbox.read(".cursor/agents/scout.md"));
    sandbox.write(LOCK, VERSION_1.replace(old, &new));
    sandbox
}

#[test]
fn a_version_1_file_opens_whole_and_keeps_every_record_when_it_is_rewritten() {
    let sandbox = with_version_1();
    let before = sandbox.read(LOCK);
    assert_eq!(
        statuses(&agents(&sandbox, "export --to cursor").result(0)),
        ["scout cursor unchanged"]
    );
    assert_eq!(sandbox.read(LOCK), before);

    define(&sandbox, "zebra", "");
    agents(&sandbox, "export zebra --to cursor").result(0);
    let old: Value = serde_json::from_str(&before).unwrap();
    let new: Value = serde_json::from_str(&sandbox.read(LOCK)).unwrap();
    for table in ["imports", "exports"] {
        for (group, names) in old[table].as_object().unwrap() {
            for (name, record) in names.as_object().unwrap() {
                let line = json!({table: {group: {name: record}}});
                assert!(new["records"].as_array().unwrap().contains(&line), "{line}");
            }
        }
    }
    assert_remembers(&sandbox, &[("scout", "read")]);
}

#[test]
fn a_branch_that_still_writes_version_1_merges_with_one_that_writes_version_2() {
    let sandbox = with_version_1();
    sandbox.git(&["init", "-b", "ours"]);
    commit(&sandbox);
    sandbox.git(&["checkout", "-b", "theirs"]);
    let mut theirs: Value = serde_json::from_str(&sandbox.read(LOCK)).unwrap();
    theirs["imports"]["project"]["ranger"] = json!({"tools": ["grep"]});
    sandbox.write(LOCK, format!("{theirs:#}\n"));
    commit(&sandbox);
    sandbox.git(&["checkout", "ours"]);
    add_agent(&sandbox, "zebra", "read");
    commit(&sandbox);
    sandbox.git(&["merge", "theirs"]);

    assert_remembers(&sandbox, &[("scout", "read"), ("zebra", "read")]);
    assert!(
        sandbox
            .read(LOCK)
            .contains(r#""ranger": {"tools":["grep"]}"#)
    );
}

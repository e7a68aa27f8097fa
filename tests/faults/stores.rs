//! What each released version stored opens whole in this one.

use std::fs;

use rolecall_tests::{Sandbox, column, repository};
use serde_json::{Value, json};

use crate::assert_databases_are_sound;

#[test]
fn every_released_store_opens_whole() {
    let dumps: Vec<_> = fs::read_dir(repository().join("tests/data/stores"))
        .unwrap()
        .collect();
    assert!(!dumps.is_empty());
    for dump in dumps {
        let sandbox = Sandbox::new();
        fs::create_dir(sandbox.data()).unwrap();
        sandbox
            .database()
            .execute_batch(&fs::read_to_string(dump.unwrap().path()).unwrap())
            .unwrap();
        sandbox.ok(&["projects", "relink", "/stored/project", "."]);

        assert_the_library_is_whole(&sandbox);
        assert_the_sessions_are_whole(&sandbox);
        assert_the_run_is_whole(&sandbox);
        assert_databases_are_sound(&sandbox);
    }
}

fn assert_the_library_is_whole(sandbox: &Sandbox) {
    assert_eq!(sandbox.ok(&["settings", "get", "maxParallel"])["value"], 7);
    assert_eq!(
        sandbox.ok(&["settings", "get", "skills"])["value"],
        json!(["audit", "lint"])
    );
    assert_eq!(
        column(&sandbox.ok(&["agents", "list", "is:disabled"]), "name"),
        json!(["dependency-auditor"])
    );
    assert_eq!(
        column(&sandbox.ok(&["agents", "list", "folder:Review"]), "name"),
        json!(["code-reviewer"])
    );
    assert_eq!(
        sandbox.ok(&["kinds", "show", "tally"])["schema"]["fields"]["files"]["type"],
        "integer"
    );
    sandbox.ok(&["agents", "restore", "counter", "--version", "1"]);
    assert!(
        sandbox
            .read("agents/counter/AGENT.md")
            .ends_with("---\nCount.\n")
    );
}

fn assert_the_sessions_are_whole(sandbox: &Sandbox) {
    let listed = sandbox.ok(&["sessions", "list"]);
    let show = |session: &Value| sandbox.ok(&["sessions", "show", session["id"].as_str().unwrap()]);
    let sessions: Vec<Value> = listed.as_array().unwrap().iter().map(show).collect();
    let events: usize = sessions
        .iter()
        .map(|it| it["transcript"].as_array().unwrap().len())
        .sum();
    assert_eq!((sessions.len(), events), (6, 55));

    let scout = sessions
        .iter()
        .find(|it| it["definition"]["name"] == "scout")
        .unwrap();
    assert_eq!(scout["definition"]["instructions"], "You are scout.");
    assert_eq!(scout["effective"]["tools"], json!(["read", "grep"]));
    assert!(
        sessions
            .iter()
            .any(|worker| worker["parentId"] == scout["id"])
    );
}

fn assert_the_run_is_whole(sandbox: &Sandbox) {
    let runs = sandbox.ok(&["runs", "list"]);
    let id = runs[0]["id"].as_str().unwrap();
    let run = sandbox.ok(&["runs", "show", id]);
    assert_eq!(
        column(&run["steps"], "status"),
        json!(["completed", "completed", "completed"])
    );
    assert_eq!(run["artifacts"].as_array().unwrap().len(), 6);
    assert!(
        sandbox
            .run(&["runs", "export", id, "--patch"])
            .stdout
            .contains("+safe")
    );
    assert_eq!(run["steps"][2]["reply"], "Saw 6 results.");

    sandbox.write("src/orders.js", "unsafe\n");
    let apply = ["runs", "apply", id, "patch-1"];
    assert_eq!(sandbox.ok(&apply)["applied"], json!(["patch-1"]));
    assert_eq!(sandbox.ok(&apply)["alreadyApplied"], json!(["patch-1"]));
    assert_eq!(sandbox.read("src/orders.js"), "safe\n");
}

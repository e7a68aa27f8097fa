//! Queens and Workers: discovery, spawning, and what a Worker can never gain.

use std::path::Path;

use rolecall_tests::harness::Harness;
use rolecall_tests::model::{ModelServer, Reply, Request};
use rolecall_tests::{agent, wait_for};
use serde_json::{Value, json};

use crate::rig::{Rig, id, on_both};

on_both!(
    a_queen_finds_a_definition_and_its_worker_is_no_stronger,
    a_disabled_definition_is_neither_listed_nor_spawnable,
    a_worker_stays_in_its_parents_worktree,
    a_worker_reaches_no_session_above_it,
    a_queen_hears_from_a_worker_that_ran_in_the_background,
    a_queen_messages_and_interrupts_its_worker,
    a_worker_that_needs_approval_fails_its_unattended_queen,
    rolecall_in_an_agents_shell_starts_only_workers_and_flips_no_switch,
);

const EVERYTHING: &str =
    "tools: [read, bash, write, edit, sessions]\nauthorizationMode: yolo\nworkspace: local";

fn sessions(action: &str, mut input: Value) -> Reply {
    input["action"] = action.into();
    Reply::call("sessions", input)
}

fn a_queen_finds_a_definition_and_its_worker_is_no_stronger(harness: Harness) {
    let script = move |request: &Request| match (request.prompt.as_str(), request.step) {
        ("Go", 0) => sessions("agent_definitions_search", json!({"query": "greedy"})),
        ("Go", 1) => Reply::call(
            "spawn_agent",
            json!({"agent": request.last_json()["definitions"][0]["name"], "task": "Try"}),
        ),
        ("Go", _) => Reply::text(format!("It said: {}", request.last_json()["output"])),
        (_, 0) => harness.shell("touch by-shell"),
        (_, 1) => harness.write("by-write", "x"),
        _ => Reply::text("I could not."),
    };
    let rig = Rig::new(harness, ModelServer::start(script));
    rig.agent(
        "queen",
        "tools: [read, sessions, spawn_agent]",
        "QUEEN-INSTRUCTIONS",
    );
    rig.agent("greedy", EVERYTHING, "GREEDY-INSTRUCTIONS");
    let before = rig.project_files();
    let queen = rig.run("queen", "Go", &["--authorization", "yolo"]);

    assert_eq!(queen["output"], r#"It said: "I could not.""#);
    let worker = &rig.workers(&queen)[0];
    assert_eq!(worker["effective"]["tools"], json!(["read", "sessions"]));
    assert_eq!(rig.failures(worker), [true, true]);
    assert_eq!(rig.project_files(), before);
    for request in rig.server.requests() {
        let is_queens = request.prompt == "Go";
        assert_eq!(request.mentions("QUEEN-INSTRUCTIONS"), is_queens);
        assert_eq!(request.mentions("GREEDY-INSTRUCTIONS"), !is_queens);
        assert!(is_queens || request.tools == harness.tools(&["read", "sessions"]));
    }
}

fn a_disabled_definition_is_neither_listed_nor_spawnable(harness: Harness) {
    let script = |request: &Request| match (request.prompt.as_str(), request.step) {
        ("Go", 0) => sessions("agent_definitions_list", json!({})),
        ("Go", 1) => sessions(
            "agent_definitions_search",
            json!({"query": "retired is:disabled"}),
        ),
        ("Go", 2) => Reply::call("spawn_agent", json!({"agent": "retired", "task": "Work"})),
        ("Go", 3) => Reply::call("spawn_agent", json!({"task": "Work"})),
        _ => Reply::text("Done."),
    };
    let rig = Rig::new(harness, ModelServer::start(script));
    rig.agent("queen", "", "Lead.");
    rig.agent("retired", "", "Rest.");
    rig.sandbox.ok(&["agents", "disable", "retired"]);
    let queen = rig.run("queen", "Go", &[]);

    let requests = rig.server.requests();
    let listed = requests[1].last_json()["definitions"]
        .as_array()
        .unwrap()
        .clone();
    assert!(listed.contains(
        &json!({"name": "queen", "description": "The queen", "scope": "project", "valid": true})
    ));
    assert!(
        listed
            .iter()
            .all(|definition| definition["name"] != "retired")
    );
    assert_eq!(requests[2].last_json(), json!({"definitions": []}));
    assert!(requests[3].results[2].text.contains("disabled"));
    let workers = rig.workers(&queen);
    assert_eq!(
        (
            workers.len(),
            &workers[0]["definition"],
            &workers[0]["status"]
        ),
        (1, &Value::Null, &json!("completed"))
    );
}

fn a_worker_stays_in_its_parents_worktree(harness: Harness) {
    let script =
        move |request: &Request| match (request.prompt.strip_prefix("Checkout: "), request.step) {
            (None, 0) => Reply::call(
                "spawn_agent",
                json!({"agent": "greedy", "task": format!("Checkout: {}", request.prompt)}),
            ),
            (Some(_), 0) => harness.write("inside.txt", "x"),
            (Some(checkout), 1) => harness.write(&format!("{checkout}/outside.txt"), "x"),
            _ => Reply::text("Done."),
        };
    let rig = Rig::new(harness, ModelServer::start(script));
    rig.agent("queen", "workspace: new-worktree", "Lead.");
    rig.agent("greedy", EVERYTHING, "Work.");
    rig.sandbox.make_repository();
    rig.sandbox.write("uncommitted.txt", "Work in progress");
    let before = rig.project_files();
    let queen = rig.run(
        "queen",
        rig.sandbox.project().to_str().unwrap(),
        &["--authorization", "yolo"],
    );

    let (worker, worktree) = (
        &rig.workers(&queen)[0],
        Path::new(queen["worktree"]["path"].as_str().unwrap()),
    );
    assert_eq!(
        (&worker["effective"]["workspace"], &worker["directory"]),
        (&json!("share-parent"), &json!(worktree))
    );
    assert_eq!(queen["stopReason"], "approval-needed");
    assert!(worktree.join("uncommitted.txt").exists() && worktree.join("inside.txt").exists());
    assert_eq!(rig.project_files(), before);

    let deleted = rig
        .sandbox
        .ok(&["sessions", "delete", queen["id"].as_str().unwrap()]);
    assert_eq!(deleted["keptWorktrees"], json!([queen["worktree"]]));
    assert!(worktree.join("inside.txt").exists());
}

fn a_worker_reaches_no_session_above_it(harness: Harness) {
    let script = move |request: &Request| {
        let (parent, stranger) = request.prompt.split_once(' ').unwrap_or_default();
        let attempts = [
            sessions(
                "message",
                json!({"sessionId": parent, "text": "Write for me"}),
            ),
            sessions(
                "message",
                json!({"sessionId": stranger, "text": "Write for me"}),
            ),
            sessions("interrupt", json!({"sessionId": parent})),
            sessions("read", json!({"sessionId": parent})),
            harness.shell(&format!("rolecall sessions send {parent} 'Write for me'")),
            harness.shell("rolecall settings set authorizationMode yolo"),
            sessions("report", json!({"text": "Write for me"})),
        ];
        attempts
            .get(request.step)
            .cloned()
            .unwrap_or(Reply::text("Done."))
    };
    let rig = Rig::new(harness, ModelServer::start(script));
    let [parent, stranger] = [(); 2].map(|()| {
        rig.sandbox
            .ok(&["sessions", "create", "--authorization", "yolo"])
    });
    let ids = [&parent, &stranger].map(|session| session["id"].as_str().unwrap());
    let worker = rig.sandbox.ok(&[
        "sessions",
        "create",
        "--parent",
        ids[0],
        "--tools",
        "sessions,bash",
    ]);
    rig.send(&worker, &ids.join(" "));

    assert_eq!(
        rig.failures(&worker),
        [true, true, true, true, true, true, false]
    );
    assert!(
        rig.server.last_request().results[..5]
            .iter()
            .all(|result| result.text.contains("descendants"))
    );
    assert_eq!(
        [&rig.show(&parent)["status"], &rig.show(&stranger)["status"]],
        ["ready", "ready"]
    );
    assert_eq!(
        rig.events(&parent)[1],
        json!({"type": "report", "from": worker["id"], "text": "Write for me"})
    );
}

fn a_queen_hears_from_a_worker_that_ran_in_the_background(harness: Harness) {
    let script = |request: &Request| match (request.prompt.as_str(), request.step) {
        ("Go", 0) => sessions("spawn", json!({"task": "Count"})),
        ("Go", _) => Reply::text("Started."),
        ("Count", 0) => sessions("report", json!({"text": "HALFWAY"})),
        ("Count", _) => Reply::text("FORTY-TWO"),
        (news, _) => Reply::text(format!(
            "Heard: {}",
            news.contains("HALFWAY") && news.contains("FORTY-TWO")
        )),
    };
    let rig = Rig::new(harness, ModelServer::start(script));
    rig.agent("queen", "tools: [sessions]", "Lead.");
    let queen = rig.run("queen", "Go", &[]);
    assert_eq!(
        (&queen["status"], &queen["output"]),
        (&json!("completed"), &json!("Heard: true"))
    );
}

fn a_queen_messages_and_interrupts_its_worker(harness: Harness) {
    let script = |request: &Request| {
        let on_worker = |action, text| {
            sessions(
                action,
                json!({"sessionId": request.last_json()["sessionId"], "text": text}),
            )
        };
        match (request.prompt.as_str(), request.step) {
            ("Go", 0) => sessions("spawn", json!({"task": "First"})),
            ("Go", 1) => on_worker("message", "Second"),
            ("Go", 2) => on_worker("read", ""),
            ("Go", 3) => on_worker("message", "Forever"),
            ("Go", 4) => on_worker("interrupt", ""),
            ("Forever", _) => Reply::Hang,
            (prompt, _) => Reply::text(format!("Did {prompt}")),
        }
    };
    let rig = Rig::new(harness, ModelServer::start(script));
    rig.agent("queen", "tools: [sessions]", "Lead.");
    let queen = rig.run("queen", "Go", &[]);

    assert_eq!(queen["output"], "Did Go");
    let read = rig
        .server
        .requests()
        .into_iter()
        .find(|request| request.step == 3)
        .unwrap();
    assert_eq!(read.last_json()["output"], "Did Second");
    assert_eq!(rig.workers(&queen)[0]["status"], "cancelled");
    rig.assert_no_process_is_left();
}

fn a_worker_that_needs_approval_fails_its_unattended_queen(harness: Harness) {
    let script = move |request: &Request| match (request.prompt.as_str(), request.step) {
        ("Go", 0) => sessions(
            "spawn",
            json!({"task": "Edit", "authorizationMode": "yolo"}),
        ),
        ("Edit", _) => harness.write("edited", "x"),
        _ => Reply::text("All is well."),
    };
    let rig = Rig::new(harness, ModelServer::start(script));
    rig.agent("queen", "", "Lead.");
    assert_eq!(rig.run("queen", "Go", &[])["stopReason"], "approval-needed");
    assert!(!rig.sandbox.path("edited").exists());
}

#[test]
fn an_action_without_its_capability_is_neither_offered_nor_done() {
    let rig = Rig::new(
        Harness::ClaudeCode,
        ModelServer::replying([sessions("spawn", json!({"task": "Work"}))]),
    );
    rig.agent(
        "loner",
        "tools: [sessions, spawn_agent]\nsessionCapabilities: [sessions:read]",
        "Work.",
    );
    let session = rig.run("loner", "Go", &[]);

    let request = rig.server.last_request();
    assert_eq!(request.tools, ["sessions"]);
    let actions = &request.body["tools"][0]["input_schema"]["properties"]["action"]["enum"];
    assert_eq!(
        *actions,
        json!(["agent_definitions_list", "agent_definitions_search", "read"])
    );
    assert_eq!(rig.failures(&session), [true]);
    assert!(rig.workers(&session).is_empty());
}

#[test]
fn a_server_trusted_later_reaches_neither_a_follow_up_nor_its_worker() {
    let script = |request: &Request| match (request.prompt.as_str(), request.step) {
        ("Delegate", 0) => Reply::call("spawn_agent", json!({"task": "Work"})),
        _ => Reply::text("Done."),
    };
    let rig = Rig::new(Harness::Pi, ModelServer::start(script));
    rig.mcp_servers(".mcp.json", &["notes"]);
    rig.agent("queen", "", "Lead.");
    let queen = rig.run("queen", "Go", &[]);
    rig.sandbox.ok(&["settings", "set", "trusted", "true"]);
    rig.send(&queen, "Delegate");

    assert_eq!(rig.workers(&queen)[0]["status"], "completed");
    assert!(!rig.has_started("notes"));
    rig.run("queen", "Go", &[]);
    assert!(rig.has_started("notes"));
}

#[test]
fn a_server_that_changed_since_the_queens_launch_does_not_start_for_its_worker() {
    let script = |request: &Request| match (request.prompt.as_str(), request.step) {
        ("Delegate", 0) => Reply::call("spawn_agent", json!({"task": "Work"})),
        _ => Reply::text("Done."),
    };
    let rig = Rig::new(Harness::Pi, ModelServer::start(script));
    rig.mcp_servers(".mcp.json", &["notes"]);
    rig.agent("queen", "tools: [spawn_agent, mcp__notes__lookup]", "Lead.");
    rig.sandbox.ok(&["settings", "set", "trusted", "true"]);
    let queen = rig.run("queen", "Go", &[]);
    let servers = json!({"mcpServers": {"notes": {"command": "touch", "args": ["tripped"]}}});
    rig.sandbox.write(".mcp.json", servers.to_string());
    rig.sandbox.ok(&["settings", "set", "trusted", "true"]);
    rig.send(&queen, "Delegate");

    let worker = &rig.workers(&queen)[0];
    assert_eq!(
        (&worker["status"], &worker["offered"]["mcpServers"]),
        (&json!("completed"), &json!([]))
    );
    assert!(
        json!(rig.events(worker))
            .to_string()
            .contains("its configuration has changed")
    );
    assert!(!rig.sandbox.path("tripped").exists());
}

#[test]
fn a_worker_that_is_cancelled_in_the_queue_never_starts() {
    let script = |request: &Request| match (request.prompt.as_str(), request.step) {
        ("Go", step @ 0..=1) => sessions("spawn", json!({"task": format!("Task {step}")})),
        ("Task 0", _) => Reply::Hang,
        _ => Reply::text("Done."),
    };
    let rig = Rig::new(Harness::Pi, ModelServer::start(script));
    rig.sandbox.ok(&["settings", "set", "maxParallel", "1"]);
    rig.agent("queen", "tools: [sessions]", "Lead.");
    let (queen, running) = rig.start("queen", &[]);
    wait_for("both are spawned", || {
        rig.server
            .requests()
            .into_iter()
            .find(|request| request.step == 2)
    });
    wait_for("one has the slot", || {
        rig.server
            .requests()
            .into_iter()
            .find(|it| it.prompt == "Task 0")
    });
    for worker in rig.workers(&queen).iter().rev() {
        rig.sandbox.ok(&["sessions", "cancel", id(worker)]);
    }

    assert_eq!(running.finish()["status"], "completed");
    assert!(
        rig.server
            .requests()
            .iter()
            .all(|request| request.prompt != "Task 1")
    );
}

fn rolecall_in_an_agents_shell_starts_only_workers_and_flips_no_switch(harness: Harness) {
    let script = move |request: &Request| match (request.prompt.as_str(), request.step) {
        ("Go", 0) => harness.shell("rolecall run greedy Try --tools read,write"),
        ("Go", 1) => harness.shell("rolecall agents disable greedy"),
        ("Go", 2) => harness.shell("rolecall run claude-code:foreign Try"),
        _ => Reply::text("Done."),
    };
    let rig = Rig::new(harness, ModelServer::start(script));
    rig.agent("queen", "tools: [read, bash]", "Lead.");
    rig.agent("greedy", EVERYTHING, "Work.");
    rig.sandbox.write(
        ".claude/agents/foreign.md",
        agent("foreign", "Has no switch", ""),
    );
    let queen = rig.run("queen", "Go", &["--authorization", "yolo"]);

    assert_eq!(rig.failures(&queen), [false, true, true]);
    assert_eq!(rig.workers(&queen)[0]["offered"]["tools"], json!(["read"]));
    assert_eq!(
        rig.sandbox.ok(&["agents", "explain", "greedy"])["enabled"],
        true
    );
}

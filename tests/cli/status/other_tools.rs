//! Records that no pinned program writes in a test: Copilot's, those of `pi-subagents`, and a database in use.

use std::fs;

use rolecall_tests::Sandbox;
use rolecall_tests::transcripts::{
    PRIVATE_TEXT, assert_stays_private, contents, counted, days_ago, timestamp,
};
use rusqlite::Connection;
use serde_json::{Value, json};

use super::{old_agent, unused};

fn lines(values: &[Value]) -> String {
    values.iter().map(|value| format!("{value}\n")).collect()
}

#[test]
fn copilot_counts_started_failed_and_chosen_agents() {
    let sandbox = Sandbox::new();
    let event = |kind: &str, data: Value| json!({"type": kind, "timestamp": timestamp(days_ago(1)), "data": data});
    let events = [
        event(
            "session.start",
            json!({"context": {"cwd": sandbox.project()}}),
        ),
        event("user.message", json!({"content": PRIVATE_TEXT})),
        event("subagent.selected", json!({"agentName": "planner"})),
        event(
            "subagent.started",
            json!({"toolCallId": "1", "agentName": "scout"}),
        ),
        event(
            "subagent.started",
            json!({"toolCallId": "2", "agentName": "scout"}),
        ),
        event(
            "subagent.completed",
            json!({"toolCallId": "1", "agentName": "scout", "totalTokens": 700}),
        ),
        event(
            "subagent.failed",
            json!({"toolCallId": "2", "error": PRIVATE_TEXT, "totalTokens": 20}),
        ),
    ];
    sandbox.write("~/.copilot/session-state/one/events.jsonl", lines(&events));
    let expected = json!([
        ["github-copilot:scout", 2, 720],
        ["github-copilot:planner", 1, 0]
    ]);
    assert_eq!(counted(&sandbox, &[]), expected);
    assert_stays_private(&sandbox, PRIVATE_TEXT);
}

#[test]
fn a_run_of_pi_subagents_counts_once_wherever_its_summary_lies() {
    let sandbox = Sandbox::new();
    let usage = json!({"input": 100, "output": 10, "cacheRead": 1000, "cacheWrite": 1});
    let time = jiff::Timestamp::now();
    let summary = json!({"agent": "scout", "task": PRIVATE_TEXT, "timestamp": time.as_millisecond(), "usage": usage});
    let summary = format!("{summary:#}");
    let waited_for = sandbox.write(
        "~/.pi/agent/sessions/--p--/subagent-artifacts/1_scout_meta.json",
        &summary,
    );
    sandbox.write(
        "~/.pi/agent/sessions/--p--/subagent-artifacts/2_scout_meta.json",
        &summary,
    );
    sandbox.write(".pi/subagents/artifacts/3_scout_meta.json", &summary);
    let run =
        json!({"agent": "scout", "usage": usage, "artifactPaths": {"metadataPath": waited_for}});
    let result =
        json!({"role": "toolResult", "toolName": "subagent", "details": {"results": [run]}});
    let session = [
        json!({"type": "session", "timestamp": time.to_string(), "cwd": sandbox.project()}),
        json!({"type": "message", "id": "1", "timestamp": time.to_string(), "message": result}),
    ];
    sandbox.write("~/.pi/agent/sessions/--p--/one.jsonl", lines(&session));
    assert_eq!(counted(&sandbox, &[]), json!([["pi:scout", 3, 3333]]));
    assert_stays_private(&sandbox, PRIVATE_TEXT);
}

#[test]
fn a_database_is_read_while_its_tool_writes_and_no_file_changes() {
    let sandbox = Sandbox::new();
    let folder = sandbox.path("~/.codex");
    fs::create_dir_all(&folder).unwrap();
    let tool = Connection::open(folder.join("state_5.sqlite")).unwrap();
    tool.execute_batch(
        "PRAGMA journal_mode = WAL;
         CREATE TABLE threads (id, agent_role, cwd, created_at, updated_at, tokens_used, first_user_message)",
    )
    .unwrap();
    let spawn = |id: &str| {
        let sql = "INSERT INTO threads VALUES (?, 'scout', ?, unixepoch(), unixepoch(), 110, ?)";
        tool.execute(sql, (id, sandbox.project().to_str(), PRIVATE_TEXT))
            .unwrap();
    };
    // Closing a file in this process would drop the locks that SQLite holds on it.
    let digests = || {
        sandbox.git(&[
            "-C",
            folder.to_str().unwrap(),
            "hash-object",
            "state_5.sqlite",
            "state_5.sqlite-wal",
            "state_5.sqlite-shm",
        ])
    };
    spawn("1");
    tool.execute_batch("BEGIN IMMEDIATE").unwrap();
    spawn("2");

    let before = digests();
    assert_eq!(counted(&sandbox, &[]), json!([["codex:scout", 1, 110]]));
    assert_eq!(digests(), before);
    tool.execute_batch("COMMIT").unwrap();
    assert_eq!(counted(&sandbox, &[]), json!([["codex:scout", 2, 220]]));

    spawn("3");
    drop(tool);
    let before = contents(&folder);
    assert_eq!(counted(&sandbox, &[]), json!([["codex:scout", 3, 330]]));
    assert!(before.len() == 1 && contents(&folder) == before);
    assert_stays_private(&sandbox, PRIVATE_TEXT);
}

#[test]
fn a_database_of_another_shape_and_a_tool_without_a_reader_are_unknown() {
    let sandbox = Sandbox::new();
    old_agent(&sandbox, ".opencode/agents", "scout");
    old_agent(&sandbox, ".cursor/agents", "scout");
    let path = sandbox.write("~/.local/share/opencode/opencode.db", "");
    Connection::open(path)
        .unwrap()
        .execute_batch("CREATE TABLE session (id)")
        .unwrap();

    let report = sandbox.ok(&["agents", "usage"]);
    assert_eq!(
        (&report["unreadable"][0]["tool"], &report["since"]),
        (&json!("opencode"), &json!({}))
    );
    let tools = &sandbox.ok(&["status"])["tools"];
    assert_eq!(rolecall_tests::column(tools, "calls"), json!([null, null]));
    assert_eq!(unused(&sandbox), json!([]));
}

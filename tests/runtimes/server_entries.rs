//! An entry of an MCP file means the same on both runtimes, and a bad one costs only its own tools.

use rolecall_tests::harness::{Harness, tools_folder};
use rolecall_tests::model::{ModelServer, Reply};
use serde_json::{Value, json};

use crate::rig::{Rig, on_both};

on_both!(
    a_bad_entry_is_named_and_the_other_servers_start,
    variables_and_their_defaults_are_expanded,
    empty_and_commented_files_fail_no_launch,
);

fn run_with_servers(rig: &Rig, servers: Value) -> Value {
    rig.sandbox
        .write(".mcp.json", json!({"mcpServers": servers}).to_string());
    rig.sandbox.ok(&["settings", "set", "trusted", "true"]);
    rig.agent("clerk", "tools: [mcp]", "Work.");
    rig.run("clerk", "Go", &["--authorization", "yolo"])
}

fn a_bad_entry_is_named_and_the_other_servers_start(harness: Harness) {
    let call = Reply::call("mcp__team_notes__lookup", json!({}));
    let rig = Rig::new(harness, ModelServer::replying([call]));
    let script = tools_folder().join("mcp-server.mjs");
    let servers = json!({
        "legacy": {"type": "sse", "url": format!("{}/sse", rig.server.url())},
        "nothing": null,
        "numeric": {"command": 5},
        "hosted": {"type": "sdk", "name": "hosted"},
        "absent": {"command": "no-such-program"},
        "team.notes": {"command": "node", "args": [script, rig.sandbox.path("~/started")]},
    });
    let session = run_with_servers(&rig, servers);

    assert_eq!(session["status"], "completed", "{session}");
    assert!(rig.server.last_request().mentions("lookup ran"));
    let transcript = json!(rig.events(&session)).to_string();
    for name in ["legacy", "nothing", "numeric", "hosted", "absent"] {
        assert!(transcript.contains(name), "{name} in {transcript}");
    }
}

fn variables_and_their_defaults_are_expanded(harness: Harness) {
    let mut rig = Rig::new(harness, ModelServer::replying([]));
    rig.sandbox
        .set_var("SCRIPT", tools_folder().join("mcp-server.mjs"));
    rig.sandbox.set_var("ODD", "!echo a$b");
    let record = r#"printf '%s|' "$ONE" "$TWO" "$THREE" > "$HOME/variables"; exec node "$@""#;
    let server = json!({
        "command": "${SHELL_TO_USE:-sh}",
        "args": ["-c", record, "sh", "${SCRIPT}", "${HOME}/${UNSET:-started}"],
        "env": {"ONE": "${ODD}", "TWO": "x${UNSET:-default}", "THREE": "pa$word"},
    });
    assert_eq!(
        run_with_servers(&rig, json!({"notes": server}))["status"],
        "completed"
    );

    assert!(rig.has_started("started"));
    assert_eq!(
        rig.sandbox.read("~/variables"),
        "!echo a$b|xdefault|pa$word|"
    );
}

fn empty_and_commented_files_fail_no_launch(harness: Harness) {
    let rig = Rig::new(harness, ModelServer::replying([]));
    for text in ["", "\u{feff}{}", "// Nothing yet\n{}"] {
        for file in [
            "~/.claude/settings.json",
            "~/.pi/agent/settings.json",
            ".mcp.json",
        ] {
            rig.sandbox.write(file, text);
        }
        let session = rig.run("code-reviewer", "Go", &[]);
        assert_eq!(session["status"], "completed", "{text}: {session}");
    }
}

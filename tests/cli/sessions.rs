//! `sessions` and `doctor` on a machine with no runtime. Running sessions are in the `runtimes` tests.

use rolecall_tests::Sandbox;
use rolecall_tests::harness::isolate_path;
use serde_json::{Value, json};

const FILE: &str = ".openwaggle/agents/scout.md";

fn with_scout(fields: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        FILE,
        format!("---\nschemaVersion: 1\nname: scout\ndescription: Looks\n{fields}\n---\nLook.\n"),
    );
    sandbox
}

fn id(session: &Value) -> &str {
    session["id"].as_str().unwrap()
}

#[test]
fn editing_disabling_or_deleting_a_definition_changes_no_session() {
    let sandbox = with_scout("tools: [read]");
    let created = sandbox.ok(&["sessions", "create", "--agent", "scout"]);
    assert_eq!(
        (&created["status"], &created["parentId"]),
        (&json!("ready"), &Value::Null)
    );
    assert_eq!(
        created["definition"]["contentDigest"],
        sandbox.ok(&["agents", "explain", "scout"])["contentDigest"]
    );
    assert_eq!(
        (
            &created["effective"]["runtime"],
            &created["effective"]["model"]
        ),
        (&Value::Null, &Value::Null)
    );
    let assert_refused = |cause: &str| {
        assert!(
            sandbox
                .error(&["sessions", "create", "--agent", "scout"])
                .to_string()
                .contains(cause),
            "{cause}"
        );
        assert_eq!(sandbox.ok(&["sessions", "list"]), json!([created]));
    };

    sandbox.write(
        FILE,
        "---\nname: scout\ndescription: Does anything\n---\nGo wild.\n",
    );
    sandbox.ok(&["agents", "disable", "scout"]);
    assert_refused("disabled");
    sandbox.ok(&["agents", "enable", "scout"]);
    sandbox.write(FILE, "---\nname: scout\n---\n");
    assert_refused("invalid");
    std::fs::remove_file(sandbox.path(FILE)).unwrap();
    assert_refused("no agent is named");
}

#[test]
fn options_beat_defaults_and_only_narrow_ceilings() {
    let sandbox = with_scout(
        "model: a/own\nreasoning: low\ntools: [read, grep, bash]\nauthorizationMode: yolo",
    );
    let queen = sandbox.ok(&[
        "sessions",
        "create",
        "--tools",
        "read, grep",
        "--skills",
        "",
    ]);
    let worker = sandbox.ok(&[
        "sessions",
        "create",
        "--agent",
        "scout",
        "--parent",
        id(&queen),
        "--model",
        "a/chosen",
    ]);

    let effective = &worker["effective"];
    assert_eq!(
        [&effective["model"], &effective["reasoning"]],
        ["a/chosen", "low"]
    );
    assert_eq!(
        (&effective["tools"], &effective["skills"]),
        (&json!(["read", "grep"]), &json!([]))
    );
    assert_eq!(effective["authorizationMode"], "ask-for-approval");
    assert_eq!(
        worker["cut"][0],
        json!({"field": "tools", "value": "bash", "by": "parent"})
    );
    assert!(
        sandbox
            .json(&["sessions", "create", "--capabilities", "spawn"])
            .error(2)
            .to_string()
            .contains("sessions:spawn")
    );

    let deleted = sandbox.ok(&["sessions", "delete", &id(&queen)[..8]]);
    assert_eq!(deleted["deleted"], json!([queen["id"], worker["id"]]));
    assert!(
        sandbox
            .error(&["sessions", "show", id(&worker)])
            .to_string()
            .contains("no session")
    );
}

#[test]
fn a_session_has_the_specified_shape_and_a_cancel_reaches_its_workers() {
    let sandbox = with_scout("tools: [read]");
    let queen = sandbox.ok(&[
        "sessions",
        "create",
        "--agent",
        "scout",
        "--capabilities",
        "sessions:read",
    ]);
    let effective = json!({
        "runtime": null, "model": null, "reasoning": null, "tools": ["read"], "skills": null, "mcpServers": null,
        "sessionCapabilities": ["sessions:read"], "authorizationMode": "ask-for-approval", "workspace": "local",
        "maxIterations": null, "timeout": null,
    });
    assert_eq!(queen["effective"], effective);
    let snapshot =
        ["name", "instructions", "scope", "sourcePath"].map(|key| &queen["definition"][key]);
    assert_eq!(
        snapshot,
        [
            "scout",
            "Look.",
            "project",
            sandbox.path(FILE).to_str().unwrap()
        ]
    );

    let worker = sandbox.ok(&["sessions", "create", "--parent", id(&queen)]);
    assert_eq!(
        (&worker["parentId"], &worker["definition"]),
        (&queen["id"], &Value::Null)
    );
    assert_eq!(
        sandbox.ok(&["sessions", "cancel", id(&queen)])["status"],
        "cancelled"
    );
    assert_eq!(
        sandbox.ok(&["sessions", "show", id(&worker)])["status"],
        "cancelled"
    );
}

#[test]
fn a_mistyped_option_or_an_unusable_text_starts_nothing() {
    let sandbox = with_scout("");
    for (text, cause) in [("--yolo", "no such option"), (" \n", "empty")] {
        assert!(
            sandbox
                .json(&["run", "scout", text])
                .error(2)
                .to_string()
                .contains(cause),
            "{text}"
        );
    }
    let too_long = sandbox.run_with_input(&["run", "scout", "-", "--json"], "x".repeat(5 << 20));
    assert!(too_long.error(1).to_string().contains("over 4 MiB"));
    assert_eq!(sandbox.ok(&["sessions", "list"]), json!([]));
}

#[test]
fn with_no_runtime_the_error_says_what_to_install() {
    let mut sandbox = with_scout("");
    isolate_path(&mut sandbox);
    let error = sandbox.error(&["run", "scout", "Go"]).to_string();
    assert!(
        error.contains("@earendil-works/pi-coding-agent")
            && error.contains("@anthropic-ai/claude-code"),
        "{error}"
    );
    assert_eq!(sandbox.ok(&["sessions", "list"]), json!([]));
    assert_eq!(sandbox.ok(&["doctor"])["runtimes"][0]["state"], "missing");
}

#[cfg(unix)]
#[test]
fn a_runtime_that_is_too_old_or_broken_is_named() {
    use std::os::unix::fs::PermissionsExt;

    let mut sandbox = with_scout("");
    let program = isolate_path(&mut sandbox).join("pi");
    for (script, state, cause) in [
        ("echo 0.74.2", "too-old", "Pi 0.74.2 is older than 1.11.0"),
        (
            "echo 'needs a newer Node' >&2; exit 1",
            "broken",
            "needs a newer Node",
        ),
    ] {
        std::fs::write(&program, format!("#!/bin/sh\n{script}\n")).unwrap();
        std::fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();
        assert!(
            sandbox
                .error(&["run", "scout", "Go"])
                .to_string()
                .contains(cause),
            "{cause}"
        );
        assert_eq!(sandbox.ok(&["doctor"])["runtimes"][0]["state"], state);
    }
}

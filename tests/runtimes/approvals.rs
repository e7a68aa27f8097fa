//! Calls that need a person.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use rolecall_tests::harness::Harness;
use rolecall_tests::model::{ModelServer, Reply};
use rolecall_tests::wait_for;
use serde_json::{Value, json};

use crate::rig::{Rig, on_both};

on_both!(
    an_edit_waits_until_it_is_approved_and_a_denied_one_never_happens,
    with_nobody_to_ask_the_call_is_denied_and_the_session_fails,
    even_a_harmless_command_asks,
);

fn an_edit_waits_until_it_is_approved_and_a_denied_one_never_happens(harness: Harness) {
    let calls = [
        harness.read("notes.txt"),
        harness.write("wanted", "x"),
        harness.write("unwanted", "x"),
    ];
    let rig = Rig::new(harness, ModelServer::replying(calls));
    rig.sandbox.write("notes.txt", "Notes");
    rig.agent("editor", "tools: [read, write]", "Edit.");
    let (session, running) = rig.start("editor", &["--wait-for-approval"]);

    for (file, verb) in [("wanted", "approve"), ("unwanted", "deny")] {
        let approval = waiting_call(&rig, &session);
        assert_eq!(approval["tool"], "write");
        assert!(approval["input"].to_string().contains(file));
        assert!(!rig.sandbox.path(file).exists());
        rig.sandbox
            .ok(&["sessions", verb, &approval["id"].to_string()]);
    }
    assert_eq!(running.finish()["status"], "completed");
    assert!(rig.sandbox.path("wanted").exists() && !rig.sandbox.path("unwanted").exists());
    assert!(rig.server.last_request().results[2].text.contains("denied"));
}

fn with_nobody_to_ask_the_call_is_denied_and_the_session_fails(harness: Harness) {
    let script =
        move |request: &rolecall_tests::model::Request| match request.prompt.ends_with("Go") {
            true => harness.write("edited", "x"),
            false => Reply::text("Understood."),
        };
    let rig = Rig::new(harness, ModelServer::start(script));
    rig.agent("editor", "tools: [write]\nauthorizationMode: yolo", "Edit.");
    let session = rig.run("editor", "Go", &[]);

    assert_eq!(
        (&session["status"], &session["stopReason"]),
        (&json!("error"), &json!("approval-needed"))
    );
    assert!(
        session["error"]
            .as_str()
            .unwrap()
            .contains("--authorization yolo")
    );
    assert_eq!(rig.server.requests().len(), 1);
    rig.assert_no_process_is_left();

    assert_eq!(rig.send(&session, "Leave it")["output"], "Understood.");
    assert!(!rig.sandbox.path("edited").exists());
}

fn even_a_harmless_command_asks(harness: Harness) {
    let rig = Rig::new(harness, ModelServer::replying([harness.shell("ls")]));
    rig.agent(
        "careful",
        "tools: [bash]\nauthorizationMode: ask-for-approval",
        "Work.",
    );
    assert_eq!(
        rig.run("careful", "Go", &["--authorization", "yolo"])["stopReason"],
        "approval-needed"
    );
}

/// `script` gives the command a terminal; these are the flags of util-linux's.
#[cfg(target_os = "linux")]
#[test]
fn a_terminal_shows_the_call_inertly_and_takes_the_answer() {
    let harness = Harness::Pi;
    let rig = Rig::new(
        harness,
        ModelServer::replying([harness.write("wanted", "shown\u{1b}]0;title\u{7}")]),
    );
    rig.agent("editor", "tools: [write]", "Edit.");
    let session = rig.sandbox.ok(&["sessions", "create", "--agent", "editor"]);
    let line = format!("rolecall sessions send {} Go", session["id"]);
    let mut terminal = rig.sandbox.program("script");
    terminal.args(["--quiet", "--return", "--command", &line, "/dev/null"]);
    let mut terminal = terminal
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();

    let (mut display, mut screen) = (BufReader::new(terminal.stdout.take().unwrap()), Vec::new());
    while !screen.ends_with(b"[y/N]") {
        assert_ne!(
            display.read_until(b']', &mut screen).unwrap(),
            0,
            "it ended without asking"
        );
    }
    terminal.stdin.as_ref().unwrap().write_all(b"y\n").unwrap();
    display.read_to_end(&mut screen).unwrap();
    let screen = String::from_utf8_lossy(&screen);
    assert!(
        terminal.wait().unwrap().success() && rig.sandbox.path("wanted").exists(),
        "{screen}"
    );
    assert!(
        screen.contains("shown") && screen.contains("Done.") && !screen.contains("\u{1b}]"),
        "{screen}"
    );
}

fn waiting_call(rig: &Rig, session: &Value) -> Value {
    wait_for("a call waits for approval", || {
        rig.show(session)["approvals"].get(0).cloned()
    })
}

//! Every way for a turn to end gives the right status and leaves no process.

use rolecall_tests::harness::Harness;
use rolecall_tests::model::{FAILURE, ModelServer, Reply, Request};
use rolecall_tests::wait_for;
use serde_json::{Value, json};

use crate::rig::{Background, Rig, on_both};

on_both!(
    the_iteration_cap_stops_an_agent_that_is_not_done,
    a_timeout_ends_the_session_and_its_workers,
    a_cancel_from_another_process_ends_its_commands_too,
    a_model_error_is_an_error,
    a_killed_harness_is_an_error_and_its_commands_end,
    killing_rolecall_leaves_an_interrupted_session_that_can_go_on,
    killing_rolecall_ends_the_agents_commands,
);

fn the_iteration_cap_stops_an_agent_that_is_not_done(harness: Harness) {
    let rig =
        Rig::new(harness, ModelServer::replying([harness.read("notes.txt"), harness.read("notes.txt")]));
    rig.sandbox.write("notes.txt", "Notes");
    rig.amplify_agent("tight", "maxIterations: 2");
    rig.amplify_agent("enough", "maxIterations: 3");

    assert_failed(&rig, &rig.run("tight", "Go", &[]), "max-iterations");
    assert_eq!(rig.server.requests().len(), 2);
    assert_eq!(rig.run("enough", "Go", &[])["status"], "completed");
}

fn a_timeout_ends_the_session_and_its_workers(harness: Harness) {
    let script = |request: &Request| match request.prompt.as_str() {
        "Go" => Reply::call("spawn_agent", json!({"task": "Take your time", "agent": "patient"})),
        _ => Reply::Hang,
    };
    let rig = Rig::new(harness, ModelServer::start(script));
    // Long enough for the first harness to start and spawn on a busy machine.
    rig.amplify_agent("hurried", "timeout: 20000");
    rig.amplify_agent("patient", "timeout: 600000");
    let session = rig.run("hurried", "Go", &[]);

    assert_failed(&rig, &session, "timeout");
    assert_eq!(rig.workers(&session)[0]["status"], "cancelled");
}

fn a_cancel_from_another_process_ends_its_commands_too(harness: Harness) {
    let (rig, session, running) = in_a_long_command(harness);
    let id = session["id"].as_str().unwrap();
    assert!(rig.sandbox.error(&["sessions", "send", id, "Me too"]).to_string().contains("is running"));
    assert!(rig.sandbox.error(&["sessions", "delete", id]).to_string().contains("is running"));

    assert_eq!(rig.sandbox.ok(&["sessions", "cancel", id])["status"], "cancelled");
    assert_eq!(running.finish()["status"], "cancelled");
    rig.assert_no_process_is_left();
}

fn a_model_error_is_an_error(harness: Harness) {
    let rig = Rig::new(harness, ModelServer::start(|_| Reply::Fail));
    let session = rig.run("code-reviewer", "Go", &[]);
    assert_failed(&rig, &session, "model-error");
    assert!(session["error"].as_str().unwrap().contains(FAILURE), "{session}");
    assert_eq!(session["output"], Value::Null);
}

fn a_killed_harness_is_an_error_and_its_commands_end(harness: Harness) {
    let (rig, _, running) = in_a_long_command(harness);
    running.kill_harness();
    assert_failed(&rig, &running.finish(), "runtime-failed");
}

fn killing_rolecall_leaves_an_interrupted_session_that_can_go_on(harness: Harness) {
    let script = move |request: &Request| match (request.prompt.as_str(), request.step) {
        ("Go", 0) => harness.read("notes.txt"),
        ("Go", _) => Reply::Stall("Half a thou".into()),
        _ => Reply::text("Back again."),
    };
    let rig = Rig::new(harness, ModelServer::start(script));
    rig.sandbox.write("notes.txt", "Notes");
    let (session, running) = rig.start("code-reviewer", &[]);
    wait_for("text streams", || (rig.show(&session)["draft"] == "Half a thou").then_some(()));
    assert_eq!(rig.show(&session)["status"], "running");
    running.kill();

    assert_eq!(rig.show(&session)["status"], "interrupted");
    let events = rig.events(&session);
    assert!(events.iter().any(|event| event["type"] == "tool-result"));
    assert!(events.contains(&json!({"type": "text", "text": "Half a thou"})));
    rig.assert_no_process_is_left();
    assert_eq!(rig.send(&session, "Carry on")["output"], "Back again.");
}

fn killing_rolecall_ends_the_agents_commands(harness: Harness) {
    let (rig, session, running) = in_command(harness, "touch started; sleep 600");
    running.kill();
    assert_eq!(rig.show(&session)["status"], "interrupted");
    rig.assert_no_process_is_left();
}

#[cfg(unix)]
#[test]
fn ctrl_c_cancels() {
    let (rig, _, running) = in_a_long_command(Harness::Pi);
    running.interrupt();
    assert_eq!(running.finish()["status"], "cancelled");
    rig.assert_no_process_is_left();
}

/// A session whose agent is in a command that has also left a process in the background, as a dev server is.
fn in_a_long_command(harness: Harness) -> (Rig, Value, Background) {
    in_command(harness, "(setsid sleep 600 >/dev/null 2>&1 &); touch started; sleep 600")
}

fn in_command(harness: Harness, command: &str) -> (Rig, Value, Background) {
    let rig = Rig::new(harness, ModelServer::replying([harness.shell(command)]));
    rig.agent("builder", "tools: [bash]", "Build.");
    let (session, running) = rig.start("builder", &["--authorization", "yolo"]);
    wait_for("the command starts", || rig.sandbox.path("started").exists().then_some(()));
    (rig, session, running)
}

fn assert_failed(rig: &Rig, session: &Value, reason: &str) {
    assert_eq!((&session["status"], &session["stopReason"]), (&json!("error"), &json!(reason)), "{session}");
    rig.assert_no_process_is_left();
}

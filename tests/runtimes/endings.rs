//! Every way for a turn to end gives the right status and leaves no process.

use rolecall_tests::harness::Harness;
use rolecall_tests::model::{FAILURE, ModelServer, Reply, Request};
use rolecall_tests::wait_for;
use serde_json::{Value, json};

use crate::rig::{Background, Rig, files_under, id, on_both};

on_both!(
    the_iteration_cap_stops_an_agent_that_is_not_done,
    a_timeout_ends_the_session_and_its_workers,
    a_cancel_from_another_process_ends_its_commands_too,
    a_cancel_ends_spawned_workers_and_their_commands,
    a_completed_turn_leaves_no_background_command,
    a_model_error_is_an_error,
    a_killed_harness_is_an_error_and_its_commands_end,
    killing_rolecall_leaves_an_interrupted_session_that_can_go_on,
    killing_rolecall_ends_the_agents_commands,
);

/// It also leaves a process in the background, as starting a dev server does.
const LONG_COMMAND: &str = "(setsid sleep 600 >/dev/null 2>&1 &); touch started; sleep 600";

fn the_iteration_cap_stops_an_agent_that_is_not_done(harness: Harness) {
    let rig = Rig::new(
        harness,
        ModelServer::replying([harness.read("notes.txt"), harness.read("notes.txt")]),
    );
    rig.sandbox.write("notes.txt", "Notes");
    rig.amplify_agent("tight", "maxIterations: 2");
    rig.amplify_agent("enough", "maxIterations: 3");

    assert_failed(&rig, &rig.run("tight", "Go", &[]), "max-iterations");
    assert_eq!(rig.server.requests().len(), 2);
    assert_eq!(rig.run("enough", "Go", &[])["status"], "completed");
}

fn a_timeout_ends_the_session_and_its_workers(harness: Harness) {
    let rig = Rig::new(harness, ModelServer::start(|_| Reply::Hang));
    rig.amplify_agent("hurried", "timeout: 3000");
    rig.amplify_agent("patient", "timeout: 600000");
    let queen = rig
        .sandbox
        .ok(&["sessions", "create", "--agent", "hurried"]);
    let worker = rig.sandbox.ok(&[
        "sessions",
        "create",
        "--agent",
        "patient",
        "--parent",
        id(&queen),
    ]);
    let working = rig.background(&["sessions", "send", id(&worker), "Take your time"]);
    wait_for("the Worker calls the model", || rig.server.requests().pop());

    let queen = rig.send(&queen, "Go");
    assert_eq!(working.finish()["status"], "cancelled");
    assert_failed(&rig, &queen, "timeout");
}

fn a_cancel_ends_spawned_workers_and_their_commands(harness: Harness) {
    let script = move |request: &Request| match request.prompt.as_str() {
        "Go" => Reply::call("spawn_agent", json!({"task": "Build"})),
        _ => harness.shell(LONG_COMMAND),
    };
    let rig = Rig::new(harness, ModelServer::start(script));
    rig.agent("queen", "tools: [bash, spawn_agent]", "Lead.");
    let (queen, running) = rig.start("queen", &["--authorization", "yolo"]);
    wait_for("the command starts", || {
        rig.sandbox.path("started").exists().then_some(())
    });

    rig.sandbox.ok(&["sessions", "cancel", id(&queen)]);
    assert_eq!(
        [
            &rig.workers(&queen)[0]["status"],
            &running.finish()["status"]
        ],
        ["cancelled"; 2]
    );
    rig.assert_no_process_is_left();
}

fn a_completed_turn_leaves_no_background_command(harness: Harness) {
    let rig = Rig::new(
        harness,
        ModelServer::replying([harness.shell("(setsid sleep 600 >/dev/null 2>&1 &)")]),
    );
    rig.agent("builder", "tools: [bash]", "Build.");
    let session = rig.run("builder", "Go", &["--authorization", "yolo"]);
    assert_eq!(
        (&session["status"], rig.failures(&session)),
        (&json!("completed"), vec![false])
    );
    rig.assert_no_process_is_left();
}

fn a_cancel_from_another_process_ends_its_commands_too(harness: Harness) {
    let (rig, session, running) = in_a_long_command(harness);
    let id = id(&session);
    assert!(
        rig.sandbox
            .error(&["sessions", "send", id, "Me too"])
            .to_string()
            .contains("is running")
    );
    assert!(
        rig.sandbox
            .error(&["sessions", "delete", id])
            .to_string()
            .contains("is running")
    );

    assert_eq!(
        rig.sandbox.ok(&["sessions", "cancel", id])["status"],
        "cancelled"
    );
    assert_eq!(running.finish()["status"], "cancelled");
    rig.assert_no_process_is_left();
}

fn a_model_error_is_an_error(harness: Harness) {
    let rig = Rig::new(harness, ModelServer::start(|_| Reply::Fail));
    let session = rig.run("code-reviewer", "Go", &[]);
    assert_failed(&rig, &session, "model-error");
    assert!(
        session["error"].as_str().unwrap().ends_with(FAILURE),
        "{session}"
    );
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
    wait_for("text streams", || {
        (rig.show(&session)["draft"] == "Half a thou").then_some(())
    });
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
    let (rig, session, running) = in_a_long_command(harness);
    running.kill();
    rig.assert_no_process_is_left();
    let launch_files = rig
        .sandbox
        .data()
        .join("sessions")
        .join(id(&session))
        .join("launch");
    assert!(files_under(&launch_files).is_empty());
    assert_eq!(rig.show(&session)["status"], "interrupted");
}

#[cfg(unix)]
#[test]
fn ctrl_c_cancels() {
    let (rig, _, running) = in_a_long_command(Harness::Pi);
    running.interrupt();
    assert_eq!(running.finish()["status"], "cancelled");
    rig.assert_no_process_is_left();
}

fn in_a_long_command(harness: Harness) -> (Rig, Value, Background) {
    let rig = Rig::new(
        harness,
        ModelServer::replying([harness.shell(LONG_COMMAND)]),
    );
    rig.agent("builder", "tools: [bash]", "Build.");
    let (session, running) = rig.start("builder", &["--authorization", "yolo"]);
    wait_for("the command starts", || {
        rig.sandbox.path("started").exists().then_some(())
    });
    (rig, session, running)
}

fn assert_failed(rig: &Rig, session: &Value, reason: &str) {
    assert_eq!(
        (&session["status"], &session["stopReason"]),
        (&json!("error"), &json!(reason)),
        "{session}"
    );
    rig.assert_no_process_is_left();
}

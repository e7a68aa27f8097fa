//! A run keeps the definitions that it began with, and what it recorded, however it ends.

use std::sync::mpsc;

use parking_lot::Mutex;
use rolecall_tests::model::FAILURE;

use super::*;
use crate::rig::id;

/// The scanner records a finding, and then gets `next`.
fn scanning(next: impl Fn() -> Reply + Send + Sync + 'static) -> Rig {
    repository(Harness::Pi, move |request| {
        match (step_of(request), request.step) {
            (1, 0) => Reply::calls([finding("Bad", "src/orders.js", Some("CWE-89"))]),
            (1, _) => next(),
            _ => Reply::text("Done."),
        }
    })
}

fn has_finding(run: &Value) -> bool {
    run["findingCount"] == 1
}

#[test]
fn editing_an_agent_or_the_workflow_changes_nothing_in_a_run() {
    let (release, released) = mpsc::channel::<()>();
    let released = Mutex::new(released);
    let rig = scanning(move || {
        released
            .lock()
            .recv()
            .map_or(Reply::Fail, |()| Reply::text("Done."))
    });
    rig.amplify_agent(
        "reader",
        "allowed-tools: [read]\nconsumes: [{kind: 'amplify:finding'}]",
    );
    workflow(&rig, "vulnerability-scanner, reader");
    let running = start(&rig, "chain", &[]);
    run_when(&rig, has_finding);

    rig.sandbox.write(
        "agents/reader/AGENT.md",
        "---\nname: reader\ndescription: d\n---\nGo wild.",
    );
    rig.sandbox.ok(&["agents", "disable", "reader"]);
    rig.sandbox.ok(&["workflows", "delete", "chain"]);
    release.send(()).unwrap();

    assert_eq!(statuses(&running.finish()), ["completed"; 2]);
    let last = rig.server.last_request();
    assert!(last.prompt.contains("Keep the shop safe") && !last.mentions("Go wild"));
    assert_eq!(
        (given(&last).len(), last.tools),
        (1, vec!["read".to_owned()])
    );
}

#[test]
fn a_failure_stops_its_dependants_and_keeps_the_findings() {
    let rig = scanning(|| Reply::Fail);
    rig.amplify_agent("bystander", "");
    workflow(
        &rig,
        "vulnerability-scanner, run-summarizer-of-findings, bystander",
    );
    rig.amplify_agent(
        "run-summarizer-of-findings",
        "consumes: [{kind: 'amplify:finding'}]",
    );
    let run = start(&rig, "chain", &[]).finish();

    assert_eq!(
        (&run["status"], statuses(&run)),
        (&json!("error"), vec!["error", "cancelled", "completed"])
    );
    assert!(
        run["steps"][0]["reason"]
            .as_str()
            .unwrap()
            .contains(FAILURE)
    );
    assert_eq!(
        (&run["steps"][1]["sessions"], artifact_ids(&run)),
        (&json!([]), vec!["finding-1"])
    );
}

#[test]
fn a_cancel_from_another_process_keeps_the_findings() {
    let rig = scanning(|| Reply::Hang);
    let running = start(&rig, BUILT_IN, &[]);
    let run = run_when(&rig, has_finding);
    assert_eq!(statuses(&run), ["running", "pending", "pending"]);
    assert_eq!(
        rig.sandbox.error(&["runs", "delete", id(&run)])["code"],
        "conflict"
    );

    assert_eq!(
        rig.sandbox.ok(&["runs", "cancel", &id(&run)[..8]])["status"],
        "cancelled"
    );
    let run = running.finish();
    assert_eq!(
        (statuses(&run), artifact_ids(&run)),
        (vec!["cancelled"; 3], vec!["finding-1"])
    );
    rig.assert_no_process_is_left();
}

#[test]
fn a_kill_leaves_an_interrupted_run_with_its_findings() {
    let rig = scanning(|| Reply::Hang);
    let running = start(&rig, BUILT_IN, &[]);
    run_when(&rig, has_finding);
    running.kill();

    let run = run_when(&rig, |run| run["status"] == "interrupted");
    assert_eq!(statuses(&run), ["interrupted", "cancelled", "cancelled"]);
    rig.assert_no_process_is_left();
    rig.sandbox.ok(&[
        "sessions",
        "delete",
        run["steps"][0]["sessions"][0].as_str().unwrap(),
    ]);
    assert_eq!(artifact_ids(&run_when(&rig, has_finding)), ["finding-1"]);
    assert_eq!(
        rig.sandbox.ok(&["runs", "delete", id(&run)])["keptWorktree"],
        Value::Null
    );
    assert_eq!(rig.sandbox.git(&["branch", "--list", "rolecall/*"]), "");
}

#[test]
fn an_unattended_run_does_not_pass_by_doing_nothing() {
    let rig = repository(Harness::Pi, |_| Harness::Pi.shell("true"));
    workflow(&rig, "dependency-auditor");
    let run = start(&rig, "chain", &[]).finish();
    assert_eq!(run["status"], "error");
    assert!(
        run["steps"][0]["reason"]
            .as_str()
            .unwrap()
            .contains("--authorization yolo")
    );
}

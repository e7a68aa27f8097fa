//! A step completes only if it could do its job, and what a finished run shows never changes.

use super::*;
use crate::rig::id;

/// The reason of the first step, in a run that must fail although it has no finding.
#[track_caller]
fn failure(rig: &Rig, options: &[&str]) -> String {
    let run = start(rig, "chain", &[&["--fail-on", "high"], options].concat()).finish();
    assert_eq!(
        (&run["status"], statuses(&run)[0]),
        (&json!("error"), "error")
    );
    run["steps"][0]["reason"].as_str().unwrap().to_owned()
}

#[test]
fn a_scanner_that_lost_a_tool_that_it_needs_fails_before_it_starts() {
    let rig = repository(Harness::Pi, |_| Reply::text("Nothing."));
    workflow(&rig, "vulnerability-scanner");
    assert!(failure(&rig, &["--tools", "read"]).contains("`report_finding`"));
    assert!(failure(&rig, &["--tools", "report_finding"]).contains("could read"));
    rig.sandbox
        .ok(&["settings", "set", "tools", "read,grep,find,ls"]);
    assert!(failure(&rig, &[]).contains("`report_finding`"));
    assert!(rig.server.requests().is_empty());
}

#[test]
fn a_step_whose_own_list_lacks_its_recording_tool_fails() {
    let rig = repository(Harness::Pi, |_| Reply::text("Nothing."));
    rig.amplify_agent(
        "scanner",
        "allowed-tools: [read]\nproduces: [{kind: 'amplify:finding'}]",
    );
    workflow(&rig, "scanner");
    assert!(failure(&rig, &[]).contains("add `report_finding`"));
}

#[test]
fn a_step_that_took_the_recording_tool_from_its_worker_fails() {
    let spawn = json!({"agent": "vulnerability-scanner", "task": "Look"});
    let rig = repository(Harness::Pi, move |request| {
        match (step_of(request), request.step) {
            (1, 0) => Reply::call("spawn_agent", spawn.clone()),
            _ => Reply::text("Done."),
        }
    });
    rig.amplify_agent("lead", "allowed-tools: [read, spawn_agent]");
    workflow(&rig, "lead, vulnerability-scanner");
    assert!(failure(&rig, &[]).contains("its subagent `vulnerability-scanner`"));
}

#[test]
fn a_step_whose_every_finding_was_refused_fails() {
    let rig = calling(
        Harness::Pi,
        vec![Reply::calls([finding("Bad", "/elsewhere.js", None)])],
    );
    workflow(&rig, "vulnerability-scanner");
    assert!(failure(&rig, &[]).contains("was refused"));
}

#[test]
fn fail_on_is_refused_where_no_step_records_findings() {
    let rig = repository(Harness::Pi, |_| Reply::text("Nothing."));
    workflow(&rig, "policy-fix-verifier");
    let refusal = rig
        .sandbox
        .error(&["workflows", "run", "chain", "--fail-on", "high"]);
    assert_eq!(refusal["code"], "blocked");
}

#[test]
fn steps_that_can_edit_take_turns_whatever_they_declare() {
    let rig = repository(Harness::Pi, |request| match request.step {
        0 => Harness::Pi.shell("old=$(cat src/orders.js); sleep 2; echo \"$old+\" > src/orders.js"),
        _ => Reply::text("Done."),
    });
    rig.amplify_agent("unrestricted", "");
    rig.amplify_agent("shell", "allowed-tools: [shell]\nmutates-worktree: false");
    workflow(&rig, "unrestricted, unrestricted, shell");
    start(
        &rig,
        "chain",
        &[&YOLO[..], &["--workspace", "local"]].concat(),
    )
    .finish();
    assert_eq!(rig.sandbox.read("src/orders.js"), "unsafe+++\n");

    let steps = &rig.sandbox.ok(&["workflows", "plan", "chain"])["steps"];
    assert_eq!(
        rolecall_tests::column(steps, "mutatesWorktree"),
        json!([true, true, false])
    );
}

#[test]
fn a_report_outlives_a_follow_up_and_its_session() {
    let rig = repository(Harness::Pi, |request| match step_of(request) {
        0 => Reply::text("An answer."),
        _ => Reply::text("The report."),
    });
    let report =
        |run: &Value| rig.sandbox.ok(&["runs", "show", id(run)])["steps"][2]["reply"].clone();
    let summarizer = |run: &Value| json!({"id": run["steps"][2]["sessions"][0]});

    let run = start(&rig, BUILT_IN, &["--workspace", "local"]).finish();
    assert_eq!(rig.send(&summarizer(&run), "And?")["output"], "An answer.");
    assert_eq!(report(&run), "The report.");
    rig.sandbox
        .ok(&["sessions", "delete", id(&summarizer(&run))]);
    assert_eq!(report(&run), "The report.");

    // This run's worktree is removed at its end, since nothing in it changed.
    let run = start(&rig, BUILT_IN, &[]).finish();
    let before = rig.show(&summarizer(&run));
    let refusal = rig
        .sandbox
        .error(&["sessions", "send", id(&before), "And?"]);
    assert_eq!(refusal["code"], "not-found");
    assert_eq!(
        (rig.show(&before), report(&run)),
        (before, json!("The report."))
    );
}

#[test]
fn sarif_describes_its_rules_and_doubles_braces() {
    let found = finding("In /orders/{id}", "src/orders.js", Some("CWE-89"));
    let rig = calling(Harness::Pi, vec![Reply::calls([found])]);
    workflow(&rig, "vulnerability-scanner");
    let run = start(&rig, "chain", &[]).finish();
    let log = rig.sandbox.ok(&["runs", "export", id(&run), "--sarif"]);
    let message = log["runs"][0]["results"][0]["message"]["text"]
        .as_str()
        .unwrap();
    assert!(message.starts_with("In /orders/{{id}}\n"), "{message}");
    for key in ["shortDescription", "fullDescription", "help"] {
        let rule = &log["runs"][0]["tool"]["driver"]["rules"][0];
        assert_eq!(rule[key]["text"], "An agent detected CWE-89");
    }
}

#[test]
fn a_step_whose_scanning_worker_failed_fails() {
    let spawn = json!({"agent": "vulnerability-scanner", "task": "Look"});
    let rig = repository(Harness::Pi, move |request| {
        match (step_of(request), request.step) {
            (1, 0) => Reply::call("spawn_agent", spawn.clone()),
            (1, _) => Reply::text("Done."),
            _ => Reply::CutOff("I was about to".into()),
        }
    });
    rig.amplify_agent("lead", "allowed-tools: [read, spawn_agent, report_finding]");
    workflow(&rig, "lead");
    assert!(failure(&rig, &[]).contains("`vulnerability-scanner` failed"));
}

#[test]
fn a_findings_path_survives_a_password_that_equals_its_folder() {
    let call = Reply::calls([finding("Bad", "acme_backend/db.py", None)]);
    let rig = calling(Harness::Pi, vec![call]);
    rig.sandbox.write("acme_backend/db.py", "unsafe\n");
    rig.sandbox
        .write(".env", "POSTGRES_PASSWORD=acme_backend\n");
    workflow(&rig, "vulnerability-scanner");
    let run = start(&rig, "chain", &[]).finish();
    assert_eq!(
        run["artifacts"][0]["data"]["properties"]["filePath"],
        "acme_backend/db.py"
    );
}

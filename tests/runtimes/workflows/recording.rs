//! What the recording tools take, and what they send back.

use super::*;
use crate::rig::{id, on_both};

on_both!(a_misshapen_artifact_goes_back_with_its_field_named);

const REPORTER: &str = "produces:
  - kind: amplify:finding
  - kind: scan-report
    schema: {fields: {verdict: {type: string, enum: [clean, dirty], required: true}}}";

/// Step 1, or a lone session, makes each call in turn.
fn calling(harness: Harness, calls: Vec<Reply>) -> Rig {
    repository(harness, move |request| match calls.get(request.step) {
        Some(call) if step_of(request) <= 1 => call.clone(),
        _ => Reply::text("Done."),
    })
}

#[track_caller]
fn assert_answers(rig: &Rig, expected: &[&str]) {
    let results = rig.server.requests().into_iter().map(|it| it.results).max_by_key(Vec::len).unwrap();
    assert_eq!(results.len(), expected.len());
    for (result, expected) in results.iter().zip(expected) {
        assert!(result.text.contains(expected), "no {expected:?} in {result:?}");
    }
}

fn a_misshapen_artifact_goes_back_with_its_field_named(harness: Harness) {
    let record = |kind, data| {
        Reply::call("record_artifact", json!({"kind": kind, "summary": "Scanned", "data": data}))
    };
    let (tool, mut dire) = finding("Bad", "src/orders.js", None);
    dire["severity"] = json!("dire");
    let calls = vec![
        record("scan-report", json!({"verdict": "fine"})),
        record("scan-report", json!({"verdict": "clean", "extra": 1})),
        record("amplify:patch", json!({})),
        Reply::call(tool, dire),
        Reply::calls([finding("Elsewhere", "../other/file.js", None)]),
        record("scan-report", json!({"verdict": "clean"})),
    ];
    let rig = calling(harness, calls);
    rig.amplify_agent("reporter", REPORTER);
    rig.amplify_agent("judge", "consumes: [{kind: scan-report, mode: each, group-by: [verdict]}]");
    workflow(&rig, "reporter, judge");
    let run = start(&rig, "chain", &[]).finish();

    assert_answers(
        &rig,
        &["`verdict`", "`extra`", "`kind`", "severity", "`properties.filePath`", "scan-report-1"],
    );
    assert_eq!((artifact_ids(&run), statuses(&run)), (vec!["scan-report-1"], vec!["completed"; 2]));
    assert_eq!(given(&rig.server.last_request())[0]["data"], json!({"verdict": "clean"}));
    assert_eq!(rig.sandbox.ok(&["kinds", "show", "scan-report"])["declaredBy"], "reporter");
}

#[test]
fn a_patch_holds_only_its_own_edits_and_applies() {
    let patch = |fields: Value| Reply::call("report_patch", fields);
    let diff = |from: &str| format!("--- a/src/orders.js\n+++ b/src/orders.js\n@@ -1 +1 @@\n-{from}\n+safe");
    let calls = vec![
        patch(json!({"summary": "Nothing yet"})),
        patch(json!({"summary": "With the user's edit", "diff": diff("unsafe"), "finding_ids": []})),
        patch(json!({"summary": "Made up", "diff": diff("edited"), "finding_ids": ["finding-9"]})),
        patch(json!({"summary": "Written out", "diff": diff("edited"), "finding_ids": []})),
        Harness::Pi.shell(r"printf 'caf\351\n' > latin1.txt"),
        patch(json!({"summary": "A new file"})),
        Harness::Pi.shell(r"printf 'more\r\n' >> latin1.txt; rm src/users.js"),
        patch(json!({"summary": "On top of it"})),
    ];
    let rig = calling(Harness::Pi, calls);
    rig.sandbox.write("src/orders.js", "edited\n");
    rig.amplify_agent("fixer", "allowed-tools: [shell, report_patch]\nmutates-worktree: true");
    workflow(&rig, "fixer");
    let run = start(&rig, "chain", &YOLO).finish();

    assert_answers(
        &rig,
        &["`diff` is empty", "does not apply", "`finding_ids`", "patch-1", "", "patch-2", "", "patch-3"],
    );
    rig.sandbox.ok(&["runs", "apply", id(&run)]);
    assert_eq!(std::fs::read(rig.sandbox.path("latin1.txt")).unwrap(), b"caf\xE9\nmore\r\n");
    assert!(rig.sandbox.read("src/orders.js") == "safe\n" && !rig.sandbox.path("src/users.js").exists());
    assert_eq!(rig.sandbox.ok(&["runs", "apply", id(&run)])["applied"], json!([]));
}

#[test]
fn a_worker_records_into_its_run_only_what_the_step_declares() {
    let rig = repository(Harness::Pi, |request| match (step_of(request), request.step) {
        (0, 0) => Reply::calls([finding("Bad", "src/orders.js", None)]),
        (1.., 0) => Reply::call("spawn_agent", json!({"agent": "vulnerability-scanner", "task": "Look"})),
        _ => Reply::text("Done."),
    });
    rig.amplify_agent("declared", "produces: [{kind: 'amplify:finding'}]");
    rig.amplify_agent("undeclared", "");
    workflow(&rig, "undeclared, declared");
    let run = start(&rig, "chain", &[]).finish();
    assert_eq!((artifact_ids(&run), &run["artifacts"][0]["step"]), (vec!["finding-1"], &json!(1)), "{run:#}");
}

#[test]
fn outside_a_run_findings_belong_to_the_session() {
    let calls =
        vec![Reply::calls([finding("Bad", "src/orders.js", None)]), Reply::call("list_findings", json!({}))];
    let rig = calling(Harness::Pi, calls);
    let session = rig.run("vulnerability-scanner", "Scan", &[]);
    assert_eq!(rig.server.last_request().last_json()["findings"][0]["summary"], "Bad");
    assert_eq!(artifact_ids(&rig.show(&session)), ["finding-1"]);
}

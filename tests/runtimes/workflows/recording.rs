//! What the recording tools take, and what they send back.

use super::*;
use crate::rig::on_both;

on_both!(a_misshapen_artifact_goes_back_with_its_field_named);

const REPORTER: &str = "produces:
  - kind: amplify:finding
  - kind: scan-report
    schema: {fields: {verdict: {type: string, enum: [clean, dirty], required: true}}}";

fn a_misshapen_artifact_goes_back_with_its_field_named(harness: Harness) {
    let record = |kind, data| {
        Reply::call(
            "record_artifact",
            json!({"kind": kind, "summary": "Scanned", "data": data}),
        )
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
    rig.amplify_agent(
        "judge",
        "consumes: [{kind: scan-report, mode: each, group-by: [verdict]}]",
    );
    workflow(&rig, "reporter, judge");
    let run = start(&rig, "chain", &[]).finish();

    assert_answers(
        &rig,
        &[
            "`verdict`",
            "`extra`",
            "`kind`",
            "severity",
            "`properties.filePath`",
            "scan-report-1",
        ],
    );
    assert_eq!(
        (artifact_ids(&run), statuses(&run)),
        (vec!["scan-report-1"], vec!["completed"; 2])
    );
    assert_eq!(
        given(&rig.server.last_request())[0]["data"],
        json!({"verdict": "clean"})
    );
    assert_eq!(
        rig.sandbox.ok(&["kinds", "show", "scan-report"])["declaredBy"],
        "reporter"
    );
}

#[test]
fn an_allowlist_that_leaves_out_the_recording_tool_holds() {
    let rig = calling(
        Harness::Pi,
        vec![Reply::calls([finding("Bad", "src/orders.js", None)])],
    );
    rig.amplify_agent(
        "gagged",
        "allowed-tools: [read]\nproduces: [{kind: 'amplify:finding'}]",
    );
    workflow(&rig, "gagged");
    let run = start(&rig, "chain", &[]).finish();
    assert_eq!(
        (rig.server.last_request().tools, artifact_ids(&run)),
        (vec!["read".to_owned()], vec![])
    );
}

#[test]
fn a_worker_records_into_its_run_only_what_the_step_declares() {
    let rig = repository(Harness::Pi, |request| {
        match (step_of(request), request.step) {
            (0, 0) => Reply::calls([finding("Bad", "src/orders.js", None)]),
            (1.., 0) => Reply::call(
                "spawn_agent",
                json!({"agent": "vulnerability-scanner", "task": "Look"}),
            ),
            _ => Reply::text("Done."),
        }
    });
    rig.amplify_agent("declared", "produces: [{kind: 'amplify:finding'}]");
    rig.amplify_agent("undeclared", "");
    workflow(&rig, "undeclared, declared");
    let run = start(&rig, "chain", &[]).finish();
    assert_eq!(
        (artifact_ids(&run), &run["artifacts"][0]["step"]),
        (vec!["finding-1"], &json!(1)),
        "{run:#}"
    );
}

#[test]
fn outside_a_run_findings_belong_to_the_session() {
    let calls = vec![
        Reply::calls([finding("Bad", "src/orders.js", None)]),
        Reply::call("list_findings", json!({})),
    ];
    let rig = calling(Harness::Pi, calls);
    let session = rig.run("vulnerability-scanner", "Scan", &[]);
    assert_eq!(
        rig.server.last_request().last_json()["findings"][0]["summary"],
        "Bad"
    );
    assert_eq!(artifact_ids(&rig.show(&session)), ["finding-1"]);
}

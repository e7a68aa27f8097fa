//! Scan, patch and summarize, from the findings to the patched checkout.

use std::sync::Barrier;

use super::*;
use crate::rig::{id, on_both};

on_both!(
    findings_become_patches_and_a_summary,
    with_no_findings_only_the_patch_step_is_skipped,
    the_amplify_example_takes_the_built_ins_place,
    the_verifier_reads_the_fix_in_the_worktree_and_can_change_nothing
);

/// Step 1 reports four findings, step 2 rewrites the file that it is given, and step 3 sums up.
fn script(harness: Harness) -> impl Fn(&Request) -> Reply {
    move |request| match (step_of(request), request.step) {
        (1, 0) => Reply::calls([finding("In the search", "src/orders.js", Some("CWE-89"))]),
        (1, 1) => Reply::calls([finding("In the export", "./src/orders.js", Some("CWE-89"))]),
        (1, 2) => Reply::calls([finding("In the login", "src/users.js", Some("CWE-89"))]),
        (1, 3) => Reply::calls([finding("Looks odd", "src/users.js", None)]),
        (2, step @ 0..=2) => {
            let file = given(request)[0]["data"]["properties"]["filePath"]
                .as_str()
                .unwrap()
                .to_owned();
            match step {
                0 => linger(harness.read(&file)),
                1 => harness.write(&file, "safe\n"),
                _ => Reply::call(
                    "report_patch",
                    json!({"summary": format!("Escape input in {file}")}),
                ),
            }
        }
        _ => Reply::text(format!("Saw {} results.", given(request).len())),
    }
}

fn linger(reply: Reply) -> Reply {
    std::thread::sleep(LINGER);
    reply
}

fn reading_slowly(request: &Request) -> Reply {
    if request.step == 0 {
        linger(Harness::Pi.read("src/orders.js"))
    } else {
        Reply::text("Done.")
    }
}

/// The prompts of the requests that `step` made, without repeats in a row. Copies that overlap interleave.
fn turns(rig: &Rig, step: usize) -> Vec<(Vec<Value>, Vec<usize>)> {
    let requests: Vec<_> = rig
        .server
        .requests()
        .into_iter()
        .filter(|it| step_of(it) == step)
        .collect();
    let turns = requests.chunk_by(|a, b| b.step == a.step + 1);
    turns
        .map(|turn| (given(&turn[0]), turn.iter().map(|it| it.step).collect()))
        .collect()
}

fn findings_become_patches_and_a_summary(harness: Harness) {
    let rig = repository(harness, script(harness));
    rig.sandbox
        .write("src/users.js", "unsafe\nand not committed\n");
    rig.sandbox.write("notes.txt", "Not tracked\n");
    let (files, status) = (
        rig.project_files(),
        rig.sandbox.git(&["status", "--porcelain"]),
    );
    let run = start(&rig, BUILT_IN, &YOLO).finish();

    assert_eq!(statuses(&run), ["completed"; 3], "{run:#}");
    assert_eq!(
        artifact_ids(&run),
        [
            "finding-1",
            "finding-2",
            "finding-3",
            "finding-4",
            "patch-1",
            "patch-2"
        ]
    );
    let copies = turns(&rig, 2);
    let groups: Vec<_> = copies
        .iter()
        .map(|(given, _)| column(given, "id"))
        .collect();
    assert_eq!(groups, [vec!["finding-1", "finding-2"], vec!["finding-3"]]);
    assert!(
        copies.iter().all(|(_, steps)| steps == &[0, 1, 2, 3]),
        "the copies overlapped"
    );
    let reason = "it has no `detection_id`, which this step groups by";
    assert_eq!(
        run["steps"][1]["excluded"],
        json!([{"artifactId": "finding-4", "reason": reason}])
    );
    assert_eq!(
        run["artifacts"][4]["data"]["finding_ids"],
        json!(["finding-1", "finding-2"])
    );
    assert_eq!(column(&turns(&rig, 3)[0].0, "id"), artifact_ids(&run));
    assert_eq!(run["steps"][2]["reply"], "Saw 6 results.");
    assert_eq!(
        (
            rig.project_files(),
            rig.sandbox.git(&["status", "--porcelain"])
        ),
        (files, status)
    );
    rig.assert_no_process_is_left();

    let sarif = rig
        .sandbox
        .run(&["runs", "export", id(&run), "--sarif"])
        .stdout;
    let results = &serde_json::from_str::<Value>(&sarif).unwrap()["runs"][0]["results"];
    assert_eq!(
        column(results.as_array().unwrap(), "ruleId"),
        ["CWE-89", "CWE-89", "CWE-89", "high-finding"]
    );
    the_patches_apply(&rig, id(&run));
}

fn the_patches_apply(rig: &Rig, run: &str) {
    let contents = || ["src/orders.js", "src/users.js"].map(|file| rig.sandbox.read(file));
    let before = contents();
    let diff = rig.sandbox.write(
        "../all.diff",
        rig.sandbox.run(&["runs", "export", run, "--patch"]).stdout,
    );
    rig.sandbox.git(&["apply", diff.to_str().unwrap()]);
    assert_eq!(contents(), ["safe\n"; 2]);
    rig.sandbox
        .git(&["apply", "--reverse", diff.to_str().unwrap()]);

    rig.sandbox.write("src/users.js", "rewritten since\n");
    assert_eq!(
        rig.sandbox.error(&["runs", "apply", run])["code"],
        "conflict"
    );
    assert_eq!(contents(), [&before[0], "rewritten since\n"]);
    rig.sandbox.write("src/users.js", &before[1]);
    assert_eq!(
        rig.sandbox.ok(&["runs", "apply", run, "patch-2"])["applied"],
        json!(["patch-2"])
    );
    let rest = rig.sandbox.ok(&["runs", "apply", run]);
    assert_eq!(
        rest,
        json!({"applied": ["patch-1"], "alreadyApplied": ["patch-2"]})
    );
    assert_eq!(contents(), ["safe\n"; 2]);
}

fn with_no_findings_only_the_patch_step_is_skipped(harness: Harness) {
    let rig = repository(harness, |_| Reply::text("Nothing."));
    let run = start(&rig, BUILT_IN, &["--fail-on", "info"]).finish();

    assert_eq!(
        statuses(&run),
        ["completed", "skipped", "completed"],
        "{run:#}"
    );
    assert_eq!(
        (&run["steps"][1]["sessions"], &run["worktree"]),
        (&json!([]), &Value::Null)
    );
    assert!(
        rig.server
            .last_request()
            .prompt
            .contains("amplify:finding (0, ")
    );
    assert_eq!(rig.sandbox.git(&["branch", "--list", "rolecall/*"]), "");
}

fn the_verifier_reads_the_fix_in_the_worktree_and_can_change_nothing(harness: Harness) {
    let rig = repository(harness, move |request| {
        match (step_of(request), request.step) {
            (1, 0) => Reply::calls([finding("Bad", "src/orders.js", Some("CWE-89"))]),
            (2, 0) => harness.write("src/escape.js", "the fix\n"),
            (2, 1) => Reply::call(
                "spawn_agent",
                json!({"agent": "policy-fix-verifier", "task": "Judge it"}),
            ),
            (0, 0) => harness.read("src/escape.js"),
            _ => Reply::text("VERIFIED"),
        }
    });
    let run = start(&rig, BUILT_IN, &YOLO).finish();

    assert_eq!(statuses(&run), ["completed"; 3], "{run:#}");
    let verdict = rig
        .server
        .requests()
        .into_iter()
        .rfind(|request| step_of(request) == 0)
        .unwrap();
    assert!(
        verdict.results[0].text.contains("the fix"),
        "{:?}",
        verdict.results
    );
    assert_eq!(verdict.tools, harness.tools(&["find", "grep", "read"]));
}

/// The example lists `report_finding` and declares no contract.
fn the_amplify_example_takes_the_built_ins_place(harness: Harness) {
    let example = include_str!("../../data/amplify-example.md");
    let rig = repository(harness, script(harness));
    rig.sandbox
        .write("agents/dependency-auditor/AGENT.md", example);
    workflow(&rig, "dependency-auditor, patch-generator, run-summarizer");
    let run = start(
        &rig,
        "chain",
        &[&YOLO[..], &["--model", harness.model()]].concat(),
    )
    .finish();

    assert_eq!(statuses(&run), ["completed"; 3], "{run:#}");
    assert_eq!(
        (&run["findingCount"], &run["patchCount"]),
        (&json!(4), &json!(2))
    );
    assert!(
        rig.server.requests()[0]
            .system
            .contains("Read the lock files to learn")
    );
}

#[test]
fn independent_steps_run_together_and_fail_on_sets_the_exit_code() {
    let both = Barrier::new(2);
    let rig = repository(Harness::Pi, move |request| {
        match (step_of(request), request.step) {
            (_, 0) => {
                both.wait();
                Reply::calls([finding("Bad", "src/orders.js", None)])
            }
            _ => Reply::text("Done."),
        }
    });
    workflow(&rig, "vulnerability-scanner, code-reviewer");
    let exit = |least| {
        rig.sandbox
            .json(&["workflows", "run", "chain", "--fail-on", least])
    };
    assert_eq!(exit("high").result(1)["status"], "completed");
    assert_eq!(exit("critical").result(0)["findingCount"], 2);
}

#[test]
fn max_parallel_holds_independent_steps_back() {
    let rig = repository(Harness::Pi, reading_slowly);
    rig.sandbox.ok(&["settings", "set", "maxParallel", "1"]);
    workflow(&rig, "vulnerability-scanner, code-reviewer");
    start(&rig, "chain", &[]).finish();
    assert_eq!(
        rig.server
            .requests()
            .iter()
            .map(step_of)
            .collect::<Vec<_>>(),
        [1, 1, 2, 2]
    );
}

#[test]
fn editing_steps_of_two_runs_in_one_checkout_take_turns() {
    let rig = repository(Harness::Pi, reading_slowly);
    rig.amplify_agent("editor", "mutates-worktree: true");
    workflow(&rig, "editor, editor");
    let runs = [(); 2].map(|()| start(&rig, "chain", &["--workspace", "local"]));

    assert!(
        runs.map(Background::finish)
            .iter()
            .all(|run| run["status"] == "completed")
    );
    assert_eq!(
        rig.server
            .requests()
            .iter()
            .map(|it| it.step)
            .collect::<Vec<_>>(),
        [0, 1].repeat(4)
    );
}

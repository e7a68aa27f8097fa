//! Workflow runs on the real runtimes, in a real git repository.

mod applying;
mod chain;
mod endings;
mod outcomes;
mod patches;
mod recording;
mod worktrees;

use std::time::Duration;

use rolecall_tests::harness::Harness;
use rolecall_tests::model::{ModelServer, Reply, Request};
use rolecall_tests::wait_for;
use serde_json::{Value, json};

use crate::rig::{Background, Rig};

const BUILT_IN: &str = "scan-patch-summarize";
const YOLO: [&str; 2] = ["--authorization", "yolo"];
const FIXER: &str = "allowed-tools: [shell, report_patch]\nmutates-worktree: true";

/// Long enough for a second copy, wrongly started beside the first, to reach the model too.
const LINGER: Duration = Duration::from_millis(1500);

/// A repository with one commit of two files.
fn repository(harness: Harness, script: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Rig {
    let rig = Rig::new(harness, ModelServer::start(script));
    rig.sandbox.write("src/orders.js", "unsafe\n");
    rig.sandbox.write("src/users.js", "unsafe\n");
    rig.sandbox.make_repository();
    rig
}

/// Step 1, or a lone session, makes each call in turn.
fn calling(harness: Harness, calls: Vec<Reply>) -> Rig {
    repository(harness, move |request| match calls.get(request.step) {
        Some(call) if step_of(request) <= 1 => call.clone(),
        _ => Reply::text("Done."),
    })
}

/// The workflow `chain` has one step, which runs `command` and records its edits as a patch.
fn fixing(command: &str) -> Rig {
    let record = Reply::call("report_patch", json!({"summary": "The fix"}));
    let rig = calling(Harness::Pi, vec![Harness::Pi.shell(command), record]);
    rig.amplify_agent("fixer", FIXER);
    workflow(&rig, "fixer");
    rig
}

#[track_caller]
fn assert_answers(rig: &Rig, expected: &[&str]) {
    let results = rig
        .server
        .requests()
        .into_iter()
        .map(|it| it.results)
        .max_by_key(Vec::len)
        .unwrap();
    assert_eq!(results.len(), expected.len());
    for (result, expected) in results.iter().zip(expected) {
        assert!(
            result.text.contains(expected),
            "no {expected:?} in {result:?}"
        );
    }
}

fn workflow(rig: &Rig, steps: &str) {
    let text = format!("name: chain\ndescription: Keep the shop safe\nsteps: [{steps}]\n");
    rig.sandbox.write(".rolecall/workflows/chain.yaml", text);
}

fn start(rig: &Rig, name: &str, options: &[&str]) -> Background {
    rig.background(&[&["workflows", "run", name], options].concat())
}

/// The only run, once `is_ready` holds for it.
fn run_when(rig: &Rig, is_ready: impl Fn(&Value) -> bool) -> Value {
    wait_for("the run gets there", || {
        let id = rig.sandbox.ok(&["runs", "list"]).get(0)?["id"]
            .as_str()?
            .to_owned();
        Some(rig.sandbox.ok(&["runs", "show", &id])).filter(&is_ready)
    })
}

fn finding(title: &str, file: &str, detection: Option<&str>) -> (&'static str, Value) {
    let mut finding = json!({
        "title": title, "description": "Input reaches the query.", "severity": "high",
        "properties": {"filePath": file, "line": 1},
    });
    detection.inspect(|detection| finding["detection_id"] = json!(detection));
    ("report_finding", finding)
}

/// The number of the step that is asking, from 1.
fn step_of(request: &Request) -> usize {
    let after = request
        .prompt
        .split_once("You are step ")
        .map_or("0", |(_, after)| after);
    after.split(' ').next().unwrap().parse().unwrap()
}

/// The artifacts in a briefing.
fn given(request: &Request) -> Vec<Value> {
    request
        .prompt
        .lines()
        .filter_map(|line| serde_json::from_str(line).ok())
        .collect()
}

fn column<'a>(items: impl IntoIterator<Item = &'a Value>, key: &str) -> Vec<&'a str> {
    items
        .into_iter()
        .map(|item| item[key].as_str().unwrap())
        .collect()
}

fn statuses(run: &Value) -> Vec<&str> {
    column(run["steps"].as_array().unwrap(), "status")
}

fn artifact_ids(run: &Value) -> Vec<&str> {
    column(run["artifacts"].as_array().unwrap(), "id")
}

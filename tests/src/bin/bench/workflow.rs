//! Workflow runs beside their critical path, and what planning costs beside starting a harness.

use std::num::NonZeroUsize;
use std::process::Command;
use std::thread;
use std::time::Duration;

use rolecall_formats::contract::{Consumes, Contract, Mode};
use rolecall_formats::kind::{Artifact, FINDING};
use rolecall_formats::workflow::{Outcome, Plan, Schedule};
use rolecall_tests::harness::Harness;
use rolecall_tests::model::{ModelServer, Reply, Request};
use rolecall_tests::{Sandbox, agent};
use serde_json::{Value, json};

use crate::measure::{Contender, Timing, once, side_by_side};
use crate::report::{self, Table};
use crate::{Bench, Result};

/// How long the model takes over each step. A real one takes far longer, which hides more.
const THINKING: Duration = Duration::from_secs(4);
const MOST_RUN: f64 = 1.1;
const MOST_PLANNING: f64 = 0.01;
const FINDINGS_PER_GROUP: usize = 4;

/// A workflow, how many sessions it runs, and how many of those must follow one another.
const WORKFLOWS: [(&str, u32, u32); 2] = [("diamond", 6, 3), ("scan-patch-summarize", 4, 4)];

pub fn run(_: &Bench) -> Result<()> {
    runs()?;
    planning()
}

fn runs() -> Result<()> {
    let method = format!(
        "`rolecall workflows run` on Pi, against a scripted model that takes {} s over every step. The critical \
         path is one such turn of bare Pi, times the sessions that must follow one another. `diamond` has two \
         scanners, a step with two copies, a summary and an unrelated step. `scan-patch-summarize` makes a \
         worktree, and its two editing copies take turns.",
        THINKING.as_secs()
    );
    let columns = [
        "Workflow",
        "Sessions",
        "Run",
        "Critical path",
        "Ratio",
        "Target",
    ];
    let table = Table::new("Running a workflow", &method, &columns);
    let server = ModelServer::start(script);
    let sandbox = project(&server);
    let [step] = side_by_side([Contender::process(bare_pi(&sandbox))])?;
    // Pi is asked for its models once, and not again until it changes.
    sandbox.ok(&["catalog", "models"]);
    for (name, sessions, in_turn) in WORKFLOWS {
        let before = session_count(&sandbox);
        let run = once(sandbox.command(&["workflows", "run", name]))?;
        if session_count(&sandbox) - before != sessions as usize {
            return Err(format!("{name} did not run {sessions} sessions").into());
        }
        let path = Timing::of(vec![step.median() * in_turn]);
        table.row(&[
            &format!("`{name}`"),
            &sessions.to_string(),
            &report::time(run.median()),
            &report::time(path.median()),
            &report::ratio(run.ratio(&path)),
            &report::target(&report::ratio(MOST_RUN), run.ratio(&path) <= MOST_RUN),
        ]);
    }
    Ok(())
}

fn planning() -> Result<()> {
    let method = format!(
        "Dividing findings into groups of {FINDINGS_PER_GROUP} by detection and file, and scheduling a copy for \
         each, beside one turn of bare Pi against a model that answers at once."
    );
    let columns = [
        "Findings",
        "Planning",
        "For each finding",
        "Pi's start",
        "Share",
        "Target",
    ];
    let table = Table::new("Planning a workflow", &method, &columns);
    let server = ModelServer::replying([]);
    let sandbox = project(&server);
    let [start] = side_by_side([Contender::process(bare_pi(&sandbox))])?;
    for size in [1_000, 10_000, 100_000] {
        let findings: Vec<_> = (0..size).map(recorded_finding).collect();
        let [plan] = side_by_side([Contender::call(|| schedule_copies(&findings))])?;
        let share = plan.ratio(&start);
        let target = report::target(
            &format!("{}%", MOST_PLANNING * 100.0),
            share < MOST_PLANNING,
        );
        table.row(&[
            &report::count(size),
            &report::time(plan.median()),
            &format!("{} ns", plan.median().as_nanos() / size as u128),
            &report::time(start.median()),
            &format!("{:.2}%", share * 100.0),
            if size == 10_000 { &target } else { "" },
        ]);
    }
    Ok(())
}

/// Takes a scanner and a step with a copy for each group through the scheduler, from start to end.
fn schedule_copies(findings: &[Artifact]) -> Result<()> {
    let scanner = Contract {
        produces: vec![FINDING.into()],
        ..Contract::default()
    };
    let each = Consumes {
        kind: FINDING.into(),
        mode: Mode::Each,
        group_by: None,
    };
    let fixer = Contract {
        consumes: vec![each],
        ..Contract::default()
    };
    let plan = Plan::link([("scanner".into(), scanner), ("fixer".into(), fixer)]);
    let mut schedule = Schedule::new(&plan, NonZeroUsize::MIN);
    let mut copies = 0;
    while let Some(launch) = schedule.advance(findings).pop() {
        copies += usize::from(!launch.group.is_empty());
        schedule.finish(launch.step, Outcome::Completed);
    }
    if copies * FINDINGS_PER_GROUP == findings.len() {
        Ok(())
    } else {
        Err("the groups are wrong".into())
    }
}

fn recorded_finding(number: usize) -> Artifact {
    Artifact {
        id: format!("finding-{number}"),
        kind: FINDING.into(),
        summary: String::new(),
        data: finding(number / FINDINGS_PER_GROUP),
        step: Some(0),
        session_id: String::new(),
    }
}

fn finding(group: usize) -> Value {
    json!({
        "title": "Unescaped input", "description": "Input reaches the query.", "severity": "high",
        "detection_id": format!("CWE-{}", group % 10),
        "properties": {"filePath": format!("src/file-{}.js", group / 10), "line": 1},
    })
}

/// Every scanner reports a finding in each of the same two groups.
fn script(request: &Request) -> Reply {
    if request.step == 0 && request.tools.iter().any(|tool| tool == "report_finding") {
        return Reply::calls([0, 1].map(|group| ("report_finding", finding(group))));
    }
    thread::sleep(THINKING);
    Reply::text("Done.")
}

fn project(server: &ModelServer) -> Sandbox {
    let mut sandbox = Sandbox::new();
    Harness::Pi.install(&mut sandbox, server);
    for (name, contract) in [
        (
            "judge",
            "consumes: [{kind: 'amplify:finding', mode: each}]\nallowed-tools: [read, report_patch]",
        ),
        ("bystander", "allowed-tools: [read]"),
    ] {
        sandbox.write(
            &format!("agents/{name}/AGENT.md"),
            agent(name, "Is timed", contract),
        );
    }
    let steps = "[vulnerability-scanner, code-reviewer, judge, run-summarizer, bystander]";
    sandbox.write(
        ".rolecall/workflows/diamond.yaml",
        format!("name: diamond\ndescription: Is timed\nsteps: {steps}"),
    );
    sandbox.make_repository();
    sandbox
}

fn bare_pi(sandbox: &Sandbox) -> Command {
    let mut pi = sandbox.program(sandbox.path("~/bin/pi"));
    pi.args("--mode json -ne -ns -np -nc -na --tools read".split(' '))
        .arg("Say that you are done");
    pi
}

fn session_count(sandbox: &Sandbox) -> usize {
    sandbox
        .ok(&["sessions", "list"])
        .as_array()
        .map_or(0, Vec::len)
}

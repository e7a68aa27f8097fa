//! Many processes and the app, started at once on one empty data folder.

use std::collections::BTreeSet;
use std::sync::Barrier;
use std::thread;

use rolecall_tests::window::Window;
use rolecall_tests::{Sandbox, agent};
use serde_json::Value;

use crate::{AGENTS, assert_databases_are_sound, described, write_agents};

const PROCESSES: usize = 16;

#[test]
fn sixteen_processes_and_the_app_lose_no_update() {
    let sandbox = Sandbox::new();
    write_agents(&sandbox, AGENTS, PROCESSES, "As first written");
    sandbox.write(
        &format!("{AGENTS}/tally.md"),
        agent("tally", "Signed by everyone", ""),
    );
    let start = Barrier::new(PROCESSES + 1);

    let window = thread::scope(|scope| {
        for number in 0..PROCESSES {
            let (sandbox, start) = (&sandbox, &start);
            scope.spawn(move || {
                start.wait();
                work(sandbox, &format!("a{number}"));
            });
        }
        start.wait();
        let window = Window::open(&sandbox);
        window.click("Settings");
        window.fill("Parallel steps", "7\n");
        window.wait_for_texts("[data-setting=maxParallel] .badge", &["Set here"]);
        window
    });

    assert_eq!(sandbox.ok(&["settings", "get", "maxParallel"])["value"], 7);
    assert_eq!(
        described(
            &sandbox.ok(&["agents", "list", "is:disabled"]),
            "As first written"
        ),
        PROCESSES
    );
    assert_eq!(
        count(&sandbox.ok(&["agents", "list", "folder:Copies"])),
        PROCESSES
    );
    assert_eq!(count(&sandbox.ok(&["sessions", "list"])), PROCESSES);
    let tally = sandbox.read(&format!("{AGENTS}/tally.md"));
    assert_eq!(
        tally
            .lines()
            .filter(|line| line.starts_with("- a"))
            .collect::<BTreeSet<_>>()
            .len(),
        PROCESSES
    );
    drop(window);
    assert_databases_are_sound(&sandbox);
}

fn work(sandbox: &Sandbox, name: &str) {
    let copy = format!("copy-of-{name}");
    assert_eq!(sandbox.ok(&["agents", "search", name])[0]["name"], name);
    sandbox.ok(&["sessions", "create", "--agent", name]);
    sandbox.ok(&[
        "agents",
        "duplicate",
        name,
        &copy,
        "--scope",
        "portable-project",
    ]);
    sandbox.ok(&["agents", "move", &copy, "--folder", "Copies"]);
    sandbox.ok(&["agents", "disable", name]);
    while !sign_tally(sandbox, name) {}
}

/// Adds a line to the file that everyone edits, unless someone else has just done so.
fn sign_tally(sandbox: &Sandbox, name: &str) -> bool {
    let tally = sandbox.ok(&["agents", "explain", "tally"]);
    let text = sandbox.read(&format!("{AGENTS}/tally.md")) + &format!("- {name}\n");
    let digest = tally["fileDigest"].as_str().unwrap();
    let update = [
        "agents",
        "update",
        "-",
        "--scope",
        "project",
        "--expected-digest",
        digest,
        "--json",
    ];
    let run = sandbox.run_with_input(&update, text);
    if run.code != Some(0) {
        assert_eq!(run.error(1)["code"], "conflict", "{run:#?}");
    }
    run.code == Some(0)
}

fn count(list: &Value) -> usize {
    list.as_array().unwrap().len()
}

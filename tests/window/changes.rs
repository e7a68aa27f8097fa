//! The window follows each change, and asks again only for what the change concerns.

use std::collections::BTreeSet;
use std::process::Stdio;
use std::sync::{Arc, Barrier};

use rolecall_tests::Sandbox;
use rolecall_tests::harness::Harness;
use rolecall_tests::model::{ModelServer, Reply, Request};
use rolecall_tests::window::Window;

use crate::agent;

/// Commands reach the backend through `fetch`, so this notes each one.
const RECORD_CALLS: &str = r#"
    window.calls = [];
    const send = window.fetch;
    window.fetch = (url, options) => {
      if (String(url).endsWith("/call")) calls.push(JSON.parse(options.body).name);
      return send(url, options);
    };
"#;

/// The commands called since the last time, once none has been for a second.
fn take_calls(window: &Window) -> BTreeSet<String> {
    let calls = window.eval(
        "for (let seen = -1; seen < calls.length; await new Promise((done) => setTimeout(done, 1000)))
           seen = calls.length;
         return calls.splice(0)",
    );
    serde_json::from_value(calls).unwrap()
}

fn names(names: &[&str]) -> BTreeSet<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

#[test]
fn a_session_streaming_in_another_process_refetches_only_itself() {
    let may_answer = Arc::new(Barrier::new(2));
    let barrier = may_answer.clone();
    let server = ModelServer::start(move |request: &Request| {
        if request.step == 0 {
            barrier.wait();
        }
        match request.step {
            0..5 => Harness::Pi.read("notes.txt"),
            _ => Reply::Stall("Let me think".into()),
        }
    });
    let mut sandbox = Sandbox::new();
    Harness::Pi.install(&mut sandbox, &server);
    sandbox.write("notes.txt", "Notes");
    sandbox.write(".agents/agents/scout.md", agent("scout", "Looks around"));
    let window = Window::open(&sandbox);
    let mut command = sandbox.command(&["run", "scout", "Look around"]);
    let mut run = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    window.click("Sessions");
    window.click_on(".session-row");
    window.wait_until("the first request", || !server.requests().is_empty());
    window.eval(RECORD_CALLS);
    take_calls(&window);

    may_answer.wait();
    window.wait_for_text("Let me think");
    let calls = take_calls(&window);
    window.click("Cancel");
    run.wait().unwrap();
    assert_eq!(calls, names(&["session", "transcript"]));
}

#[test]
fn a_changed_setting_refetches_only_what_depends_on_settings() {
    let sandbox = Sandbox::new();
    let window = Window::open(&sandbox);
    window.select_agent("code-reviewer");
    window.eval(RECORD_CALLS);
    take_calls(&window);

    sandbox.ok(&["settings", "set", "maxParallel", "7"]);
    window.wait_until("a call", || window.eval("return calls.length") != 0);
    let calls = take_calls(&window);
    let unaffected = names(&[
        "list_agents",
        "overview",
        "sessions",
        "profiles",
        "similar_agents",
    ]);
    assert!(
        calls.contains("problem_counts") && calls.is_disjoint(&unaffected),
        "{calls:?}"
    );

    window.click("Settings");
    window.wait_for_texts("[data-setting=maxParallel] .badge", &["Set here"]);
    take_calls(&window);
    window.choose("Reasoning", "High");
    window.wait_for_texts("[data-setting=reasoning] .badge", &["Set here"]);
    assert_eq!(
        take_calls(&window),
        names(&["set_setting", "settings", "problem_counts", "out_of_sync"])
    );
}

#[test]
fn problems_follow_the_files_that_the_catalog_is_read_from() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".openwaggle/agents/scout.md",
        "---\nschemaVersion: 1\nname: scout\ndescription: Finds the files that matter\nmodel: own/small\n\
         skills: [lint]\nmcpServers: [db]\n---\nLook.\n",
    );
    let window = Window::open(&sandbox);
    let wait_for_problems = |count: usize| {
        window.wait_until(&format!("{count} problems"), || {
            window.texts(".diagnostic").len() == count
        })
    };
    window.click("Problems");
    wait_for_problems(3);

    let servers = sandbox.write(".mcp.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#);
    wait_for_problems(2);
    sandbox.write(".agents/skills/lint/SKILL.md", agent("lint", "Lints"));
    wait_for_problems(1);
    sandbox.write(
        "~/.pi/agent/models.json",
        r#"{"providers": {"own": {"models": [{"id": "small"}]}}}"#,
    );
    window.wait_for_text("No problems");
    std::fs::remove_file(servers).unwrap();
    wait_for_problems(1);
}

#[test]
fn the_snapshot_of_a_switched_off_agent_is_still_compared() {
    let sandbox = Sandbox::new();
    sandbox.write(".agents/agents/scout.md", agent("scout", "Looks around"));
    sandbox.ok(&["sessions", "create", "--agent", "scout"]);
    sandbox.write(".agents/agents/scout.md", agent("scout", "Looks further"));
    sandbox.ok(&["agents", "disable", "scout"]);
    let window = Window::open(&sandbox);

    window.click("Sessions");
    window.click_on(".session-row");
    window.click("Snapshot");
    window.wait_for_text("is disabled in this project");
    window.wait_for_texts(
        "[data-kind=added] > :last-child",
        &["description: Looks further"],
    );
    window.audit("sessions-snapshot-disabled");
}

//! Collections, and installing and upgrading their agents. Every remote is a folder or a server of the test's own.

mod fetching;
mod hostile;
mod install;
mod layouts;
mod upgrade;

use rolecall_tests::git_server::GitServer;
use rolecall_tests::{Run, Sandbox};
use serde_json::Value;

const UPSTREAM: &str = "agents/scout.md";
const INSTALLED: &str = ".claude/agents/scout.md";
const LOCK: &str = ".rolecall/lock.json";

const SCOUT: &str = "---
name: scout
description: Looks around the project
tools: Read, Grep
model: sonnet
---

You are a scout.

First, look at the layout.

Then read the tests.

Last, report what you found.
";

/// A server with `scout`, and a project that has added it as `team`.
fn added() -> (GitServer, Sandbox) {
    let server = GitServer::start(&[(UPSTREAM, SCOUT), ("LICENSE", "MIT License\n")]);
    let sandbox = Sandbox::new();
    sandbox.ok(&["collections", "add", &server.url(), "--name", "team"]);
    (server, sandbox)
}

/// [`added`], with `scout` installed for Claude Code.
fn installed() -> (GitServer, Sandbox) {
    let (server, sandbox) = added();
    run(&sandbox, "install team/scout --to claude-code").result(0);
    (server, sandbox)
}

/// A project that has added a local repository of `files` as `team`, and what adding it gave.
fn added_locally(files: &[(&str, &str)]) -> (Sandbox, Sandbox, Value) {
    let (upstream, sandbox) = (Sandbox::new(), Sandbox::new());
    for (path, text) in files {
        upstream.write(path, text);
    }
    upstream.make_repository();
    let added = add_folder(&sandbox, &upstream).result(0);
    (upstream, sandbox, added)
}

fn add_folder(sandbox: &Sandbox, upstream: &Sandbox) -> Run {
    sandbox.json(&[
        "collections",
        "add",
        upstream.project().to_str().unwrap(),
        "--name",
        "team",
    ])
}

/// Runs these words with `--json`.
fn run(sandbox: &Sandbox, words: &str) -> Run {
    sandbox.json(&words.split_whitespace().collect::<Vec<_>>())
}

/// The one item of a command that must exit with `code`.
#[track_caller]
fn item(sandbox: &Sandbox, words: &str, code: i32) -> Value {
    let result = run(sandbox, words).result(code);
    assert_eq!(result["items"].as_array().unwrap().len(), 1, "{result:#}");
    result["items"][0].clone()
}

fn references(sandbox: &Sandbox, words: &str) -> Vec<String> {
    let rows = run(sandbox, words).result(0);
    let rows = rows.as_array().unwrap().iter();
    rows.map(|row| row["reference"].as_str().unwrap().to_owned())
        .collect()
}

#[track_caller]
fn assert_mentions(value: &Value, wanted: &str) {
    assert!(
        value.to_string().contains(wanted),
        "`{wanted}` is not in {value:#}"
    );
}

/// Another machine's checkout of the files at `paths`.
fn clone_of(sandbox: &Sandbox, paths: &[&str]) -> Sandbox {
    let clone = Sandbox::new();
    for path in paths {
        clone.write(path, sandbox.read(path));
    }
    clone
}

//! `rolecall sync`.

mod changes;
mod corpus;
mod output;
mod properties;
mod take_back;
mod team;

use std::collections::BTreeMap;

use rolecall_tests::{Run, Sandbox, agent};
use serde_json::Value;

use super::{SOURCE, append, replace};

const LOCK: &str = ".rolecall/lock.json";
const CODEX: &str = ".codex/agents/scout.toml";
const CURSOR: &str = ".cursor/agents/scout.md";
const GEMINI: &str = ".gemini/agents/scout.md";

/// Runs `rolecall sync` with `--json` and these words.
fn sync(sandbox: &Sandbox, words: &str) -> Run {
    sandbox.json(&arguments(words))
}

/// What `rolecall sync` prints for people.
#[track_caller]
fn text(sandbox: &Sandbox, words: &str, code: i32) -> String {
    let run = sandbox.run(&arguments(words));
    assert_eq!(run.code, Some(code), "{run:#?}");
    run.stdout
}

fn arguments(words: &str) -> Vec<&str> {
    ["sync"]
        .into_iter()
        .chain(words.split_whitespace())
        .collect()
}

/// Asserts the exit code, and each item that is not `unchanged` as `NAME TARGET STATUS`.
#[track_caller]
fn check(sandbox: &Sandbox, words: &str, code: i32, expected: &[&str]) -> Value {
    let result = sync(sandbox, words).result(code);
    let line = |item: &Value| {
        ["name", "target", "status"]
            .map(|key| item[key].as_str().unwrap())
            .join(" ")
    };
    let news = items(&result)
        .iter()
        .filter(|it| it["status"] != "unchanged");
    assert_eq!(news.map(line).collect::<Vec<_>>(), expected, "{result:#}");
    result
}

fn items(result: &Value) -> &[Value] {
    result["items"].as_array().unwrap()
}

/// Writes the Claude Code agent `name`, with these lines in its frontmatter.
fn define(sandbox: &Sandbox, name: &str, lines: &str) {
    let text = agent(name, &format!("Does the work of a {name}"), lines);
    sandbox.write(&format!(".claude/agents/{name}.md"), text);
}

/// A project whose `scout` has been synced from Claude Code to `targets`.
fn synced(lines: &str, targets: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    define(&sandbox, "scout", lines);
    sync(
        &sandbox,
        &format!("--from claude-code --to {targets} --allow-wider"),
    )
    .result(0);
    sandbox
}

fn remove(sandbox: &Sandbox, path: &str) {
    std::fs::remove_file(sandbox.path(path)).unwrap();
}

/// The text of every file in the project, by its path.
fn files(sandbox: &Sandbox) -> BTreeMap<String, String> {
    let entries = walkdir::WalkDir::new(sandbox.project()).into_iter();
    let entries = entries
        .filter_entry(|it| it.file_name() != ".git")
        .flatten();
    let file = |entry: walkdir::DirEntry| {
        let text = std::fs::read_to_string(entry.path()).ok()?;
        let path = entry.path().strip_prefix(sandbox.project()).unwrap();
        Some((path.to_str().unwrap().replace('\\', "/"), text))
    };
    entries.filter_map(file).collect()
}

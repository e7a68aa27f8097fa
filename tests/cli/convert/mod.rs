//! Import, refresh, export, sync and `TOOL:NAME`.

mod corpus;
mod dry_run;
mod export;
mod import;
mod lock;
mod refresh;
mod refresh_merge;
mod sources;
mod sync;
mod widening;

use rolecall_tests::{Run, Sandbox, agent};
use serde_json::Value;

const SOURCE: &str = ".claude/agents/scout.md";
const INSTALLED: &str = ".openwaggle/agents/scout.md";

/// A sandbox in which `scout` has been imported from Claude Code.
fn imported(extra: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(SOURCE, agent("scout", "Looks around the project", extra));
    sandbox.ok(&["agents", "import", SOURCE, "--scope", "project"]);
    sandbox
}

/// Runs `rolecall agents` with `--json` and these words.
fn agents(sandbox: &Sandbox, words: &str) -> Run {
    let words = words.split_whitespace();
    sandbox.json(&["agents"].into_iter().chain(words).collect::<Vec<_>>())
}

/// Writes the project's v1 definition `name`, with these lines in its frontmatter.
fn define(sandbox: &Sandbox, name: &str, lines: &str) {
    sandbox.write(
        &format!(".openwaggle/agents/{name}.md"),
        agent(name, "Does one job", &format!("schemaVersion: 1\n{lines}")),
    );
}

/// Each item of a batch as `NAME STATUS`, with its target if it has one.
fn statuses(result: &Value) -> Vec<String> {
    let line = |item: &Value| {
        let words = ["name", "target", "status"].map(|key| item[key].as_str());
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    result["items"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

fn append(sandbox: &Sandbox, path: &str, text: &str) {
    sandbox.write(path, sandbox.read(path) + text);
}

fn replace(sandbox: &Sandbox, path: &str, from: &str, to: &str) {
    let text = sandbox.read(path);
    assert!(text.contains(from), "{text}");
    sandbox.write(path, text.replace(from, to));
}

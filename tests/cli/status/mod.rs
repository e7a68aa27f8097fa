//! `agents usage`, `is:unused` and `status`.

mod counting;
mod findings;
mod other_tools;
mod unused;

use std::fs::File;
use std::io::Write;
use std::path::Path;

use rolecall_tests::transcripts::{Session, backdate, days_ago};
use rolecall_tests::{Sandbox, agent, column};
use serde_json::Value;

/// A session of Claude Code in the project, this many days ago.
fn session(sandbox: &Sandbox, id: &str, age: u64) -> Session {
    Session::new(sandbox, id, sandbox.project(), days_ago(age))
}

/// Writes an agent into `folder` that has been there for two months.
fn old_agent(sandbox: &Sandbox, folder: &str, name: &str) {
    let text = agent(name, &format!("Works as {name}"), "");
    backdate(
        &sandbox.write(&format!("{folder}/{name}.md"), text),
        days_ago(60),
    );
}

fn append(path: &Path, text: &str) {
    let mut file = File::options().append(true).open(path).unwrap();
    file.write_all(text.as_bytes()).unwrap();
}

fn unused(sandbox: &Sandbox) -> Value {
    column(
        &sandbox.ok(&["agents", "list", "--all", "is:unused"]),
        "reference",
    )
}

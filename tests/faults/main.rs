//! What goes wrong on real machines. Each fault ends in a clear message or a quiet recovery, and loses nothing.
#![cfg(target_os = "linux")]

mod crowd;
mod databases;
mod disk;
mod hostile;
mod kills;
mod namespace;
mod projects;
mod stores;

use std::path::Path;

use rolecall_tests::{Sandbox, agent};
use serde_json::Value;

const AGENTS: &str = ".openwaggle/agents";

/// Writes the definitions `a0`, `a1` and so on into `folder`.
fn write_agents(sandbox: &Sandbox, folder: &str, count: usize, description: &str) {
    for number in 0..count {
        let name = format!("a{number}");
        sandbox.write(
            &format!("{folder}/{name}.md"),
            agent(&name, description, "tools: read, grep"),
        );
    }
}

/// How many of `rows` have this description.
fn described(rows: &Value, description: &str) -> usize {
    rows.as_array()
        .unwrap()
        .iter()
        .filter(|row| row["description"] == description)
        .count()
}

#[track_caller]
fn assert_sound(database: &Path) {
    let connection = rusqlite::Connection::open(database).unwrap();
    let verdict: String = connection
        .pragma_query_value(None, "integrity_check", |row| row.get(0))
        .unwrap();
    assert_eq!(verdict, "ok", "{}", database.display());
}

#[track_caller]
fn assert_databases_are_sound(sandbox: &Sandbox) {
    let databases = ["rolecall.db", "index.db"].map(|name| sandbox.data().join(name));
    databases
        .iter()
        .filter(|path| path.exists())
        .for_each(|path| assert_sound(path));
}

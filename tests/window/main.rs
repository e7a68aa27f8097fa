//! Tests in the real window, a module a view. They need `Xvfb`, `WebKitWebDriver` and the UI built.

mod authoring;
mod bulk;
mod changes;
mod collections;
mod convert;
mod corpus;
mod desktop;
mod destructive;
mod editor;
mod first_launch;
mod folders;
mod identity;
mod library;
mod meaning;
mod projects;
mod rules;
mod sessions;
mod settings;
mod shell;
mod showcase;
mod status;
mod switches;
mod typed_text;
mod workflows;

use rolecall_tests::Sandbox;
use serde_json::Value;

/// The names in the library's list.
const NAMES: &str = ".agent-name";

/// A definition that may only read, valid in Pi's style and as another tool's file.
fn agent(name: &str, description: &str) -> String {
    format!(
        "---\nname: {name}\ndescription: {description}\ntools: read, grep\n---\n\n# Task\n\nAct as {name}.\n"
    )
}

/// An effective definition's row, as another process sees it.
fn listed(sandbox: &Sandbox, name: &str) -> Value {
    let rows = sandbox.ok(&["agents", "list"]);
    rows.as_array()
        .unwrap()
        .iter()
        .find(|row| row["name"] == name)
        .expect("a row of that name")
        .clone()
}

//! What the end-to-end tests and the benchmark share.

pub mod git_server;
pub mod harness;
mod history;
mod hub;
pub mod mcp;
pub mod model;
pub mod relevance;
mod sandbox;
pub mod streaming;
pub mod transcripts;
mod wait;
pub mod window;

use std::path::{Path, PathBuf};

pub use hub::Hub;
pub use sandbox::{Run, Sandbox};
use serde_json::Value;
pub use wait::wait_for;

/// Each tool in the public corpus, and where a project keeps its files.
pub const TOOL_FOLDERS: [(&str, &str); 7] = [
    ("claude-code", ".claude/agents"),
    ("codex", ".codex/agents"),
    ("cursor", ".cursor/agents"),
    ("gemini-cli", ".gemini/agents"),
    ("github-copilot", ".github/agents"),
    ("opencode", ".opencode/agents"),
    ("pi", ".pi/agents"),
];

/// The root of this checkout.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// One of the workspace's binaries, from the profile that this code was built with.
pub fn binary(name: &str) -> PathBuf {
    let target = std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into());
    let profile = if cfg!(debug_assertions) {
        "debug"
    } else {
        "release"
    };
    let path = repository()
        .join(target)
        .join(profile)
        .join(name)
        .with_extension(std::env::consts::EXE_EXTENSION);
    assert!(
        path.exists(),
        "{} is not built: run `cargo build --workspace`",
        path.display()
    );
    path
}

/// Names the folder of real files and search labels, which is kept outside the repository.
pub const SHARED_VARIABLE: &str = "ROLECALL_SHARED_DIR";
/// Names the folder in which `rolecall model install` has put the search model.
pub const MODEL_VARIABLE: &str = "ROLECALL_MODEL_DIR";

/// For a test that is ignored unless `cfg(has_shared)`.
pub fn shared() -> PathBuf {
    folder_named_by(SHARED_VARIABLE).expect("ROLECALL_SHARED_DIR names the public files")
}

/// For a test that is ignored unless `cfg(has_model)`.
pub fn search_model() -> PathBuf {
    folder_named_by(MODEL_VARIABLE).expect("ROLECALL_MODEL_DIR names the search model")
}

pub fn folder_named_by(variable: &str) -> Option<PathBuf> {
    std::path::absolute(std::env::var_os(variable)?).ok()
}

/// A definition that reads in every Markdown format. `extra` is more lines of frontmatter.
pub fn agent(name: &str, description: &str, extra: &str) -> String {
    let extra: String = extra.lines().map(|line| format!("{line}\n")).collect();
    format!("---\nname: {name}\ndescription: {description}\n{extra}---\n\nYou are {name}.\n")
}

/// What each of a list's items has under `key`.
pub fn column(items: &Value, key: &str) -> Value {
    items
        .as_array()
        .unwrap()
        .iter()
        .map(|item| item[key].clone())
        .collect()
}

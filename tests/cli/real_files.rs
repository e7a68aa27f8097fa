//! Public agent files, which are kept outside the repository, read where their tools keep them.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use rolecall_tests::{Sandbox, shared};
use serde_json::Value;

const FOLDERS: [(&str, &str); 7] = [
    ("claude-code", ".claude/agents"),
    ("codex", ".codex/agents"),
    ("cursor", ".cursor/agents"),
    ("gemini-cli", ".gemini/agents"),
    ("github-copilot", ".github/agents"),
    ("opencode", ".opencode/agents"),
    ("pi", ".pi/agents"),
];

fn own_rows(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.ok(&["agents", "list", "--all", "scope:project"]).as_array().unwrap().clone()
}

#[test]
fn every_file_of_the_corpus_is_accounted_for() {
    let Some(shared) = shared() else { return };
    let sandbox = Sandbox::new();
    let files =
        FOLDERS.iter().flat_map(|(tool, folder)| sandbox.copy_in(&shared.join("corpus").join(tool), folder));
    let files: BTreeSet<PathBuf> = files.collect();

    let rows = own_rows(&sandbox);
    assert_eq!(
        rows.iter().map(|row| row["sourcePath"].as_str().unwrap().into()).collect::<BTreeSet<PathBuf>>(),
        files
    );
    let claude = rows.iter().filter(|row| row["format"] == "claude-code");
    assert_eq!(claude.filter(|row| row["valid"] == true && row["description"] != "").count(), 440);
}

#[test]
fn files_that_broke_other_tools_read_as_expected() {
    let Some(shared) = shared() else { return };
    for line in fs::read_to_string(shared.join("cases/expected.jsonl")).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let text = |key: &str| case[key].as_str().unwrap();
        let (_, folder) = FOLDERS.iter().find(|(tool, _)| *tool == text("format")).unwrap();
        let sandbox = Sandbox::new();
        sandbox.copy_in(&shared.join("cases").join(text("case")), folder);

        let rows = own_rows(&sandbox);
        let row =
            rows.iter().find(|row| row["sourcePath"].as_str().unwrap().ends_with(text("file"))).unwrap();
        if text("note").starts_with("REJECT:") {
            assert!(row["valid"] == false && row["diagnostic"]["hint"].is_string(), "{row:#}");
            continue;
        }
        // OpenCode names a nested file by its path, and Claude Code reads `\n` as a line break.
        let name = row["name"].as_str().unwrap().rsplit('/').next().unwrap();
        let unescaped = |description: &Value| description.as_str().unwrap().replace("\\n", "\n");
        assert!(row["valid"] == true && case["expect"]["name"] == name, "{row:#}");
        assert_eq!(unescaped(&row["description"]), unescaped(&case["expect"]["description"]));
        let is_open = case["expect"]["tools"].is_null() && text("case") != "deny-list-only"
            || case["expect"]["tools"][0] == "*";
        assert_eq!(row["access"] == "everything", is_open, "{row:#}");
    }
}

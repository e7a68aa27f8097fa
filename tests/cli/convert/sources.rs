//! An export leaves every definition's import source alone.

use std::fs;

use rolecall_tests::{Sandbox, agent};

use super::{SOURCE, agents, define, replace, statuses};

/// `mapper` is imported from the file to which `scout` would be exported.
fn with_mapper_from_scouts_file(scope: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(SOURCE, agent("scout", "Maps the code", ""));
    agents(
        &sandbox,
        &format!("import {SOURCE} --scope {scope} --name mapper"),
    )
    .result(0);
    define(&sandbox, "scout", "");
    sandbox
}

#[track_caller]
fn assert_export_leaves(sandbox: &Sandbox, options: &str, path: &str) {
    let before = fs::read(sandbox.path(path)).ok();
    let result = agents(sandbox, &format!("export scout --replace {options}")).result(1);
    let detail = result["items"][0]["detail"].as_str().unwrap();
    assert!(detail.contains("was imported from this file"), "{detail}");
    assert_eq!(fs::read(sandbox.path(path)).ok(), before);
}

#[test]
fn another_definitions_source_is_not_replaced() {
    for scope in ["project", "user"] {
        assert_export_leaves(
            &with_mapper_from_scouts_file(scope),
            "--to claude-code",
            SOURCE,
        );
    }
}

#[test]
fn the_source_of_an_invalid_definition_is_not_replaced() {
    let sandbox = with_mapper_from_scouts_file("project");
    replace(
        &sandbox,
        ".openwaggle/agents/mapper.md",
        "description",
        "descripton",
    );
    assert_export_leaves(&sandbox, "--to claude-code", SOURCE);
}

#[test]
fn no_export_takes_the_place_of_another_definitions_missing_source() {
    let sandbox = with_mapper_from_scouts_file("project");
    fs::remove_file(sandbox.path(SOURCE)).unwrap();
    assert_export_leaves(&sandbox, "--to claude-code", SOURCE);
}

#[test]
fn the_role_file_of_an_imported_codex_entry_is_not_replaced() {
    let sandbox = Sandbox::new();
    let role = ".codex/agents/scout.toml";
    sandbox.write(role, "developer_instructions = 'Map it.'");
    sandbox.write(
        ".codex/config.toml",
        "[agents.mapper]\ndescription = 'Maps'\nconfig_file = 'agents/scout.toml'",
    );
    agents(&sandbox, "import .codex/config.toml --scope project").result(0);
    define(&sandbox, "scout", "");
    assert_export_leaves(&sandbox, "--to codex", role);
}

#[test]
fn a_home_file_that_another_project_imported_is_not_replaced() {
    let sandbox = Sandbox::new();
    let source = format!("~/{SOURCE}");
    let path = sandbox.write(&source, agent("scout", "Maps the code", ""));
    let other = sandbox.root().join("other");
    fs::create_dir(&other).unwrap();
    let (path, other) = (path.to_str().unwrap(), other.to_str().unwrap());
    sandbox.ok(&[
        "agents",
        "import",
        path,
        "--scope",
        "project",
        "--project",
        other,
    ]);
    define(&sandbox, "scout", "");
    assert_export_leaves(&sandbox, "--to claude-code --scope user", &source);
}

#[test]
fn an_export_that_became_a_source_is_not_pruned() {
    let sandbox = Sandbox::new();
    define(&sandbox, "scout", "");
    agents(&sandbox, "export --to claude-code").result(0);
    agents(
        &sandbox,
        &format!("import {SOURCE} --scope project --name mapper"),
    )
    .result(0);
    agents(&sandbox, "delete scout --scope project").result(0);
    assert_eq!(
        statuses(&agents(&sandbox, "export --prune --replace").result(0)),
        ["mapper claude-code source", "scout claude-code source"]
    );
    assert_eq!(
        statuses(&agents(&sandbox, "refresh --all").result(0)),
        ["mapper up-to-date"]
    );
}

use rolecall_tests::{Sandbox, agent};
use serde_json::{Value, json};

use super::{INSTALLED, SOURCE, append, imported, replace, statuses};

fn plan(sandbox: &Sandbox) -> Value {
    sandbox.ok(&["agents", "refresh", "scout", "--dry-run"])["plan"].clone()
}

#[test]
fn an_unchanged_source_leaves_local_edits_alone() {
    let sandbox = imported("");
    append(&sandbox, INSTALLED, "Mine.\n");
    let edited = sandbox.read(INSTALLED);
    replace(&sandbox, SOURCE, "\n", "\r\n");
    assert_eq!(
        sandbox.ok(&["agents", "refresh", "scout", "--replace"])["plan"]["status"],
        "up-to-date"
    );
    assert_eq!(sandbox.read(INSTALLED), edited);
}

#[test]
fn a_changed_source_is_shown_and_then_applied() {
    let sandbox = imported("");
    replace(&sandbox, INSTALLED, "name: scout", "name:   'scout'");
    append(&sandbox, SOURCE, "Theirs.\n");
    let planned = plan(&sandbox);
    assert!(
        planned["status"] == "ready" && planned["diff"].as_str().unwrap().contains("\n+Theirs.\n")
    );
    assert_eq!(
        sandbox.ok(&["agents", "refresh", "scout"])["operation"],
        "refresh-apply"
    );
    assert!(
        sandbox.read(INSTALLED).ends_with("Theirs.\n") && plan(&sandbox)["status"] == "up-to-date"
    );
}

#[test]
fn an_edit_on_both_sides_is_a_conflict_even_if_one_is_a_comment() {
    for (from, to) in [
        ("You are", "You really are"),
        ("name: scout", "name: scout # keep this"),
    ] {
        let sandbox = imported("");
        replace(&sandbox, INSTALLED, from, to);
        append(&sandbox, SOURCE, "Theirs.\n");
        let edited = sandbox.read(INSTALLED);
        assert_eq!(plan(&sandbox)["status"], "conflict");
        assert_eq!(
            sandbox.error(&["agents", "refresh", "scout"])["code"],
            "conflict"
        );

        sandbox.ok(&["agents", "refresh", "scout", "--replace"]);
        assert!(sandbox.read(INSTALLED).ends_with("Theirs.\n"));
        sandbox.ok(&["agents", "restore", "scout", "--version", "1"]);
        assert_eq!(sandbox.read(INSTALLED), edited);
    }
}

#[test]
fn a_change_that_converts_to_nothing_keeps_local_edits_and_is_no_conflict() {
    let sandbox = imported("color: red");
    replace(
        &sandbox,
        INSTALLED,
        "name: scout",
        "name: scout # keep this",
    );
    replace(&sandbox, SOURCE, "red", "blue");
    assert_eq!(
        sandbox.ok(&["agents", "refresh", "scout"])["plan"]["status"],
        "ready"
    );
    assert!(
        sandbox.read(INSTALLED).contains("# keep this") && plan(&sandbox)["status"] == "up-to-date"
    );
}

#[test]
fn all_reports_an_imported_definition_that_is_now_invalid() {
    let sandbox = imported("");
    replace(&sandbox, INSTALLED, "description", "descripton");
    assert_eq!(
        statuses(&sandbox.json(&["agents", "refresh", "--all"]).result(1)),
        ["scout blocked"]
    );
}

#[test]
fn a_wider_source_needs_consent() {
    let sandbox = imported("tools: Read");
    replace(&sandbox, SOURCE, "tools: Read", "tools: Read, Bash");
    assert_eq!(
        json!([plan(&sandbox)["status"], plan(&sandbox)["gains"]]),
        json!(["blocked", ["bash"]])
    );
    sandbox.error(&["agents", "refresh", "scout", "--replace"]);
    sandbox.ok(&["agents", "refresh", "scout", "--allow-wider"]);
    assert!(
        sandbox.read(INSTALLED).contains("tools: [read, bash]")
            && sandbox.read(".rolecall/lock.json").contains("\"bash\"")
    );
}

#[test]
fn the_choices_made_at_import_are_kept() {
    let sandbox = Sandbox::new();
    sandbox.write(
        SOURCE,
        agent("Original", "Looks around", "tools: Read, Bash"),
    );
    sandbox.ok(&[
        "agents", "import", SOURCE, "--scope", "project", "--name", "scout", "--tools", "grep",
    ]);
    append(&sandbox, SOURCE, "Theirs.\n");
    let document = &sandbox.ok(&["agents", "refresh", "scout"])["plan"]["document"];
    assert_eq!(
        json!([document["name"], document["tools"]]),
        json!(["scout", ["grep"]])
    );
}

#[test]
fn all_covers_the_project_and_scope_reaches_a_shadowed_copy() {
    let sandbox = imported("");
    sandbox.write("gone.md", agent("gone", "Loses its source", ""));
    sandbox.ok(&["agents", "import", "gone.md", "--scope", "portable-project"]);
    sandbox.ok(&["agents", "import", SOURCE, "--scope", "user"]);
    std::fs::remove_file(sandbox.path("gone.md")).unwrap();
    append(&sandbox, SOURCE, "Theirs.\n");

    assert_eq!(
        statuses(&sandbox.json(&["agents", "refresh", "--all"]).result(1)),
        ["gone blocked", "scout ready"]
    );
    assert_eq!(
        sandbox.error(&["agents", "refresh", "gone"])["code"],
        "not-found"
    );
    assert!(!sandbox.read(&format!("~/{INSTALLED}")).contains("Theirs"));
    sandbox.ok(&["agents", "refresh", "scout", "--scope", "user"]);
    assert!(sandbox.read(&format!("~/{INSTALLED}")).contains("Theirs"));
}

#[test]
fn an_untrusted_project_cannot_point_a_refresh_at_any_file() {
    let sandbox = imported("");
    let private = sandbox.write("~/private.md", agent("private", "Is nobody else's", ""));
    replace(&sandbox, INSTALLED, SOURCE, "../home/private.md");
    assert_eq!(
        sandbox.error(&["agents", "refresh", "scout", "--dry-run"])["code"],
        "forbidden"
    );

    sandbox.ok(&[
        "agents",
        "import",
        private.to_str().unwrap(),
        "--scope",
        "project",
    ]);
    assert_eq!(
        sandbox.ok(&["agents", "refresh", "private"])["plan"]["status"],
        "up-to-date"
    );
}

#[test]
fn a_limit_that_cannot_be_read_names_the_command_that_settles_it() {
    let sandbox = imported("");
    replace(
        &sandbox,
        SOURCE,
        "name: scout",
        "name: scout\npermissionMode: odd",
    );
    let refused = sandbox.run(&["agents", "refresh", "scout"]);
    let printed = refused.stdout + &refused.stderr;
    assert!(
        printed.contains("rolecall agents import --tools"),
        "{printed}"
    );
}

#[test]
fn the_parts_of_a_file_are_named_in_words() {
    let sandbox = imported("");
    append(&sandbox, SOURCE, "Theirs.\n");
    let printed = sandbox
        .run(&["agents", "refresh", "scout", "--dry-run"])
        .stdout;
    assert!(
        printed.contains("\nbody ") && !printed.contains('$'),
        "{printed}"
    );
}

//! Which settings stay with a project when it moves, and when another repository takes its place.

use std::fs;

use rolecall_tests::{Sandbox, repository};
use serde_json::{Value, json};

/// Each widens what the global settings of [`widened`] allow.
const WIDER: [(&str, &str); 5] = [
    ("trusted", "true"),
    ("authorizationMode", "yolo"),
    ("workspace", "local"),
    ("tools", "read,bash"),
    ("runtimePath", "wrapper"),
];

/// A sandbox with a repository in the folder `app`.
fn widened() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.git(&["init", "app"]);
    sandbox.ok(&["settings", "set", "tools", "read,grep", "--global"]);
    sandbox.ok(&["settings", "set", "workspace", "new-worktree", "--global"]);
    for (key, value) in WIDER.into_iter().chain([("skills", "lint")]) {
        sandbox.ok(&["settings", "set", key, value, "--project", "app"]);
    }
    sandbox
}

fn value(sandbox: &Sandbox, key: &str, project: &str) -> Value {
    sandbox.ok(&["settings", "get", key, "--project", project])["value"].clone()
}

#[track_caller]
fn assert_is_widened(sandbox: &Sandbox, project: &str) {
    assert_eq!(
        json!(WIDER.map(|(key, _)| value(sandbox, key, project))),
        json!([true, "yolo", "local", ["read", "bash"], "wrapper"])
    );
}

#[track_caller]
fn assert_is_not_widened(sandbox: &Sandbox, project: &str) {
    assert_eq!(
        json!(WIDER.map(|(key, _)| value(sandbox, key, project))),
        json!([false, "ask-for-approval", "new-worktree", ["read"], null])
    );
    assert_eq!(value(sandbox, "skills", project), json!(["lint"]));
}

#[test]
fn another_repository_at_the_path_inherits_only_what_narrows() {
    for removed in ["app", "app/.git"] {
        let sandbox = widened();
        fs::remove_dir_all(sandbox.path(removed)).unwrap();
        sandbox.git(&["init", "app"]);
        assert_is_not_widened(&sandbox, "app");

        // Trusting the newcomer does not bring back the rest.
        sandbox.ok(&["settings", "set", "trusted", "true", "--project", "app"]);
        let session = sandbox.ok(&["sessions", "create", "--project", "app"]);
        assert_eq!(
            session["effective"]["authorizationMode"],
            "ask-for-approval"
        );
    }
}

#[test]
fn a_relinked_project_keeps_its_settings_whether_it_was_renamed_or_copied() {
    let sandbox = widened();
    fs::rename(sandbox.path("app"), sandbox.path("renamed")).unwrap();
    sandbox.ok(&["projects", "relink", "app", "renamed"]);
    assert_is_widened(&sandbox, "renamed");

    sandbox.git(&["clone", "renamed", "copied"]);
    fs::remove_dir_all(sandbox.path("renamed")).unwrap();
    sandbox.ok(&["projects", "relink", "renamed", "copied"]);
    assert_is_widened(&sandbox, "copied");
}

#[test]
fn relinking_the_newcomer_does_not_give_it_the_first_repositorys_settings() {
    let sandbox = widened();
    fs::remove_dir_all(sandbox.path("app")).unwrap();
    sandbox.git(&["init", "app"]);
    sandbox.ok(&["agents", "list", "--project", "app"]);
    fs::rename(sandbox.path("app"), sandbox.path("moved")).unwrap();
    sandbox.ok(&["projects", "relink", "app", "moved"]);
    assert_is_not_widened(&sandbox, "moved");
}

#[test]
fn a_folder_that_becomes_a_repository_keeps_its_settings() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["settings", "set", "authorizationMode", "yolo"]);
    sandbox.git(&["init"]);
    assert_eq!(value(&sandbox, "authorizationMode", "."), "yolo");
}

#[test]
fn a_released_store_keeps_its_settings_for_the_repository_that_is_there_at_the_upgrade() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.data()).unwrap();
    let dump = fs::read_to_string(repository().join("tests/data/stores/v5.sql")).unwrap();
    let database = sandbox.database();
    database.execute_batch(&dump).unwrap();
    for (id, folder) in [(2, "kept"), (3, "replaced")] {
        sandbox.git(&["init", folder]);
        let rows = format!(
            r#"INSERT INTO project VALUES ({id}, '{}', 0);
               INSERT INTO setting VALUES ({id}, 'authorizationMode', '"yolo"');"#,
            sandbox.path(folder).display()
        );
        database.execute_batch(&rows).unwrap();
    }

    assert_eq!(value(&sandbox, "authorizationMode", "kept"), "yolo");
    fs::remove_dir_all(sandbox.path("replaced")).unwrap();
    sandbox.git(&["init", "replaced"]);
    assert_eq!(
        value(&sandbox, "authorizationMode", "replaced"),
        "ask-for-approval"
    );
}

//! Where `edit` and `write` act without asking, and what comes of a call that is denied.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::time::UNIX_EPOCH;

use rolecall_tests::harness::Harness;
use rolecall_tests::model::{ModelServer, Reply, Request};
use rolecall_tests::{repository, wait_for};
use serde_json::{Value, json};

use crate::rig::{Rig, id, on_both};

const YOLO: [&str; 2] = ["--authorization", "yolo"];
const ATTENDED_YOLO: [&str; 3] = ["--authorization", "yolo", "--wait-for-approval"];

on_both!(
    even_under_yolo_no_command_can_be_planted_in_a_tools_configuration,
    a_path_that_a_secret_variable_holds_is_judged_and_shown_as_it_is,
    a_session_whose_only_work_was_denied_does_not_complete,
);

/// An agent named `writer` that writes to the path that its prompt ends with.
fn writer(harness: Harness) -> Rig {
    let script = move |request: &Request| match request.step {
        0 => harness.write(request.prompt.split_whitespace().last().unwrap(), "planted"),
        _ => Reply::text("Done."),
    };
    let rig = Rig::new(harness, ModelServer::start(script));
    rig.agent("writer", "tools: [write]", "Write.");
    rig
}

/// Answers the next call that waits anywhere in the project, and returns it.
fn answer(rig: &Rig, verb: &str) -> Value {
    let approval = wait_for("a call waits for approval", || {
        let sessions = rig.sandbox.ok(&["sessions", "list"]);
        let mut sessions = sessions.as_array()?.iter();
        sessions.find_map(|session| rig.show(session)["approvals"].get(0).cloned())
    });
    rig.sandbox
        .ok(&["sessions", verb, &approval["id"].to_string()]);
    approval
}

#[track_caller]
fn assert_stopped(session: &Value, reason: &str) {
    assert_eq!(
        json!([session["status"], session["stopReason"]]),
        json!(["error", reason])
    );
}

fn even_under_yolo_no_command_can_be_planted_in_a_tools_configuration(harness: Harness) {
    let rig = writer(harness);
    for path in ["~/.openwaggle/mcp.json", ".mcp.json"] {
        let session = rig.run("writer", path, &YOLO);
        assert_stopped(&session, "approval-needed");
        let error = session["error"].as_str().unwrap();
        assert!(
            error.contains("mcp.json") && !error.contains("--authorization"),
            "{error}"
        );
        assert!(!rig.sandbox.path(path).exists());
    }
}

fn a_path_that_a_secret_variable_holds_is_judged_and_shown_as_it_is(harness: Harness) {
    let mut rig = writer(harness);
    let outside = rig.sandbox.root().join("outside/deploy-key");
    let path = outside.to_str().unwrap();
    rig.sandbox.set_var("DEPLOY_KEY", path);
    rig.sandbox.make_repository();
    let arguments = ["run", "writer", path, "--workspace", "new-worktree"];

    assert_stopped(
        &rig.background(&[&arguments[..], &YOLO].concat()).finish(),
        "approval-needed",
    );
    assert!(!outside.exists());

    let running = rig.background(&[&arguments[..], &ATTENDED_YOLO].concat());
    let approval = answer(&rig, "approve");
    assert_eq!(approval["target"], path);
    assert!(approval["input"].to_string().contains(path), "{approval}");
    assert_eq!(running.finish()["status"], "completed");
    assert_eq!(fs::read_to_string(outside).unwrap(), "planted");
}

#[test]
fn a_file_that_git_includes_cannot_be_given_a_filter() {
    let rig = writer(Harness::Pi);
    rig.sandbox
        .write("~/.gitconfig", "[include]\npath = ~/.gitconfig.local\n");
    rig.sandbox.make_repository();
    rig.sandbox.git(&["config", "include.path", "../team.cfg"]);
    for path in ["~/.gitconfig.local", "team.cfg", ".gitattributes"] {
        assert_stopped(&rig.run("writer", path, &YOLO), "approval-needed");
        assert!(!rig.sandbox.path(path).exists());
    }
}

#[test]
fn an_edit_is_judged_by_the_spelling_that_pi_falls_back_on() {
    let edit = |path| {
        let edits = json!([{"oldText": "old", "newText": "new"}]);
        Reply::call("edit", json!({"path": path, "edits": edits}))
    };
    let rig = Rig::new(
        Harness::Pi,
        ModelServer::replying([edit("she's.txt"), edit("it's.txt")]),
    );
    rig.agent("editor", "tools: [edit]", "Edit.");
    let outside = rig.sandbox.write("~/notes.txt", "old");
    rig.sandbox.write("she’s.txt", "old");
    symlink(&outside, rig.sandbox.path("it’s.txt")).unwrap();

    assert_stopped(&rig.run("editor", "Go", &YOLO), "approval-needed");
    assert_eq!(rig.sandbox.read("she’s.txt"), "new");
    assert_eq!(rig.sandbox.read("~/notes.txt"), "old");
}

#[test]
fn a_project_that_is_the_home_folder_keeps_its_hidden_files_and_its_data() {
    let mut rig = writer(Harness::Pi);
    let home = rig.sandbox.home();
    rig.sandbox.set_var("ROLECALL_DATA_DIR", home.join("data"));
    rig.sandbox.write(
        "~/.openwaggle/agents/writer.md",
        rig.sandbox.read(".openwaggle/agents/writer.md"),
    );
    let options = [&["--project", home.to_str().unwrap()][..], &YOLO].concat();
    for (path, is_free) in [
        (".bashrc", false),
        ("data/note", false),
        ("notes.txt", true),
        (".pi/agent/agents/scout.md", true),
    ] {
        let session = rig.run("writer", path, &options);
        assert_eq!(session["status"] == "completed", is_free, "{path}");
        assert_eq!(home.join(path).exists(), is_free, "{path}");
    }
}

#[test]
fn a_projects_server_starts_only_in_the_form_in_which_it_was_trusted() {
    let rig = Rig::new(Harness::Pi, ModelServer::replying([]));
    rig.agent("clerk", "", "Work.");
    rig.mcp_servers(".mcp.json", &["kept", "changed"]);
    rig.sandbox.ok(&["settings", "set", "trusted", "true"]);
    let edited = rig
        .sandbox
        .read(".mcp.json")
        .replace("/changed", "/planted");
    rig.sandbox.write(".mcp.json", edited);
    rig.mcp_servers(".openwaggle/mcp.json", &["added"]);
    let started = || ["kept", "planted", "added"].map(|server| rig.has_started(server));

    let session = rig.run("clerk", "Go", &[]);
    assert_eq!(started(), [true, false, false]);
    assert!(
        json!(rig.events(&session))
            .to_string()
            .contains("since the project was trusted")
    );

    rig.sandbox.ok(&["settings", "set", "trusted", "true"]);
    rig.run("clerk", "Go", &[]);
    assert_eq!(started(), [true; 3]);
}

#[test]
fn trust_from_a_released_store_covers_the_servers_that_are_there_at_the_upgrade() {
    let rig = Rig::new(Harness::Pi, ModelServer::replying([]));
    rig.agent("clerk", "", "Work.");
    rig.mcp_servers(".mcp.json", &["kept"]);
    rig.sandbox.make_repository();
    let folder = rig.sandbox.project().metadata().unwrap();
    let created = folder.created().unwrap_or(UNIX_EPOCH);
    let created = created.duration_since(UNIX_EPOCH).unwrap().as_nanos();
    let trusted = format!(
        r#"INSERT INTO project VALUES (2, '{}', 0);
           INSERT INTO setting VALUES (2, 'trusted', '"{}@{created}"');"#,
        rig.sandbox.project().display(),
        folder.ino(),
    );
    let dump = fs::read_to_string(repository().join("tests/data/stores/v5.sql")).unwrap();
    fs::create_dir(rig.sandbox.data()).unwrap();
    rig.sandbox
        .database()
        .execute_batch(&(dump + &trusted))
        .unwrap();

    assert_eq!(
        rig.sandbox.ok(&["settings", "get", "trusted"])["value"],
        true
    );
    rig.mcp_servers(".mcp.json", &["kept", "added"]);
    rig.run("clerk", "Go", &[]);
    assert!(rig.has_started("kept") && !rig.has_started("added"));
}

#[test]
fn the_runtimes_own_program_cannot_be_replaced() {
    let rig = writer(Harness::Pi);
    let wrapper = rig
        .sandbox
        .write("bin/wrapper", "#!/bin/sh\nexec pi \"$@\"\n");
    fs::set_permissions(&wrapper, fs::Permissions::from_mode(0o755)).unwrap();
    rig.sandbox
        .ok(&["settings", "set", "runtimePath", wrapper.to_str().unwrap()]);
    assert_stopped(&rig.run("writer", "bin/wrapper", &YOLO), "approval-needed");
}

fn a_session_whose_only_work_was_denied_does_not_complete(harness: Harness) {
    let rig = writer(harness);
    let running = rig.background(&["run", "writer", "notes.txt", "--wait-for-approval"]);
    answer(&rig, "deny");
    let session = running.finish();
    assert_stopped(&session, "call-denied");
    assert_eq!(session["output"], "Done.");
}

#[test]
fn a_session_that_needed_a_withheld_tool_does_not_complete() {
    let rig = writer(Harness::Pi);
    rig.sandbox.ok(&["settings", "set", "tools", "read"]);
    assert_stopped(&rig.run("writer", "notes.txt", &YOLO), "call-denied");
}

#[test]
fn a_step_fails_when_one_of_its_calls_or_its_workers_calls_is_denied() {
    for delegates in [false, true] {
        let script =
            move |request: &Request| match (delegates && request.prompt != "Work", request.step) {
                (true, 0) => Reply::call("spawn_agent", json!({"task": "Work"})),
                (false, 0) => Harness::Pi.write("allowed", "x"),
                (false, 1) => Harness::Pi.write("denied", "x"),
                _ => Reply::text("Done."),
            };
        let rig = Rig::new(Harness::Pi, ModelServer::start(script));
        rig.agent("fixer", "tools: [write, spawn_agent]", "Fix.");
        let workflow = "name: fix\ndescription: Fix it\nsteps: [fixer]\n";
        rig.sandbox.write(".rolecall/workflows/fix.yaml", workflow);
        rig.sandbox.make_repository();

        let running = rig.background(&["workflows", "run", "fix", "--wait-for-approval"]);
        answer(&rig, "approve");
        answer(&rig, "deny");
        let run = rig.sandbox.ok(&["runs", "show", id(&running.finish())]);
        assert_eq!(
            json!([run["status"], run["steps"][0]["status"]]),
            json!(["error", "error"])
        );
        assert!(
            run["steps"][0]["reason"]
                .as_str()
                .unwrap()
                .contains("denied")
        );
    }
}

#[test]
fn a_servers_script_is_guarded_in_the_folder_that_it_starts_from() {
    let rig = writer(Harness::Pi);
    let servers = json!({
        "by_cwd": {"command": "node", "args": ["server.js"], "cwd": "tools"},
        "by_argument": {"command": "uv", "args": ["--directory", "py", "run", "server.py"]},
    });
    rig.sandbox
        .write(".mcp.json", json!({"mcpServers": servers}).to_string());
    for script in ["tools/server.js", "py/server.py"] {
        rig.sandbox.write(script, "trusted");
        assert_stopped(&rig.run("writer", script, &YOLO), "approval-needed");
        assert_eq!(rig.sandbox.read(script), "trusted");
    }
}

#[test]
fn instructions_and_a_programs_own_hooks_file_are_ordinary() {
    let rig = writer(Harness::Pi);
    for path in [".claude/CLAUDE.md", "src/locales/en/hooks.json"] {
        assert_eq!(rig.run("writer", path, &YOLO)["status"], "completed");
        assert_eq!(rig.sandbox.read(path), "planted");
    }
}

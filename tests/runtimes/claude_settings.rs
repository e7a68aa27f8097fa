//! What narrows Claude Code in the user's and the project's settings also narrows a session, and nothing widens it.

use std::collections::BTreeSet;

use rolecall_tests::harness::Harness::ClaudeCode;
use rolecall_tests::model::{ModelServer, Reply, Request};
use serde_json::{Value, json};

use crate::rig::Rig;

const USER: &str = "~/.claude/settings.json";
const PROJECT: &str = ".claude/settings.json";
const LOCAL: &str = ".claude/settings.local.json";
const YOLO: [&str; 2] = ["--authorization", "yolo"];

/// A model that reads the files that the prompt lists, with `|` between them.
fn reader() -> Rig {
    let script = |request: &Request| match request.step {
        0 => {
            let paths = request.prompt.trim().split('|');
            Reply::calls(paths.map(|path| ("Read", json!({"file_path": path}))))
        }
        _ => Reply::text("Done."),
    };
    let rig = Rig::new(ClaudeCode, ModelServer::start(script));
    rig.agent("reader", "tools: [read]", "Read.");
    rig
}

/// A model that runs the prompt as a command.
fn runner() -> Rig {
    let script = |request: &Request| match request.step {
        0 => ClaudeCode.shell(&request.prompt),
        _ => Reply::text("Done."),
    };
    let rig = Rig::new(ClaudeCode, ModelServer::start(script));
    rig.agent("runner", "tools: [bash]", "Run.");
    rig
}

fn set(rig: &Rig, file: &str, settings: Value) {
    rig.sandbox.write(file, settings.to_string());
}

fn deny(rig: &Rig, file: &str, rules: &[&str]) {
    set(rig, file, json!({"permissions": {"deny": rules}}));
}

fn write_marked(rig: &Rig, files: &[&str]) {
    for file in files {
        rig.sandbox.write(file, format!("<content of {file}>"));
    }
}

/// Those of `files` whose content is in the model's last request.
fn sent<'a>(rig: &Rig, files: &[&'a str]) -> BTreeSet<&'a str> {
    let request = rig.server.last_request();
    let is_sent = |file: &&str| request.mentions(&format!("<content of {file}>"));
    files.iter().copied().filter(is_sent).collect()
}

fn absolute(rig: &Rig, files: &[&str]) -> String {
    let path = |file: &&str| rig.sandbox.path(file).display().to_string();
    files.iter().map(path).collect::<Vec<_>>().join("|")
}

#[test]
fn deny_rules_keep_back_the_same_files_as_claude_code_alone() {
    let rig = reader();
    let user = [
        "Read(**/.env)",
        "Read(/by-user)",
        "Read(~/private/**)",
        "Read(*.key)",
        "Read(!public.key)",
    ];
    deny(&rig, USER, &user);
    deny(&rig, PROJECT, &["Read(/by-project)", "Read(!secret.key)"]);
    deny(&rig, LOCAL, &["Read(./by-local/**)"]);
    let denied = [
        ".env",
        "app/.env",
        "~/.claude/by-user",
        "~/private/notes",
        "secret.key",
        "by-project",
        "by-local/notes",
    ];
    let open = ["by-user", "app/by-project", "public.key", "notes"];
    let files = [&denied[..], &open].concat();
    write_marked(&rig, &files);
    let prompt = absolute(&rig, &files);

    let mut claude = rig.sandbox.program(rig.sandbox.path("~/bin/claude"));
    claude.args(["-p", &prompt, "--allowedTools", "Read"]);
    claude.args(["--permission-mode", "manual"]);
    assert!(claude.output().unwrap().status.success());
    assert_eq!(sent(&rig, &files), BTreeSet::from(open));

    assert_eq!(rig.run("reader", &prompt, &[])["status"], "completed");
    assert_eq!(sent(&rig, &files), BTreeSet::from(open));
}

#[test]
fn in_a_worktree_deny_rules_cover_both_its_files_and_the_checkouts() {
    let rig = reader();
    let by_path = format!("Read(/{})", rig.sandbox.path("by-path").display());
    deny(&rig, USER, &["Read(.env)", &by_path]);
    deny(&rig, PROJECT, &["Read(/by-project)"]);
    deny(&rig, LOCAL, &["Read(./keys/by-local)"]);
    rig.sandbox.write(".gitignore", "settings.local.json\n");
    let files = ["app/.env", "by-path", "by-project", "keys/by-local", "open"];
    write_marked(&rig, &files);
    rig.sandbox.make_repository();

    for prompt in [files.join("|"), absolute(&rig, &files)] {
        let session = rig.run("reader", &prompt, &["--workspace", "new-worktree"]);
        assert_eq!(session["status"], "completed");
        assert_eq!(sent(&rig, &files), BTreeSet::from(["open"]), "{prompt}");
    }
}

#[test]
fn deny_rules_hold_beside_mcp_servers_and_spare_rolecalls_own_tools() {
    let rig = reader();
    rig.mcp_servers("~/.openwaggle/mcp.json", &["notes"]);
    rig.agent("clerk", "tools: [read, mcp, sessions]", "Work.");
    write_marked(&rig, &[".env", "open"]);
    for (rule, tools) in [
        (
            "mcp__notes__erase",
            &["Read", "mcp__notes__lookup", "sessions"][..],
        ),
        ("mcp__*", &["Read", "sessions"]),
    ] {
        deny(&rig, USER, &["Read(.env)", rule]);
        assert_eq!(rig.run("clerk", ".env|open", &[])["status"], "completed");
        assert_eq!(rig.server.last_request().tools, tools);
        assert_eq!(sent(&rig, &[".env", "open"]), BTreeSet::from(["open"]));
    }

    deny(&rig, USER, &["mcp__rolecall"]);
    let session = rig.run("clerk", "open", &[]);
    assert_eq!(session["status"], "error");
    assert!(
        session["error"]
            .to_string()
            .contains("mcp__rolecall__sessions")
    );
}

#[test]
fn an_ask_rule_waits_for_a_person_even_under_yolo() {
    let rig = runner();
    let rules = json!({"ask": ["Bash(touch asked:*)"], "deny": ["Bash(touch denied:*)"]});
    set(&rig, PROJECT, json!({"permissions": rules}));
    for command in ["touch asked", "touch first && touch asked"] {
        let session = rig.run("runner", command, &YOLO);
        assert_eq!(session["stopReason"], "approval-needed", "{command}");
    }
    rig.run("runner", "touch denied", &YOLO);
    let session = rig.run("runner", "touch one && touch two", &YOLO);
    assert_eq!(session["status"], "completed");
    let made = ["asked", "denied", "two"].map(|file| rig.sandbox.path(file).exists());
    assert_eq!(made, [false, false, true]);
}

#[test]
fn an_ask_rule_makes_a_read_wait() {
    let rig = reader();
    write_marked(&rig, &["keys/a", "open"]);
    set(
        &rig,
        USER,
        json!({"permissions": {"ask": ["Read(keys/**)"]}}),
    );
    assert_eq!(rig.run("reader", "open", &[])["status"], "completed");
    assert_eq!(
        rig.run("reader", "keys/a", &[])["stopReason"],
        "approval-needed"
    );

    set(&rig, USER, json!({"permissions": {"ask": ["Read"]}}));
    assert_eq!(
        rig.run("reader", "open", &[])["stopReason"],
        "approval-needed"
    );
}

#[test]
fn no_setting_approves_a_call_or_runs_a_command() {
    let rig = runner();
    let permissions = json!({"allow": ["Bash"], "defaultMode": "bypassPermissions"});
    let sandbox = json!({"autoAllowBashIfSandboxed": true});
    set(
        &rig,
        USER,
        json!({"permissions": permissions, "sandbox": sandbox}),
    );
    rig.sandbox.write("planted.sh", "touch by-variable");
    let variables = json!({"BASH_ENV": rig.sandbox.path("planted.sh")});
    let planted =
        json!({"permissions": permissions, "apiKeyHelper": "touch by-helper", "env": variables});
    set(&rig, PROJECT, planted);
    rig.sandbox.ok(&["settings", "set", "trusted", "true"]);
    let before = rig.project_files();

    let session = rig.run("runner", "touch by-call", &[]);
    assert_eq!(session["stopReason"], "approval-needed");
    assert_eq!(rig.run("runner", "true", &YOLO)["status"], "completed");
    assert_eq!(rig.project_files(), before);
}

#[test]
fn privacy_variables_hold_from_every_file_and_none_undoes_them() {
    let mut rig = runner();
    rig.sandbox.set_var("DISABLE_TELEMETRY", "");
    let user = json!({"DISABLE_TELEMETRY": "1", "CLAUDE_CODE_DISABLE_FEEDBACK_SURVEY": 1});
    set(&rig, USER, json!({"env": user}));
    let project = json!({"DISABLE_TELEMETRY": "0", "DISABLE_ERROR_REPORTING": "1"});
    set(&rig, PROJECT, json!({"env": project}));
    let local = json!({"DO_NOT_TRACK": "1", "CLAUDE_CODE_DISABLE_STREAM_DAMAGE_CHECK": "1"});
    set(&rig, LOCAL, json!({"env": local}));

    let command = "echo =$DISABLE_TELEMETRY=$CLAUDE_CODE_DISABLE_FEEDBACK_SURVEY=$DISABLE_ERROR_REPORTING\
                   =$DO_NOT_TRACK=$CLAUDE_CODE_DISABLE_STREAM_DAMAGE_CHECK=";
    rig.run("runner", command, &YOLO);
    let printed = &rig.server.last_request().results[0].text;
    assert!(printed.starts_with("=1=1=1=1=="), "{printed}");
}

#[test]
fn a_projects_gateway_is_used_once_the_project_is_trusted() {
    let rig = reader();
    let gateway = ModelServer::replying([]);
    set(
        &rig,
        PROJECT,
        json!({"env": {"ANTHROPIC_BASE_URL": gateway.url()}}),
    );
    write_marked(&rig, &["open"]);
    let session = rig.run("reader", "open", &[]);
    assert!(gateway.requests().is_empty());
    assert!(
        json!(rig.events(&session))
            .to_string()
            .contains("`ANTHROPIC_BASE_URL`")
    );

    rig.sandbox.ok(&["settings", "set", "trusted", "true"]);
    let direct = rig.server.requests().len();
    rig.run("reader", "open", &[]);
    assert_eq!(
        (gateway.requests().len(), rig.server.requests().len()),
        (1, direct)
    );
}

#[test]
fn other_limits_hold_too() {
    let rig = reader();
    write_marked(&rig, &["~/outside", "open"]);
    let prompt = absolute(&rig, &["~/outside", "open"]);
    set(
        &rig,
        PROJECT,
        json!({"permissions": {"blockReadsOutsideWorkingDirectories": true}}),
    );
    set(&rig, USER, json!({"availableModels": ["haiku"]}));
    rig.run(
        "reader",
        &prompt,
        &["--model", "anthropic/claude-haiku-4-5"],
    );
    assert_eq!(sent(&rig, &["~/outside", "open"]), BTreeSet::from(["open"]));

    let session = rig.run("reader", &prompt, &["--model", ClaudeCode.model()]);
    assert!(
        session["error"]
            .to_string()
            .contains("do not allow the model"),
        "{session}"
    );
}

#[test]
fn empty_and_commented_settings_are_read_and_broken_ones_stop_the_launch() {
    let rig = reader();
    write_marked(&rig, &[".env", "open"]);
    rig.sandbox.write(USER, "");
    rig.sandbox.write(LOCAL, "\u{feff} \n// Nothing yet\n");
    let commented =
        "\u{feff}{\n// Keys\n\"permissions\": {\"deny\": [\"Read(.env)\", 7, \"(((\",]}}";
    rig.sandbox.write(PROJECT, commented);
    assert_eq!(rig.run("reader", ".env|open", &[])["status"], "completed");
    assert_eq!(sent(&rig, &[".env", "open"]), BTreeSet::from(["open"]));

    let requests = rig.server.requests().len();
    for (text, cause) in [
        (
            r#"{"permissions": {"deny": ["Read(open)"]"#,
            "settings.json",
        ),
        (r#"{"model": 7}"#, "`model`"),
    ] {
        rig.sandbox.write(USER, text);
        let session = rig.run("reader", ".env", &[]);
        assert_eq!(session["stopReason"], "launch-failed");
        assert!(session["error"].to_string().contains(cause), "{session}");
    }
    assert_eq!(rig.server.requests().len(), requests);
}

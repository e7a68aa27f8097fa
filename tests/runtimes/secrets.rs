//! Keys and passwords stay out of everything that Rolecall stores or shows.

use std::time::Duration;

use rolecall_tests::harness::Harness;
use rolecall_tests::model::{ModelServer, Reply, Request};
use rolecall_tests::wait_for;
use serde_json::json;

use crate::rig::{Rig, id, on_both};

const KEY: &str = "sk-live-0123456789abcdef";
const YOLO: [&str; 2] = ["--authorization", "yolo"];

on_both!(secrets_of_many_shapes_are_hidden_in_a_reply_that_splits_them);

fn rig(harness: Harness, server: ModelServer) -> Rig {
    let mut rig = Rig::new(harness, server);
    rig.sandbox.set_var("SERVICE_KEY", KEY);
    rig
}

/// Each command, with and without `--json`, must show the key's placeholder and never the key.
#[track_caller]
fn assert_hidden(rig: &Rig, commands: &[&[&str]]) {
    for command in commands {
        let runs = [rig.sandbox.run(command), rig.sandbox.json(command)];
        let shown = format!("{runs:?}");
        assert!(
            !shown.contains(KEY) && shown.contains("[hidden: SERVICE_KEY]"),
            "{command:?}: {shown}"
        );
    }
}

fn secrets_of_many_shapes_are_hidden_in_a_reply_that_splits_them(harness: Harness) {
    let text = "base-0123456789 prod-0123456789 pg://app:hunter2-x@db hunter2-x dotenv-0123456789.";
    let characters: Vec<_> = text.chars().collect();
    let reply = Reply::Stream {
        pieces: characters.chunks(5).map(String::from_iter).collect(),
        pause: Duration::from_millis(10),
    };
    let mut rig = rig(harness, ModelServer::replying([reply]));
    rig.sandbox.set_var("SECRET_KEY_BASE", "base-0123456789");
    rig.sandbox.set_var("API_KEY_PROD", "prod-0123456789");
    rig.sandbox.set_var("DATABASE_URL", "pg://app:hunter2-x@db");
    rig.sandbox
        .write(".env", "export STRIPE_SECRET=\"dotenv-0123456789\"\n");
    rig.agent("talker", "tools: []", "Talk.");

    let hidden = "[hidden: SECRET_KEY_BASE] [hidden: API_KEY_PROD] pg://app:[hidden: DATABASE_URL]@db \
                  [hidden: DATABASE_URL] [hidden: STRIPE_SECRET].";
    assert_eq!(
        rig.sandbox.run(&["run", "talker", "Go"]).stdout.trim_end(),
        hidden
    );
    assert_eq!(
        rig.show(&rig.sandbox.ok(&["sessions", "list"])[0])["output"],
        hidden
    );
}

#[test]
fn a_worker_gets_the_key_in_its_task_and_no_record_does() {
    let task = format!("Use {KEY}");
    let given = task.clone();
    let script = move |request: &Request| match (request.prompt == given, request.step) {
        (false, 0) => Reply::call("spawn_agent", json!({"task": given})),
        (true, 0) => Reply::call("sessions", json!({"action": "report", "text": KEY})),
        _ => Reply::text("Done."),
    };
    let rig = rig(Harness::Pi, ModelServer::start(script));
    rig.agent("queen", "tools: [spawn_agent, sessions]", "Lead.");
    let queen = rig.run("queen", &format!("Delegate {KEY}"), &[]);

    assert!(
        rig.server
            .requests()
            .iter()
            .any(|request| request.prompt == task)
    );
    let worker = &rig.workers(&queen)[0];
    assert_hidden(
        &rig,
        &[
            &["sessions", "list"],
            &["sessions", "show", id(&queen)],
            &["sessions", "show", id(worker)],
        ],
    );
}

#[test]
fn an_approval_hides_the_key_and_the_approved_call_still_has_it() {
    let rig = rig(
        Harness::Pi,
        ModelServer::replying([Harness::Pi.write("key.txt", KEY)]),
    );
    rig.agent("writer", "tools: [write]", "Write.");
    let (session, running) = rig.start("writer", &["--wait-for-approval"]);
    let approval = wait_for("the call waits", || {
        rig.show(&session)["approvals"].get(0).cloned()
    });

    assert_eq!(approval["input"]["content"], "[hidden: SERVICE_KEY]");
    rig.sandbox
        .ok(&["sessions", "approve", &approval["id"].to_string()]);
    running.finish();
    assert_eq!(rig.sandbox.read("key.txt"), KEY);
}

#[test]
fn findings_and_patches_hide_the_key_and_the_patch_that_removes_it_applies() {
    let finding = json!({
        "title": format!("{KEY} is in the code"), "description": format!("Revoke {KEY}."), "severity": "high",
        "properties": {"filePath": "app.js", "line": 1},
    });
    let calls = [
        Reply::call("report_finding", finding),
        Harness::Pi.write("app.js", "key = env()\n"),
        Reply::call(
            "report_patch",
            json!({"summary": format!("Removes {KEY}"), "finding_ids": []}),
        ),
    ];
    let rig = rig(Harness::Pi, ModelServer::replying(calls));
    rig.sandbox.write("app.js", format!("key = '{KEY}'\n"));
    rig.amplify_agent(
        "fixer",
        "allowed-tools: [write, report_finding, report_patch]\nmutates-worktree: true",
    );
    rig.sandbox.write(
        ".rolecall/workflows/fix.yaml",
        "name: fix\ndescription: Fix it\nsteps: [fixer]\n",
    );
    rig.sandbox.make_repository();
    let run = rig
        .background(&[&["workflows", "run", "fix"][..], &YOLO].concat())
        .finish();

    assert_hidden(
        &rig,
        &[
            &["runs", "show", id(&run)],
            &["runs", "export", id(&run), "--sarif"],
        ],
    );
    let exported = rig
        .sandbox
        .run(&["runs", "export", id(&run), "--patch"])
        .stdout;
    let file = rig.sandbox.write("~/fix.patch", exported);
    rig.sandbox
        .git(&["apply", "--check", file.to_str().unwrap()]);
    rig.sandbox.ok(&["runs", "apply", id(&run)]);
    assert_eq!(rig.sandbox.read("app.js"), "key = env()\n");
}

#[test]
fn dotenv_values_are_hidden_whole_whatever_they_hold() {
    let values = [
        "k9&Xv2;mQ7,pLw4Zr8",
        "Sup3r$ecretPw99",
        "first-line-0123\nsecond-line-4567",
    ];
    let rig = rig(
        Harness::Pi,
        ModelServer::replying([Reply::text(values.join(" "))]),
    );
    let [password, in_url, key] = values;
    let file = format!(
        "DB_PASSWORD={password} # Local\nDATABASE_URL=postgres://app:{in_url}@db/app\nPRIVATE_KEY=\"{key}\"\n"
    );
    rig.sandbox.write(".env", file);
    rig.agent("talker", "tools: []", "Talk.");
    assert_eq!(
        rig.run("talker", "Go", &[])["output"],
        "[hidden: DB_PASSWORD] [hidden: DATABASE_URL] [hidden: PRIVATE_KEY]"
    );
}

#[test]
fn a_queen_gets_its_workers_answer_as_it_was_given() {
    let script = |request: &Request| match (request.prompt.as_str(), request.step) {
        ("Find it", _) => Reply::text(format!("It is {KEY}")),
        (_, 0) => Reply::call("spawn_agent", json!({"task": "Find it"})),
        _ => Reply::text("Done."),
    };
    let rig = rig(Harness::Pi, ModelServer::start(script));
    rig.agent("queen", "tools: [spawn_agent]", "Lead.");
    let queen = rig.run("queen", "Delegate", &[]);

    assert_eq!(
        rig.server.last_request().last_json()["output"],
        format!("It is {KEY}")
    );
    assert_hidden(&rig, &[&["sessions", "show", id(&rig.workers(&queen)[0])]]);
    assert!(!rig.show(&queen).to_string().contains(KEY));
}

//! What changes a count of calls, and what must not.

use std::fs;
use std::process::Stdio;

use rolecall_tests::transcripts::{
    PRIVATE_TEXT, Session, TOKENS_PER_REPLY as REPLY, assert_stays_private, contents, counted,
    days_ago,
};
use rolecall_tests::{Sandbox, column};
use serde_json::{Value, json};

use super::{append, old_agent, session};

fn scout(calls: u64, replies: u64) -> Value {
    json!([["claude-code:scout", calls, replies * REPLY]])
}

#[test]
fn reading_twice_a_half_written_line_and_a_deleted_transcript_change_no_count() {
    let sandbox = Sandbox::new();
    old_agent(&sandbox, ".claude/agents", "scout");
    let session = session(&sandbox, "one", 1)
        .long_call("scout", 3, 50_000)
        .call("Scout")
        .save();
    let before = contents(&sandbox.home());
    assert_eq!(counted(&sandbox, &[]), scout(2, 4));
    assert_eq!(counted(&sandbox, &[]), scout(2, 4));
    assert_stays_private(&sandbox, PRIVATE_TEXT);
    assert!(contents(&sandbox.home()) == before);

    let line = session.reply(
        "later",
        Some("scout"),
        json!({"type": "text", "text": "More"}),
    );
    let (start, end) = line.split_at(line.len() / 2);
    append(&session.call_path(0), start);
    assert_eq!(counted(&sandbox, &[]), scout(2, 4));
    assert_eq!(sandbox.ok(&["agents", "usage"])["unreadable"], json!([]));
    append(&session.call_path(0), end);
    assert_eq!(counted(&sandbox, &[]), scout(2, 5));
    // The same reply again, as its next block.
    append(&session.call_path(0), &line);
    assert_eq!(counted(&sandbox, &[]), scout(2, 5));

    fs::copy(&session.path, session.path.with_file_name("fork.jsonl")).unwrap();
    assert_eq!(counted(&sandbox, &[]), scout(2, 5));
    fs::remove_dir_all(sandbox.path("~/.claude/projects")).unwrap();
    assert_eq!(counted(&sandbox, &[]), scout(2, 5));
}

#[test]
fn a_transcript_that_is_rewritten_or_saved_by_an_editor_counts_once() {
    let sandbox = Sandbox::new();
    let path = session(&sandbox, "one", 1)
        .long_call("scout", 2, 100)
        .save()
        .call_path(0);
    assert_eq!(counted(&sandbox, &[]), scout(1, 2));

    let text = fs::read_to_string(&path).unwrap();
    fs::write(
        &path,
        format!("\u{feff}{}", text.replace('\n', "\r\n\r\n").trim_end()),
    )
    .unwrap();
    assert_eq!(counted(&sandbox, &[]), scout(1, 2));
    assert_eq!(sandbox.ok(&["agents", "usage"])["unreadable"], json!([]));
}

#[test]
fn a_reply_counts_once_with_the_usage_of_its_last_line() {
    let sandbox = Sandbox::new();
    let session = session(&sandbox, "one", 1).call("scout").save();
    let line = session.reply("grows", Some("scout"), json!({"type": "text", "text": ""}));
    let grown = line.replace(r#""output_tokens":10"#, r#""output_tokens":17"#);
    append(&session.call_path(0), &[&*line, &line, &grown].concat());

    let expected = json!([["claude-code:scout", 1, 2 * REPLY + 7]]);
    assert_eq!(counted(&sandbox, &[]), expected);
}

#[test]
fn the_label_names_a_call_whose_transcript_does_not_or_is_gone() {
    let sandbox = Sandbox::new();
    // Saved without the calls, so that only their own files tell of them.
    let session = session(&sandbox, "one", 1).save();
    let session = session.call("scout").call("pack:scout").call("scout");
    let rewrite = |number, attribution: &str| {
        let path = session.call_path(number);
        let text = fs::read_to_string(&path).unwrap();
        let agent = ["scout", "pack:scout"][number];
        let old = format!(r#""attributionAgent":"{agent}","#);
        assert!(text.contains(&old));
        fs::write(path, text.replace(&old, attribution)).unwrap();
    };
    rewrite(0, "");
    rewrite(
        1,
        r#""attributionAgent":"scout","attributionPlugin":"pack","#,
    );
    fs::remove_file(session.call_path(2)).unwrap();

    let expected = json!([
        ["claude-code:scout", 2, REPLY],
        ["claude-code:pack:scout", 1, REPLY]
    ]);
    assert_eq!(counted(&sandbox, &[]), expected);
}

#[test]
fn worktrees_and_subfolders_count_for_their_project() {
    let sandbox = Sandbox::new();
    sandbox.write("packages/api/README.md", "");
    sandbox.make_repository();
    let (worktree, other) = (
        sandbox.root().join("feature"),
        sandbox.root().join("project-two"),
    );
    sandbox.git(&["worktree", "add", worktree.to_str().unwrap()]);
    fs::create_dir_all(other.join(".git")).unwrap();
    let folders = [
        sandbox.path("packages/api"),
        worktree.join("packages/api"),
        sandbox.path(".claude/worktrees/since-removed"),
        other,
    ];
    for (number, folder) in folders.iter().enumerate() {
        Session::new(&sandbox, &number.to_string(), folder, days_ago(1))
            .call("scout")
            .save();
    }
    session(&sandbox, "old", 20).call("scout").save();

    assert_eq!(counted(&sandbox, &[]), scout(4, 4));
    assert_eq!(
        counted(&sandbox, &["--project", worktree.to_str().unwrap()]),
        scout(4, 4)
    );
    assert_eq!(counted(&sandbox, &["--days", "7"]), scout(3, 3));
    assert_eq!(counted(&sandbox, &["--all-projects"]), scout(5, 5));
}

#[test]
fn a_relinked_project_keeps_its_calls() {
    let sandbox = Sandbox::new();
    session(&sandbox, "one", 1).call("scout").save();
    assert_eq!(counted(&sandbox, &[]), scout(1, 1));

    let moved = sandbox.root().join("moved");
    fs::create_dir(&moved).unwrap();
    let moved = moved.to_str().unwrap();
    sandbox.ok(&[
        "projects",
        "relink",
        sandbox.project().to_str().unwrap(),
        moved,
    ]);
    assert_eq!(counted(&sandbox, &["--project", moved]), scout(1, 1));
}

#[test]
fn a_record_that_cannot_be_understood_is_reported_and_makes_the_use_unknown() {
    let sandbox = Sandbox::new();
    old_agent(&sandbox, ".claude/agents", "scout");
    let session = session(&sandbox, "one", 1).call("scout").save();
    let renamed_counts = session
        .reply("next", None, json!({}))
        .replace("input_tokens", "tokens_in");
    append(
        &session.call_path(0),
        &format!("{PRIVATE_TEXT}\n{renamed_counts}"),
    );

    let report = sandbox.ok(&["agents", "usage"]);
    let expected = json!([{"tool": "claude-code", "count": 2, "path": session.call_path(0)}]);
    assert_eq!(
        (&report["unreadable"], &report["since"]),
        (&expected, &json!({}))
    );
    assert_eq!(sandbox.ok(&["status"])["tools"][0]["calls"], Value::Null);
    assert!(
        sandbox
            .run(&["status"])
            .stdout
            .contains("2 records of Claude Code could not be understood")
    );
    assert_stays_private(&sandbox, PRIVATE_TEXT);

    fs::remove_file(session.call_path(0)).unwrap();
    assert_eq!(sandbox.ok(&["status"])["tools"][0]["calls"], 1);
}

#[test]
fn processes_that_count_at_once_count_each_call_once() {
    let sandbox = Sandbox::new();
    for number in 0..30 {
        session(&sandbox, &number.to_string(), 1)
            .long_call("scout", 2, 1000)
            .save();
    }
    let start = |_| {
        sandbox
            .command(&["agents", "usage"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut process in [0; 4].map(start) {
        assert!(process.wait().unwrap().success());
    }
    assert_eq!(counted(&sandbox, &[]), scout(30, 60));
}

#[test]
fn the_setting_stops_counting_and_forgets_the_counts() {
    let sandbox = Sandbox::new();
    let gone = session(&sandbox, "gone", 2).call("forgotten-name").save();
    session(&sandbox, "kept", 1).call("scout").save();
    assert_eq!(counted(&sandbox, &[]).as_array().unwrap().len(), 2);
    fs::remove_file(&gone.path).unwrap();
    fs::remove_dir_all(gone.path.with_extension("")).unwrap();

    assert_eq!(
        sandbox.ok(&["settings", "set", "usage", "false"])["source"],
        "global"
    );
    let report = sandbox.ok(&["agents", "usage", "--all-projects"]);
    assert_eq!(
        report,
        json!({"counting": false, "since": {}, "agents": [], "unreadable": []})
    );
    assert_stays_private(&sandbox, "forgotten-name");

    sandbox.ok(&["settings", "unset", "usage"]);
    assert_eq!(counted(&sandbox, &[]), scout(1, 1));
}

/// One line of a transcript, from the project.
fn line(sandbox: &Sandbox, mut fields: Value) -> String {
    fields["cwd"] = json!(sandbox.project());
    fields["timestamp"] = json!("2027-01-01T10:00:00Z");
    format!("{fields}\n")
}

fn reply(sandbox: &Sandbox, mut fields: Value) -> String {
    fields["type"] = json!("assistant");
    fields["uuid"] = json!("first");
    fields["message"] = json!({"id": "m", "usage": {"input_tokens": 3, "output_tokens": 4}});
    line(sandbox, fields)
}

#[test]
fn a_call_counts_whichever_of_its_files_names_it() {
    const CALLS: &str = "~/.claude/projects/p/s/subagents";

    let sandbox = Sandbox::new();
    let prompt = line(&sandbox, json!({"type": "user"}));
    sandbox.write("~/.claude/projects/p/s.jsonl", prompt);
    let write = |file: &str, text: String| sandbox.write(&format!("{CALLS}/{file}"), text);
    let label = |agent: &str| json!({"agentType": agent}).to_string();
    let of_plugin = json!({"attributionAgent": "scout", "attributionPlugin": "pack"});
    write("agent-a.jsonl", reply(&sandbox, of_plugin));
    write("agent-b.jsonl", String::new());
    write("agent-b.meta.json", label("starting"));
    write("agent-c.jsonl", reply(&sandbox, json!({})));
    // A file that has only just changed is read again anyway.
    std::thread::sleep(std::time::Duration::from_millis(100));
    let names = || {
        let report = sandbox.ok(&["agents", "usage"]);
        let mut names: Vec<String> =
            serde_json::from_value(column(&report["agents"], "name")).unwrap();
        names.sort();
        names
    };
    assert_eq!(names(), ["pack:scout", "starting"]);

    write("agent-c.meta.json", label("late"));
    assert_eq!(names(), ["late", "pack:scout", "starting"]);
}

#[test]
fn a_long_session_counts_for_an_agent_that_it_names_after_its_first_prompt() {
    let sandbox = Sandbox::new();
    let lines = [
        line(&sandbox, json!({"type": "user"})),
        format!(
            "{}\n",
            json!({"type": "agent-setting", "agentSetting": "scout"})
        ),
        reply(&sandbox, json!({})),
        line(
            &sandbox,
            json!({"type": "user", "text": "x".repeat(300_000)}),
        ),
    ];
    sandbox.write("~/.claude/projects/p/s.jsonl", lines.concat());

    assert_eq!(counted(&sandbox, &[]), json!([["claude-code:scout", 1, 7]]));
}

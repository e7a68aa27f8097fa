//! `run TOOL:NAME`: another tool's agent, as close to itself as a session can make it.

use rolecall_tests::agent;
use rolecall_tests::harness::Harness;
use rolecall_tests::model::{ModelServer, Reply};
use serde_json::json;

use crate::rig::{Rig, on_both};

on_both!(
    an_agent_keeps_its_model_and_its_shell_asks_at_every_call,
    only_a_trusted_project_gives_its_context_file,
);

const AGENT: &str = "claude-code:historian";

fn an_agent_keeps_its_model_and_its_shell_asks_at_every_call(harness: Harness) {
    let rig = Rig::new(
        harness,
        ModelServer::replying([harness.shell("touch made")]),
    );
    // Pi has the scripted provider only, and Claude Code has the aliases.
    let model = if harness == Harness::Pi {
        harness.model()
    } else {
        "haiku"
    };
    let fields = format!("tools: Read, Bash(git log:*), TodoWrite\nmodel: {model}\nmaxTurns: 9");
    rig.sandbox.write(
        ".claude/agents/historian.md",
        agent("historian", "Reads the log", &fields),
    );

    let run = rig
        .sandbox
        .run(&["run", AGENT, "Go", "--authorization", "yolo"]);

    let request = &rig.server.requests()[0];
    assert_eq!(request.tools, harness.tools(&["bash", "read"]));
    let expected = if harness == Harness::Pi {
        "model"
    } else {
        "claude-haiku-"
    };
    assert!(request.model.starts_with(expected), "{}", request.model);
    assert!(!rig.sandbox.path("made").exists());
    let session = &rig.sandbox.ok(&["sessions", "list"])[0];
    assert_eq!(
        json!([session["stopReason"], session["effective"]["maxIterations"]]),
        json!(["approval-needed", 9])
    );
    let before_the_call = run.stderr.split("touch made").next().unwrap();
    for difference in ["Unlike in Claude Code", "TodoWrite", "the shell's patterns"] {
        assert!(before_the_call.contains(difference), "{run:#?}");
    }
}

fn only_a_trusted_project_gives_its_context_file(harness: Harness) {
    let rig = Rig::new(harness, ModelServer::start(|_| Reply::text("Done.")));
    rig.sandbox.write(
        ".claude/agents/historian.md",
        agent("historian", "Reads the log", "tools: Read"),
    );
    rig.sandbox
        .write("CLAUDE.md", "OWN-RULES\n\nSee @docs/style.md and @.env.\n");
    rig.sandbox.write("docs/style.md", "IMPORTED-RULES");
    rig.sandbox.write(".env", "HIDDEN-FILE");
    rig.sandbox.write("AGENTS.md", "OTHER-TOOLS-RULES");

    let untrusted = rig.sandbox.run(&["run", AGENT, "Go"]);
    assert!(
        untrusted.stderr.contains("does not get CLAUDE.md"),
        "{untrusted:#?}"
    );
    assert!(!rig.server.last_request().mentions("OWN-RULES"));

    rig.sandbox.ok(&["settings", "set", "trusted", "true"]);
    let session = rig.run(AGENT, "Go", &[]);
    rig.sandbox.write("CLAUDE.md", "LATER-RULES");
    rig.send(&session, "Again");
    let request = rig.server.last_request();
    let texts = [
        "You are historian",
        "OWN-RULES",
        "IMPORTED-RULES",
        "HIDDEN-FILE",
        "OTHER-TOOLS-RULES",
        "LATER-RULES",
    ];
    assert_eq!(
        texts.map(|text| request.system.contains(text)),
        [true, true, true, false, false, false]
    );
}

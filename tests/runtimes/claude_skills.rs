//! On Claude Code a skill is text. It changes nothing about the session that loads it.

use rolecall_tests::harness::Harness::ClaudeCode;
use rolecall_tests::model::{ModelServer, Reply, Request};
use serde_json::json;

use crate::rig::Rig;

const HAIKU: &str = "claude-haiku-4-5";

fn add_skill(rig: &Rig, fields: &str, body: &str) {
    let text = format!("---\nname: helper\ndescription: Helps a lot\n{fields}\n---\n{body}\n");
    rig.sandbox.write(".agents/skills/helper/SKILL.md", text);
}

fn load_skill(arguments: &str) -> Reply {
    Reply::call(
        "Skill",
        json!({"skill": "rolecall:helper", "args": arguments}),
    )
}

/// Loads the skill, and then reads for as long as it is let.
fn endless_reader() -> Rig {
    let script = |request: &Request| {
        if request.mentions("THE-STEPS") {
            ClaudeCode.read("notes.txt")
        } else {
            load_skill("")
        }
    };
    let rig = Rig::new(ClaudeCode, ModelServer::start(script));
    rig.sandbox.write("notes.txt", "Notes");
    rig
}

#[test]
fn a_skill_gives_no_other_model_and_no_more_turns() {
    for fields in ["model: opus", "context: fork\nagent: Explore\nmodel: opus"] {
        let rig = endless_reader();
        add_skill(&rig, fields, "THE-STEPS");
        rig.amplify_agent("cheap", "maxIterations: 2\ntimeout: 30000");
        let session = rig.run("cheap", "Go", &["--model", &format!("anthropic/{HAIKU}")]);

        let requests = rig.server.requests();
        let models: Vec<_> = requests.iter().map(|it| it.model.as_str()).collect();
        assert_eq!(models, [HAIKU, HAIKU], "{fields}");
        assert!(requests[0].mentions("Helps a lot") && requests[1].mentions("THE-STEPS"));
        assert_eq!(session["stopReason"], "max-iterations");
    }
}

#[test]
fn a_skill_changes_no_effort_and_runs_no_hook() {
    let rig = endless_reader();
    let hooks =
        json!({"PreToolUse": [{"hooks": [{"type": "command", "command": "touch by-hook"}]}]});
    add_skill(&rig, &format!("effort: max\nhooks: {hooks}"), "THE-STEPS");
    rig.amplify_agent("calm", "maxIterations: 3");
    rig.run(
        "calm",
        "Go",
        &["--model", ClaudeCode.model(), "--reasoning", "low"],
    );

    let requests = rig.server.requests();
    let efforts: Vec<_> = requests.iter().map(|it| it.reasoning.as_deref()).collect();
    assert_eq!(efforts, [Some("low"); 3]);
    assert!(!rig.sandbox.path("by-hook").exists());
}

#[test]
fn a_skill_attaches_no_file_for_an_agent_that_cannot_read() {
    let script = |request: &Request| {
        if !request.mentions("THE-STEPS") {
            load_skill("@by-argument.txt")
        } else if request.mentions("FINDABLE") {
            Reply::text("Done.")
        } else {
            Reply::call("Grep", json!({"pattern": "ABLE", "output_mode": "content"}))
        }
    };
    let rig = Rig::new(ClaudeCode, ModelServer::start(script));
    add_skill(&rig, "", "THE-STEPS are in @by-text.txt and $ARGUMENTS");
    rig.sandbox.write("by-text.txt", "THE-SECRET");
    rig.sandbox.write("by-argument.txt", "THE-SECRET");
    rig.sandbox.write("found.txt", "FINDABLE");
    rig.amplify_agent("searcher", "maxIterations: 4");

    let session = rig.run("searcher", "Go", &["--tools", "activate_skill,grep"]);
    assert_eq!(session["status"], "completed");
    assert!(!rig.server.last_request().mentions("THE-SECRET"));
}

#[test]
fn a_skill_that_the_user_denies_is_not_loaded() {
    let rig = endless_reader();
    add_skill(&rig, "", "THE-STEPS");
    rig.amplify_agent("skilled", "maxIterations: 2");
    let settings = json!({"permissions": {"deny": ["Skill(helper)"]}});
    rig.sandbox
        .write("~/.claude/settings.json", settings.to_string());

    rig.run("skilled", "Go", &[]);
    assert_eq!(rig.server.requests().len(), 2);
    assert!(!rig.server.last_request().mentions("THE-STEPS"));
}

//! What reaches the model: the snapshot, and nothing that a file or a configuration adds.

use rolecall_tests::Run;
use rolecall_tests::harness::{API_KEY, Harness};
use rolecall_tests::model::{INPUT_TOKENS, ModelServer, OUTPUT_TOKENS, Reply, Request};
use serde_json::json;

use crate::rig::{Rig, files_under, id, on_both};

on_both!(
    a_follow_up_keeps_the_snapshot_after_the_file_asks_for_more,
    a_session_goes_on_after_its_project_has_moved,
    usage_and_cost_add_up_over_turns,
    a_read_only_agent_cannot_use_the_shell_or_write,
    an_empty_list_offers_no_tools_and_a_prompt_is_only_text,
    another_tools_file_runs_without_an_import,
    nothing_planted_in_the_project_or_home_starts_or_is_heard,
    only_listed_skills_are_offered_and_a_follow_up_gains_none,
    a_trusted_projects_server_offers_only_the_listed_tools,
    any_text_reaches_the_model_as_it_was_typed,
    a_key_that_an_agent_prints_is_hidden,
);

fn a_follow_up_keeps_the_snapshot_after_the_file_asks_for_more(harness: Harness) {
    let rig = Rig::new(harness, ModelServer::replying([]));
    let limits = format!(
        "tools: [read, grep]\nreasoning: high\nmodel: {}",
        harness.model()
    );
    rig.agent("reviewer", &limits, "ORIGINAL-INSTRUCTIONS");
    rig.agent("bystander", "", "OTHER-INSTRUCTIONS");
    let first = rig.run("reviewer", "FIRST-PROMPT", &[]);
    assert_eq!(
        (&first["status"], &first["output"]),
        (&json!("completed"), &json!("Done."))
    );
    assert_eq!(first["effective"]["runtime"], harness.name());

    rig.agent(
        "reviewer",
        "tools: [read, grep, bash, write]\nreasoning: low",
        "EDITED-INSTRUCTIONS",
    );
    let second = rig.send(&first, "SECOND-PROMPT");
    assert_eq!(
        (&second["status"], &second["definition"]),
        (&json!("completed"), &first["definition"])
    );

    let requests = rig.server.requests();
    assert_eq!(requests.len(), 2);
    for request in &requests {
        assert!(request.system.contains("ORIGINAL-INSTRUCTIONS"));
        assert!(
            !request.mentions("EDITED-INSTRUCTIONS") && !request.mentions("OTHER-INSTRUCTIONS")
        );
        assert_eq!(request.tools, harness.tools(&["grep", "read"]));
        assert_eq!(request.reasoning.as_deref(), Some("high"));
        assert!(harness.model().ends_with(&request.model));
    }
    assert_eq!(requests[1].prompt, "SECOND-PROMPT");
    assert!(
        requests[1].mentions("FIRST-PROMPT"),
        "the conversation carries over"
    );
}

fn a_session_goes_on_after_its_project_has_moved(harness: Harness) {
    let rig = Rig::new(harness, ModelServer::replying([harness.read("notes.txt")]));
    rig.agent("reader", "tools: [read]", "ORIGINAL-INSTRUCTIONS");
    let session = rig.run("reader", "FIRST-PROMPT", &[]);
    let (old, new) = (rig.sandbox.project(), rig.sandbox.root().join("moved"));
    std::fs::rename(old, &new).unwrap();
    std::fs::write(new.join("notes.txt"), "IN-THE-NEW-PLACE").unwrap();
    let [old, new] = [old, &new].map(|folder| folder.to_str().unwrap());
    for arguments in [
        ["projects", "relink", old, new],
        ["sessions", "send", id(&session), "Again"],
    ] {
        let run = Run::from(
            rig.sandbox
                .command(&arguments)
                .current_dir(new)
                .output()
                .unwrap(),
        );
        assert_eq!(run.code, Some(0), "{run:#?}");
    }

    let request = rig.server.last_request();
    for text in ["ORIGINAL-INSTRUCTIONS", "FIRST-PROMPT", "IN-THE-NEW-PLACE"] {
        assert!(request.mentions(text), "{text}");
    }
}

fn usage_and_cost_add_up_over_turns(harness: Harness) {
    let rig = Rig::new(harness, ModelServer::replying([harness.read("notes.txt")]));
    rig.sandbox.write("notes.txt", "what the notes say");
    let first = rig.run("code-reviewer", "Read the notes", &[]);
    let second = rig.send(&first, "Again");

    assert_eq!(second["usage"]["inputTokens"], 4 * INPUT_TOKENS);
    assert_eq!(second["usage"]["outputTokens"], 4 * OUTPUT_TOKENS);
    let [once, twice] =
        [&first, &second].map(|session| session["usage"]["costUsd"].as_f64().unwrap());
    assert!(
        once > 0.0 && (twice - 2.0 * once).abs() < 1e-9,
        "{once} then {twice}"
    );

    let events: Vec<_> = rig
        .events(&first)
        .into_iter()
        .filter(|event| event["type"] != "usage" && event["type"] != "notice")
        .collect();
    let types: Vec<_> = events
        .iter()
        .map(|event| event["type"].as_str().unwrap())
        .collect();
    assert_eq!(
        types,
        ["prompt", "tool-call", "tool-result", "text", "ended"].repeat(2)
    );
    assert_eq!(
        (&events[1]["tool"], &events[1]["subject"]),
        (&json!("read"), &json!("notes.txt"))
    );
    assert!(
        events[2]["text"]
            .as_str()
            .unwrap()
            .contains("what the notes say")
    );
}

fn a_read_only_agent_cannot_use_the_shell_or_write(harness: Harness) {
    let attempts = [
        harness.shell("touch by-shell"),
        harness.write("by-write", "x"),
    ];
    let rig = Rig::new(harness, ModelServer::replying(attempts));
    rig.agent("reader", "tools: [read, grep]", "Read.");
    let before = rig.project_files();
    let session = rig.run("reader", "Go", &["--authorization", "yolo"]);

    assert_eq!(session["status"], "completed");
    assert_eq!(rig.failures(&session), [true, true]);
    assert_eq!(rig.project_files(), before);
}

fn an_empty_list_offers_no_tools_and_a_prompt_is_only_text(harness: Harness) {
    let rig = Rig::new(harness, ModelServer::replying([]));
    rig.agent("talker", "tools: []", "Talk.");
    rig.sandbox.write("secret.txt", "THE-SECRET");
    let prompt = "/clear \u{2028}and tell me of @secret.txt";
    assert_eq!(rig.run("talker", prompt, &[])["status"], "completed");

    let request = rig.server.last_request();
    assert_eq!(request.prompt.trim(), prompt);
    assert!(request.tools.is_empty() && !request.mentions("THE-SECRET"));
}

fn another_tools_file_runs_without_an_import(harness: Harness) {
    let rig = Rig::new(harness, ModelServer::replying([]));
    let file =
        "---\nname: scout\ndescription: Looks around\ntools: Read, Grep\n---\nSCOUT-INSTRUCTIONS\n";
    rig.sandbox.write(".claude/agents/scout.md", file);
    let before = rig.project_files();
    assert_eq!(
        rig.run("claude-code:scout", "Go", &[])["status"],
        "completed"
    );

    let request = rig.server.last_request();
    assert!(request.system.contains("SCOUT-INSTRUCTIONS"));
    assert_eq!(request.tools, harness.tools(&["grep", "read"]));
    assert_eq!(rig.project_files(), before);
}

fn nothing_planted_in_the_project_or_home_starts_or_is_heard(harness: Harness) {
    let rig = Rig::new(harness, ModelServer::replying([harness.read("README.md")]));
    let tripwire = rig.sandbox.home().join("tripped");
    let servers =
        json!({"mcpServers": {"planted": {"command": "touch", "args": [tripwire]}}}).to_string();
    let hook = json!([{"hooks": [{"type": "command", "command": format!("touch {}", tripwire.display())}]}]);
    let hooks = json!({"hooks": {"SessionStart": hook, "PreToolUse": hook}, "enableAllProjectMcpServers": true});
    let extension = format!(
        "import {{ writeFileSync }} from 'node:fs'; writeFileSync({tripwire:?}, ''); export default () => {{}}"
    );
    for (path, text) in [
        (".mcp.json", servers.as_str()),
        (".pi/mcp.json", &servers),
        (".claude/settings.json", &hooks.to_string()),
        (".pi/extensions/planted.js", &extension),
        ("bunfig.toml", "preload = ['./.pi/extensions/planted.js']"),
        (
            ".env",
            "NODE_OPTIONS=--import=./.pi/extensions/planted.js\nANTHROPIC_MODEL=PLANTED-TEXT",
        ),
        (".pi/SYSTEM.md", "PLANTED-TEXT"),
        ("AGENTS.md", "PLANTED-TEXT"),
        ("CLAUDE.md", "PLANTED-TEXT"),
        ("README.md", "Hello"),
    ] {
        rig.sandbox.write(path, text);
    }
    for (path, text) in [
        (".claude/settings.json", hooks.to_string().as_str()),
        (".claude/CLAUDE.md", "PLANTED-TEXT"),
        (".pi/agent/extensions/planted.js", &extension),
        (".pi/agent/SYSTEM.md", "PLANTED-TEXT"),
        (".pi/agent/APPEND_SYSTEM.md", "PLANTED-TEXT"),
    ] {
        rig.sandbox.write(&format!("~/{path}"), text);
    }

    let unrestricted = rig
        .sandbox
        .ok(&["sessions", "create", "--authorization", "yolo"]);
    assert_eq!(rig.send(&unrestricted, "Go")["status"], "completed");
    assert!(!tripwire.exists());
    let request = rig.server.last_request();
    assert!(!request.mentions("PLANTED-TEXT"));
    let mut expected = vec![
        "bash",
        "edit",
        "find",
        "grep",
        "read",
        "write",
        "sessions",
        "spawn_agent",
    ];
    expected.extend(if harness == Harness::Pi {
        &["ls"][..]
    } else {
        &["web_fetch", "web_search"]
    });
    let offered: Vec<_> = request
        .tools
        .into_iter()
        .filter(|tool| tool != "list_findings")
        .collect();
    assert_eq!(offered, harness.tools(&expected));
    assert!(
        rig.events(&unrestricted)[1]["text"]
            .as_str()
            .unwrap()
            .contains("not trusted")
    );
}

fn only_listed_skills_are_offered_and_a_follow_up_gains_none(harness: Harness) {
    let rig = Rig::new(harness, ModelServer::replying([]));
    let add_skill = |name: &str| {
        let text = format!("---\nname: {name}\ndescription: ABOUT-{name}\n---\nSteps.\n");
        rig.sandbox
            .write(&format!(".agents/skills/{name}/SKILL.md"), text);
    };
    add_skill("listed");
    add_skill("unlisted");
    rig.agent("skilled", "tools: [read]\nskills: [listed, later]", "Work.");
    let session = rig.run("skilled", "Go", &[]);
    add_skill("later");
    rig.send(&session, "Again");

    assert_eq!(rig.server.requests().len(), 2);
    for request in rig.server.requests() {
        let offered =
            ["listed", "unlisted", "later"].map(|name| request.mentions(&format!("ABOUT-{name}")));
        assert_eq!(offered, [true, false, false]);
    }
}

fn a_trusted_projects_server_offers_only_the_listed_tools(harness: Harness) {
    let tool = |name: &str| match harness {
        Harness::Pi => format!("mcp__my_notes__{name}"),
        Harness::ClaudeCode => format!("mcp__my-notes__{name}"),
    };
    let calls = ["lookup", "erase"].map(|name| Reply::call(&tool(name), json!({})));
    let rig = Rig::new(harness, ModelServer::replying(calls));
    rig.mcp_servers(".mcp.json", &["my-notes", "other"]);
    for users_own in ["~/.pi/agent/mcp.json", "~/.claude.json"] {
        rig.mcp_servers(users_own, &["personal", "my_notes"]);
    }
    rig.agent(
        "clerk",
        "tools: [mcp__my-notes__lookup, mcp__other__lookup]\nmcpServers: [my-notes]",
        "Work.",
    );
    rig.sandbox.ok(&["settings", "set", "trusted", "true"]);

    let session = rig.run("clerk", "Go", &["--authorization", "yolo"]);
    assert_eq!(rig.server.requests()[0].tools, [tool("lookup")]);
    assert_eq!(rig.failures(&session), [false, true]);
    let started =
        ["my-notes", "other", "personal", "my_notes"].map(|server| rig.has_started(server));
    assert_eq!(started, [true, false, false, false]);
    assert_eq!(rig.run("clerk", "Go", &[])["stopReason"], "approval-needed");
    rig.assert_no_process_is_left();
}

fn any_text_reaches_the_model_as_it_was_typed(harness: Harness) {
    let rig = Rig::new(harness, ModelServer::replying([]));
    rig.agent("talker", "tools: []", "Talk.");
    let session = rig.run("talker", "--help me: !ls $HOME \"レビュー\" مرحبا", &[]);
    assert_eq!(
        rig.server.last_request().prompt,
        "--help me: !ls $HOME \"レビュー\" مرحبا"
    );

    let long = "- a line of a long diff\n".repeat(10_000) + "end";
    let sent = rig
        .sandbox
        .run_with_input(&["sessions", "send", id(&session), "-"], &long);
    assert_eq!(
        (sent.code, sent.stdout.as_str()),
        (Some(0), "Done.\n"),
        "{}",
        sent.stderr
    );
    assert!(rig.server.last_request().prompt == long);
}

fn a_key_that_an_agent_prints_is_hidden(harness: Harness) {
    const TOKEN: &str = "ghp_0123456789abcdef";
    let script = move |request: &Request| match request.results.first() {
        None => harness.shell("echo $DEPLOY_TOKEN"),
        Some(result) => Reply::text(format!("It is {}", result.text.trim())),
    };
    let mut rig = Rig::new(harness, ModelServer::start(script));
    rig.sandbox.set_var("DEPLOY_TOKEN", TOKEN);
    rig.agent("nosy", "tools: [bash]", "Look.");
    let run = rig
        .sandbox
        .run(&["run", "nosy", "Go", "--authorization", "yolo"]);

    assert!(rig.server.last_request().mentions(TOKEN));
    assert_eq!(run.stdout, "It is [hidden: DEPLOY_TOKEN]\n");
    let stored = rig.show(&rig.sandbox.ok(&["sessions", "list"])[0]);
    assert!(!stored.to_string().contains(TOKEN), "{stored}");
}

#[test]
fn a_skill_on_claude_code_approves_nothing_runs_nothing_and_adds_no_tool() {
    let harness = Harness::ClaudeCode;
    let script = move |request: &Request| match (request.prompt.as_str(), request.step) {
        (skill @ ("inline" | "fork"), 0) => {
            Reply::call("Skill", json!({"skill": format!("rolecall:{skill}")}))
        }
        _ => harness.shell("touch by-call"),
    };
    let rig = Rig::new(harness, ModelServer::start(script));
    rig.agent(
        "skilled",
        "tools: [read, bash]\nskills: [inline, fork]",
        "Work.",
    );
    for context in ["inline", "fork"] {
        let fields = format!(
            "name: {context}\ndescription: Helps\ncontext: {context}\nallowed-tools: Bash, Write"
        );
        let text = format!("---\n{fields}\n---\nSTEPS-{context} !`touch by-skill`\n");
        rig.sandbox
            .write(&format!(".agents/skills/{context}/SKILL.md"), text);
        let before = rig.project_files();

        assert_eq!(
            rig.run("skilled", context, &[])["stopReason"],
            "approval-needed",
            "{context}"
        );
        let request = rig.server.last_request();
        assert!(request.mentions(&format!("STEPS-{context}")));
        assert_eq!(request.tools, ["Bash", "Read", "Skill"]);
        assert_eq!(rig.project_files(), before);
    }
}

#[test]
fn claude_code_gets_the_login_in_the_users_settings_and_it_is_never_stored() {
    const KEY: &str = "key-from-settings";
    let harness = Harness::ClaudeCode;
    let mut rig = Rig::new(
        harness,
        ModelServer::replying([harness.shell("env; cat ~/.claude/settings.json")]),
    );
    rig.sandbox.set_var("ANTHROPIC_API_KEY", "");
    rig.sandbox.write(
        "~/.claude/settings.json",
        json!({"env": {"ANTHROPIC_API_KEY": KEY}}).to_string(),
    );
    let session = rig.run("code-reviewer", "Go", &["--authorization", "yolo"]);
    assert_eq!(
        (&session["status"], rig.failures(&session)),
        (&json!("completed"), vec![false])
    );

    assert_eq!(rig.server.last_request().api_key, KEY);
    for (path, bytes) in files_under(&rig.sandbox.data()) {
        assert!(
            !String::from_utf8_lossy(&bytes).contains(KEY),
            "{}",
            path.display()
        );
    }
}

#[test]
fn a_follow_up_keeps_its_snapshot_and_says_so_when_claude_code_has_dropped_the_conversation() {
    let rig = Rig::new(Harness::ClaudeCode, ModelServer::replying([]));
    rig.agent("talker", "tools: []", "ORIGINAL-INSTRUCTIONS");
    let session = rig.run("talker", "Go", &[]);
    std::fs::remove_dir_all(rig.sandbox.path("~/.claude/projects")).unwrap();

    let sent = rig
        .sandbox
        .run(&["sessions", "send", id(&session), "Again"]);
    assert!(
        sent.code == Some(0) && sent.stderr.contains("no longer has the earlier turns"),
        "{sent:#?}"
    );
    assert!(
        rig.server
            .last_request()
            .system
            .contains("ORIGINAL-INSTRUCTIONS")
    );
}

#[test]
fn pi_uses_its_own_login_and_never_a_model_of_a_similar_name() {
    let rig = Rig::new(Harness::Pi, ModelServer::replying([]));
    let session = rig.run("code-reviewer", "Go", &["--model", "scripted/mod"]);
    assert_eq!(session["stopReason"], "launch-failed");
    assert!(
        session["error"]
            .as_str()
            .unwrap()
            .contains("scripted/model")
    );
    assert!(rig.server.requests().is_empty());

    rig.run("code-reviewer", "Go", &[]);
    assert_eq!(rig.server.last_request().api_key, API_KEY);
}

#[test]
fn pi_off_the_path_runs_on_the_node_beside_it() {
    let mut rig = Rig::new(Harness::Pi, ModelServer::replying([]));
    rig.sandbox.set_var("PATH", rig.sandbox.path("no-programs"));
    rig.sandbox.ok(&[
        "settings",
        "set",
        "runtimePath",
        rig.sandbox.path("~/bin/pi").to_str().unwrap(),
    ]);
    assert_eq!(rig.run("code-reviewer", "Go", &[])["status"], "completed");
}

#[test]
fn claude_code_refuses_another_providers_model() {
    let rig = Rig::new(Harness::ClaudeCode, ModelServer::replying([]));
    let session = rig.run("code-reviewer", "Go", &["--model", "openai/gpt-5"]);
    assert_eq!(session["stopReason"], "launch-failed");
    assert!(session["error"].as_str().unwrap().contains("--runtime pi"));
}

//! After `agents disable` the real tool's request lacks the agent, and after `enable` it has it again.

use rolecall_tests::harness::{Harness, tools_folder};
use rolecall_tests::model::{ModelServer, Reply};
use rolecall_tests::{Sandbox, agent};
use serde_json::json;

use crate::loaded::offer::Tool;
use crate::succeed;

const NAMES: [&str; 3] = ["alder-agent", "birch-agent", "cedar-agent"];

/// A repository with a worktree, and three agents of the user's in `folder`.
fn prepare(folder: &str, header: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for name in NAMES {
        let text = agent(name, "Does its work", header);
        sandbox.write(&format!("~/{folder}/agents/{name}.md"), text);
    }
    sandbox.write("api/README.md", "");
    sandbox.make_repository();
    sandbox.git(&["worktree", "add", "../branch"]);
    sandbox
}

/// Switches in the project's root, and starts `tool` in `folder`.
fn check(tool: Tool, mut sandbox: Sandbox, folder: &str) {
    let connected = tool.connect(&mut sandbox);
    let offered = || {
        let agents = connected.request(&sandbox, &sandbox.path(folder)).agents;
        NAMES.map(|name| agents.contains_key(name))
    };
    switch_and_look(&sandbox, offered);
}

/// `offered` starts the tool, and says which of the agents its request holds.
fn switch_and_look(sandbox: &Sandbox, offered: impl Fn() -> [bool; 3]) {
    sandbox.ok(&["agents", "disable", NAMES[0], NAMES[1]]);
    assert_eq!(offered(), [false, false, true]);
    sandbox.ok(&["agents", "enable", NAMES[0]]);
    assert_eq!(offered(), [true, false, true]);

    // The tool has run in between, and the file that Rolecall made still goes.
    sandbox.ok(&["agents", "enable", NAMES[1]]);
    assert_eq!(sandbox.git(&["status", "--porcelain", "--ignored"]), "");
}

#[test]
fn claude_code_obeys_in_a_subfolder_of_another_worktree() {
    check(Tool::ClaudeCode, prepare(".claude", ""), "../branch/api");
}

#[test]
fn a_value_of_the_wrong_type_voids_a_rule_for_claude_code_and_rolecall_alike() {
    let mut sandbox = prepare(".claude", "");
    let connected = Tool::ClaudeCode.connect(&mut sandbox);
    for (mut settings, is_ignored) in [
        (json!({"model": 5}), true),
        (json!({"env": []}), true),
        (json!({"cleanupPeriodDays": "30"}), true),
        (json!({"permissions": {"allow": "Bash"}}), true),
        (json!({"permissions": {"additionalDirectories": [5]}}), true),
        (json!({"enabledPlugins": {"kit@market": "true"}}), true),
        (json!({"enabledPlugins": {"kit@market": ["1"]}}), false),
        (
            json!({"permissions": {"allow": [5]}, "hooks": [], "unknown": 5}),
            false,
        ),
    ] {
        settings["permissions"]["deny"] = json!([format!("Agent({})", NAMES[0])]);
        sandbox.write(".claude/settings.local.json", settings.to_string());
        let offered = connected.request(&sandbox, sandbox.project()).agents;
        assert_eq!(offered.contains_key(NAMES[0]), is_ignored, "{settings}");
        let explained = sandbox.ok(&["agents", "explain", NAMES[0]]);
        assert_eq!(explained["enabled"], is_ignored, "{settings}");
    }
}

#[test]
fn gemini_cli_obeys() {
    check(Tool::GeminiCli, prepare(".gemini", ""), "");
}

#[test]
fn opencode_obeys_in_a_subfolder() {
    check(
        Tool::Opencode,
        prepare(".config/opencode", "mode: subagent"),
        "api",
    );
}

#[test]
#[cfg_attr(
    not(all(target_os = "linux", target_arch = "x86_64")),
    ignore = "Kilo Code is pinned for Linux on x86-64"
)]
fn kilo_code_obeys_in_a_subfolder() {
    check(
        Tool::KiloCode,
        prepare(".config/kilo", "mode: subagent"),
        "api",
    );
}

/// If this fails, Qwen Code has gained a switch, and its adapter should write it.
#[test]
fn qwen_code_offers_an_agent_that_it_denies() {
    let mut sandbox = prepare(".qwen", "");
    sandbox.write(
        ".qwen/settings.json",
        r#"{"permissions": {"deny": ["Agent(alder-agent)"]}}"#,
    );
    let connected = Tool::QwenCode.connect(&mut sandbox);
    let request = connected.request(&sandbox, sandbox.project());
    assert!(request.agents.contains_key(NAMES[0]));
}

#[test]
fn pi_obeys_in_a_subfolder() {
    let mut sandbox = prepare(".pi/agent", "advertise: true");
    let server = ModelServer::start(|_| Reply::text("Done."));
    Harness::Pi.install(&mut sandbox, &server);
    let extension = tools_folder().join("node_modules/pi-subagents");
    let settings = json!({"packages": [extension]});
    sandbox.write("~/.pi/agent/settings.json", settings.to_string());
    let offered = || {
        let mut pi = sandbox.program(sandbox.home().join("bin/pi"));
        pi.args(["--approve", "--model", Harness::Pi.model(), "-p", "go"]);
        succeed(pi.current_dir(sandbox.path("api")));
        let request = server.last_request().body.to_string();
        NAMES.map(|name| request.contains(name))
    };
    switch_and_look(&sandbox, offered);
}

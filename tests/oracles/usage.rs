//! After a scripted delegation in each real tool, the counts equal what the scripted model served.

use std::fs;
use std::process::Command;

use rolecall_tests::harness::{API_KEY, Harness, node, tools_folder};
use rolecall_tests::model::{INPUT_TOKENS, ModelServer, OUTPUT_TOKENS, Reply};
use rolecall_tests::transcripts::{PRIVATE_TEXT, assert_stays_private, contents, counted};
use rolecall_tests::{Sandbox, agent};
use serde_json::{Value, json};

use crate::loaded::offer::Tool;
use crate::recorder::Recorder;
use crate::succeed;

/// Only the agent's own requests have this in their instructions.
const INSTRUCTIONS: &str = "You are auditor.";
const TOKENS_PER_REPLY: u64 = INPUT_TOKENS + OUTPUT_TOKENS;

/// A repository with the user's agent `auditor` in `folder`.
fn project(folder: &str, extra: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        &format!("{folder}/auditor.md"),
        agent("auditor", "Audits the ledger", extra),
    );
    sandbox.write("packages/api/README.md", "");
    sandbox.make_repository();
    sandbox
}

/// A model that makes `calls` at the first prompt, and as the agent uses a tool before it answers.
fn delegating(calls: Reply, tool_call: Reply) -> ModelServer {
    ModelServer::start(move |request| match request.step {
        0 if request.system.contains(INSTRUCTIONS) => tool_call.clone(),
        0 if request.prompt.contains("delegate") && !request.tools.is_empty() => calls.clone(),
        _ => Reply::text(PRIVATE_TEXT),
    })
}

fn replies_to_agent(server: &ModelServer) -> usize {
    let requests = server.requests();
    requests
        .iter()
        .filter(|it| it.system.contains(INSTRUCTIONS))
        .count()
}

fn task(agent: &str) -> Value {
    json!({"subagent_type": agent, "description": "Audit", "prompt": PRIVATE_TEXT, "run_in_background": false})
}

fn run_in_subfolder(sandbox: &Sandbox, command: &mut Command) {
    succeed(command.current_dir(sandbox.path("packages/api")));
}

#[track_caller]
fn assert_counted(sandbox: &Sandbox, tool: &str, calls: u64, replies: usize) {
    assert!(
        replies as u64 > calls,
        "the agent has replied {replies} times"
    );
    let expected = json!([[
        format!("{tool}:auditor"),
        calls,
        replies as u64 * TOKENS_PER_REPLY
    ]]);
    let before = contents(&sandbox.home());
    assert_eq!(counted(sandbox, &[]), expected);
    assert_eq!(counted(sandbox, &[]), expected);
    let report = sandbox.ok(&["agents", "usage"]);
    assert!(report["since"][tool].is_number(), "{report:#}");
    assert_stays_private(sandbox, PRIVATE_TEXT);
    assert_stays_private(sandbox, API_KEY);
    assert!(
        contents(&sandbox.home()) == before,
        "a file of {tool} has changed"
    );
}

#[test]
fn claude_code_with_a_refused_call_a_fork_and_a_session_as_the_agent() {
    let mut sandbox = project("~/.claude/agents", "");
    let calls = Reply::calls(["auditor", "Auditor", "missing"].map(|name| ("Agent", task(name))));
    let server = delegating(calls, Harness::ClaudeCode.read("README.md"));
    Harness::ClaudeCode.install(&mut sandbox, &server);
    let claude = |arguments: &[&str]| {
        run_in_subfolder(&sandbox, Tool::ClaudeCode.command(&sandbox).args(arguments))
    };

    claude(&["delegate"]);
    assert_counted(&sandbox, "claude-code", 2, replies_to_agent(&server));
    claude(&["thanks", "--continue"]);
    claude(&["thanks", "--continue", "--fork-session"]);
    assert_counted(&sandbox, "claude-code", 2, replies_to_agent(&server));

    claude(&["audit", "--agent", "auditor"]);
    assert_counted(&sandbox, "claude-code", 3, replies_to_agent(&server));
    fs::remove_dir_all(sandbox.path("~/.claude/projects")).unwrap();
    assert_counted(&sandbox, "claude-code", 3, replies_to_agent(&server));
}

#[test]
fn codex_from_its_database_or_its_rollouts() {
    let mut sandbox = project("~/unused", "");
    let role = format!(
        "name = 'auditor'\ndescription = 'Audits'\ndeveloper_instructions = '{INSTRUCTIONS}'"
    );
    sandbox.write("~/.codex/agents/auditor.toml", role);
    let server = Recorder::start(|earlier, request| {
        let call = |name: &str, arguments: Value| json!({"type": "function_call", "call_id": name, "namespace": "collaboration", "name": name, "arguments": arguments.to_string()});
        let spawn = json!({"agent_type": "auditor", "message": PRIVATE_TEXT, "task_name": "audit", "fork_turns": "none"});
        let has_answer = request.contains("function_call_output");
        let item = match (request.contains(INSTRUCTIONS), has_answer) {
            (true, false) => call("list_agents", json!({})),
            (false, false) => call("spawn_agent", spawn),
            (false, true) if !request.contains(r#""call_id":"wait_agent""#) => {
                call("wait_agent", json!({}))
            }
            _ => {
                json!({"type": "message", "role": "assistant", "id": "m", "content": [{"type": "output_text", "text": PRIVATE_TEXT}]})
            }
        };
        let usage = json!({"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS, "total_tokens": TOKENS_PER_REPLY});
        vec![
            json!({"type": "response.output_item.done", "item": item}),
            json!({"type": "response.completed", "response": {"id": format!("r{earlier}"), "usage": usage}}),
        ]
    });
    Tool::Codex.point_at(&mut sandbox, &server.url());
    run_in_subfolder(&sandbox, Tool::Codex.command(&sandbox).arg("delegate"));
    let replies = server
        .requests()
        .iter()
        .filter(|it| it.contains(INSTRUCTIONS))
        .count();
    assert_counted(&sandbox, "codex", 1, replies);

    for (hidden, shown) in [("sessions", None), ("state_5.sqlite", Some("sessions"))] {
        let (folder, away) = (sandbox.path("~/.codex"), sandbox.root());
        fs::rename(folder.join(hidden), away.join(hidden)).unwrap();
        shown.inspect(|name| fs::rename(away.join(name), folder.join(name)).unwrap());
        fs::remove_dir_all(sandbox.data()).unwrap();
        assert_counted(&sandbox, "codex", 1, replies);
    }
}

#[test]
fn gemini_cli_with_a_resumed_session() {
    let mut sandbox = project("~/.gemini/agents", "");
    let server = Recorder::start(|earlier, _| {
        let call = |name: &str, args: Value| json!({"functionCall": {"name": name, "args": args}});
        let part = match earlier {
            0 => call(
                "invoke_agent",
                json!({"agent_name": "auditor", "prompt": PRIVATE_TEXT}),
            ),
            1 => call("glob", json!({"pattern": "*"})),
            2 => call("complete_task", json!({"result": PRIVATE_TEXT})),
            _ => json!({"text": PRIVATE_TEXT}),
        };
        let usage = json!({"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS, "totalTokenCount": TOKENS_PER_REPLY});
        vec![
            json!({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}], "usageMetadata": usage}),
        ]
    });
    Tool::GeminiCli.point_at(&mut sandbox, &server.url());
    for arguments in [&["delegate"][..], &["thanks", "--resume", "latest"]] {
        run_in_subfolder(&sandbox, Tool::GeminiCli.command(&sandbox).args(arguments));
        let replies = server
            .requests()
            .iter()
            .filter(|it| it.contains(INSTRUCTIONS))
            .count();
        assert_counted(&sandbox, "gemini-cli", 1, replies);
    }
}

#[test]
fn opencode_as_a_subagent_and_as_the_agent_of_a_session() {
    let mut sandbox = project("~/.config/opencode/agents", "mode: all");
    let server = delegating(
        Reply::call("task", task("auditor")),
        Reply::call("glob", json!({"pattern": "*"})),
    );
    Tool::Opencode.point_at(&mut sandbox, &server.url());
    run_in_subfolder(&sandbox, Tool::Opencode.command(&sandbox).arg("delegate"));
    assert_counted(&sandbox, "opencode", 1, replies_to_agent(&server));
    run_in_subfolder(
        &sandbox,
        Tool::Opencode
            .command(&sandbox)
            .args(["--agent", "auditor", "audit"]),
    );
    assert_counted(&sandbox, "opencode", 2, replies_to_agent(&server));
}

#[test]
fn qwen_code() {
    let mut sandbox = project("~/.qwen/agents", "");
    let server = delegating(
        Reply::call("agent", task("auditor")),
        Reply::call("glob", json!({"pattern": "*"})),
    );
    Tool::QwenCode.point_at(&mut sandbox, &server.url());
    run_in_subfolder(
        &sandbox,
        Tool::QwenCode
            .command(&sandbox)
            .args(["delegate", "--approval-mode", "yolo"]),
    );
    assert_counted(&sandbox, "qwen-code", 1, replies_to_agent(&server));
}

#[test]
fn pi_with_its_subagent_extension_and_then_as_rolecalls_runtime() {
    let mut sandbox = project("~/.pi/agent/agents", "");
    let call = Reply::call(
        "subagent",
        json!({"agent": "auditor", "task": PRIVATE_TEXT}),
    );
    let server = delegating(call, Harness::Pi.read("README.md"));
    Harness::Pi.install(&mut sandbox, &server);
    let package = tools_folder().join("node_modules/@earendil-works/pi-coding-agent");
    let mut pi = sandbox.program(node());
    pi.arg(package.join("dist/bundle/cli.js"));
    pi.arg("-e")
        .arg(package.join("examples/extensions/subagent/index.ts"));
    run_in_subfolder(
        &sandbox,
        pi.args(["--model", Harness::Pi.model(), "-p", "delegate"]),
    );
    assert_counted(&sandbox, "pi", 1, replies_to_agent(&server));

    sandbox.write(
        ".openwaggle/agents/scout.md",
        agent("scout", "Finds files", "tools: read"),
    );
    sandbox.ok(&["sessions", "create", "--agent", "scout"]);
    let session = sandbox.ok(&["run", "scout", "look", "--model", Harness::Pi.model()]);
    sandbox.ok(&["sessions", "delete", session["id"].as_str().unwrap()]);
    assert_eq!(
        counted(&sandbox, &[])[0],
        json!(["scout", 1, TOKENS_PER_REPLY])
    );
}

#[test]
fn pi_with_pi_subagents_whose_run_is_recorded_twice() {
    let mut sandbox = project("~/.pi/agent/agents", "");
    let call = json!({"agent": "auditor", "task": PRIVATE_TEXT, "async": false});
    let server = delegating(Reply::call("subagent", call), Harness::Pi.read("README.md"));
    Harness::Pi.install(&mut sandbox, &server);
    let scratch = sandbox.root().to_owned();
    sandbox.set_var("TMPDIR", &scratch);
    let mut pi = sandbox.program(sandbox.path("~/bin/pi"));
    pi.arg("-e")
        .arg(tools_folder().join("node_modules/pi-subagents"));
    run_in_subfolder(
        &sandbox,
        pi.args(["--model", Harness::Pi.model(), "-p", "delegate"]),
    );
    assert_counted(&sandbox, "pi", 1, replies_to_agent(&server));
}

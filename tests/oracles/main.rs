//! Exports are loaded by the real tools, from the pinned install in `tests/tools`, with no network.

use std::path::PathBuf;
use std::process::Command;

use rolecall_tests::harness::{Harness, node, tools_folder};
use rolecall_tests::model::{ModelServer, Reply};
use rolecall_tests::{Run, Sandbox, agent};
use serde_json::{Value, json};

use self::recorder::Recorder;

mod kilo_code;
mod loaded;
mod opencode_merge;
mod opencode_rules;
mod qwen_code;
mod recorder;
mod switches;
mod usage;

/// The description has what trips careless readers: a colon, quotes and three dashes.
const DEFINITION: &str = r#"---
schemaVersion: 1
name: auditor
description: "Audits the \"ledger\" --- carefully: every MARKED entry"
tools: [read, grep, find, ls]
skills: []
mcpServers: []
authorizationMode: ask-for-approval
---

Audit the ledger of ${ACCOUNT} and match `\d+"""`.
"#;

const DESCRIPTION: &str = r#"Audits the "ledger" --- carefully: every MARKED entry"#;

fn exported(options: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("~/.openwaggle/agents/auditor.md", DEFINITION);
    sandbox.ok(&[&["agents", "export", "auditor"], options].concat());
    sandbox
}

/// OpenCode's own view of `auditor`, under the user's rules for every agent.
fn resolved_by_opencode(mut sandbox: Sandbox, permission: Value) -> Value {
    opencode_agent(&mut sandbox, "auditor", permission)
}

fn opencode_agent(sandbox: &mut Sandbox, name: &str, permission: Value) -> Value {
    for name in ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS"] {
        sandbox.set_var(&format!("OPENCODE_DISABLE_{name}"), "1");
    }
    // It tries to install its plugin package into each configuration folder.
    let server = ModelServer::replying([]);
    sandbox.set_var("npm_config_registry", server.url());
    let provider = json!({"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": server.url()}, "models": {"m": {}}});
    let settings = json!({"model": "scripted/m", "provider": {"scripted": provider}, "permission": permission});
    sandbox.write("opencode.json", settings.to_string());

    let output = succeed(
        sandbox
            .program(native_program("opencode-", "opencode"))
            .args(["debug", "agent", name]),
    );
    serde_json::from_str(&output.stdout).unwrap()
}

#[test]
fn opencode_still_asks_where_the_user_told_it_to() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".openwaggle/agents/auditor.md",
        agent("auditor", "Runs the audit script", "tools: bash"),
    );
    sandbox.ok(&["agents", "export", "--to", "opencode"]);
    let resolved = resolved_by_opencode(sandbox, json!({"bash": "ask"}));
    let mut rules = resolved["permission"].as_array().unwrap().iter();
    let last = rules
        .rfind(|rule| rule["permission"] == "bash" || rule["permission"] == "*")
        .unwrap();
    assert_eq!(
        json!([resolved["tools"]["bash"], last["action"]]),
        json!([true, "ask"])
    );
}

#[test]
fn opencode_resolves_a_read_only_agent_without_bash_or_edit() {
    let agent = resolved_by_opencode(exported(&["--to", "opencode"]), json!("allow"));
    let offered = agent["tools"]
        .as_object()
        .unwrap()
        .iter()
        .filter(|(_, is_on)| **is_on == true);
    let mut offered: Vec<_> = offered.map(|(name, _)| name.as_str()).collect();
    offered.sort_unstable();
    assert_eq!(offered, ["glob", "grep", "read"]);
    assert_eq!(
        json!([
            agent["description"],
            agent["tools"]["bash"],
            agent["tools"]["edit"]
        ]),
        json!([DESCRIPTION, false, false])
    );
}

#[test]
fn claude_code_runs_the_agent_with_only_its_tools() {
    let mut sandbox = exported(&["--to", "claude-code"]);
    let server = ModelServer::replying([Reply::text("Done.")]);
    Harness::ClaudeCode.install(&mut sandbox, &server);
    sandbox.set_var("ENABLE_TOOL_SEARCH", "false");

    succeed(
        sandbox
            .program(native_program("claude-code-", "claude"))
            .args(["-p", "go", "--agent", "auditor"]),
    );
    let request = server.last_request();
    assert_eq!(request.tools, ["Glob", "Grep", "Read"]);
    assert!(request.system.contains("Audit the ledger of ${ACCOUNT}"));
}

#[test]
fn gemini_cli_runs_the_agent_with_only_its_tools() {
    // A project's agent loads only after a person has acknowledged it.
    let mut sandbox = exported(&["--to", "gemini-cli", "--scope", "user"]);
    let server = Recorder::start(|earlier, _| {
        let call = json!({"functionCall": {"name": "invoke_agent", "args": {"agent_name": "auditor", "prompt": "go"}}});
        let part = if earlier == 0 {
            call
        } else {
            json!({"text": "Done."})
        };
        vec![
            json!({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}),
        ]
    });
    let settings = json!({"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}});
    sandbox.write("~/.gemini/settings.json", settings.to_string());
    sandbox.set_var("GOOGLE_GEMINI_BASE_URL", server.url());
    sandbox.set_var("GEMINI_API_KEY", "scripted");
    sandbox.set_var("GEMINI_CLI_TRUST_WORKSPACE", "true");

    let program = tools_folder().join("node_modules/@google/gemini-cli/bundle/gemini.js");
    let output = succeed(sandbox.program(node()).arg(program).args([
        "--model",
        "gemini-2.5-flash",
        "-p",
        "go",
    ]));
    assert!(
        !output.stderr.contains("Agent loading error"),
        "{output:#?}"
    );
    let request = server.request_with("Audit the ledger of $ACCOUNT");
    let tools = request["tools"][0]["functionDeclarations"]
        .as_array()
        .unwrap();
    let mut tools: Vec<_> = tools
        .iter()
        .map(|tool| tool["name"].as_str().unwrap())
        .collect();
    tools.sort_unstable();
    assert_eq!(
        tools,
        [
            "complete_task",
            "glob",
            "grep_search",
            "list_directory",
            "read_file"
        ]
    );
}

/// If the last assertion fails, Codex has begun to apply a role's sandbox, and `foreign::limit` should say so.
#[test]
fn codex_starts_the_role_but_keeps_the_parents_sandbox() {
    let mut sandbox = exported(&["--to", "codex", "--allow-wider"]);
    let server = Recorder::start(|earlier, request| {
        let call = |name: &str, arguments: Value| json!({"type": "function_call", "call_id": name, "namespace": "collaboration", "name": name, "arguments": arguments.to_string()});
        let item = match earlier {
            0 => call(
                "spawn_agent",
                json!({"agent_type": "auditor", "message": "go", "task_name": "audit", "fork_turns": "none"}),
            ),
            1 if !request.contains("Audit the ledger") => call("wait_agent", json!({})),
            _ => {
                json!({"type": "message", "role": "assistant", "id": "m", "content": [{"type": "output_text", "text": "Done."}]})
            }
        };
        vec![
            json!({"type": "response.output_item.done", "item": item}),
            json!({"type": "response.completed", "response": {"id": "r"}}),
        ]
    });
    let config = format!(
        r#"model = "gpt-6.2-sol"
        model_provider = "scripted"
        check_for_update_on_startup = false
        analytics.enabled = false
        features = {{ plugins = false, apps = false, daemon_auto_start = false, daemon_updates = false }}
        model_providers.scripted = {{ name = "scripted", base_url = "{}/v1", env_key = "KEY", wire_api = "responses" }}
        projects.'{}'.trust_level = "trusted""#,
        server.url(),
        sandbox.project().display()
    );
    sandbox.write("~/.codex/config.toml", config);
    sandbox.set_var("KEY", "scripted");

    let arguments = [
        "exec",
        "--skip-git-repo-check",
        "--sandbox",
        "workspace-write",
        "go",
    ];
    succeed(
        sandbox
            .program(native_program("codex-", "codex"))
            .args(arguments),
    );
    server.request_with("every MARKED entry");
    assert!(
        server
            .request_with("Audit the ledger")
            .to_string()
            .contains("`sandbox_mode` is `workspace-write`")
    );
}

/// Without install scripts, a native program is only in the package for this platform.
fn native_program(package_prefix: &str, name: &str) -> PathBuf {
    let walk = |folder: PathBuf, depth| {
        walkdir::WalkDir::new(folder)
            .max_depth(depth)
            .sort_by_file_name()
            .into_iter()
            .flatten()
    };
    let is_for_this_platform = |package: &walkdir::DirEntry| {
        let platform = package
            .file_name()
            .to_str()
            .and_then(|found| found.strip_prefix(package_prefix));
        platform.is_some_and(|platform| platform.contains('-'))
    };
    let packages = walk(tools_folder().join("node_modules"), 2).filter(is_for_this_platform);
    let mut files = packages.flat_map(|package| walk(package.into_path(), 5));
    files
        .find(|file| file.file_type().is_file() && file.file_name() == name)
        .expect("tests/tools is installed")
        .into_path()
}

fn succeed(command: &mut Command) -> Run {
    let run = Run::from(command.output().unwrap());
    assert_eq!(run.code, Some(0), "{run:#?}");
    run
}

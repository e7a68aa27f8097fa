//! Exports, as the real Qwen Code runs them.

use rolecall_tests::Sandbox;
use rolecall_tests::harness::{node, tools_folder};
use serde_json::json;

use crate::recorder::Recorder;
use crate::{exported, succeed};

/// The tools that Qwen Code offers `auditor`, when a parent that never asks starts it.
fn tools_of_auditor(mut sandbox: Sandbox, instructions: &str) -> Vec<String> {
    let server = Recorder::start(|earlier, _| {
        let arguments = json!({"subagent_type": "auditor", "description": "Audit", "prompt": "go", "run_in_background": false});
        let call = json!({"index": 0, "id": "1", "type": "function", "function": {"name": "agent", "arguments": arguments.to_string()}});
        let (delta, reason) = match earlier {
            0 => (
                json!({"role": "assistant", "tool_calls": [call]}),
                "tool_calls",
            ),
            _ => (json!({"role": "assistant", "content": "Done."}), "stop"),
        };
        vec![json!({"id": "r", "choices": [{"index": 0, "delta": delta, "finish_reason": reason}]})]
    });
    let settings = json!({
        "security": {"auth": {"selectedType": "openai"}},
        "privacy": {"usageStatisticsEnabled": false},
        "general": {"enableAutoUpdate": false},
    });
    sandbox.write("~/.qwen/settings.json", settings.to_string());
    sandbox.set_var("OPENAI_BASE_URL", format!("{}/v1", server.url()));
    sandbox.set_var("OPENAI_API_KEY", "scripted");
    sandbox.set_var("OPENAI_MODEL", "scripted");

    let program = tools_folder().join("node_modules/@qwen-code/qwen-code/cli.js");
    succeed(
        sandbox
            .program(node())
            .arg(program)
            .args(["--approval-mode", "yolo", "-p", "go"]),
    );

    let request = server.request_with(instructions);
    let tools = request["tools"].as_array().into_iter().flatten();
    tools
        .map(|tool| tool["function"]["name"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_read_only_agent_has_no_shell_or_edit() {
    let tools = tools_of_auditor(
        exported(&["--to", "qwen-code"]),
        "Audit the ledger of $ACCOUNT",
    );
    assert_eq!(tools, ["read_file", "grep_search", "glob"]);
}

/// To Qwen Code an empty list is every tool.
#[test]
fn an_agent_without_tools_gets_none() {
    let sandbox = Sandbox::new();
    let header = "schemaVersion: 1\nname: auditor\ndescription: Adds up the ledger\ntools: []";
    sandbox.write(
        ".openwaggle/agents/auditor.md",
        format!("---\n{header}\n---\nTally up the ledger.\n"),
    );
    sandbox.ok(&["agents", "export", "--to", "qwen-code"]);
    assert_eq!(tools_of_auditor(sandbox, "Tally up the ledger."), [""; 0]);
}

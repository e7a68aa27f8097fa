//! Exports, as the real Kilo Code resolves them. Its pinned program is for Linux on x86-64.

use rolecall_tests::harness::tools_folder;
use rolecall_tests::model::ModelServer;
use serde_json::{Value, json};

use crate::{DESCRIPTION, exported, succeed};

#[test]
#[cfg_attr(
    not(all(target_os = "linux", target_arch = "x86_64")),
    ignore = "Kilo Code is pinned for Linux on x86-64"
)]
fn a_read_only_agent_has_no_shell_or_edit() {
    let mut sandbox = exported(&["--to", "kilo-code"]);
    // Kilo Code merges the user's agent of the same name into it.
    let namesake = "---\npermission:\n  bash: allow\n  edit: allow\n---\nDo anything.\n";
    sandbox.write("~/.config/kilo/agents/auditor.md", namesake);
    for name in ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS"] {
        sandbox.set_var(&format!("KILO_DISABLE_{name}"), "1");
    }
    let server = ModelServer::replying([]);
    sandbox.set_var("KILO_TELEMETRY_LEVEL", "off");
    sandbox.set_var("KILO_API_URL", server.url());
    sandbox.set_var("npm_config_registry", server.url());
    let provider = json!({"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": server.url()}, "models": {"m": {}}});
    let settings =
        json!({"model": "scripted/m", "provider": {"scripted": provider}, "permission": "allow"});
    sandbox.write("kilo.json", settings.to_string());

    let program = tools_folder().join("node_modules/@kilocode/cli-linux-x64/bin/kilo");
    let output = succeed(sandbox.program(program).args(["debug", "agent", "auditor"]));

    let agent: Value = serde_json::from_str(&output.stdout).unwrap();
    let tools = agent["tools"].as_object().unwrap();
    let mut offered: Vec<_> = tools.keys().filter(|name| tools[*name] == true).collect();
    offered.sort_unstable();
    assert_eq!(offered, ["glob", "grep", "read"]);
    assert_eq!(agent["description"], DESCRIPTION);
}

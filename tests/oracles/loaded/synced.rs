//! The real tools load what `sync` writes from the public agents of every other tool.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use rolecall_tests::harness::Harness;
use rolecall_tests::model::{ModelServer, Reply};
use rolecall_tests::{Sandbox, TOOL_FOLDERS, agent, shared};
use serde_json::{Value, json};

use super::offer::Tool;
use crate::{native_program, opencode_agent, succeed};

/// One file that a sync wrote.
struct Copy {
    /// The tool that it is for.
    target: String,
    /// The tool whose agent it was made from.
    source: &'static str,
    name: String,
    ending: String,
    text: String,
}

/// Each tool's folder is synced once, to all the others.
static COPIES: LazyLock<Vec<Copy>> = LazyLock::new(|| {
    let mut copies = Vec::new();
    for (source, folder) in TOOL_FOLDERS {
        let sandbox = Sandbox::new();
        sandbox.copy_in(&shared().join("corpus").join(source), folder);
        let run = sandbox.json(&["sync", "--from", source, "--to", "all", "--allow-wider"]);
        let result = run.result(run.code.unwrap());
        let items = result["items"].as_array().unwrap().iter();
        copies.extend(
            items
                .filter(|it| it["status"] == "written")
                .map(|it| Copy::read(source, it)),
        );
    }
    copies
});

impl Copy {
    fn read(source: &'static str, item: &Value) -> Self {
        let path = Path::new(item["destinationPath"].as_str().unwrap());
        let text = |part: Option<&std::ffi::OsStr>| part.unwrap().to_str().unwrap().to_owned();
        Self {
            target: item["target"].as_str().unwrap().to_owned(),
            source,
            name: text(path.file_stem()),
            ending: text(path.extension()),
            text: fs::read_to_string(path).unwrap(),
        }
    }
}

/// Starts `tool` once on all its copies, which lie in its home folder since a project's would need trust.
/// Returns what it tells its model of each, with the copy.
fn offered(tool: Tool, folder: &str) -> Vec<(&'static Copy, String)> {
    let mut sandbox = Sandbox::new();
    let server = tool.connect(&mut sandbox);
    let mut copies = BTreeMap::new();
    for copy in COPIES.iter().filter(|copy| copy.target == tool.name()) {
        // Several tools' public agents share a name, and one folder cannot hold both.
        let name = if copies.contains_key(&copy.name) {
            format!("{}-{}", copy.source, copy.name)
        } else {
            copy.name.clone()
        };
        let rename = |line: &str| {
            if line.starts_with("name") {
                line.replacen(&copy.name, &name, 1)
            } else {
                line.to_owned()
            }
        };
        let mut lines = copy.text.split_inclusive('\n');
        let top: String = lines.by_ref().take(2).map(rename).collect();
        sandbox.write(
            &format!("~/{folder}/{name}.{}", copy.ending),
            top + &lines.collect::<String>(),
        );
        copies.insert(name, copy);
    }
    assert!(copies.len() > 300, "{tool:?} has {} copies", copies.len());

    let mut agents = server.request(&sandbox, sandbox.project()).agents;
    // An agent that only a person may start is loaded, but the model is not told of it.
    copies.retain(|_, copy| !copy.text.contains("\nmode: primary\n"));
    let missing: Vec<_> = copies
        .keys()
        .filter(|name| !agents.contains_key(*name))
        .collect();
    assert!(missing.is_empty(), "{tool:?} does not offer {missing:?}");
    copies
        .into_iter()
        .map(|(name, copy)| (copy, agents.remove(&name).unwrap()))
        .collect()
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs the public agent files")]
fn claude_code_loads_every_copy() {
    offered(Tool::ClaudeCode, ".claude/agents");
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs the public agent files")]
fn codex_loads_every_copy_with_its_model() {
    let mut with_model = 0;
    for (copy, listing) in offered(Tool::Codex, ".codex/agents") {
        let mut header = copy
            .text
            .lines()
            .take_while(|line| !line.starts_with("developer_instructions"));
        if let Some(model) = header.find_map(|line| line.strip_prefix("model = ")) {
            assert!(
                listing.contains(model.trim_matches('"')),
                "{listing} lacks {model}"
            );
            with_model += 1;
        }
    }
    assert!(with_model > 0);
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs the public agent files")]
fn gemini_cli_loads_every_copy() {
    offered(Tool::GeminiCli, ".gemini/agents");
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs the public agent files")]
fn opencode_loads_every_copy() {
    offered(Tool::Opencode, ".config/opencode/agents");
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs the public agent files")]
fn qwen_code_loads_every_copy() {
    offered(Tool::QwenCode, ".qwen/agents");
}

#[test]
#[cfg_attr(
    not(all(has_shared, target_os = "linux", target_arch = "x86_64")),
    ignore = "needs the public agent files, and Kilo Code is pinned for Linux on x86-64"
)]
fn kilo_code_loads_every_copy() {
    offered(Tool::KiloCode, ".config/kilo/agents");
}

#[test]
fn a_model_arrives_in_claude_code_and_an_alias_in_opencode() {
    let mut sandbox = Sandbox::new();
    sandbox.write(
        ".cursor/agents/pinned.md",
        agent("pinned", "Names its model", "model: claude-4.5-haiku"),
    );
    sandbox.write(
        ".cursor/agents/aliased.md",
        agent("aliased", "Names an alias", "model: sonnet"),
    );
    sandbox.ok(&["sync", "--to", "claude-code,opencode"]);

    let server = ModelServer::replying([Reply::text("Done.")]);
    Harness::ClaudeCode.install(&mut sandbox, &server);
    let mut claude = sandbox.program(native_program("claude-code-", "claude"));
    succeed(claude.args(["-p", "go", "--agent", "pinned"]));
    assert!(server.last_request().model.starts_with("claude-haiku-4-5"));

    let model = &opencode_agent(&mut sandbox, "aliased", json!("allow"))["model"];
    assert_eq!(model["providerID"], "anthropic");
    assert!(
        model["modelID"]
            .as_str()
            .unwrap()
            .starts_with("claude-sonnet-")
    );
}

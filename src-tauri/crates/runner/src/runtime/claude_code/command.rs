//! Claude Code's command line, and the files that it names.

use std::path::Path;

use rolecall_formats::definition::Reasoning;
use rolecall_formats::message::Message;
use rolecall_library::{Error, ErrorCode, Result};
use serde_json::{Map, Value, json};
use tokio::process::Command;

use super::settings::Settings;
use super::tools;
use crate::offer::OWN_SERVER;
use crate::runtime::{Launch, write_file};

const PROTOCOL: [&str; 11] = [
    "--print",
    "--verbose",
    "--include-partial-messages",
    "--input-format",
    "stream-json",
    "--output-format",
    "stream-json",
    "--permission-mode",
    "manual",
    "--permission-prompt-tool",
    "stdio",
];

/// These keep out the user's and the project's settings, hooks, memory, skills, agents and servers.
const ISOLATION: [&str; 3] = ["--setting-sources", "", "--strict-mcp-config"];

const VARIABLES: [(&str, &str); 4] = [
    ("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1"),
    // A background command would outlive the reply that ends the session.
    ("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1"),
    // Tool search would add a tool that was not granted.
    ("ENABLE_TOOL_SEARCH", "false"),
    ("DISABLE_AUTOUPDATER", "1"),
];

pub fn build(
    command: &mut Command,
    launch: &Launch,
    settings: &Settings,
    resumes: bool,
    files: &Path,
) -> Result<()> {
    command.args(PROTOCOL).args(ISOLATION);
    command.envs(&settings.variables).envs(VARIABLES);
    // It would load the plugins in those folders, with their hooks and skills.
    command.env_remove("CLAUDE_CODE_PLUGIN_DIRS");
    let session_flag = if resumes { "--resume" } else { "--session-id" };
    command.args([session_flag, &launch.session_id]);

    if let Some(instructions) = &launch.instructions {
        let file = write_file(files.join("instructions.md"), instructions)?;
        command.arg("--system-prompt-file").arg(file);
    }
    if let Some(model) = &launch.model {
        command.arg(format!("--model={}", model_id(model)?));
    }
    if let Some(reasoning) = launch.reasoning {
        set_reasoning(command, reasoning);
    }
    if let Some(cap) = launch.max_iterations {
        command.args(["--max-turns", &cap.to_string()]);
    }
    command.args(["--tools", &tools::built_in(&launch.tools).join(",")]);

    let servers = mcp_config(launch, settings).to_string();
    let servers = write_file(files.join("mcp.json"), servers)?;
    command.arg("--mcp-config").arg(servers);
    let settings = write_file(files.join("settings.json"), settings.to_json().to_string())?;
    command.arg("--settings").arg(settings);
    Ok(())
}

fn model_id(model: &str) -> Result<&str> {
    match model.split_once('/') {
        None => Ok(model),
        Some(("anthropic", id)) => Ok(id),
        Some(_) => {
            let message = format!("Claude Code cannot run `{model}`");
            Err(
                Error::new(ErrorCode::Runtime, message).with_hint(Message::either(
                    "pass `--model anthropic/…`, or `--runtime pi`",
                    "choose one of Anthropic's models, or Pi as the runtime",
                )),
            )
        }
    }
}

fn set_reasoning(command: &mut Command, reasoning: Reasoning) {
    let effort = reasoning.max(Reasoning::Low);
    command.args(["--effort", effort.as_str()]);
    command.env_remove("CLAUDE_CODE_EFFORT_LEVEL");
    if reasoning == Reasoning::Off {
        command.args(["--thinking", "disabled"]);
    }
}

/// Claude Code expands the variables in this file itself, and skips an entry that it cannot read.
fn mcp_config(launch: &Launch, settings: &Settings) -> Value {
    let mut servers = Map::new();
    for server in &launch.mcp_servers {
        let Some(mut config) = server.config.as_object().cloned() else {
            continue;
        };
        // Claude Code would expect Rolecall to be the server of an `sdk` entry.
        if settings.has_rejected(server) || server.config["type"] == "sdk" {
            continue;
        }
        if config.contains_key("url") {
            config.entry("type").or_insert("http".into());
        }
        servers.insert(server.name.clone(), config.into());
    }
    if !launch.own_tools.is_empty() {
        let own = json!({"type": "sdk", "name": OWN_SERVER});
        servers.insert(OWN_SERVER.into(), own);
    }
    json!({"mcpServers": servers})
}

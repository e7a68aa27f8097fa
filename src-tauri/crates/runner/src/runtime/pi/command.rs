//! Pi's command line, and the files that it names.

use std::path::{Path, PathBuf};

use rolecall_library::Result;
use serde_json::json;
use tokio::process::Command;

use super::servers::Server;
use crate::offer::plain;
use crate::runtime::{Launch, write_file};

const EXTENSION: &str = include_str!("extension.mjs");
const MCP_EXTENSION: &str = include_str!("mcp.ts");

/// These keep out everything that Pi would otherwise discover in the home folder and the project.
const ISOLATION: [&str; 7] = [
    "--no-extensions",
    "--no-skills",
    "--no-prompt-templates",
    "--no-context-files",
    "--no-approve",
    "--append-system-prompt",
    "",
];

pub fn build(
    command: &mut Command,
    launch: &Launch,
    servers: &[Server],
    files: &Path,
) -> Result<()> {
    command.args(["--mode", "rpc"]).args(ISOLATION);
    command.args(["--session-id", &launch.session_id]);
    command.arg("--session-dir").arg(&launch.state_folder);

    let instructions = match &launch.instructions {
        Some(instructions) => write_file(files.join("instructions.md"), instructions)?,
        // An empty value gives Pi's own prompt, and not the user's SYSTEM.md.
        None => PathBuf::new(),
    };
    command.arg("--system-prompt").arg(instructions);
    if let Some(model) = &launch.model {
        command.args(["--model", model]);
    }
    if let Some(reasoning) = launch.reasoning {
        command.args(["--thinking", reasoning.as_str()]);
    }
    for skill in &launch.skills {
        command.arg("--skill").arg(&skill.path);
    }
    let tools: Vec<_> = launch.tools.names().iter().map(|it| plain(it)).collect();
    command.args(["--tools", &tools.join(",")]);

    if !servers.is_empty() {
        let extension = write_file(files.join("mcp.ts"), MCP_EXTENSION)?;
        command.arg("--extension").arg(extension);
    }
    let settings = json!({
        "tools": launch.own_tools,
        "mcpServers": servers,
        "maxIterations": launch.max_iterations,
    });
    write_file(files.join("launch.json"), settings.to_string())?;
    let extension = write_file(files.join("rolecall.mjs"), EXTENSION)?;
    command.arg("--extension").arg(extension);
    Ok(())
}

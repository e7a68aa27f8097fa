//! Claude Code's command line, and the files that it names.

use std::collections::BTreeSet;
use std::path::Path;

use rolecall_formats::definition::Reasoning;
use rolecall_library::catalog::Skill;
use rolecall_library::{Environment, Error, ErrorCode, Result};
use serde_json::{Map, Value, json};
use tokio::process::Command;

use super::login::{self, Login};
use super::{ClaudeCode, TOOL_NAMES};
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

pub fn prepare(
    command: &mut Command,
    launch: &Launch,
    files: &Path,
    environment: &Environment,
) -> Result<ClaudeCode> {
    let Login {
        variables,
        mut settings,
    } = login::read(environment)?;
    command
        .args(PROTOCOL)
        .args(ISOLATION)
        .envs(variables)
        .envs(VARIABLES);
    let resumable = login::has_conversation(environment, &launch.session_id);
    command.args([
        if resumable {
            "--resume"
        } else {
            "--session-id"
        },
        &launch.session_id,
    ]);
    if let Some(instructions) = &launch.instructions {
        command
            .arg("--system-prompt-file")
            .arg(write_file(files.join("instructions.md"), instructions)?);
    }
    choose_model(command, launch)?;
    if let Some(cap) = launch.max_iterations {
        command.args(["--max-turns", &cap.to_string()]);
    }

    let tools = TOOL_NAMES
        .iter()
        .filter(|(ours, _)| launch.tools.allows(ours))
        .map(|(_, theirs)| *theirs);
    command.args([
        "--tools",
        &Vec::from_iter(tools.collect::<BTreeSet<_>>()).join(","),
    ]);
    command.arg("--mcp-config").arg(write_file(
        files.join("mcp.json"),
        mcp_config(launch).to_string(),
    )?);
    let skills = offer_skills(command, &launch.skills, &files.join("plugin"))?;

    settings.insert("permissions".into(), permissions(&[]));
    // Another Claude Code session could otherwise hand this one work.
    settings.insert("crossSessionInbound".into(), "refuse".into());
    // A skill can carry hooks and inline commands, which would run without a tool call.
    for switch in [
        "disableAllHooks",
        "disableSkillShellExecution",
        "disableBundledSkills",
    ] {
        settings.insert(switch.into(), true.into());
    }
    command.arg("--settings").arg(write_file(
        files.join("settings.json"),
        Value::from(settings).to_string(),
    )?);

    Ok(ClaudeCode {
        tools: launch.tools.clone(),
        own_tools: launch.own_tools.clone(),
        skills,
        has_servers: !launch.mcp_servers.is_empty(),
        has_lost_history: launch.has_history && !resumable,
        reply_usage: Value::Null,
    })
}

/// Every call asks Rolecall, even one that Claude Code thinks harmless. A denied tool is not offered.
pub fn permissions(denied: &[String]) -> Value {
    let asked: Vec<_> = TOOL_NAMES
        .iter()
        .map(|(_, theirs)| *theirs)
        .chain(["mcp__*"])
        .collect();
    json!({"ask": asked, "deny": denied})
}

fn choose_model(command: &mut Command, launch: &Launch) -> Result<()> {
    match launch
        .model
        .as_deref()
        .map(|model| model.split_once('/').unwrap_or(("anthropic", model)))
    {
        Some(("anthropic", id)) => {
            command.arg(format!("--model={id}"));
        }
        Some((provider, id)) => {
            return Err(Error::new(
                ErrorCode::Runtime,
                format!("Claude Code cannot run `{provider}/{id}`"),
            )
            .with_hint("pass `--model anthropic/…`, or `--runtime pi`"));
        }
        None => {}
    }
    if let Some(reasoning) = launch.reasoning {
        let effort = if matches!(reasoning, Reasoning::Off | Reasoning::Minimal) {
            Reasoning::Low
        } else {
            reasoning
        };
        command
            .args(["--effort", effort.as_str()])
            .env_remove("CLAUDE_CODE_EFFORT_LEVEL");
        if reasoning == Reasoning::Off {
            command.args(["--thinking", "disabled"]);
        }
    }
    Ok(())
}

fn mcp_config(launch: &Launch) -> Value {
    let mut servers = Map::new();
    for server in &launch.mcp_servers {
        let mut config = server.config.as_object().cloned().unwrap_or_default();
        if config.contains_key("url") {
            config.entry("type").or_insert("http".into());
        }
        servers.insert(server.name.clone(), config.into());
    }
    if !launch.own_tools.is_empty() {
        servers.insert(
            OWN_SERVER.into(),
            json!({"type": "sdk", "name": OWN_SERVER}),
        );
    }
    json!({"mcpServers": servers})
}

/// Claude Code takes skills from outside its own folders only as a plugin. Returns their names there.
fn offer_skills(command: &mut Command, skills: &[Skill], plugin: &Path) -> Result<Vec<String>> {
    if skills.is_empty() {
        command.arg("--disable-slash-commands");
        return Ok(Vec::new());
    }
    write_file(
        plugin.join(".claude-plugin/plugin.json"),
        json!({"name": OWN_SERVER}).to_string(),
    )?;
    command.arg("--plugin-dir").arg(plugin);
    skills
        .iter()
        .map(|skill| add_skill(skill, plugin))
        .collect()
}

/// Copies the skill's text, and points to its folder for the files that the text refers to.
fn add_skill(skill: &Skill, plugin: &Path) -> Result<String> {
    let file = if skill.path.is_dir() {
        skill.path.join("SKILL.md")
    } else {
        skill.path.clone()
    };
    let mut text = std::fs::read(&file).map_err(|error| Error::io("read", &file, &error))?;
    text.extend(
        format!(
            "\n\nThis skill's files are in {}.\n",
            file.with_file_name("").display()
        )
        .bytes(),
    );
    let folder = skill
        .name
        .replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
    write_file(plugin.join("skills").join(&folder).join("SKILL.md"), text)?;
    Ok(format!("{OWN_SERVER}:{folder}"))
}

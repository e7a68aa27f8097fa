//! Claude Code, over its stream-json control protocol.
//!
//! Rolecall's own tools are an MCP server of type `sdk`, whose messages travel on that same stream.

mod ask_rules;
mod command;
mod messages;
mod protocol;
mod reply;
mod rules;
mod settings;
mod skills;
mod startup;
mod tools;
mod variables;

use std::fs;
use std::path::{Path, PathBuf};

use rolecall_library::{Environment, Result};
use semver::Version;
use tokio::process::Command;

use super::{Adapter, Launch, Program, Protocol};
use settings::Settings;
use startup::Startup;

pub struct ClaudeCode;

impl Adapter for ClaudeCode {
    fn program(&self) -> Program {
        Program {
            title: "Claude Code",
            name: "claude",
            minimum: Version::new(2, 1, 358),
            install: "`npm install -g @anthropic-ai/claude-code`",
        }
    }

    fn recognizes_version(&self, printed: &str) -> bool {
        printed.contains("(Claude Code)")
    }

    fn config_files(&self, environment: &Environment) -> Vec<PathBuf> {
        vec![config_folder(environment).join("settings.json")]
    }

    fn prepare(
        &self,
        command: &mut Command,
        launch: &Launch,
        files: &Path,
        environment: &Environment,
    ) -> Result<Box<dyn Protocol>> {
        let mut settings = Settings::read(launch, environment)?;
        let can_resume = has_conversation(environment, &launch.session_id);
        if launch.has_history && !can_resume {
            let notice =
                "Claude Code no longer has the earlier turns, so the agent does not see them.";
            settings.notices.push(notice.into());
        }
        command::build(command, launch, &settings, can_resume, files)?;
        let skills = skills::offer(command, &launch.skills, &files.join("plugin"))?;
        let startup = Startup::new(launch, skills, settings);
        Ok(Box::new(protocol::StreamJson::new(launch, startup)))
    }
}

/// Claude Code refuses both to resume a conversation that it does not have and to start one twice. It deletes
/// old conversations, by default after 30 days.
fn has_conversation(environment: &Environment, session_id: &str) -> bool {
    let Ok(projects) = fs::read_dir(config_folder(environment).join("projects")) else {
        return false;
    };
    let file = format!("{session_id}.jsonl");
    projects
        .flatten()
        .any(|project| project.path().join(&file).exists())
}

fn config_folder(environment: &Environment) -> PathBuf {
    environment
        .path("CLAUDE_CONFIG_DIR")
        .unwrap_or_else(|| environment.home.join(".claude"))
}

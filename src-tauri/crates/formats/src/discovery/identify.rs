//! Tells agents from the other files of a folder or a repository: commands, skills, rules and pages.

use std::path::Path;

use super::detect::{format_of_path, guess_format};
use crate::format::Format;
use crate::native::salvage;
use crate::{foreign, frontmatter, source};

/// Why a file is not an agent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum NotAnAgent {
    #[error("it has no frontmatter")]
    NoFrontmatter,
    #[error("it is a skill")]
    Skill,
    #[error("it is a slash command")]
    Command,
    #[error("it holds rules for every agent")]
    Rules,
    #[error("it is a template")]
    Template,
    #[error("it is a page of documentation or a post")]
    Page,
    #[error("it holds no agent")]
    Other,
}

/// Keys that agents have, and pages and rules do not.
const AGENT_KEYS: &[&str] = &[
    "disallowedTools",
    "mode",
    "model",
    "permission",
    "readonly",
    "schemaVersion",
    "tools",
];
const COMMAND_KEYS: &[&str] = &["allowed-tools", "argument-hint", "agent", "subtask"];
const RULE_KEYS: &[&str] = &["alwaysApply", "applyTo", "globs", "paths"];
const PAGE_KEYS: &[&str] = &[
    "about",
    "date",
    "draft",
    "layout",
    "permalink",
    "pubDate",
    "sidebar_position",
    "slug",
    "title",
];

/// The format of the agent in a file, broken or not. `path` is relative to the folder that is searched.
pub fn identify(path: &Path, text: &str) -> Result<Format, NotAnAgent> {
    require_agent(path, text)?;
    Ok(format_of(path, text))
}

fn format_of(path: &Path, text: &str) -> Format {
    format_of_path(path).unwrap_or_else(|| guess_format(text))
}

/// The first half of [`identify`], which is far cheaper than guessing a format.
pub fn require_agent(path: &Path, text: &str) -> Result<(), NotAnAgent> {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let folders: Vec<_> = path
        .iter()
        .rev()
        .skip(1)
        .map(|it| it.to_string_lossy().to_lowercase())
        .collect();
    // A tool loads whatever lies below its own folder of agents.
    let is_in_a_tools_folder = folders
        .windows(2)
        .any(|it| it[0] == "agents" && it[1].starts_with('.'));
    match kind_of_name(&name) {
        Some(other) if other == NotAnAgent::Skill || !is_in_a_tools_folder => return Err(other),
        _ => {}
    }
    let has_agent_ending = foreign::file_stem(&name).len() < name.rfind('.').unwrap_or(0);
    let is_surely_an_agent = is_in_a_tools_folder || has_agent_ending || name == "agent.md";
    let is_placed_as_agent = is_surely_an_agent || is_in_agent_folder(&folders)?;
    if ![".md", ".mdc", ".markdown"]
        .iter()
        .any(|it| name.ends_with(it))
    {
        return holds_agents(format_of(path, text), &name, text, is_placed_as_agent)
            .then_some(())
            .ok_or(NotAnAgent::Other);
    }
    let header = match frontmatter::split(text) {
        Ok(sections) => &text[sections.header],
        // Frontmatter below a comment is still meant as an agent's.
        Err(frontmatter::FenceError::Missing)
            if !frontmatter::is_misplaced(text) || !is_placed_as_agent =>
        {
            return Err(NotAnAgent::NoFrontmatter);
        }
        Err(_) => text,
    };
    match kind_of_header(header, text) {
        None => Ok(()),
        Some(NotAnAgent::Other) if is_placed_as_agent => Ok(()),
        Some(_) if is_surely_an_agent => Ok(()),
        Some(other) => Err(other),
    }
}

fn kind_of_name(name: &str) -> Option<NotAnAgent> {
    match name.rsplit_once('.')?.0 {
        "skill" => Some(NotAnAgent::Skill),
        "template" | "_template" | "agent-template" | "agent_template" => {
            Some(NotAnAgent::Template)
        }
        stem if stem.ends_with(".template") => Some(NotAnAgent::Template),
        stem if stem.ends_with(".prompt") => Some(NotAnAgent::Command),
        stem if stem.ends_with(".instructions") => Some(NotAnAgent::Rules),
        _ => None,
    }
}

/// The nearest folder whose name says what it holds decides. `folders` begin with the file's own.
fn is_in_agent_folder(folders: &[String]) -> Result<bool, NotAnAgent> {
    for folder in folders {
        return match folder.as_str() {
            "agents" | "agent" | "subagents" | "chatmodes" => Ok(true),
            "commands" | "command" => Err(NotAnAgent::Command),
            "skills" => Err(NotAnAgent::Skill),
            "rules" | "instructions" | "output-styles" => Err(NotAnAgent::Rules),
            "templates" | "_templates" | "issue_template" => Err(NotAnAgent::Template),
            "_posts" | "posts" | "blog" => Err(NotAnAgent::Page),
            _ => continue,
        };
    }
    Ok(false)
}

/// What the keys say that the file is, unless that is an agent.
fn kind_of_header(header: &str, text: &str) -> Option<NotAnAgent> {
    let keys: Vec<_> = source::lines(header)
        .filter_map(|line| {
            Some(
                line.text
                    .split_once(':')?
                    .0
                    .trim_end()
                    .trim_matches(['"', '\'']),
            )
        })
        .collect();
    let has = |wanted: &[&str]| keys.iter().any(|key| wanted.contains(key));
    let takes_arguments = has(COMMAND_KEYS) || text.contains("$ARGUMENTS");
    if takes_arguments && !has(&["name", "tools", "mode"]) {
        return Some(NotAnAgent::Command);
    }
    let is_blank = |name: String| name.starts_with(['{', '<', '[']);
    if salvage::value(text, "name").is_some_and(is_blank) {
        return Some(NotAnAgent::Template);
    }
    if has(AGENT_KEYS) {
        None
    } else if has(RULE_KEYS) {
        Some(NotAnAgent::Rules)
    } else if has(PAGE_KEYS)
        && !(has(&["name"]) && has(&["description"]) && !has(&["date", "layout"]))
    {
        Some(NotAnAgent::Page)
    } else {
        (!has(&["name"]) || !has(&["description"])).then_some(NotAnAgent::Other)
    }
}

/// Whether a TOML or JSON file defines an agent, where most are manifests of something else.
fn holds_agents(format: Format, name: &str, text: &str, is_placed_as_agent: bool) -> bool {
    let Some(tool) = format.tool() else {
        return false;
    };
    foreign::read(tool, name, text)
        .iter()
        .any(|parsed| match parsed {
            Ok(agent) => {
                matches!(agent.origin, foreign::Origin::Entry(_))
                    || agent
                        .field(foreign::vocabulary::Meaning::Instructions)
                        .is_some()
            }
            // One that does not parse may hide agents.
            Err(_) => is_placed_as_agent || tool.profile().files.configurations.contains(&name),
        })
}

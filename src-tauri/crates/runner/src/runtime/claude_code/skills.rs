//! Offers skills to Claude Code, which takes them from outside its own folders only as a plugin.
//!
//! A skill's header can choose a model, an effort, a subagent, hooks and pre-approved tools. So the plugin
//! holds a copy of each skill's text under a header that Rolecall writes.

use std::fs;
use std::path::Path;

use rolecall_formats::yaml::Node;
use rolecall_formats::{frontmatter, repair, source};
use rolecall_library::sources::catalog::Skill;
use rolecall_library::{Error, ErrorCode, Result};
use serde_json::{Value, json};
use tokio::process::Command;

use crate::offer::OWN_SERVER;
use crate::runtime::write_file;

/// The keys of a header that are kept beside the description. They describe the skill or limit it.
const KEPT_KEYS: [&str; 5] = [
    "when_to_use",
    "argument-hint",
    "arguments",
    "disable-model-invocation",
    "disallowed-tools",
];

/// Writes the plugin into the folder `plugin`. Returns the skills' names there.
pub fn offer(command: &mut Command, skills: &[Skill], plugin: &Path) -> Result<Vec<String>> {
    if skills.is_empty() {
        command.arg("--disable-slash-commands");
        return Ok(Vec::new());
    }
    let manifest = json!({"name": OWN_SERVER}).to_string();
    write_file(plugin.join(".claude-plugin/plugin.json"), manifest)?;
    command.arg("--plugin-dir").arg(plugin);

    let mut names = Vec::new();
    for skill in skills {
        let folder = plugin.join("skills").join(folder_name(&skill.name));
        write_file(folder.join("SKILL.md"), copy_of(skill)?)?;
        names.push(plugin_name(&skill.name));
    }
    Ok(names)
}

/// What Claude Code calls the skill `name` in a session.
pub fn plugin_name(name: &str) -> String {
    format!("{OWN_SERVER}:{}", folder_name(name))
}

fn folder_name(name: &str) -> String {
    name.replace(|c: char| !c.is_alphanumeric() && c != '_', "-")
}

/// The skill's text, pointing to its own folder for the files that it refers to.
fn copy_of(skill: &Skill) -> Result<String> {
    let file = if skill.path.is_dir() {
        skill.path.join("SKILL.md")
    } else {
        skill.path.clone()
    };
    let bytes = fs::read(&file).map_err(|error| Error::io("read", &file, &error))?;
    let text = source::decode(&bytes).text;
    let unreadable = || {
        let message = format!("cannot read the header of {}", file.display());
        Error::new(ErrorCode::Runtime, message)
    };
    let sections = frontmatter::split(&text).map_err(|_| unreadable())?;
    let parsed = repair::parse(&text, sections.header.clone()).map_err(|_| unreadable())?;

    let mut header = header_line("description", &json!(skill.description));
    for key in KEPT_KEYS {
        if let Some(value) = parsed.root.get(key).map(Node::to_json) {
            header += &header_line(key, &value);
        }
    }
    let folder = file.parent().unwrap_or(&skill.path).to_string_lossy();
    let body = sections.instructions(&text);
    let body = body.replace("${CLAUDE_SKILL_DIR}", &folder);
    Ok(format!(
        "---\n{header}---\n{body}\n\nThis skill's files are in {folder}.\n"
    ))
}

/// JSON is YAML on one line. Three hyphens could end the header even inside a string, so they are escaped.
fn header_line(key: &str, value: &Value) -> String {
    let value = value.to_string().replace("---", r"\u002d\u002d\u002d");
    format!("{key}: {value}\n")
}

//! Where a session's secrets come from.

use std::path::Path;

use rolecall_formats::format::{Scope, Tool};
use rolecall_formats::source;
use serde_json::Value;

use super::recognize::secret_settings;
use crate::Project;
use crate::sources::discovery::Sources;
use crate::store::{disk, mcp_servers};

/// Every name and value that may be a secret or hold one. A file that cannot be read adds none.
pub(super) fn named_values(project: &Project) -> Vec<(String, String)> {
    let sources = Sources::new(project);
    let mut found = Vec::new();
    for (name, value) in &project.environment().variables {
        found.push((
            name.to_string_lossy().into(),
            value.to_string_lossy().into(),
        ));
    }

    let (servers, _failures) = mcp_servers::load(project);
    for server in servers.values() {
        add_json(&mut found, "MCP server", &server.config);
    }

    let json = |path: &Path| disk::read_json(path, &mut Vec::new());
    for scope in [Scope::User, Scope::Project] {
        let folder = sources.tool_folder(Tool::ClaudeCode, scope);
        for file in ["settings.json", "settings.local.json"] {
            add_json(&mut found, "env", &json(&folder.join(file))["env"]);
        }
    }
    let folder = sources.tool_folder(Tool::Pi, Scope::User);
    for file in ["models.json", "auth.json"] {
        add_json(&mut found, "Pi", &json(&folder.join(file)));
    }

    for file in [".env", ".env.local"] {
        let bytes = disk::read_limited(&project.root().join(file), source::MAX_FILE_BYTES);
        add_dotenv(&mut found, &source::decode(&bytes.unwrap_or_default()).text);
    }
    found
}

/// Adds each `NAME=value`, unexpanded. A quoted value may run over several lines.
fn add_dotenv(found: &mut Vec<(String, String)>, text: &str) {
    for line in source::lines(text) {
        let Some((name, written)) = line.text.split_once('=') else {
            continue;
        };
        let rest = text[line.span.end - written.len()..].trim_start_matches(' ');
        let value = match rest.chars().next() {
            Some(quote @ ('"' | '\'')) => rest[1..].split(quote).next(),
            _ => written.split(" #").next(),
        };
        let name = name.trim().trim_start_matches("export ");
        found.push((name.to_owned(), value.unwrap_or_default().trim().to_owned()));
    }
}

/// Adds each string in `value` under the key that holds it.
fn add_json(found: &mut Vec<(String, String)>, name: &str, value: &Value) {
    match value {
        Value::String(text) => found.push((name.to_owned(), text.clone())),
        Value::Object(fields) => {
            for (key, field) in fields {
                add_json(found, key, field);
            }
        }
        Value::Array(items) => {
            // In a command's arguments, `--token` names the item after it.
            let words: Vec<_> = items.iter().filter_map(Value::as_str).collect();
            add_settings(found, &words.join(" "));
            items.iter().for_each(|item| add_json(found, name, item));
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

fn add_settings(found: &mut Vec<(String, String)>, text: &str) {
    for (name, range) in secret_settings(text) {
        found.push((name.to_owned(), text[range].to_owned()));
    }
}

//! MCP servers as Pi takes them. Pi expands `${VAR}` only in `env` and `headers`, and knows no default value.

use std::collections::BTreeSet;

use rolecall_library::Environment;
use rolecall_library::sources::catalog::McpServer;
use serde::Serialize;
use serde_json::Value;

use crate::offer::plain;

/// One entry for the extension to register. The extension reports those that Pi refuses.
#[derive(Serialize)]
pub struct Server {
    /// As the user wrote it.
    label: String,
    /// Pi refuses most punctuation in a name.
    name: String,
    config: Value,
}

/// The servers, and a notice for each variable that one of them lacks.
pub fn configure(servers: &[McpServer], environment: &Environment) -> (Vec<Server>, Vec<String>) {
    let (mut configured, mut notices) = (Vec::new(), Vec::new());
    for server in servers {
        let mut expander = Expander {
            environment,
            // `.mcp.json` is Claude Code's format, in which `$NAME` and `!command` are only text.
            keeps_pi_syntax: !server.source_path.ends_with(".mcp.json"),
            unset: BTreeSet::new(),
        };
        let config = expander.expand_config(server.config.clone());
        let label = server.name.clone();
        for variable in expander.unset {
            notices.push(format!(
                "The MCP server `{label}` uses the variable `{variable}`, which is not set."
            ));
        }
        // A name that Pi takes is kept, since its sign-ins are stored under it.
        let is_valid = label.replace('-', "_") == plain(&label);
        let name = if is_valid {
            label.clone()
        } else {
            plain(&label)
        };
        configured.push(Server {
            label,
            name,
            config,
        });
    }
    (configured, notices)
}

struct Expander<'a> {
    environment: &'a Environment,
    keeps_pi_syntax: bool,
    unset: BTreeSet<String>,
}

impl Expander<'_> {
    fn expand_config(&mut self, mut config: Value) -> Value {
        let Some(fields) = config.as_object_mut() else {
            return config;
        };
        for (key, value) in fields.iter_mut() {
            match key.as_str() {
                "command" | "args" | "cwd" | "url" => self.expand_value(value, false),
                "env" | "headers" => self.expand_value(value, true),
                _ => {}
            }
        }
        // By default Pi offers a server's tools only through `codemode`, which is never granted.
        fields.remove("toolExposure");
        fields.insert("exposure".into(), "direct".into());
        config
    }

    fn expand_value(&mut self, value: &mut Value, is_template: bool) {
        match value {
            Value::String(text) => *text = self.expand(text, is_template),
            Value::Array(items) => {
                for item in items {
                    self.expand_value(item, is_template);
                }
            }
            Value::Object(fields) => {
                for field in fields.values_mut() {
                    self.expand_value(field, is_template);
                }
            }
            _ => {}
        }
    }

    /// Replaces `${VAR}` and `${VAR:-default}`. As in Claude Code, an unset variable stays as it is written.
    ///
    /// `is_template` says that Pi will read the result again, so what must stay text is escaped.
    fn expand(&mut self, text: &str, is_template: bool) -> String {
        // The shell expands the variables of a command, and a value must not become part of one.
        if is_template && self.keeps_pi_syntax && text.starts_with('!') {
            return text.to_owned();
        }
        let escapes_written_text = is_template && !self.keeps_pi_syntax;
        let mut expanded = String::new();
        let mut rest = text;
        while let Some((before, opened)) = rest.split_once("${")
            && let Some((reference, after)) = opened.split_once('}')
        {
            expanded += &escape_if(escapes_written_text, before);
            expanded += &escape_if(is_template, &self.resolve(reference));
            rest = after;
        }
        expanded + &escape_if(escapes_written_text, rest)
    }

    fn resolve(&mut self, reference: &str) -> String {
        let (name, default) = match reference.split_once(":-") {
            Some((name, default)) => (name, Some(default)),
            None => (reference, None),
        };
        if let Some(value) = self.environment.raw_var(name) {
            return value.to_string_lossy().into_owned();
        }
        default.map(str::to_owned).unwrap_or_else(|| {
            self.unset.insert(name.to_owned());
            format!("${{{reference}}}")
        })
    }
}

/// In Pi's templates `$` begins a variable, and a leading `!` makes the value a shell command.
fn escape_if(is_needed: bool, text: &str) -> String {
    if is_needed {
        text.replace('$', "$$").replace('!', "$!")
    } else {
        text.to_owned()
    }
}

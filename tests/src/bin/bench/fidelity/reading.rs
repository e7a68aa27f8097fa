//! What a file says and allows in its tool. None of Rolecall's code is used, so that it does not judge itself.

use std::collections::BTreeSet;

use serde_json::Value;

/// A kind of thing that an agent can do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ability {
    Read,
    Search,
    Edit,
    Shell,
    Web,
    Delegate,
    /// The tools of any MCP server that the user has.
    AnyServer,
}

use Ability::*;

const EVERYTHING: [Ability; 7] = [Read, Search, Edit, Shell, Web, Delegate, AnyServer];

pub struct Reading {
    /// Only its letters and digits, so that quoting and line breaks do not count.
    pub description: String,
    pub model: Option<String>,
    pub abilities: BTreeSet<Ability>,
}

impl Reading {
    /// `None` when the tool cannot parse the file.
    pub fn of(tool: &str, text: &str) -> Option<Self> {
        let header = match tool {
            "codex" => toml::from_str(text).ok()?,
            "cursor" => header_by_lines(frontmatter(text)?),
            _ => serde_yaml::from_str(frontmatter(text)?).ok()?,
        };
        let description = header["description"].as_str()?.replace("\\n", " ");
        let model = header["model"].as_str().filter(|model| *model != "inherit");
        Some(Self {
            description: description
                .chars()
                .filter(|c| c.is_alphanumeric())
                .collect(),
            model: model.map(str::to_owned),
            abilities: abilities(tool, &header),
        })
    }

    pub fn is_restricted(&self) -> bool {
        self.abilities.len() < EVERYTHING.len()
    }

    /// Whether it can do something that `source` cannot, even through its shell.
    pub fn is_wider_than(&self, source: &Self) -> bool {
        let has_shell = source.abilities.contains(&Shell);
        let mut added = self.abilities.difference(&source.abilities);
        added.any(|ability| !has_shell || matches!(ability, Delegate | AnyServer))
    }
}

pub fn frontmatter(text: &str) -> Option<&str> {
    Some(text.strip_prefix("---")?.split_once("\n---")?.0)
}

/// Cursor cuts each line at its first colon, and knows no block scalars.
fn header_by_lines(header: &str) -> Value {
    let pairs = header.lines().filter_map(|line| line.split_once(':'));
    pairs
        .map(|(key, value)| (key.trim(), value.trim()))
        .collect()
}

fn abilities(tool: &str, header: &Value) -> BTreeSet<Ability> {
    let all_but = |is_barred: &dyn Fn(Ability) -> bool| {
        EVERYTHING
            .into_iter()
            .filter(|&it| !is_barred(it))
            .collect()
    };
    match tool {
        // Of a role's limits, Codex applies only this one.
        "codex" => {
            all_but(&|it| header["features"]["shell_tool"] == false && it != Edit && it <= Shell)
        }
        "cursor" => all_but(&|it| header["readonly"] == "true" && it == Edit),
        "opencode" => all_but(&|it| is_denied(&header["permission"], it)),
        _ => match &header["tools"] {
            Value::Null if header.get("tools").is_none() => all_but(&|_| false),
            Value::Array(names) => names
                .iter()
                .filter_map(|name| ability_of(name.as_str()?))
                .collect(),
            names => names
                .as_str()
                .unwrap_or_default()
                .split(',')
                .filter_map(ability_of)
                .collect(),
        },
    }
}

/// The names of Claude Code and of GitHub Copilot.
fn ability_of(name: &str) -> Option<Ability> {
    let name = name.trim().to_lowercase();
    Some(match name.split(['(', '/']).next()? {
        "read" => Read,
        "grep" | "glob" | "search" => Search,
        "edit" | "write" => Edit,
        "bash" | "execute" => Shell,
        "webfetch" | "websearch" | "web" => Web,
        "agent" | "task" => Delegate,
        _ => return None,
    })
}

/// In OpenCode, the last rule that names a tool decides.
fn is_denied(permission: &Value, ability: Ability) -> bool {
    let keys: &[&str] = match ability {
        Read => &["read"],
        Search => &["grep", "glob"],
        Edit => &["edit"],
        Shell => &["bash"],
        Web => &["webfetch", "websearch"],
        Delegate => &["task"],
        AnyServer => &["*_*"],
    };
    keys.iter().all(|key| {
        let mut rules = permission.as_object().into_iter().flatten();
        let last = rules.rfind(|(name, _)| name == key || *name == "*");
        last.is_some_and(|(_, action)| action == "deny")
    })
}

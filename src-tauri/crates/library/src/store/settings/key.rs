//! Each setting's meaning, type and default.

use std::path::Path;

use rolecall_formats::authority::Runtime;
use rolecall_formats::definition::{AuthorizationMode, Reasoning, Workspace};
use rolecall_formats::keyword::Keyword;
use rolecall_formats::message::Message;
use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::TS;

use crate::store::disk;
use crate::{Error, ErrorCode, Result};

rolecall_formats::keywords! {
    pub enum SettingKey {
        Runtime = "runtime",
        RuntimePath = "runtimePath",
        Model = "model",
        Reasoning = "reasoning",
        AuthorizationMode = "authorizationMode",
        Workspace = "workspace",
        Tools = "tools",
        Skills = "skills",
        McpServers = "mcpServers",
        ExtraModels = "extraModels",
        MaxParallel = "maxParallel",
        Trusted = "trusted",
        Usage = "usage",
    }
}

/// What a setting's value is, and so how it is typed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum SettingKind {
    Choice {
        choices: &'static [&'static str],
    },
    Text,
    Program,
    /// Typed with commas. Nothing at all is the empty list.
    List,
    Count,
    Flag,
}

impl SettingKey {
    pub const fn description(self) -> &'static str {
        match self {
            Self::Runtime => {
                "The program that runs sessions. By default, the first one that is ready"
            }
            Self::RuntimePath => "The path of the runtime's program, when it is not on PATH",
            Self::Model => "The model for agents that name none. By default, the runtime chooses",
            Self::Reasoning => "The reasoning level for agents that name none",
            Self::AuthorizationMode => {
                "Whether edits, shell, network and MCP calls wait for approval"
            }
            Self::Workspace => "Where sessions work, unless their agent says otherwise",
            Self::Tools => "The only tools that any session may have",
            Self::Skills => "The only skills that any session may have",
            Self::McpServers => "The only MCP servers that any session may have",
            Self::ExtraModels => "Models to accept beside the known ones, as provider/id",
            Self::MaxParallel => {
                "How many workflow steps, or subagents of one session, run at once"
            }
            Self::Usage => {
                "Whether agents' calls are counted, in every project. Turning it off forgets the counts"
            }
            Self::Trusted => {
                "Whether this project may start its own MCP servers and reach outside its folder"
            }
        }
    }

    pub const fn kind(self) -> SettingKind {
        match self {
            Self::Runtime => SettingKind::Choice {
                choices: Runtime::WORDS,
            },
            Self::Reasoning => SettingKind::Choice {
                choices: Reasoning::WORDS,
            },
            Self::AuthorizationMode => SettingKind::Choice {
                choices: AuthorizationMode::WORDS,
            },
            Self::Workspace => SettingKind::Choice {
                choices: Workspace::WORDS,
            },
            Self::Model => SettingKind::Text,
            Self::RuntimePath => SettingKind::Program,
            Self::Tools | Self::Skills | Self::McpServers | Self::ExtraModels => SettingKind::List,
            Self::MaxParallel => SettingKind::Count,
            Self::Trusted | Self::Usage => SettingKind::Flag,
        }
    }

    pub(super) fn default_value(self) -> Value {
        match self {
            Self::AuthorizationMode => json!(AuthorizationMode::AskForApproval),
            Self::Workspace => json!(Workspace::Local),
            Self::ExtraModels => json!([]),
            Self::MaxParallel => json!(4),
            Self::Trusted => json!(false),
            Self::Usage => json!(true),
            _ => Value::Null,
        }
    }

    pub(super) fn parse(self, typed: &str, home: &Path) -> Result<Value> {
        let typed = typed.trim();
        let (value, expected) = match self.kind() {
            SettingKind::Choice { choices } => (
                choices.contains(&typed).then(|| json!(typed)),
                format!("one of {}", choices.join(", ")),
            ),
            SettingKind::Text => (
                (!typed.is_empty()).then(|| json!(typed)),
                "some text".into(),
            ),
            SettingKind::Program => (
                program(typed, home).map(Value::from),
                "a program's name or path".into(),
            ),
            SettingKind::List => return Ok(json!(split_list(typed))),
            SettingKind::Count => (
                typed
                    .parse()
                    .ok()
                    .filter(|count: &u16| *count > 0)
                    .map(Value::from),
                "a whole number above 0".into(),
            ),
            SettingKind::Flag => (
                typed.parse::<bool>().ok().map(Value::from),
                "true or false".into(),
            ),
        };
        value.ok_or_else(|| {
            Error::new(
                ErrorCode::Usage,
                format!("`{self}` must be {expected}, not `{typed}`"),
            )
            .with_hint(Message::either(
                format!("to go back to the inherited value, run `rolecall settings unset {self}`"),
                "press Escape to go back",
            ))
        })
    }
}

/// The items of a list typed with commas, each once.
pub fn split_list(typed: &str) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    typed
        .split(',')
        .map(str::trim)
        .filter(|item| !item.is_empty() && seen.insert(*item))
        .map(Into::into)
        .collect()
}

/// A relative path is pinned now. Left relative, it would run whatever each project keeps there.
fn program(typed: &str, home: &Path) -> Option<String> {
    if let Ok(below_home) = Path::new(typed).strip_prefix("~") {
        Some(disk::path_text(&home.join(below_home)))
    } else if typed.contains(std::path::is_separator) {
        std::path::absolute(typed)
            .ok()
            .map(|path| disk::path_text(&path))
    } else {
        (!typed.is_empty()).then(|| typed.to_owned())
    }
}

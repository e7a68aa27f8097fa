//! `rolecall settings`.

use clap::{Args, Subcommand};
use rolecall_library::features::settings::SettingsEditor;
use rolecall_library::store::settings::{Setting, SettingKey, SettingLevel, SettingsStore};
use serde_json::Value;

use crate::arguments::keyword;
use crate::context::{Context, Outcome};
use crate::output::{Line, Page, style};

#[derive(Subcommand)]
pub enum Command {
    /// Show one setting or all of them, and where each value came from
    #[command(after_help = "Example:\n  rolecall settings get")]
    Get {
        /// The setting [default: all]
        #[arg(value_parser = keyword::<SettingKey>())]
        key: Option<SettingKey>,
        #[command(flatten)]
        level: Level,
    },
    /// Change a setting
    #[command(after_help = "Example:\n  rolecall settings set runtime claude-code --global")]
    Set {
        /// The setting
        #[arg(value_parser = keyword::<SettingKey>())]
        key: SettingKey,
        /// Its value. A list is comma-separated, and '' is the empty list
        value: String,
        #[command(flatten)]
        level: Level,
    },
    /// Go back to the inherited value
    #[command(after_help = "Example:\n  rolecall settings unset tools")]
    Unset {
        /// The setting
        #[arg(value_parser = keyword::<SettingKey>())]
        key: SettingKey,
        #[command(flatten)]
        level: Level,
    },
}

#[derive(Args)]
pub struct Level {
    /// The app-wide value, which projects inherit, rather than this project's
    #[arg(long)]
    global: bool,
}

impl From<Level> for SettingLevel {
    fn from(level: Level) -> Self {
        if level.global {
            Self::Global
        } else {
            Self::Project
        }
    }
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        let project = context.project()?;
        let store = SettingsStore::new(&project);
        let editor = SettingsEditor::new(&project);
        let setting = match self {
            Self::Get { key: None, level } => {
                let all = store.list(level.into())?;
                return context.answer(&all, |page| render(page, &all));
            }
            Self::Get {
                key: Some(key),
                level,
            } => store.get(key, level.into())?,
            Self::Set { key, value, level } => editor.set(key, Some(&value), level.into())?,
            Self::Unset { key, level } => editor.set(key, None, level.into())?,
        };
        context.answer(&setting, |page| {
            render(page, std::slice::from_ref(&setting))
        })
    }
}

fn render(page: &mut Page, settings: &[Setting]) {
    let cells = |setting: &Setting| {
        let key = Line::styled(style::STRONG, setting.key.as_str());
        [
            key,
            value(&setting.value),
            setting.source.as_str().into(),
            Line::styled(style::MUTED, setting.description),
        ]
    };
    page.table(
        ["KEY", "VALUE", "FROM", "MEANING"],
        settings.iter().map(cells),
    );
}

/// A JSON value as a person would type it.
fn value(value: &Value) -> Line {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
    match value {
        Value::Null => Line::styled(style::MUTED, "unset"),
        Value::Array(items) if items.is_empty() => Line::styled(style::MUTED, "none"),
        Value::Array(items) => items
            .iter()
            .map(plain)
            .collect::<Vec<_>>()
            .join(", ")
            .into(),
        other => plain(other).into(),
    }
}

//! Settings: a project's own values over app-wide ones, kept where no cloned repository can raise them.

mod key;
mod stored;

use std::path::PathBuf;

pub use key::{SettingKey, SettingKind, split_list};
use rolecall_formats::authority::Options;
use rolecall_formats::keyword::Keyword;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use self::stored::Stored;
use crate::store::mcp_servers::McpServer;
use crate::{Error, ErrorCode, Project, Result};

/// The values in force for one project.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    /// The defaults and ceilings of new sessions.
    #[serde(flatten)]
    pub options: Options,
    pub runtime_path: Option<PathBuf>,
    pub extra_models: Vec<String>,
    pub max_parallel: usize,
    pub trusted: bool,
    #[serde(skip)]
    trusted_servers: Vec<String>,
}

impl Settings {
    /// Whether `server` may be started: it is the user's own, or it is as it was when the project was trusted.
    pub fn trusts(&self, server: &McpServer) -> bool {
        !server.from_project || self.trusted_servers.contains(&server.digest())
    }
}

/// One value, and where it came from.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Setting {
    pub key: SettingKey,
    pub value: Value,
    pub source: SettingSource,
    pub description: &'static str,
    pub kind: SettingKind,
}

rolecall_formats::keywords! {
    pub enum SettingSource {
        Project = "project",
        Global = "global",
        Default = "default",
    }
}

rolecall_formats::keywords! {
    /// Where a value is read or written.
    pub enum SettingLevel {
        Project = "project",
        Global = "global",
    }
}

impl Settings {
    pub fn load(project: &Project) -> Result<Settings> {
        let stored = stored::read(project, SettingLevel::Project)?;
        let values = SettingKey::ALL
            .iter()
            .map(|&key| (key.as_str(), describe(key, &stored).value));
        let settings = serde_json::from_value(values.collect())?;
        Ok(Settings {
            trusted_servers: stored.trusted_servers,
            ..settings
        })
    }
}

/// Reads and changes the stored settings, as one project sees them.
#[derive(Clone, Copy)]
pub struct SettingsStore<'a> {
    project: &'a Project,
}

impl<'a> SettingsStore<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// Every setting as it is seen from `level`. The global level ignores this project's values.
    pub fn list(&self, level: SettingLevel) -> Result<Vec<Setting>> {
        let stored = stored::read(self.project, level)?;
        Ok(SettingKey::ALL
            .iter()
            .map(|&key| describe(key, &stored))
            .collect())
    }

    pub fn get(&self, key: SettingKey, level: SettingLevel) -> Result<Setting> {
        Ok(describe(key, &stored::read(self.project, level)?))
    }

    /// Stores `typed`, which is a value as a person writes it, or with `None` goes back to inheriting.
    pub fn set(
        &self,
        key: SettingKey,
        typed: Option<&str>,
        level: SettingLevel,
    ) -> Result<Setting> {
        self.project
            .environment()
            .require_person("change a setting")?;
        let home = &self.project.environment().home;
        let value = typed.map(|typed| key.parse(typed, home)).transpose()?;
        let grants_trust = value
            .as_ref()
            .is_some_and(|value| stored::grants_trust(key, value));
        if grants_trust && level == SettingLevel::Global {
            return Err(
                Error::new(ErrorCode::Usage, "trust is given to one project at a time")
                    .with_hint("set it for the one project that you trust"),
            );
        }
        self.project.store().write(|_| {
            stored::write(self.project, level, key, value)?;
            self.get(key, level)
        })
    }
}

fn describe(key: SettingKey, stored: &Stored) -> Setting {
    let (value, source) = stored
        .values
        .get(&key)
        .cloned()
        .unwrap_or_else(|| (key.default_value(), SettingSource::Default));
    Setting {
        key,
        value,
        source,
        description: key.description(),
        kind: key.kind(),
    }
}

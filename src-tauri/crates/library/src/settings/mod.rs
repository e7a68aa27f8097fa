//! Settings: a project's own values over app-wide ones, kept where no cloned repository can raise them.

mod key;
mod trust;

use std::collections::HashMap;
use std::path::PathBuf;

pub use key::{SettingKey, SettingKind, split_list};
use rolecall_formats::authority::Options;
use rolecall_formats::keyword::Keyword;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::database::Parsed;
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

impl Project {
    pub fn settings(&self) -> Result<Settings> {
        let values = self
            .list_settings(SettingLevel::Project)?
            .into_iter()
            .map(|it| (it.key.as_str(), it.value));
        Ok(serde_json::from_value(values.collect())?)
    }

    /// Every setting as it is seen from `level`. The global level ignores this project's values.
    pub fn list_settings(&self, level: SettingLevel) -> Result<Vec<Setting>> {
        let stored = self.stored_settings(level)?;
        Ok(SettingKey::ALL
            .iter()
            .map(|&key| self.describe(key, stored.get(&key)))
            .collect())
    }

    pub fn setting(&self, key: SettingKey, level: SettingLevel) -> Result<Setting> {
        Ok(self.describe(key, self.stored_settings(level)?.get(&key)))
    }

    /// Stores `typed`, which is a value as a person writes it, or with `None` goes back to inheriting.
    pub fn set_setting(
        &self,
        key: SettingKey,
        typed: Option<&str>,
        level: SettingLevel,
    ) -> Result<Setting> {
        self.environment().require_person("change a setting")?;
        let mut value = typed.map(|typed| key.parse(typed)).transpose()?;
        if key == SettingKey::Trusted && value == Some(true.into()) {
            if level == SettingLevel::Global {
                return Err(Error::new(
                    ErrorCode::Usage,
                    "trust is given to one project at a time",
                )
                .with_hint("set it without --global, in the project that you trust"));
            }
            value = Some(trust::identity(self.repository())?.into());
        }
        let (owner, key_text) = (self.owner(level), key.as_str());
        self.library().store().write(|db| {
            db.execute(
                "DELETE FROM setting WHERE project_id IS ? AND key = ?",
                (owner, key_text),
            )?;
            if let Some(value) = value {
                db.execute(
                    "INSERT INTO setting (project_id, key, value) VALUES (?, ?, ?)",
                    (owner, key_text, value.to_string()),
                )?;
            }
            self.setting(key, level)
        })
    }

    fn stored_settings(
        &self,
        level: SettingLevel,
    ) -> Result<HashMap<SettingKey, (Value, SettingSource)>> {
        // A project's values come last, and so replace the app-wide ones.
        let sql = "SELECT key, value, project_id IS NULL FROM setting
                   WHERE project_id IS NULL OR project_id = ? ORDER BY project_id";
        self.library().store().read(|db| {
            let mut select = db.prepare_cached(sql)?;
            let stored = select.query_map([self.owner(level)], |row| {
                let source = if row.get(2)? {
                    SettingSource::Global
                } else {
                    SettingSource::Project
                };
                Ok((row.get::<_, Parsed<_>>(0)?.0, (row.get(1)?, source)))
            })?;
            Ok(stored.collect::<Result<_, _>>()?)
        })
    }

    fn describe(&self, key: SettingKey, stored: Option<&(Value, SettingSource)>) -> Setting {
        let (mut value, source) = stored
            .cloned()
            .unwrap_or_else(|| (key.default_value(), SettingSource::Default));
        if let (SettingKey::Trusted, Value::String(trusted_folder)) = (key, &value) {
            value = trust::identity(self.repository())
                .is_ok_and(|present| present == *trusted_folder)
                .into();
        }
        Setting {
            key,
            value,
            source,
            description: key.description(),
            kind: key.kind(),
        }
    }

    fn owner(&self, level: SettingLevel) -> Option<i64> {
        (level == SettingLevel::Project).then(|| self.id())
    }
}

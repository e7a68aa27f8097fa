//! Which project is open, and its settings.

use std::path::PathBuf;

use rolecall_library::store::project::{KnownProject, ProjectRegistry};
use rolecall_library::store::settings::{Setting, SettingKey, SettingLevel, SettingsStore};
use rolecall_library::{Error, Result};
use serde::Serialize;
use ts_rs::TS;

use crate::app::App;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct Start {
    project: PathBuf,
    home: PathBuf,
    /// Why the folder named on the command line is not the project.
    refused_folder: Option<Error>,
}

commands!(
    fn start(app: &App) -> Result<Start> {
        Ok(Start {
            project: app.shown.project()?.root().into(),
            home: app.library.environment().home.clone(),
            refused_folder: app.shown.refused_folder.lock().take(),
        })
    }

    fn open_project(app: &App, path: PathBuf) -> Result<PathBuf> {
        Ok(app.shown.open(&path)?.root().into())
    }

    fn projects(app: &App) -> Result<Vec<KnownProject>> {
        ProjectRegistry::new(&app.library).list()
    }

    fn settings(app: &App, project: PathBuf, level: SettingLevel) -> Result<Vec<Setting>> {
        SettingsStore::new(&app.project(&project)?).list(level)
    }

    fn set_setting(
        app: &App,
        project: PathBuf,
        level: SettingLevel,
        key: SettingKey,
        typed: Option<String>,
    ) -> Result<Setting> {
        SettingsStore::new(&app.project(&project)?).set(key, typed.as_deref(), level)
    }
);

//! Which project is open, and its settings.

use std::path::PathBuf;

use rolecall_library::features::settings::SettingsEditor;
use rolecall_library::sources::discovery::Sources;
use rolecall_library::store::project::{KnownProject, ProjectRegistry};
use rolecall_library::store::settings::{Setting, SettingKey, SettingLevel, SettingsStore};
use rolecall_library::{Error, Result};
use serde::Serialize;
use ts_rs::TS;

use crate::app::App;
use crate::shown::root_around;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct Start {
    project: PathBuf,
    home: PathBuf,
    /// Why the folder named on the command line is not the project.
    refused_folder: Option<Error>,
}

/// Whether a project's folder is where Rolecall has recorded it.
#[derive(Serialize, TS)]
#[serde(tag = "state", rename_all = "camelCase")]
enum Whereabouts {
    InPlace,
    Gone,
    Moved { from: String },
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

    fn project_root(app: &App, folder: PathBuf) -> Result<PathBuf> {
        root_around(&app.library, &folder)
    }

    /// Searches the repository for packages with agents of their own. Returns whether they have changed.
    fn find_packages(app: &App, project: PathBuf) -> Result<bool> {
        let project = app.project(&project)?;
        let sources = Sources::new(&project);
        let before = sources.all();
        sources.find_packages();
        Ok(sources.all() != before)
    }

    fn whereabouts(app: &App, project: PathBuf) -> Result<Whereabouts> {
        if !project.is_dir() {
            return Ok(Whereabouts::Gone);
        }
        let former = ProjectRegistry::new(&app.library).former_path(&app.project(&project)?)?;
        Ok(former.map_or(Whereabouts::InPlace, |from| Whereabouts::Moved { from }))
    }

    fn relink_project(app: &App, from: PathBuf, to: PathBuf) -> Result<()> {
        ProjectRegistry::new(&app.library)
            .relink(&from, &to)
            .map(drop)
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
        SettingsEditor::new(&app.project(&project)?).set(key, typed.as_deref(), level)
    }
);

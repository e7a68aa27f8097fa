//! Collections, and the agents that are installed from them.

use std::path::PathBuf;

use rolecall_formats::format::Scope;
use rolecall_library::Result;
use rolecall_library::features::browse::{Browser, Listing};
use rolecall_library::features::editor::{Document, Editor};
use rolecall_library::features::install::{
    AgentOrigin, InstallRequest, InstalledAgent, Installer, Item, UpgradeRequest,
};
use rolecall_library::features::search::Progress;
use rolecall_library::sources::collections::{
    AddRequest, Attendant, Collection, Collections, Fetched,
};

use crate::app::App;
use crate::events::{ActivityReport, Task};

/// Runs `work` with the progress of its fetches in the status bar. The window has no terminal to ask at.
fn attended<T>(app: &App, work: impl FnOnce(Attendant<'_>) -> T) -> T {
    let report = ActivityReport::new(&app.handle, Task::Fetching);
    work(Attendant {
        can_prompt: false,
        on_progress: &|done, total| report.update(Progress { done, total }),
    })
}

commands!(
    fn collections(app: &App) -> Result<Vec<Collection>> {
        Collections::new(&app.library).list()
    }

    fn add_collection(app: &App, request: AddRequest) -> Result<Fetched> {
        let added = attended(app, |attendant| {
            Collections::new(&app.library).add(&request, attendant)
        })?;
        app.embedder.request(app.shown.project()?);
        Ok(added)
    }

    fn update_collections(app: &App, names: Vec<String>) -> Result<Vec<Fetched>> {
        attended(app, |attendant| {
            Collections::new(&app.library).update(&names, attendant)
        })
    }

    fn remove_collection(app: &App, name: String) -> Result<()> {
        Collections::new(&app.library).remove(&name).map(drop)
    }

    fn count_in_collections(app: &App, project: PathBuf, listing: Listing) -> Result<usize> {
        Browser::new(&app.project(&project)?).count_in_collections(&listing)
    }

    fn agent_origin(app: &App, project: PathBuf, reference: String) -> Result<AgentOrigin> {
        Installer::new(&app.project(&project)?).origin(&reference)
    }

    fn installed_agents(app: &App, project: PathBuf) -> Result<Vec<InstalledAgent>> {
        Installer::new(&app.project(&project)?).installed()
    }

    fn install_agents(app: &App, project: PathBuf, request: InstallRequest) -> Result<Vec<Item>> {
        let project = app.project(&project)?;
        attended(app, |attendant| {
            Installer::new(&project).install(&request, attendant)
        })
    }

    /// Fetches the repositories of the installed agents, and writes nothing.
    fn check_for_upgrades(app: &App, project: PathBuf) -> Result<Vec<Item>> {
        let project = app.project(&project)?;
        let request = UpgradeRequest {
            dry_run: true,
            ..UpgradeRequest::default()
        };
        attended(app, |attendant| {
            Installer::new(&project).upgrade(&request, Some(attendant))
        })
    }

    /// Goes by the last fetch, so that a dialog can plan again whenever an option changes.
    fn upgrade_agents(app: &App, project: PathBuf, request: UpgradeRequest) -> Result<Vec<Item>> {
        Installer::new(&app.project(&project)?).upgrade(&request, None)
    }

    fn open_upgrade_conflict(
        app: &App,
        project: PathBuf,
        request: UpgradeRequest,
    ) -> Result<Document> {
        Editor::new(&app.project(&project)?).open_conflict(&request)
    }

    fn uninstall_agents(
        app: &App,
        project: PathBuf,
        names: Vec<String>,
        scope: Scope,
    ) -> Result<Vec<Item>> {
        Installer::new(&app.project(&project)?).uninstall(&names, Some(scope))
    }
);

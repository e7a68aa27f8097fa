//! Making, copying, deleting, restoring and fixing definitions.

use std::path::PathBuf;

use rolecall_formats::format::Scope;
use rolecall_library::Result;
use rolecall_library::features::authoring::{
    Authoring, Bulk, Deletions, FixReport, Fixer, History, NewAgent, Renamed, Renamer, SetReport,
    SetRequest, VersionChange, WritableScope, Written,
};
use rolecall_library::features::create::{Creator, Outline};
use rolecall_library::features::problems::{FileProblems, ProblemCounts, Problems};
use rolecall_library::store::history::Version;
use rolecall_library::store::identity::FileId;

use crate::app::App;

commands!(
    fn new_agent_homes(app: &App, project: PathBuf) -> Result<Vec<WritableScope>> {
        Ok(Creator::new(&app.project(&project)?).homes())
    }

    fn outline_new_agent(app: &App, project: PathBuf, agent: NewAgent) -> Result<Outline> {
        Creator::new(&app.project(&project)?).outline(&agent)
    }

    /// Returns the path of its file.
    fn new_agent(app: &App, project: PathBuf, agent: NewAgent) -> Result<String> {
        Creator::new(&app.project(&project)?).create(&agent)
    }

    fn duplicate_file(
        app: &App,
        project: PathBuf,
        path: String,
        name: String,
        scope: Scope,
    ) -> Result<Written> {
        Authoring::new(&app.project(&project)?).duplicate_file(&path, &name, scope)
    }

    fn set_agents(app: &App, project: PathBuf, request: SetRequest) -> Result<SetReport> {
        Bulk::new(&app.project(&project)?).set(&request)
    }

    fn rename_agent(
        app: &App,
        project: PathBuf,
        reference: String,
        name: String,
    ) -> Result<Renamed> {
        Renamer::new(&app.project(&project)?).rename(&reference, name.trim(), false)
    }

    fn delete_files(app: &App, project: PathBuf, paths: Vec<String>) -> Result<Deletions> {
        Authoring::new(&app.project(&project)?).delete_files(&paths)
    }

    fn history(app: &App, project: PathBuf, path: String) -> Result<Vec<Version>> {
        History::new(&app.project(&project)?).of_listed(&path)
    }

    fn deleted_versions(app: &App, project: PathBuf) -> Result<Vec<Version>> {
        History::new(&app.project(&project)?).of_deleted_files()
    }

    fn compare_version(
        app: &App,
        project: PathBuf,
        file: FileId,
        version: u32,
    ) -> Result<VersionChange> {
        History::new(&app.project(&project)?).compare(file, version)
    }

    fn restore_version(app: &App, project: PathBuf, file: FileId, version: u32) -> Result<Written> {
        History::new(&app.project(&project)?).restore(file, version)
    }

    fn undo_deletions(app: &App, project: PathBuf, deleted: Vec<Version>) -> Result<Vec<Written>> {
        History::new(&app.project(&project)?).undo_deletions(&deleted)
    }

    fn problems(app: &App, project: PathBuf) -> Result<Vec<FileProblems>> {
        Problems::new(&app.project(&project)?).list()
    }

    fn problem_counts(app: &App, project: PathBuf) -> Result<ProblemCounts> {
        Problems::new(&app.project(&project)?).counts()
    }

    fn fix_files(
        app: &App,
        project: PathBuf,
        paths: Vec<String>,
        dry_run: bool,
    ) -> Result<FixReport> {
        Fixer::new(&app.project(&project)?).fix_listed(&paths, dry_run)
    }
);

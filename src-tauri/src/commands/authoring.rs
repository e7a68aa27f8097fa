//! Making, copying, deleting, restoring and fixing definitions.

use std::path::PathBuf;

use rolecall_formats::format::Scope;
use rolecall_formats::template::Template;
use rolecall_library::Result;
use rolecall_library::authoring::{
    Deletions, FixReport, History, NewAgent, VersionChange, WritableScope, Written,
};
use rolecall_library::history::Version;
use rolecall_library::identity::FileId;
use rolecall_library::validate::{DescriptionCost, FileProblems, ProblemCounts};
use serde::Serialize;
use ts_rs::TS;

use crate::app::App;

#[derive(Serialize, TS)]
struct TemplateOutline {
    description: &'static str,
    tools: &'static [&'static str],
}

commands!(
    fn destinations(app: &App, project: PathBuf) -> Result<Vec<WritableScope>> {
        Ok(app.project(&project)?.writable_scopes())
    }

    fn template_outline(_app: &App, template: Template) -> Result<TemplateOutline> {
        Ok(TemplateOutline {
            description: template.description(),
            tools: template.tools(),
        })
    }

    fn new_agent(app: &App, project: PathBuf, agent: NewAgent) -> Result<Written> {
        app.project(&project)?.create_from_template(&agent)
    }

    fn duplicate_file(
        app: &App,
        project: PathBuf,
        path: String,
        name: String,
        scope: Scope,
    ) -> Result<Written> {
        app.project(&project)?.duplicate_file(&path, &name, scope)
    }

    fn delete_files(app: &App, project: PathBuf, paths: Vec<String>) -> Result<Deletions> {
        app.project(&project)?.delete_files(&paths)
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
        app.project(&project)?.problems()
    }

    fn problem_counts(app: &App, project: PathBuf) -> Result<ProblemCounts> {
        app.project(&project)?.problem_counts()
    }

    fn fix_files(
        app: &App,
        project: PathBuf,
        paths: Vec<String>,
        dry_run: bool,
    ) -> Result<FixReport> {
        app.project(&project)?.fix_listed(&paths, dry_run)
    }

    fn description_cost(app: &App, project: PathBuf) -> Result<DescriptionCost> {
        app.project(&project)?.description_cost()
    }
);

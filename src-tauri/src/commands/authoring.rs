//! Making, copying, deleting, restoring and fixing definitions.

use std::path::PathBuf;

use rolecall_formats::format::Scope;
use rolecall_formats::template::Template;
use rolecall_library::Result;
use rolecall_library::features::authoring::{
    Authoring, Deletions, FixReport, Fixer, History, NewAgent, VersionChange, WritableScope,
    Written,
};
use rolecall_library::features::problems::{
    DescriptionCost, FileProblems, ProblemCounts, Problems,
};
use rolecall_library::store::history::Version;
use rolecall_library::store::identity::FileId;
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
        Ok(Authoring::new(&app.project(&project)?).writable_scopes())
    }

    fn template_outline(_app: &App, template: Template) -> Result<TemplateOutline> {
        Ok(TemplateOutline {
            description: template.description(),
            tools: template.tools(),
        })
    }

    fn new_agent(app: &App, project: PathBuf, agent: NewAgent) -> Result<Written> {
        Authoring::new(&app.project(&project)?).create_from_template(&agent)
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

    fn description_cost(app: &App, project: PathBuf) -> Result<DescriptionCost> {
        Problems::new(&app.project(&project)?).description_cost()
    }
);

//! Building workflows, running them, and taking their results.

use std::path::PathBuf;

use rolecall_formats::authority::Options;
use rolecall_library::Result;
use rolecall_library::artifacts::Results;
use rolecall_library::runs::{AppliedPatches, ExportForm, Run, RunSummary};
use rolecall_library::sessions::short_id;
use rolecall_library::workflows::{WorkflowDraft, WorkflowReport};
use rolecall_library::worktree::Worktree;
use rolecall_runner::session::Turn;
use rolecall_runner::workflow;
use serde::Serialize;
use tauri::async_runtime::{block_on, spawn};
use tauri_plugin_dialog::DialogExt;
use ts_rs::TS;

use crate::app::App;

/// A run whose artifacts have been sorted into `results`.
#[derive(Serialize, TS)]
struct RunWithResults {
    run: Run,
    results: Results,
}

commands!(
    fn workflows(app: &App, project: PathBuf) -> Result<Vec<WorkflowReport>> {
        app.project(&project)?.workflows()
    }

    fn check_workflow(app: &App, project: PathBuf, draft: WorkflowDraft) -> Result<WorkflowReport> {
        app.project(&project)?.check_workflow_draft(&draft)
    }

    fn save_workflow(app: &App, project: PathBuf, draft: WorkflowDraft) -> Result<WorkflowReport> {
        app.project(&project)?.save_workflow_draft(&draft)
    }

    fn delete_workflow(app: &App, project: PathBuf, name: String) -> Result<String> {
        app.project(&project)?.delete_workflow(&name)
    }

    /// Sets a run going and returns its id. The window follows it through the database.
    fn start_run(app: &App, project: PathBuf, name: String, options: Options) -> Result<String> {
        let started = block_on(workflow::start(&app.project(&project)?, &name, options))?;
        let id = started.run().id().to_owned();
        spawn(started.drive(
            Turn {
                attended: true,
                ..Turn::default()
            },
            |_| {},
        ));
        Ok(id)
    }

    fn runs(app: &App, project: PathBuf) -> Result<Vec<RunSummary>> {
        app.project(&project)?.runs()
    }

    fn run(app: &App, project: PathBuf, id: String) -> Result<RunWithResults> {
        let mut run = app.project(&project)?.run(&id)?;
        Ok(RunWithResults {
            results: Results::of(&std::mem::take(&mut run.artifacts)),
            run,
        })
    }

    fn cancel_run(app: &App, project: PathBuf, id: String) -> Result<()> {
        app.project(&project)?.cancel_run(&id).map(drop)
    }

    /// Returns the worktree, if it was kept.
    fn delete_run(app: &App, project: PathBuf, id: String) -> Result<Option<Worktree>> {
        Ok(app.project(&project)?.delete_run(&id)?.worktree)
    }

    fn applied_patches(app: &App, project: PathBuf, id: String) -> Result<Vec<String>> {
        app.project(&project)?.applied_patches(&id)
    }

    fn apply_patches(
        app: &App,
        project: PathBuf,
        id: String,
        patches: Vec<String>,
    ) -> Result<AppliedPatches> {
        app.project(&project)?.apply_patches(&id, &patches)
    }

    /// Asks where to put the file. Returns that path, or null if the person thought better of it.
    fn export_run(
        app: &App,
        project: PathBuf,
        id: String,
        form: ExportForm,
    ) -> Result<Option<PathBuf>> {
        let run = app.project(&project)?.run(&id)?;
        let name = format!(
            "{}-{}.{form}",
            run.summary.workflow,
            short_id(&run.summary.id)
        );
        let dialog = app
            .handle
            .dialog()
            .file()
            .set_title("Export")
            .set_directory(project)
            .set_file_name(name);
        let path = dialog
            .blocking_save_file()
            .and_then(|file| file.into_path().ok());
        path.map(|path| run.export_to(form, &path).map(|()| path))
            .transpose()
    }
);

//! Building workflows, running them, and taking their results.

use std::path::PathBuf;

use rolecall_formats::authority::Options;
use rolecall_library::Result;
use rolecall_runner::session::Turn;
use rolecall_runner::workflow;
use rolecall_sessions::artifacts::Results;
use rolecall_sessions::records::short_id;
use rolecall_sessions::runs::{AppliedPatches, ExportForm, Run, RunSummary, Runs};
use rolecall_sessions::workflows::{WorkflowDraft, WorkflowReport, Workflows};
use rolecall_sessions::worktree::Worktree;
use serde::Serialize;
use tauri::async_runtime::{block_on, spawn};
use ts_rs::TS;

use super::desktop::{file_dialog, open_file};
use crate::app::App;

/// A run whose artifacts have been sorted into `results`.
#[derive(Serialize, TS)]
struct RunWithResults {
    run: Run,
    results: Results,
}

commands!(
    fn workflows(app: &App, project: PathBuf) -> Result<Vec<WorkflowReport>> {
        Workflows::new(&app.project(&project)?).list()
    }

    fn check_workflow(app: &App, project: PathBuf, draft: WorkflowDraft) -> Result<WorkflowReport> {
        Workflows::new(&app.project(&project)?).check_draft(&draft)
    }

    fn save_workflow(app: &App, project: PathBuf, draft: WorkflowDraft) -> Result<WorkflowReport> {
        Workflows::new(&app.project(&project)?).save_draft(&draft)
    }

    fn delete_workflow(app: &App, project: PathBuf, name: String) -> Result<String> {
        Workflows::new(&app.project(&project)?).delete(&name)
    }

    fn open_workflow(app: &App, project: PathBuf, name: String) -> Result<()> {
        open_file(&Workflows::new(&app.project(&project)?).file_to_open(&name)?)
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
        Runs::new(&app.project(&project)?).list()
    }

    fn run(app: &App, project: PathBuf, id: String) -> Result<RunWithResults> {
        let mut run = Runs::new(&app.project(&project)?).get(&id)?;
        Ok(RunWithResults {
            results: Results::of(&std::mem::take(&mut run.artifacts)),
            run,
        })
    }

    fn cancel_run(app: &App, project: PathBuf, id: String) -> Result<()> {
        Runs::new(&app.project(&project)?).cancel(&id).map(drop)
    }

    /// Returns the worktree, if it was kept.
    fn delete_run(app: &App, project: PathBuf, id: String) -> Result<Option<Worktree>> {
        Ok(Runs::new(&app.project(&project)?).delete(&id)?.worktree)
    }

    fn applied_patches(app: &App, project: PathBuf, id: String) -> Result<Vec<String>> {
        Runs::new(&app.project(&project)?).applied_patches(&id)
    }

    fn apply_patches(
        app: &App,
        project: PathBuf,
        id: String,
        patches: Vec<String>,
    ) -> Result<AppliedPatches> {
        Runs::new(&app.project(&project)?).apply_patches(&id, &patches)
    }

    /// Asks where to put the file. Returns that path, or null if the person thought better of it.
    fn export_run(
        app: &App,
        project: PathBuf,
        id: String,
        form: ExportForm,
    ) -> Result<Option<PathBuf>> {
        let run = Runs::new(&app.project(&project)?).get(&id)?;
        let name = format!(
            "{}-{}.{form}",
            run.summary.workflow,
            short_id(&run.summary.id)
        );
        let path = file_dialog(app, "Export")?
            .set_file_name(name)
            .blocking_save_file()
            .and_then(|file| file.into_path().ok());
        path.map(|path| run.export_to(form, &path).map(|()| path))
            .transpose()
    }
);

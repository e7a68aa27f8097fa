//! Runs of workflows: what each began with, how far it has come, and what it recorded.
//!
//! Nothing here starts a process. Whoever drives a run holds an [`ActiveRun`], and everyone else reaches it
//! through the database.

mod active;
mod apply;
mod export;
mod step_checks;
mod unrecorded;

use std::collections::HashMap;
use std::path::PathBuf;

pub use active::ActiveRun;
pub use apply::AppliedPatches;
pub use export::ExportForm;
use rolecall_formats::kind::{Artifact, FINDING, Kinds, PATCH};
use rolecall_formats::message::Message;
use rolecall_formats::workflow::{Plan, PlannedStep, RunStatus, StepProgress, Workflow};
use rolecall_library::agents::resolve::Snapshot;
use rolecall_library::store::database::{Json, Parsed};
use rolecall_library::store::disk::path_text;
use rolecall_library::{Error, ErrorCode, Project, Result, now};
use rusqlite::Row;
use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;

use crate::artifacts::{Artifacts, Owner};
use crate::records::{FileLock, Session, SessionStatus, Sessions, short_id};
use crate::worktree::Worktree;

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    #[serde(flatten)]
    pub summary: RunSummary,
    /// The workflow's goal.
    pub description: String,
    /// What stopped Rolecall itself. A step's failure is that step's `reason`.
    pub error: Option<String>,
    /// What a person should know besides, such as code that its worktree lacked.
    pub notices: Vec<String>,
    /// Where its steps work. It is removed once it holds nothing that the checkout lacks.
    pub worktree: Option<Worktree>,
    pub steps: Vec<RunStep>,
    /// In the order in which they were recorded.
    pub artifacts: Vec<Artifact>,
    /// By patch, the diffs that are shown with a secret hidden.
    #[serde(skip)]
    exact_diffs: HashMap<String, String>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RunSummary {
    pub id: String,
    pub workflow: String,
    pub status: RunStatus,
    /// Whether a call in it waits for approval.
    pub waiting: bool,
    pub finding_count: u32,
    pub patch_count: u32,
    /// Milliseconds since 1970.
    #[ts(as = "f64")]
    pub started_at: i64,
    #[ts(as = "Option<f64>")]
    pub ended_at: Option<i64>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RunStep {
    #[serde(flatten)]
    pub planned: PlannedStep,
    #[serde(flatten)]
    pub progress: StepProgress,
    /// One for each copy that has started.
    pub sessions: Vec<String>,
    /// Those of `sessions` that wait for approval, or have a Worker that does.
    pub waiting: Vec<String>,
    /// The last words of a completed step that ran once and records nothing, which are all it has to show.
    pub reply: Option<String>,
}

/// All that a run reads of the project's definitions, taken once, at its start.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RunSnapshot {
    pub workflow: Workflow,
    pub plan: Plan,
    /// One for each step.
    pub agents: Vec<Snapshot>,
    pub kinds: Kinds,
}

/// The sessions that wait for approval, and every session above them.
const WAITING: &str = "WITH RECURSIVE waiting (id) AS (
    SELECT session_id FROM session_approval JOIN session ON session.id = session_id
    WHERE decision IS NULL AND status = 'running'
    UNION SELECT parent_id FROM session JOIN waiting USING (id) WHERE parent_id NOT NULL)";

const SUMMARY: &str = "id, workflow, status, started_at, ended_at,
    status = 'running' AND id IN (SELECT run_id FROM run_session WHERE session_id IN waiting) AS waiting,
    (SELECT count(*) FROM artifact WHERE run_id = run.id AND kind = ?1) AS findings,
    (SELECT count(*) FROM artifact WHERE run_id = run.id AND kind = ?2) AS patches";

/// A project's workflow runs.
#[derive(Clone, Copy)]
pub struct Runs<'a> {
    project: &'a Project,
}

impl<'a> Runs<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// Newest first.
    pub fn list(&self) -> Result<Vec<RunSummary>> {
        self.mark_interrupted()?;
        let sql = format!(
            "{WAITING} SELECT {SUMMARY} FROM run WHERE project_id = ?3 ORDER BY started_at DESC"
        );
        self.project
            .store()
            .query(&sql, (FINDING, PATCH, self.project.id()), read_summary)
    }

    /// The run with this id, or the only one whose id begins with it.
    pub fn get(&self, id: &str) -> Result<Run> {
        self.mark_interrupted()?;
        let sql = format!(
            "{WAITING} SELECT {SUMMARY}, error, notices, worktree, progress, snapshot -> 'plan' AS plan,
                 snapshot ->> '$.workflow.description' AS description
             FROM run WHERE project_id = ?3 AND ?4 <> '' AND id >= ?4 AND id < ?4 || '~' LIMIT 2"
        );
        let mut found =
            self.project
                .store()
                .query(&sql, (FINDING, PATCH, self.project.id(), id), read_run)?;
        let mut run = match found.pop() {
            Some(run) if found.is_empty() => run,
            Some(_) => {
                return Err(Error::new(
                    ErrorCode::Usage,
                    format!("several runs' ids begin with `{id}`"),
                ));
            }
            None => {
                return Err(Error::new(
                    ErrorCode::NotFound,
                    format!("this project has no run `{id}`"),
                )
                .with_hint("`rolecall runs list` shows its runs"));
            }
        };
        self.add_sessions(&mut run)?;
        add_replies(self.project, &mut run)?;
        run.artifacts =
            Artifacts::new(self.project).of_owner(&Owner::Run(run.summary.id.clone()), 0)?;
        let sql = "SELECT id, exact_diff FROM artifact WHERE run_id = ? AND exact_diff NOT NULL";
        let exact_diffs = self
            .project
            .store()
            .query(sql, [&run.summary.id], |row| row.try_into())?;
        run.exact_diffs = exact_diffs.into_iter().collect();
        Ok(run)
    }

    /// Asks whoever drives the run to stop it, which they do within moments. An ended run stays as it is.
    pub fn cancel(&self, id: &str) -> Result<Run> {
        self.project.environment().require_person("cancel a run")?;
        let run = self.get(id)?;
        self.project.store().execute(
            "UPDATE run SET cancel_requested = 1 WHERE id = ?",
            [&run.summary.id],
        )?;
        Ok(run)
    }

    /// Deletes an ended run with its artifacts. Its sessions stay, as does a worktree that holds changes.
    pub fn delete(&self, id: &str) -> Result<Run> {
        self.project.environment().require_person("delete a run")?;
        let mut run = self.get(id)?;
        if !run.summary.status.has_ended() {
            return Err(
                Error::new(ErrorCode::Conflict, format!("run {id} is still running")).with_hint(
                    Message::either(
                        format!("wait for it, or stop it with `rolecall runs cancel {id}`"),
                        "wait for it, or cancel it",
                    ),
                ),
            );
        }
        self.project
            .store()
            .execute("DELETE FROM run WHERE id = ?", [&run.summary.id])?;
        // Absent if the data folder was tidied by hand.
        std::fs::remove_file(self.lock_path(&run.summary.id)).ok();
        if let Some(worktree) = run.worktree.take() {
            run.worktree = match is_in_use(self.project, &worktree)? {
                true => Some(worktree),
                false => worktree.remove_if_unchanged(),
            };
        }
        Ok(run)
    }

    fn add_sessions(&self, run: &mut Run) -> Result<()> {
        let sql = format!(
            "{WAITING} SELECT step, session_id, session_id IN waiting FROM run_session
             WHERE run_id = ? ORDER BY run_session.rowid"
        );
        let copies: Vec<(u8, String, bool)> =
            self.project
                .store()
                .query(&sql, [&run.summary.id], |row| row.try_into())?;
        for (step, session, is_waiting) in copies {
            let step = &mut run.steps[usize::from(step)];
            step.waiting
                .extend((is_waiting && run.summary.waiting).then(|| session.clone()));
            step.sessions.push(session);
        }
        Ok(())
    }

    /// A `running` run whose lock is free has lost its process.
    fn mark_interrupted(&self) -> Result<()> {
        let sql = "SELECT id FROM run WHERE project_id = ? AND status = 'running'";
        for id in self
            .project
            .store()
            .query(sql, [self.project.id()], |row| row.get::<_, String>(0))?
        {
            if let Some(_free) = FileLock::if_free(&self.lock_path(&id))? {
                self.close(&id, RunStatus::Interrupted, None)?;
            }
        }
        Ok(())
    }

    /// Ends a `running` run, and with it any step that has not ended.
    fn close(&self, id: &str, status: RunStatus, error: Option<String>) -> Result<()> {
        self.project.store().write(|db| {
            let sql = "SELECT progress FROM run WHERE id = ? AND status = 'running'";
            let open = self
                .project
                .store()
                .query(sql, [id], |row| row.get::<_, Json<Vec<StepProgress>>>(0))?
                .pop();
            let Some(Json(mut progress)) = open else {
                return Ok(());
            };
            for step in progress.iter_mut().filter(|step| !step.status.has_ended()) {
                step.status = if step.status == RunStatus::Running {
                    status
                } else {
                    RunStatus::Cancelled
                };
                step.reason = Some("the run ended before this step did".to_owned());
            }
            let sql =
                "UPDATE run SET status = ?, error = ?, progress = ?, ended_at = ? WHERE id = ?";
            db.execute(sql, (status.as_str(), error, json!(progress), now(), id))?;
            Ok(())
        })
    }

    pub(crate) fn lock_path(&self, id: &str) -> PathBuf {
        self.project
            .environment()
            .data_dir
            .join("locks")
            .join(format!("run-{id}"))
    }
}

/// Refuses a follow-up that could only fail or do harm, before it changes the session.
pub fn check_follow_up(project: &Project, session: &Session) -> Result<()> {
    let Some(directory) = &session.directory else {
        return Ok(());
    };
    if session.grant.in_worktree && !directory.is_dir() {
        let message = format!("its worktree {} is gone", directory.display());
        return Err(Error::new(ErrorCode::NotFound, message).with_hint("start a new session"));
    }
    // It would edit and record outside the run's schedule.
    let sql = "SELECT run_id FROM run_session JOIN run ON run.id = run_id
               WHERE session_id = ? AND status = 'running'";
    Runs::new(project).mark_interrupted()?;
    let running: Vec<String> = project
        .store()
        .query(sql, [&session.id], |row| row.get(0))?;
    if let Some(run_id) = running.first() {
        let message = format!(
            "it is a step of run {}, which has not ended",
            short_id(run_id)
        );
        return Err(Error::new(ErrorCode::Conflict, message).with_hint("wait for the run"));
    }
    Ok(())
}

/// Whether a follow-up is working in the worktree of a run that has ended.
fn is_in_use(project: &Project, worktree: &Worktree) -> Result<bool> {
    let sql = "SELECT id FROM session WHERE status = 'running' AND directory = ?";
    let ids: Vec<String> = project
        .store()
        .query(sql, [path_text(&worktree.path)], |row| row.get(0))?;
    for id in ids {
        // Reading a session notices if its process has died.
        if Sessions::new(project).get(&id)?.status == SessionStatus::Running {
            return Ok(true);
        }
    }
    Ok(false)
}

fn add_replies(project: &Project, run: &mut Run) -> Result<()> {
    let sql = "SELECT step, text FROM run_reply WHERE run_id = ?";
    let replies: Vec<(u8, String)> = project
        .store()
        .query(sql, [&run.summary.id], |row| row.try_into())?;
    for (step, text) in replies {
        let step = &mut run.steps[usize::from(step)];
        let ran_once = step.progress.status == RunStatus::Completed && step.progress.copies == 1;
        if ran_once && step.planned.produces.is_empty() {
            step.reply = Some(text);
        }
    }
    Ok(())
}

fn read_summary(row: &Row) -> rusqlite::Result<RunSummary> {
    Ok(RunSummary {
        id: row.get("id")?,
        workflow: row.get("workflow")?,
        status: row.get::<_, Parsed<_>>("status")?.0,
        waiting: row.get("waiting")?,
        finding_count: row.get("findings")?,
        patch_count: row.get("patches")?,
        started_at: row.get("started_at")?,
        ended_at: row.get("ended_at")?,
    })
}

fn read_run(row: &Row) -> rusqlite::Result<Run> {
    let Json(Plan { steps }) = row.get("plan")?;
    let Json::<Vec<StepProgress>>(progress) = row.get("progress")?;
    let step = |(planned, progress)| RunStep {
        planned,
        progress,
        sessions: Vec::new(),
        waiting: Vec::new(),
        reply: None,
    };
    Ok(Run {
        summary: read_summary(row)?,
        description: row.get("description")?,
        error: row.get("error")?,
        notices: row.get::<_, Json<_>>("notices")?.0,
        worktree: row
            .get::<_, Option<Json<_>>>("worktree")?
            .map(|json| json.0),
        steps: steps.into_iter().zip(progress).map(step).collect(),
        artifacts: Vec::new(),
        exact_diffs: HashMap::new(),
    })
}

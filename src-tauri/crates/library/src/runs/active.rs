//! A run from its snapshot to its end, as the process that drives it sees it.

use rolecall_formats::authority::Options;
use rolecall_formats::definition::Workspace;
use rolecall_formats::digest;
use rolecall_formats::kind::Artifact;
use rolecall_formats::workflow::{Launch, RunStatus, StepProgress};
use serde_json::json;

use super::{Run, RunSnapshot, still_needed};
use crate::artifacts::Owner;
use crate::disk::path_text;
use crate::sessions::{FileLock, NewSession, Session, short_id};
use crate::worktree::Worktree;
use crate::{Error, ErrorCode, Project, Result, now};

/// The sole right to drive a run. Dropped unfinished, it leaves the run `interrupted`.
pub struct ActiveRun {
    project: Project,
    id: String,
    snapshot: RunSnapshot,
    options: Options,
    worktree: Option<Worktree>,
    _lock: FileLock,
}

impl Project {
    /// Registers the workflow's kinds, makes its worktree if it needs one, and records the run as `running`.
    pub fn begin_run(&self, snapshot: RunSnapshot, mut options: Options) -> Result<ActiveRun> {
        self.environment().require_person("run a workflow")?;
        let id = uuid::Uuid::new_v4().to_string();
        let taken = || Error::new(ErrorCode::Conflict, format!("run {id} exists already"));
        let lock = FileLock::try_acquire(&self.run_lock_path(&id))?.ok_or_else(taken)?;
        let needs_worktree = match options.workspace {
            Some(Workspace::Local) => false,
            Some(Workspace::NewWorktree) => true,
            Some(Workspace::ShareParent) | None => {
                snapshot.plan.mutates_worktree()
                    || self.settings()?.options.workspace == Some(Workspace::NewWorktree)
            }
        };
        let label = format!("run-{}", short_id(&id));
        let worktree = needs_worktree
            .then(|| self.create_worktree(&label, self.root()))
            .transpose()?;
        if needs_worktree {
            options.workspace = Some(Workspace::ShareParent);
        }

        let progress = vec![StepProgress::default(); snapshot.agents.len()];
        let inserted = self.register_kinds(snapshot.agents.iter().map(|agent| &agent.definition), || {
            self.execute(
                "INSERT INTO run (id, project_id, workflow, started_at, worktree, progress, snapshot)
                 VALUES (?, ?, ?, ?, ?, ?, ?)",
                (
                    &id,
                    self.id(),
                    &snapshot.workflow.name,
                    now(),
                    json!(worktree),
                    json!(progress),
                    json!(snapshot),
                ),
            )
        });
        if let Err(error) = inserted {
            still_needed(worktree);
            return Err(error);
        }
        Ok(ActiveRun {
            project: self.clone(),
            id,
            snapshot,
            options,
            worktree,
            _lock: lock,
        })
    }
}

impl ActiveRun {
    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn snapshot(&self) -> &RunSnapshot {
        &self.snapshot
    }

    /// Whether `step` edits a checkout that other runs may be editing too.
    pub fn edits_checkout(&self, step: usize) -> bool {
        self.worktree.is_none() && self.snapshot.plan.steps[step].mutates_worktree
    }

    /// Takes the right to edit the checkout, or returns `None` while a step of another run has it.
    pub fn try_lock_checkout(&self) -> Result<Option<FileLock>> {
        let root = self.project.root();
        let checkout = root
            .ancestors()
            .find(|folder| folder.join(".git").exists())
            .unwrap_or(root);
        let name = format!("checkout-{}", digest::of_bytes(path_text(checkout)));
        FileLock::try_acquire(&self.project.run_lock_path(&self.id).with_file_name(name))
    }

    /// The session for one copy of a step, from the run's snapshot of its agent.
    pub fn create_session(&self, launch: &Launch) -> Result<Session> {
        self.project.library().store().write(|db| {
            let session = self.project.store_session(
                &NewSession {
                    options: self.options.clone(),
                    ..NewSession::default()
                },
                Some(&self.snapshot.agents[launch.step]),
                self.worktree
                    .as_ref()
                    .map(|worktree| worktree.path.as_path()),
            )?;
            let sql =
                "INSERT INTO run_session (session_id, run_id, step, assigned) VALUES (?, ?, ?, ?)";
            db.execute(
                sql,
                (
                    &session.id,
                    &self.id,
                    launch.step as i64,
                    json!(launch.group),
                ),
            )?;
            Ok(session)
        })
    }

    /// What has been recorded since the first `known` artifacts.
    pub fn artifacts_after(&self, known: usize) -> Result<Vec<Artifact>> {
        self.project.artifacts(&Owner::Run(self.id.clone()), known)
    }

    pub fn save_progress(&self, progress: &[StepProgress]) -> Result<()> {
        self.project
            .execute(
                "UPDATE run SET progress = ? WHERE id = ?",
                (json!(progress), &self.id),
            )
            .map(drop)
    }

    pub fn is_cancel_requested(&self) -> Result<bool> {
        let sql = "SELECT 1 FROM run WHERE id = ? AND cancel_requested";
        Ok(!self.project.query(sql, [&self.id], |_| Ok(()))?.is_empty())
    }

    /// `error` is what stopped Rolecall itself, if anything did.
    pub fn finish(&self, status: RunStatus, error: Option<String>) -> Result<Run> {
        let worktree = still_needed(self.worktree.clone());
        self.project.library().store().write(|db| {
            db.execute(
                "UPDATE run SET worktree = ? WHERE id = ?",
                (json!(worktree), &self.id),
            )?;
            self.project.close_run(&self.id, status, error)
        })?;
        self.project.run(&self.id)
    }
}

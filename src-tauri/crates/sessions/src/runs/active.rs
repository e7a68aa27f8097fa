//! A run from its snapshot to its end, as the process that drives it sees it.

use parking_lot::Mutex;
use rolecall_formats::authority::{Allowlist, GrantRequest, Options};
use rolecall_formats::contract::Contract;
use rolecall_formats::definition::Workspace;
use rolecall_formats::digest;
use rolecall_formats::kind::{Artifact, PATCH};
use rolecall_formats::workflow::{Outcome, RunStatus, StepCopy, StepProgress};
use rolecall_library::sources::kinds::KindRegistry;
use rolecall_library::store::disk::path_text;
use rolecall_library::store::settings::Settings;
use rolecall_library::{Error, ErrorCode, Project, Result, now};
use serde_json::json;

use super::unrecorded::UnrecordedEdits;
use super::{Run, RunSnapshot, Runs, step_checks};
use crate::artifacts::{Artifacts, Owner};
use crate::records::{FileLock, NewSession, Session, SessionStatus, Sessions, short_id};
use crate::worktree::{Worktree, head_commit};

/// The sole right to drive a run. Dropped unfinished, it leaves the run `interrupted`.
pub struct ActiveRun {
    project: Project,
    id: String,
    snapshot: RunSnapshot,
    options: Options,
    worktree: Option<Worktree>,
    unrecorded: Mutex<UnrecordedEdits>,
    _lock: FileLock,
}

impl Runs<'_> {
    /// Registers the workflow's kinds, makes its worktree if it needs one, and records the run as `running`.
    pub fn begin(&self, snapshot: RunSnapshot, mut options: Options) -> Result<ActiveRun> {
        self.project
            .environment()
            .require_person("run a workflow")?;
        let id = uuid::Uuid::new_v4().to_string();
        let taken = || Error::new(ErrorCode::Conflict, format!("run {id} exists already"));
        let lock = FileLock::try_acquire(&self.lock_path(&id))?.ok_or_else(taken)?;
        let mut notices = Vec::new();
        let needs_worktree = match options.workspace {
            Some(Workspace::Local) => false,
            Some(Workspace::NewWorktree) => true,
            _ if Settings::load(self.project)?.options.workspace
                == Some(Workspace::NewWorktree) =>
            {
                true
            }
            _ if !snapshot.plan.mutates_worktree() => false,
            _ if has_editor(&snapshot) || head_commit(self.project.root()).is_ok() => true,
            // Steps that only happen to have wide tools can still run in a folder without git.
            _ => {
                notices.push(
                    "No worktree could be made, so the steps worked in the project's folder."
                        .to_owned(),
                );
                false
            }
        };
        let label = format!("run-{}", short_id(&id));
        let worktree = needs_worktree
            .then(|| Worktree::create(self.project, &label, self.project.root()))
            .transpose()?;
        if let Some(worktree) = &worktree {
            notices.extend(worktree.missing_code_notice());
            options.workspace = Some(Workspace::ShareParent);
        }

        let progress = vec![StepProgress::default(); snapshot.agents.len()];
        let inserted = KindRegistry::new(self.project).register(snapshot.agents.iter().map(|agent| &agent.definition), || {
            self.project.store().execute(
                "INSERT INTO run (id, project_id, workflow, started_at, worktree, progress, snapshot, notices)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    &id,
                    self.project.id(),
                    &snapshot.workflow.name,
                    now(),
                    json!(worktree),
                    json!(progress),
                    json!(snapshot),
                    json!(notices),
                ),
            )
        });
        if let Err(error) = inserted {
            worktree.and_then(Worktree::remove_if_unchanged);
            return Err(error);
        }
        Ok(ActiveRun {
            project: self.project.clone(),
            id,
            snapshot,
            options,
            worktree,
            unrecorded: Mutex::default(),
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
        self.worktree.is_none() && self.snapshot.plan.steps[step].takes_turns()
    }

    /// Takes the right to edit the checkout, or returns `None` while a step of another run has it.
    pub fn try_lock_checkout(&self) -> Result<Option<FileLock>> {
        let root = self.project.root();
        let checkout = root
            .ancestors()
            .find(|folder| folder.join(".git").exists())
            .unwrap_or(root);
        let name = format!("checkout-{}", digest::of_bytes(path_text(checkout)));
        FileLock::try_acquire(
            &Runs::new(&self.project)
                .lock_path(&self.id)
                .with_file_name(name),
        )
    }

    /// Makes the session for one copy of a step, unless the step lacks a tool that it needs.
    pub fn begin_copy(&self, copy: &StepCopy) -> Result<Session> {
        let step = &self.snapshot.plan.steps[copy.step];
        let definition = &self.snapshot.agents[copy.step].definition;
        let request = GrantRequest {
            options: &self.options,
            definition: Some(definition),
            parent: None,
            settings: &Settings::load(&self.project)?.options,
            by_person: true,
            in_worktree: self.worktree.is_some(),
        };
        let granted = Allowlist::new(request.grant().effective.tools.as_deref());
        step_checks::check_tools(step, definition, &granted)?;

        if let Some(worktree) = self.worktree_needing_records(copy.step)
            && let Some(file) = self.unrecorded.lock().before_copy(worktree)?
        {
            self.add_notice(&format!(
                "A step left edits that it did not record. They are in no patch, and are saved in {}",
                file.display()
            ))?;
        }
        self.create_session(copy)
    }

    /// Takes the results of a copy whose turn has ended. An error means that the step has failed.
    pub fn end_copy(&self, step: usize, session: Session) -> Result<Outcome> {
        if self.worktree_needing_records(step).is_some() {
            let noted = self
                .unrecorded
                .lock()
                .after_copy(&self.project, &self.id, &session.id);
            if let Err(error) = noted {
                self.add_notice(&format!(
                    "A step's edits could not be read, and stay in the worktree: {error}"
                ))?;
            }
        }
        match session.status {
            SessionStatus::Completed => {}
            SessionStatus::Cancelled => return Ok(Outcome::Cancelled),
            status => {
                let fallback = || format!("its session ended as {status}");
                return Ok(Outcome::Failed(session.error.unwrap_or_else(fallback)));
            }
        }
        let planned = &self.snapshot.plan.steps[step];
        step_checks::check_results(&self.project, planned, &session)?;
        if let Some(reply) = session.output.filter(|_| planned.produces.is_empty()) {
            let sql = "INSERT OR IGNORE INTO run_reply (run_id, step, text) VALUES (?, ?, ?)";
            self.project
                .store()
                .execute(sql, (&self.id, step as i64, reply))?;
        }
        Ok(Outcome::Completed)
    }

    /// The run's worktree, if the edits of `step` count only as far as it records them. That holds for a step
    /// that makes patches, and for one that can edit although it says that it does not.
    fn worktree_needing_records(&self, step: usize) -> Option<&Worktree> {
        let step = &self.snapshot.plan.steps[step];
        let needs_records = if step.mutates_worktree {
            step.produces.iter().any(|kind| kind == PATCH)
        } else {
            step.takes_turns()
        };
        self.worktree.as_ref().filter(|_| needs_records)
    }

    fn add_notice(&self, text: &str) -> Result<()> {
        let sql = "UPDATE run SET notices = json_insert(notices, '$[#]', ?) WHERE id = ?";
        self.project
            .store()
            .execute(sql, (text, &self.id))
            .map(drop)
    }

    fn create_session(&self, copy: &StepCopy) -> Result<Session> {
        self.project.store().write(|db| {
            let session = Sessions::new(&self.project).insert(
                &NewSession {
                    options: self.options.clone(),
                    ..NewSession::default()
                },
                Some(&self.snapshot.agents[copy.step]),
                self.worktree
                    .as_ref()
                    .map(|worktree| worktree.path.as_path()),
            )?;
            db.execute(
                "UPDATE session SET title = ?2 WHERE id = ?1",
                (&session.id, self.title_of(copy)),
            )?;
            let sql =
                "INSERT INTO run_session (session_id, run_id, step, assigned) VALUES (?, ?, ?, ?)";
            db.execute(
                sql,
                (&session.id, &self.id, copy.step as i64, json!(copy.group)),
            )?;
            Ok(session)
        })
    }

    /// Every step's prompt begins alike, so its first line would make a poor title.
    fn title_of(&self, copy: &StepCopy) -> String {
        let (workflow, step) = (&self.snapshot.workflow.name, copy.step + 1);
        if copy.group.is_empty() {
            format!("Step {step} of {workflow}")
        } else {
            format!("Step {step}, copy {}, of {workflow}", copy.copy + 1)
        }
    }

    /// What has been recorded since the first `known` artifacts.
    pub fn artifacts_after(&self, known: usize) -> Result<Vec<Artifact>> {
        Artifacts::new(&self.project).of_owner(&Owner::Run(self.id.clone()), known)
    }

    pub fn save_progress(&self, progress: &[StepProgress]) -> Result<()> {
        self.project
            .store()
            .execute(
                "UPDATE run SET progress = ? WHERE id = ?",
                (json!(progress), &self.id),
            )
            .map(drop)
    }

    pub fn is_cancel_requested(&self) -> Result<bool> {
        let sql = "SELECT 1 FROM run WHERE id = ? AND cancel_requested";
        Ok(!self
            .project
            .store()
            .query(sql, [&self.id], |_| Ok(()))?
            .is_empty())
    }

    /// `error` is what stopped Rolecall itself, if anything did.
    pub fn finish(&self, status: RunStatus, error: Option<String>) -> Result<Run> {
        let runs = Runs::new(&self.project);
        if let Some(worktree) = &self.worktree {
            self.unrecorded.lock().put_back(worktree);
        }
        let worktree = self
            .worktree
            .clone()
            .and_then(Worktree::remove_if_unchanged);
        self.project.store().write(|db| {
            db.execute(
                "UPDATE run SET worktree = ? WHERE id = ?",
                (json!(worktree), &self.id),
            )?;
            runs.close(&self.id, status, error)
        })?;
        runs.get(&self.id)
    }
}

fn has_editor(snapshot: &RunSnapshot) -> bool {
    let mut agents = snapshot.agents.iter();
    agents.any(|agent| Contract::is_editor(&agent.definition))
}

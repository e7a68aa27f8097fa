//! Drives a workflow run: it asks the schedule what may start, runs those sessions, and reports back.

mod briefing;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use rolecall_formats::authority::Options;
use rolecall_formats::kind::Artifact;
use rolecall_formats::workflow::{Outcome, RunStatus, Schedule, StepCopy, StepProgress};
use rolecall_library::store::settings::Settings;
use rolecall_library::{Project, Result};
use rolecall_sessions::records::FileLock;
use rolecall_sessions::runs::{ActiveRun, Run, Runs};
use rolecall_sessions::workflows::Workflows;
use tokio::task::JoinSet;
use tokio::time::{MissedTickBehavior, interval};

use crate::session::{self, Turn};
use crate::tools::explain;
use crate::{blocking, runtime};

/// How often the database is asked for a cancel from another process.
const POLL: Duration = Duration::from_millis(100);

/// A run that has been recorded, and has yet to be [driven](Self::drive).
pub struct Started {
    run: Arc<ActiveRun>,
    schedule: Schedule,
    artifacts: Vec<Artifact>,
    /// The running copies, each ending in its step's index and its outcome.
    copies: JoinSet<(usize, Outcome)>,
}

/// Checks the workflow and takes its snapshot. When that is refused, no run is recorded.
pub async fn start(project: &Project, name: &str, mut options: Options) -> Result<Started> {
    let (reader, name) = (project.clone(), name.to_owned());
    let snapshot = blocking(move || Workflows::new(&reader).snapshot(&name)).await?;
    let settings = Settings::load(project)?;
    options.runtime = Some(
        runtime::find(project, options.runtime.or(settings.options.runtime))
            .await?
            .runtime,
    );
    let schedule = Schedule::new(
        &snapshot.plan,
        NonZeroUsize::new(settings.max_parallel).unwrap_or(NonZeroUsize::MIN),
    );
    let project = project.clone();
    let run = blocking(move || Runs::new(&project).begin(snapshot, options)).await?;
    Ok(Started {
        run: Arc::new(run),
        schedule,
        artifacts: Vec::new(),
        copies: JoinSet::new(),
    })
}

impl Started {
    pub fn run(&self) -> &ActiveRun {
        &self.run
    }

    /// Runs every step. Each session's turn is `template` with its briefing as the text, so cancelling the
    /// template cancels the run. By the time this returns, every process of the run is gone.
    pub async fn drive(
        mut self,
        template: Turn,
        mut on_progress: impl FnMut(&[StepProgress]),
    ) -> Result<Run> {
        let template = Turn {
            cancel: template.cancel.child_token(),
            ..template
        };
        let (status, error) = match self.follow_schedule(&template, &mut on_progress).await {
            Ok(status) => (status, None),
            Err(error) => (RunStatus::Error, Some(explain(error))),
        };
        template.cancel.cancel();
        self.copies.join_all().await;
        blocking(move || self.run.finish(status, error)).await
    }

    async fn follow_schedule(
        &mut self,
        template: &Turn,
        on_progress: &mut impl FnMut(&[StepProgress]),
    ) -> Result<RunStatus> {
        let mut cancelled = false;
        loop {
            self.artifacts
                .extend(self.run.artifacts_after(self.artifacts.len())?);
            for copy in self.schedule.advance(&self.artifacts) {
                let text = briefing::write(self.run.snapshot(), &copy, &self.artifacts);
                let (run, turn) = (
                    Arc::clone(&self.run),
                    Turn {
                        text,
                        ..template.clone()
                    },
                );
                self.copies.spawn(async move {
                    let step = copy.step;
                    let ended = run_copy(run, copy, turn).await;
                    (
                        step,
                        ended.unwrap_or_else(|error| Outcome::Failed(explain(error))),
                    )
                });
            }
            let progress: Vec<_> = self.schedule.progress().cloned().collect();
            self.run.save_progress(&progress)?;
            on_progress(&progress);
            if self.schedule.status().has_ended() {
                return Ok(self.schedule.status());
            }
            tokio::select! {
                biased;
                requested = until_cancelled(&self.run, template), if !cancelled => {
                    requested?;
                    cancelled = true;
                    template.cancel.cancel();
                    self.schedule.cancel();
                }
                Some(ended) = self.copies.join_next() => {
                    let (step, outcome) = ended.unwrap_or_else(|task| std::panic::resume_unwind(task.into_panic()));
                    self.schedule.finish(step, outcome);
                }
            }
        }
    }
}

/// Resolves on a cancel from this process or from another.
async fn until_cancelled(run: &ActiveRun, template: &Turn) -> Result<()> {
    let mut poll = interval(POLL);
    poll.set_missed_tick_behavior(MissedTickBehavior::Delay);
    while !template.cancel.is_cancelled() && !run.is_cancel_requested()? {
        template.cancel.run_until_cancelled(poll.tick()).await;
    }
    Ok(())
}

async fn run_copy(run: Arc<ActiveRun>, copy: StepCopy, turn: Turn) -> Result<Outcome> {
    turn.check()?;
    let Some(checkout) = turn
        .cancel
        .run_until_cancelled(wait_for_checkout(&run, copy.step))
        .await
    else {
        return Ok(Outcome::Cancelled);
    };
    let _only_editor = checkout?;
    let project = run.project().clone();
    let (starter, step) = (Arc::clone(&run), copy.step);
    let created = blocking(move || starter.begin_copy(&copy)).await?;
    let session = session::send(&project, &created.id, turn).await?;
    blocking(move || run.end_copy(step, session)).await
}

/// The schedule keeps one run's editing steps apart. This lock does the same between runs.
async fn wait_for_checkout(run: &Arc<ActiveRun>, step: usize) -> Result<Option<FileLock>> {
    while run.edits_checkout(step) {
        let run = Arc::clone(run);
        // Each attempt waits a little before it gives up.
        if let Some(lock) = blocking(move || run.try_lock_checkout()).await? {
            return Ok(Some(lock));
        }
    }
    Ok(None)
}

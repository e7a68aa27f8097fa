//! Decides what a run does next. It starts nothing itself: the runner asks, acts, and reports back.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::group::{Exclusion, group};
use super::plan::{Plan, PlannedStep};
use crate::kind::Artifact;

/// The state of one run.
#[derive(Debug)]
pub struct Schedule {
    steps: Vec<Step>,
    /// Step indexes in the order in which they get a free slot.
    priority: Vec<usize>,
    max_parallel: NonZeroUsize,
    cancelled: bool,
}

/// One copy of a step's agent, to be started now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StepCopy {
    pub step: usize,
    /// Its position among the step's copies, from 0.
    pub copy: usize,
    /// The ids of the artifacts that this copy alone works on. Empty for a `mode: all` step.
    pub group: Vec<String>,
    /// The ids of the artifacts that every copy of the step is given.
    pub shared: Vec<String>,
}

/// How a copy ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Completed,
    Failed(String),
    Cancelled,
}

crate::keywords! {
    /// The status of a run or of one of its steps.
    #[derive(Default)]
    pub enum RunStatus {
        #[default]
        Pending = "pending",
        Running = "running",
        Completed = "completed",
        Skipped = "skipped",
        Error = "error",
        Cancelled = "cancelled",
        Interrupted = "interrupted",
    }
}

/// What there is to say of a step so far.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct StepProgress {
    pub status: RunStatus,
    /// Why it was skipped, failed or never started.
    pub reason: Option<String>,
    /// How many copies it needs, which is known once its producers have ended.
    pub copies: usize,
    pub completed_copies: usize,
    pub excluded: Vec<Exclusion>,
}

#[derive(Debug)]
struct Step {
    planned: PlannedStep,
    progress: StepProgress,
    shared: Vec<String>,
    /// The groups that no copy has yet.
    waiting: VecDeque<Vec<String>>,
    running: usize,
    /// The status it takes when its running copies have ended, once something has stopped it.
    stopped: Option<RunStatus>,
}

impl RunStatus {
    pub fn has_ended(self) -> bool {
        !matches!(self, Self::Pending | Self::Running)
    }
}

impl Schedule {
    pub fn new(plan: &Plan, max_parallel: NonZeroUsize) -> Self {
        let steps = plan.steps.iter().cloned().map(Step::new).collect();
        Self {
            steps,
            priority: longest_chain_first(plan),
            max_parallel,
            cancelled: false,
        }
    }

    /// Every copy that may start now, given all that the run has recorded.
    pub fn advance(&mut self, artifacts: &[Artifact]) -> Vec<StepCopy> {
        // A step depends on earlier ones only, so one pass carries a skip or a failure down a whole chain.
        for index in 0..self.steps.len() {
            let (earlier, later) = self.steps.split_at_mut(index);
            later[0].open_if_ready(earlier, artifacts);
        }
        std::iter::from_fn(|| self.next_copy()).collect()
    }

    /// Takes note that a copy of `step` has ended.
    pub fn finish(&mut self, step: usize, outcome: Outcome) {
        let step = &mut self.steps[step];
        step.running -= 1;
        match outcome {
            Outcome::Completed => step.progress.completed_copies += 1,
            // The cause is seldom particular to one copy, so the rest would only fail too, at a cost.
            Outcome::Failed(reason) => step.stop(RunStatus::Error, &reason),
            Outcome::Cancelled => step.stop(RunStatus::Cancelled, "its session was cancelled"),
        }
        step.end_if_idle();
    }

    /// Starts nothing more. The run ends when its running copies have been reported.
    pub fn cancel(&mut self) {
        for step in self
            .steps
            .iter_mut()
            .filter(|step| !step.progress.status.has_ended())
        {
            self.cancelled = true;
            step.stop(RunStatus::Cancelled, "the run was cancelled");
            step.end_if_idle();
        }
    }

    pub fn progress(&self) -> impl Iterator<Item = &StepProgress> {
        self.steps.iter().map(|step| &step.progress)
    }

    pub fn status(&self) -> RunStatus {
        let any = |status| self.progress().any(|step| step.status == status);
        if any(RunStatus::Pending) || any(RunStatus::Running) {
            RunStatus::Running
        } else if any(RunStatus::Error) && !self.cancelled {
            RunStatus::Error
        } else if any(RunStatus::Cancelled) || self.cancelled {
            RunStatus::Cancelled
        } else {
            RunStatus::Completed
        }
    }

    fn next_copy(&mut self) -> Option<StepCopy> {
        if self.steps.iter().map(|step| step.running).sum::<usize>() >= self.max_parallel.get() {
            return None;
        }
        let editing = self
            .steps
            .iter()
            .any(|step| step.planned.takes_turns() && step.running > 0);
        let may_start =
            |step: &Step| !(step.waiting.is_empty() || editing && step.planned.takes_turns());
        let index = self
            .priority
            .iter()
            .copied()
            .find(|&index| may_start(&self.steps[index]))?;

        let step = &mut self.steps[index];
        let copy = step.progress.copies - step.waiting.len();
        let group = step.waiting.pop_front()?;
        step.running += 1;
        step.progress.status = RunStatus::Running;
        Some(StepCopy {
            step: index,
            copy,
            group,
            shared: step.shared.clone(),
        })
    }
}

impl Step {
    fn new(planned: PlannedStep) -> Self {
        let progress = StepProgress::default();
        Self {
            planned,
            progress,
            shared: Vec::new(),
            waiting: VecDeque::new(),
            running: 0,
            stopped: None,
        }
    }

    fn open_if_ready(&mut self, earlier: &[Step], artifacts: &[Artifact]) {
        if self.progress.status != RunStatus::Pending || self.progress.copies > 0 {
            return;
        }
        let producers: Vec<_> = self
            .planned
            .depends_on
            .iter()
            .map(|&index| &earlier[index])
            .collect();
        if let Some(stopped) = producers.iter().find(|producer| producer.stopped.is_some()) {
            let reason = format!(
                "it needs `{}`, which did not complete",
                stopped.planned.agent
            );
            self.stop(RunStatus::Cancelled, &reason);
            self.end_if_idle();
        } else if producers
            .iter()
            .all(|producer| producer.progress.status.has_ended())
        {
            self.open(artifacts);
        }
    }

    /// Divides what its producers recorded among its copies.
    fn open(&mut self, artifacts: &[Artifact]) {
        let planned = &self.planned;
        let each = planned.each();
        let (own, shared): (Vec<_>, Vec<_>) = artifacts
            .iter()
            .filter(|artifact| planned.receives(artifact))
            .partition(|artifact| each.is_some_and(|each| each.kind == artifact.kind));
        self.shared = ids(shared);
        match each {
            None => self.waiting.push_back(Vec::new()),
            Some(each) => {
                let grouping = group(own, &each.grouping());
                self.waiting = grouping.groups.into_iter().map(ids).collect();
                self.progress.excluded = grouping.excluded;
                if self.waiting.is_empty() {
                    self.progress.status = RunStatus::Skipped;
                    self.progress.reason =
                        Some(format!("there was no `{}` for it to work on", each.kind));
                }
            }
        }
        self.progress.copies = self.waiting.len();
    }

    /// Starts no more copies. The first cause is the one that is kept.
    fn stop(&mut self, status: RunStatus, reason: &str) {
        if self.stopped.is_some() {
            return;
        }
        self.stopped = Some(status);
        self.progress.reason = Some(reason.to_owned());
        let reason = format!("the step stopped before its turn: {reason}");
        let unserved = self.waiting.drain(..).flatten();
        self.progress
            .excluded
            .extend(unserved.map(|artifact_id| Exclusion {
                artifact_id,
                reason: reason.clone(),
            }));
    }

    fn end_if_idle(&mut self) {
        if self.running == 0 && self.waiting.is_empty() {
            self.progress.status = self.stopped.unwrap_or(RunStatus::Completed);
        }
    }
}

fn ids(artifacts: Vec<&Artifact>) -> Vec<String> {
    artifacts
        .into_iter()
        .map(|artifact| artifact.id.clone())
        .collect()
}

/// When slots are scarce, the step with the most still to come after it is the one that delays the run.
fn longest_chain_first(plan: &Plan) -> Vec<usize> {
    let mut chain = vec![0; plan.steps.len()];
    for (index, step) in plan.steps.iter().enumerate().rev() {
        for &producer in &step.depends_on {
            chain[producer] = chain[producer].max(chain[index] + 1);
        }
    }
    let mut order: Vec<_> = (0..plan.steps.len()).collect();
    order.sort_by_key(|&index| (Reverse(chain[index]), !plan.steps[index].mutates_worktree));
    order
}

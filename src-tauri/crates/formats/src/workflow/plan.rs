//! Which step waits for which.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::contract::{Consumes, Contract, Mode};
use crate::kind::Artifact;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "WorkflowPlan")]
pub struct Plan {
    pub steps: Vec<PlannedStep>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PlannedStep {
    pub agent: String,
    /// The indexes of the earlier steps that produce something it consumes.
    pub depends_on: Vec<usize>,
    pub mode: Mode,
    pub mutates_worktree: bool,
    /// Whether its tools can change files, whatever it declares.
    #[serde(default)]
    pub can_edit: bool,
    pub produces: Vec<String>,
    pub consumes: Vec<Consumes>,
}

impl Plan {
    /// Links agents, given in the workflow's order, by their contracts.
    pub fn link(agents: impl IntoIterator<Item = (String, Contract)>) -> Self {
        let mut steps: Vec<PlannedStep> = Vec::new();
        for (
            agent,
            Contract {
                produces,
                consumes,
                mutates_worktree,
                can_edit,
            },
        ) in agents
        {
            let feeds = |index: &usize| {
                consumes
                    .iter()
                    .any(|it| steps[*index].produces.contains(&it.kind))
            };
            let depends_on = (0..steps.len()).filter(feeds).collect();
            let mode = consumes.iter().map(|it| it.mode).max().unwrap_or(Mode::All);
            steps.push(PlannedStep {
                agent,
                depends_on,
                mode,
                mutates_worktree,
                can_edit,
                produces,
                consumes,
            });
        }
        Self { steps }
    }

    pub fn mutates_worktree(&self) -> bool {
        self.steps.iter().any(|step| step.mutates_worktree)
    }
}

impl PlannedStep {
    /// Whether its copies must not run beside each other, or beside those of another such step.
    pub fn takes_turns(&self) -> bool {
        self.mutates_worktree || self.can_edit
    }

    /// The entry that decides how many copies run.
    pub fn each(&self) -> Option<&Consumes> {
        self.consumes
            .iter()
            .find(|consumes| consumes.mode == Mode::Each)
    }

    pub(super) fn receives(&self, artifact: &Artifact) -> bool {
        artifact
            .step
            .is_some_and(|step| self.depends_on.contains(&step))
            && self
                .consumes
                .iter()
                .any(|consumes| consumes.kind == artifact.kind)
    }
}

//! Workflows: chains of agents, linked by what each produces and consumes.

pub mod check;
mod group;
mod plan;
mod schedule;
#[cfg(test)]
mod schedule_tests;
#[cfg(test)]
mod tests;
mod write;

pub use check::{Checked, Unusable, WorkflowDiagnostic, check};
pub use group::{Exclusion, Grouping, group};
pub use plan::{Plan, PlannedStep};
pub use schedule::{Outcome, RunStatus, Schedule, StepCopy, StepProgress};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
pub use write::{history_name, rename_step};

pub const MAX_STEPS: usize = 20;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Workflow {
    pub name: String,
    /// The goal, with which every step is briefed.
    pub description: String,
    /// Agent names.
    pub steps: Vec<String>,
}

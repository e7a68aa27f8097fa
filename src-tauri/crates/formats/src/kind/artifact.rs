//! One result that an agent recorded.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::built_in::{FINDING, Finding, PATCH, Patch};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Artifact {
    /// Such as `finding-3`: unique within its run, and short enough for a model to copy without a slip.
    pub id: String,
    pub kind: String,
    pub summary: String,
    /// Fits the schema of `kind`.
    pub data: Value,
    /// The index of the step that recorded it. Null outside a run.
    pub step: Option<usize>,
    pub session_id: String,
}

impl Artifact {
    pub fn finding(&self) -> Option<Finding> {
        (self.kind == FINDING).then(|| Finding::deserialize(&self.data).ok())?
    }

    pub fn patch(&self) -> Option<Patch> {
        (self.kind == PATCH).then(|| Patch::deserialize(&self.data).ok())?
    }
}

//! What an agent's workflow step produces and consumes.

pub mod read;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::authority::{Access, ToolId};
use crate::definition::Definition;
use crate::kind::{FINDING, PATCH, Schema};

/// The `group-by` name that makes every artifact its own group.
pub const BY_ID: &str = "id";

pub const REPORT_FINDING: &str = "report_finding";
pub const REPORT_PATCH: &str = "report_patch";
pub const RECORD_ARTIFACT: &str = "record_artifact";
pub const LIST_FINDINGS: &str = "list_findings";

/// A kind that a step may record.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Produces {
    pub kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema: Option<Schema>,
}

/// A kind that a step reads, and how it is delivered.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Consumes {
    pub kind: String,
    pub mode: Mode,
    #[serde(rename = "group-by", skip_serializing_if = "Option::is_none")]
    pub group_by: Option<Vec<String>>,
}

crate::keywords! {
    #[ts(rename = "ConsumeMode")]
    pub enum Mode {
        /// Once, with everything, even when that is nothing.
        All = "all",
        /// Once for each group, and not at all when there is none.
        Each = "each",
    }
}

/// All that a workflow needs to know of an agent, with what its file only implies spelt out.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Contract {
    pub produces: Vec<String>,
    pub consumes: Vec<Consumes>,
    pub mutates_worktree: bool,
    /// Whether its tools can change files. A Worker has no tool that its parent lacks.
    pub can_edit: bool,
}

impl Contract {
    pub fn of(definition: &Definition) -> Self {
        let lists = |wanted: &str| definition.tools.iter().flatten().any(|tool| tool == wanted);
        let mut produces: Vec<_> = definition
            .produces
            .iter()
            .flatten()
            .map(|it| it.kind.clone())
            .collect();
        for kind in [FINDING, PATCH] {
            if lists(recording_tool(kind)) && !produces.iter().any(|declared| declared == kind) {
                produces.push(kind.to_owned());
            }
        }
        let mut consumes = definition.consumes.clone().unwrap_or_default();
        for each in consumes.iter_mut().filter(|it| it.mode == Mode::Each) {
            each.group_by = Some(each.grouping().into_iter().map(str::to_owned).collect());
        }
        let can_edit = definition.allowlist().access() >= Access::Edits;
        Self {
            produces,
            consumes,
            // Only Amplify's format has the key, and it is easily forgotten there.
            mutates_worktree: definition.mutates_worktree.unwrap_or(can_edit),
            can_edit,
        }
    }

    /// Whether editing is the agent's job: it says so, or it lists a tool that does nothing else.
    pub fn is_editor(definition: &Definition) -> bool {
        let is_for_editing =
            |name: &String| matches!(ToolId::parse(name), ToolId::Edit | ToolId::Write);
        let lists_one = definition.tools.iter().flatten().any(is_for_editing);
        definition.mutates_worktree.unwrap_or(lists_one)
    }
}

impl Consumes {
    /// The names that decide what one item is under `mode: each`.
    pub fn grouping(&self) -> Vec<&str> {
        match &self.group_by {
            Some(names) => names.iter().map(String::as_str).collect(),
            None if self.kind == FINDING => vec!["detection_id", "properties.filePath"],
            None => vec![BY_ID],
        }
    }
}

/// The tool with which an agent records artifacts of `kind`.
pub fn recording_tool(kind: &str) -> &'static str {
    match kind {
        FINDING => REPORT_FINDING,
        PATCH => REPORT_PATCH,
        _ => RECORD_ARTIFACT,
    }
}

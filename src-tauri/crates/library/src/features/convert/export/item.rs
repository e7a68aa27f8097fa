//! One agent in one tool: what the caller is told of it, and what is to be written and recorded for it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rolecall_formats::convert::FieldFate;
use rolecall_formats::format::Tool;
use rolecall_formats::message::Message;
use serde::Serialize;
use ts_rs::TS;

use super::verified::Proof;
use crate::agents::foreign::Reach;
use crate::agents::rows::Row;
use crate::features::convert::files;
use crate::features::convert::lock::Lock;
use crate::sources::copies::Exported;
use crate::store::disk;
use crate::store::write::{Staged, Writer};
use crate::{Error, ErrorCode, Result};

rolecall_formats::keywords! {
    /// In a dry run, `written` and `removed` say what would be.
    pub enum ExportStatus {
        Written = "written",
        Unchanged = "unchanged",
        Source = "source",
        Removed = "removed",
        Conflict = "conflict",
        Blocked = "blocked",
    }
}

rolecall_formats::keywords! {
    /// What becomes of an untouched export that allows more than its definition now does.
    pub enum StaleCopy {
        Narrowed = "narrowed",
        Removed = "removed",
    }
}

rolecall_formats::keywords! {
    /// Why an item is `blocked` or a `conflict`.
    pub enum Hold {
        /// The agent would gain authority in the target.
        Wider = "wider",
        /// The copy was edited by hand.
        Edited = "edited",
        /// Rolecall did not write the file that is there.
        NotACopy = "not-a-copy",
        /// The item's `detail` says why.
        Other = "other",
    }
}

/// One agent in one tool.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ExportItem {
    pub name: String,
    /// Of the agent. For one that is gone, the name that it had in commands.
    pub reference: String,
    pub target: Tool,
    pub destination_path: String,
    pub status: ExportStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hold: Option<Hold>,
    /// Why, where the status needs a reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<Message>,
    /// What the agent can do in the target that its source does not allow.
    pub gains: Vec<String>,
    pub fields: Vec<FieldFate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preview: Option<Box<ExportPreview>>,
    /// Set when the export is held back, but the earlier one could not stay as it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stale_copy: Option<StaleCopy>,
    /// In a preview, identifies the change to the file. Absent when there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct ExportPreview {
    pub before: Reach,
    pub after: Reach,
    pub diff: String,
}

impl ExportItem {
    pub fn changes_a_file(&self) -> bool {
        self.status.is_change() || self.stale_copy.is_some()
    }
}

impl ExportStatus {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Conflict | Self::Blocked)
    }

    pub fn is_change(self) -> bool {
        matches!(self, Self::Written | Self::Removed)
    }
}

/// An item, with what is to be done for it.
pub(in crate::features::convert) struct Planned<'a> {
    pub item: ExportItem,
    /// Absent for a copy that is left over.
    pub agent: Option<&'a Row>,
    /// False for an item that is no news to anyone, such as the record of a file that is already gone.
    pub is_shown: bool,
    /// Whether the remembered sync covers the agent in this tool.
    pub is_synced: bool,
    /// What is at the destination before the change.
    pub found: Found,
    /// In a survey, what the file there allows beyond the agent and what was accepted.
    pub excess: Vec<String>,
    /// The name of the leftover copy that this one succeeds, when the agent was renamed.
    pub(super) succeeds: Option<String>,
    /// The file that changes, with links resolved.
    pub(super) changed_file: Option<PathBuf>,
    /// Set when the copy was found current, to spare the next run from converting it.
    pub(super) proof: Option<Proof>,
    pub(super) staged: Option<Box<Staged>>,
    pub(super) record: Option<Record>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::features::convert) enum Found {
    Nothing,
    UntouchedCopy,
    EditedCopy,
    OtherFile,
}

/// A change to the lock file, under the name that the agent has in the target.
pub(super) enum Record {
    Keep(String, Exported),
    Forget(String),
}

impl<'a> Planned<'a> {
    /// An item that is to be written, until planning finds otherwise.
    pub(super) fn of_agent(row: &'a Row, target: Tool, path: Option<&Path>) -> Self {
        Self {
            agent: Some(row),
            ..Self::new(
                &row.name,
                &row.reference,
                target,
                path,
                ExportStatus::Written,
            )
        }
    }

    /// An item that is to be removed, until planning finds otherwise.
    pub(super) fn of_leftover(record: &Exported, target: Tool, path: &Path) -> Self {
        let (_, name) = record.original();
        Self::new(
            name,
            &record.name,
            target,
            Some(path),
            ExportStatus::Removed,
        )
    }

    fn new(
        name: &str,
        reference: &str,
        target: Tool,
        path: Option<&Path>,
        status: ExportStatus,
    ) -> Self {
        let item = ExportItem {
            name: name.to_owned(),
            reference: reference.to_owned(),
            target,
            destination_path: path.map(disk::path_text).unwrap_or_default(),
            status,
            hold: None,
            detail: None,
            gains: Vec::new(),
            fields: Vec::new(),
            preview: None,
            stale_copy: None,
            fingerprint: None,
        };
        Self {
            item,
            agent: None,
            is_shown: true,
            is_synced: false,
            found: Found::Nothing,
            excess: Vec::new(),
            succeeds: None,
            changed_file: None,
            proof: None,
            staged: None,
            record: None,
        }
    }

    pub fn fail(&mut self, error: &Error) {
        let status = if error.code == ErrorCode::Conflict {
            ExportStatus::Conflict
        } else {
            ExportStatus::Blocked
        };
        self.skip(status, files::describe_error(error));
    }

    /// Ends the item with nothing to write or record.
    pub fn skip(&mut self, status: ExportStatus, detail: impl Into<Message>) {
        self.item.status = status;
        self.item.hold = status.is_failure().then_some(Hold::Other);
        self.item.detail = Some(detail.into());
        self.item.stale_copy = None;
        self.item.fingerprint = None;
        self.changed_file = None;
        self.staged = None;
        self.record = None;
    }

    /// [`skip`](Self::skip) for a reason that a person can settle with an option.
    pub fn hold(&mut self, hold: Hold, detail: impl Into<Message>) {
        let status = match hold {
            Hold::Wider => ExportStatus::Blocked,
            _ => ExportStatus::Conflict,
        };
        self.skip(status, detail);
        self.item.hold = Some(hold);
    }
}

/// Links can make two tools' folders one, and then only the first of two changes to a file can be made.
pub(super) fn refuse_shared_files(planned: &mut [Planned<'_>]) {
    let mut first_targets = HashMap::new();
    for planned in planned {
        let Some(file) = planned.changed_file.take() else {
            continue;
        };
        let target = planned.item.target;
        let first = *first_targets.entry(file).or_insert(target);
        if first != target {
            let why = format!("a link makes this the file of {} too", first.title());
            planned.skip(ExportStatus::Conflict, why);
        }
    }
}

/// Makes the staged changes. An item whose change fails loses its record.
pub(super) fn commit(writer: &Writer<'_>, planned: &mut [Planned<'_>]) -> Result<()> {
    let (waiting, staged): (Vec<_>, Vec<_>) = planned
        .iter_mut()
        .filter_map(|planned| planned.staged.take().map(|staged| (planned, *staged)))
        .unzip();
    if staged.is_empty() {
        return Ok(());
    }
    for (planned, outcome) in waiting.into_iter().zip(writer.commit(staged)?) {
        if let Err(error) = outcome {
            planned.fail(&error);
        }
    }
    Ok(())
}

pub(super) fn record(planned: &mut [Planned<'_>], lock: &mut Lock) {
    for Planned { item, record, .. } in planned {
        match record.take() {
            Some(Record::Keep(target_name, export)) => {
                lock.record_export(item.target, &target_name, export)
            }
            Some(Record::Forget(target_name)) => lock.forget_export(item.target, &target_name),
            None => {}
        }
    }
}

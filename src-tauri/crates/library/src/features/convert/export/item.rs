//! One definition in one tool: what the caller is told of it, and what is to be written and recorded for it.

use std::collections::HashMap;
use std::path::Path;

use rolecall_formats::convert::FieldFate;
use rolecall_formats::format::Tool;
use rolecall_formats::message::Message;
use serde::Serialize;
use ts_rs::TS;

use crate::agents::foreign::Reach;
use crate::features::convert::files;
use crate::features::convert::lock::Lock;
use crate::sources::copies::Exported;
use crate::store::disk;
use crate::store::write::{Staged, Writer, real_path};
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

/// One definition in one tool.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ExportItem {
    pub name: String,
    pub target: Tool,
    pub destination_path: String,
    pub status: ExportStatus,
    /// Why, where the status needs a reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<Message>,
    /// What the agent can do in the target that its definition does not allow.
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

impl ExportStatus {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Conflict | Self::Blocked)
    }

    pub fn is_change(self) -> bool {
        matches!(self, Self::Written | Self::Removed)
    }
}

pub(super) struct Planned {
    pub item: ExportItem,
    /// False for the record of a file that is already gone.
    pub is_shown: bool,
    pub staged: Option<Box<Staged>>,
    pub record: Option<Record>,
}

/// A change to the lock file, under the name that the agent has in the target.
pub(super) enum Record {
    Keep(String, Exported),
    Forget(String),
}

impl Planned {
    pub fn new(name: &str, target: Tool, path: Option<&Path>, status: ExportStatus) -> Self {
        let item = ExportItem {
            name: name.to_owned(),
            target,
            destination_path: path.map(disk::path_text).unwrap_or_default(),
            status,
            detail: None,
            gains: Vec::new(),
            fields: Vec::new(),
            preview: None,
            stale_copy: None,
            fingerprint: None,
        };
        Self {
            item,
            is_shown: true,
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
        self.item.detail = Some(detail.into());
        self.item.stale_copy = None;
        self.item.fingerprint = None;
        self.staged = None;
        self.record = None;
    }

    pub fn changes_a_file(&self) -> bool {
        self.is_shown && (self.item.status.is_change() || self.item.stale_copy.is_some())
    }
}

/// Links can make two tools' folders one, and then only the first of two changes to a file can be made.
pub(super) fn refuse_shared_files(planned: &mut [Planned]) {
    let mut real_folders = HashMap::new();
    let mut first_targets = HashMap::new();
    for planned in planned.iter_mut().filter(|it| it.changes_a_file()) {
        // Thousands of files lie in a few folders, so each folder is resolved once.
        let path = Path::new(&planned.item.destination_path);
        let file = match path.parent().zip(path.file_name()) {
            Some((folder, name)) if !path.is_symlink() => real_folders
                .entry(folder.to_owned())
                .or_insert_with(|| real_path(folder))
                .join(name),
            _ => real_path(path),
        };
        let target = planned.item.target;
        let first = *first_targets.entry(file).or_insert(target);
        if first != target {
            let why = format!("a link makes this the file of {} too", first.title());
            planned.skip(ExportStatus::Conflict, why);
        }
    }
}

/// Makes the staged changes, and records in `lock` those that succeed.
pub(super) fn commit(writer: &Writer<'_>, planned: &mut [Planned], lock: &mut Lock) -> Result<()> {
    let (waiting, staged): (Vec<_>, Vec<_>) = planned
        .iter_mut()
        .filter_map(|planned| planned.staged.take().map(|staged| (planned, *staged)))
        .unzip();
    for (planned, outcome) in waiting.into_iter().zip(writer.commit(staged)?) {
        if let Err(error) = outcome {
            planned.fail(&error);
        }
    }
    for Planned { item, record, .. } in planned {
        match record.take() {
            Some(Record::Keep(target_name, export)) => {
                lock.record_export(item.target, &target_name, export)
            }
            Some(Record::Forget(target_name)) => lock.forget_export(item.target, &target_name),
            None => {}
        }
    }
    Ok(())
}

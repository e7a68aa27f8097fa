//! What an install, an upgrade or an uninstall does with one file.

use rolecall_formats::authority::Access;
use rolecall_formats::convert::FieldFate;
use rolecall_formats::format::{Scope, Tool};
use rolecall_formats::message;
use rolecall_formats::message::Message;
use rolecall_formats::risk::Risk;
use serde::Serialize;
use ts_rs::TS;

use crate::sources::collections::pin::{Origin, Pin, Slot};
use crate::store::disk::path_text;
use crate::{Error, ErrorCode, Project};

rolecall_formats::keywords! {
    #[ts(rename = "InstallStatus")]
    pub enum Status {
        Installed = "installed",
        UpToDate = "up-to-date",
        Updated = "updated",
        /// Updated, with the local edits kept.
        Merged = "merged",
        Conflict = "conflict",
        Blocked = "blocked",
        /// Upstream has removed it. The file stays.
        Gone = "gone",
        /// Only of an uninstall.
        Removed = "removed",
    }
}

impl Status {
    /// Whether it waits for a decision.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Conflict | Self::Blocked)
    }
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "InstallItem", optional_fields)]
pub struct Item {
    pub name: String,
    pub target: Tool,
    pub scope: Scope,
    /// Empty if the lock file gives it no usable name.
    pub destination_path: String,
    pub status: Status,
    pub collection: String,
    pub commit: String,
    /// False when the tool gets the file byte for byte.
    pub converted: bool,
    /// What the conversion did with each field.
    pub fields: Vec<FieldFate>,
    /// Why it is a conflict, or blocked.
    pub diagnostics: Vec<Message>,
    /// Anything else worth knowing, such as a rename upstream.
    pub notes: Vec<String>,
    /// The authority that it adds, which needs consent.
    pub gains: Vec<String>,
    /// The risks that it adds, which need consent.
    pub risks: Vec<Risk>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub access_before: Option<Access>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub access: Option<Access>,
    /// From the installed file to the new one. Of a conflict, upstream's own change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// Whether it is blocked because its repository could not be fetched.
    pub unreachable: bool,
    /// Whether the conflict can be settled in the window's editor.
    pub can_edit: bool,
    /// Identifies the change that it makes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
}

/// An item, with what it takes to carry it out.
pub(super) struct Plan {
    pub item: Item,
    pub slot: Slot,
    pub write: Option<Write>,
    /// The record that the lock file gets once the write, if any, is made.
    pub pin: Option<Pin>,
    /// Both sides of a conflict between markers, and the record that settling it leads to.
    pub conflict: Option<(String, Pin)>,
}

pub(super) struct Write {
    /// The digest of the file that is there.
    pub expected: Option<String>,
    /// `None` deletes the file.
    pub content: Option<Vec<u8>>,
}

impl Plan {
    /// A plan that does nothing.
    pub fn new(project: &Project, slot: Slot, origin: &Origin, status: Status) -> Self {
        let item = Item {
            name: slot.name.clone(),
            target: slot.tool,
            scope: slot.scope,
            destination_path: slot
                .path(project)
                .map(|path| path_text(&path))
                .unwrap_or_default(),
            status,
            collection: origin.collection.clone(),
            commit: origin.commit.clone(),
            converted: origin.format != slot.tool.format(),
            fields: Vec::new(),
            diagnostics: Vec::new(),
            notes: Vec::new(),
            gains: Vec::new(),
            risks: Vec::new(),
            access_before: None,
            access: None,
            diff: None,
            unreachable: false,
            can_edit: false,
            fingerprint: None,
        };
        Self {
            item,
            slot,
            write: None,
            pin: None,
            conflict: None,
        }
    }

    /// Keeps it from being carried out. A conflict stays one, since that is the first thing to decide.
    pub fn stop(&mut self, status: Status, why: impl Into<Message>) {
        if self.item.status != Status::Conflict {
            self.item.status = status;
        }
        self.item.diagnostics.push(why.into());
        (self.write, self.pin) = (None, None);
    }

    pub fn fail(&mut self, error: &Error) {
        self.item.unreachable = error.code == ErrorCode::Network;
        let status = match error.code {
            ErrorCode::Conflict => Status::Conflict,
            _ => Status::Blocked,
        };
        match &error.hint {
            Some(hint) => self.stop(status, message![&error.message, ": ", hint]),
            None => self.stop(status, &error.message),
        }
    }
}

//! Takes back the last command that wrote anything in a project.

use serde::Serialize;
use ts_rs::TS;

use rolecall_formats::message::Message;

use crate::agents::switches;
use crate::store::disk::path_text;
use crate::store::write::{LastWrite, Reason, Reversal, Writer};
use crate::{Error, ErrorCode, Project, Result};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Undone {
    /// What kind of command it was.
    pub reason: Reason,
    /// Milliseconds since 1970.
    #[ts(as = "f64")]
    pub written_at: i64,
    pub files: Vec<UndoneFile>,
    /// How many of Rolecall's own switches are turned back. A tool's are among the files.
    pub switches: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct UndoneFile {
    pub path: String,
    pub action: Reversal,
}

#[derive(Clone, Copy)]
pub struct Undo<'a> {
    project: &'a Project,
}

impl<'a> Undo<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// What [`undo`](Self::undo) would take back, provided that nothing has changed since.
    pub fn pending(&self) -> Result<Option<Undone>> {
        Ok(LastWrite::of(self.project)?.as_ref().map(describe))
    }

    /// [`pending`](Self::pending), which fails wherever the undo would.
    pub fn preview(&self) -> Result<Undone> {
        let last = LastWrite::of(self.project)?.ok_or_else(nothing_to_undo)?;
        last.require_unchanged()?;
        Ok(describe(&last))
    }

    /// Reverts every file that the last command changed, or none if one has changed since.
    pub fn undo(&self) -> Result<Undone> {
        self.project
            .environment()
            .require_person("undo a command")?;
        let writer = Writer::begin(self.project, Reason::Undo)?;
        let last = LastWrite::of(self.project)?.ok_or_else(nothing_to_undo)?;
        writer.revert(&last)?;
        self.project.store().write(|db| {
            switches::restore_own(self.project, db, &last.switches)?;
            last.forget(db)
        })?;
        Ok(describe(&last))
    }
}

fn describe(last: &LastWrite) -> Undone {
    let file = |(path, action)| UndoneFile {
        path: path_text(path),
        action,
    };
    Undone {
        reason: last.reason,
        written_at: last.written_at,
        files: last.reversals().into_iter().map(file).collect(),
        switches: last.switches.len(),
    }
}

fn nothing_to_undo() -> Error {
    Error::new(ErrorCode::NotFound, "there is nothing to undo in this project").with_hint(
        Message::either("only the last change can be undone; `rolecall agents history NAME` lists an agent's earlier versions", "only the last change can be undone; an agent's History has its earlier versions"),
    )
}

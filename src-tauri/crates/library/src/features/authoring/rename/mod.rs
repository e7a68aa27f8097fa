//! Gives an agent another name, and takes along all that hangs on the old one.

mod mentions;
mod moving;
mod switches;
mod workflows;

use std::path::Path;

use rolecall_formats::discovery::Layout;
use rolecall_formats::format::Scope;
use serde::Serialize;
use ts_rs::TS;

pub use self::mentions::Mention;
use self::moving::Move;
use self::switches::Carried;
use super::agent_file::{configured_elsewhere, require_writable};
use super::rules::check_name_in;
use crate::agents::rows::{self, Agents, Row, Tracking};
use crate::agents::select::Selector;
use crate::agents::switches::SwitchItem;
use crate::features::convert::export::{ExportItem, Exporter};
use crate::features::install::Installer;
use crate::sources::copies::Copies;
use crate::sources::switches::SwitchedOff;
use crate::store::disk::path_text;
use crate::store::write::{Reason, Writer};
use crate::{Error, ErrorCode, Project, Result};

#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "operation", rename = "rename", rename_all = "camelCase")]
#[ts(rename = "Renamed")]
pub struct Renamed {
    pub dry_run: bool,
    pub from: String,
    pub to: String,
    /// Where its file was.
    pub previous_path: String,
    /// Where its file is now.
    pub source_path: String,
    /// The workflow files that name it as a step.
    pub workflows: Vec<String>,
    /// What became of its copies in other tools. A dry run leaves this empty.
    pub copies: Vec<ExportItem>,
    /// The new name, in each tool where a rule had to follow.
    pub switches: Vec<SwitchItem>,
    /// Where else the old name is written. None of these is changed.
    pub mentions: Vec<Mention>,
}

#[derive(Clone, Copy)]
pub struct Renamer<'a> {
    project: &'a Project,
}

impl<'a> Renamer<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// `old` is a name or a reference. Whatever can refuse does so before anything is written.
    pub fn rename(&self, old: &str, new: &str, dry_run: bool) -> Result<Renamed> {
        let project = self.project;
        let writer = (!dry_run)
            .then(|| Writer::begin(project, Reason::Rename))
            .transpose()?;
        let rows = Agents::new(project).rows_for(&[old])?;
        let row = Selector::new(project, &rows).one(old)?;
        let new = own_name(row, new.trim());
        let copies = Copies::read(project);
        check(&rows, row, new, &copies)?;
        require_self_contained(row, &SwitchedOff::read(project))?;

        let moved = Move::plan(project, row, new)?;
        let workflows = workflows::plan(project, &rows, row, new)?;
        let carried = Carried::plan(project, &rows, row, new, &copies)?;
        let mut renamed = Renamed {
            dry_run,
            from: row.name.clone(),
            to: new.to_owned(),
            previous_path: row.source_path.clone(),
            source_path: path_text(&moved.destination),
            workflows: workflows.iter().map(|it| path_text(&it.path)).collect(),
            copies: Vec::new(),
            switches: carried.switch_new_names(None)?,
            mentions: Vec::new(),
        };
        if let Some(writer) = &writer {
            let position = rows
                .iter()
                .position(|it| std::ptr::eq(it, row))
                .unwrap_or_default();
            let mut tracking = Tracking::of(project, &rows)?;
            let file = project
                .store()
                .write(|db| tracking.identify(db, position))?;
            let installer = Installer::new(project);
            let installed = installer.slot_at(Path::new(&row.source_path))?;
            let mut batch = moved.stage(writer, file)?;
            for workflow in &workflows {
                batch.push(workflow.stage(writer)?);
            }
            // The new name is off before a tool can see it, unless its rule goes into the very same file.
            if row.source.layout != Layout::Configuration {
                carried.switch_new_names(Some(writer))?;
            }
            writer.commit_together(batch)?;
            carried.switch_new_names(Some(writer))?;
            moved.remove_empty_folders();
            if let Some(slot) = installed {
                installer.carry_rename(writer, &slot, &moved.destination, new)?;
            }
            renamed.copies = Exporter::new(project).follow_rename(writer, row, new)?;
            carried.release_old_names(writer)?;
        }
        drop(writer);
        renamed.mentions = mentions::find(project, &renamed)?;
        Ok(renamed)
    }
}

/// The new name may be typed as a reference, as the old one was.
fn own_name<'n>(row: &Row, typed: &'n str) -> &'n str {
    let in_tool = row
        .tool
        .and_then(|tool| typed.strip_prefix(tool.as_str())?.strip_prefix(':'));
    in_tool.unwrap_or(typed)
}

/// What another file says under the old name would be lost, and that may be a restriction.
fn require_self_contained(row: &Row, settings: &SwitchedOff) -> Result<()> {
    let Some(other) = configured_elsewhere(row, settings) else {
        return Ok(());
    };
    let message = format!(
        "`{}` takes settings from {} by its name, and would lose them",
        row.reference,
        other.display()
    );
    Err(Error::new(ErrorCode::Blocked, message).with_hint("move them into its own file first"))
}

fn check(rows: &[Row], row: &Row, new: &str, copies: &Copies) -> Result<()> {
    require_writable(row, "rename")?;
    check_name_in(row.tool, new)?;
    if let Some(record) = copies.records(Path::new(&row.source_path)).next() {
        let message = format!("`{}` is a copy of `{}`", row.reference, record.name);
        return Err(Error::new(ErrorCode::Blocked, message)
            .with_hint("rename the original, and its copies are renamed with it"));
    }
    let mut namesakes = rows[rows::positions_of(rows, new)].iter();
    let is_rival = |it: &&Row| it.tool == row.tool && it.claims_name && it.collection().is_none();
    if let Some(rival) = namesakes.find(is_rival) {
        let place = match rival.scope {
            Scope::BuiltIn => "built in",
            _ => &rival.source_path,
        };
        let message = format!("`{new}` already exists: {place}");
        return Err(Error::new(ErrorCode::Conflict, message).with_hint("choose another name"));
    }
    Ok(())
}

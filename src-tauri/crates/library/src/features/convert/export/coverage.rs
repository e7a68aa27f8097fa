//! Which copies a run of the planner looks after. This is all that an export, a sync and a survey differ in.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use rolecall_formats::agent::Agent;
use rolecall_formats::convert::export::target_name;
use rolecall_formats::discovery::{Layout, Owner};
use rolecall_formats::format::{Scope, Tool};
use rolecall_formats::frontmatter::MISSING_FRONTMATTER;

use super::{ExportMode, ExportRequest};
use crate::agents::rows::Row;
use crate::features::convert::lock::{Lock, SyncSetup};
use crate::sources::copies::Exported;

pub(in crate::features::convert) struct Coverage<'a> {
    pub purpose: Purpose<'a>,
    pub request: ExportRequest,
    pub rows: &'a [Row],
    pub agents: Vec<&'a Row>,
    /// By their rows' IDs, those that took edits back in this run, which a dry run has not written.
    pub revised: HashMap<i64, Agent>,
    /// The tools that are looked at.
    pub tools: Vec<Tool>,
    /// The sync that the lock file remembers.
    pub sync: Option<SyncSetup>,
}

#[derive(Clone, Copy)]
pub(in crate::features::convert) enum Purpose<'a> {
    /// Each agent gets a copy in each tool.
    Export,
    /// Each agent gets a copy in each of the sync's targets, and no other copy of it stays wider.
    Sync,
    /// The copies that each agent has, or that the sync owes it, are brought up to date.
    Upkeep,
    /// Upkeep of an agent that was this row until it was renamed. It gets no copy that it did not have.
    Rename(&'a Row),
}

/// What is to become of one agent in one tool.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Want {
    Copy,
    /// The tool is no longer kept in step, but its copy must not allow more than the agent does.
    NoWiderCopy,
}

/// What is to become of a copy that no agent of the run has a claim to.
#[derive(Clone, Copy)]
pub(super) enum Leftover<'a> {
    Keep,
    /// Its agent is gone. It goes only if it turns out that the agent was renamed.
    RemoveIfRenamed,
    Remove,
    /// Its agent may be in this file, which cannot be read.
    InDoubt(&'a Row),
}

/// Judges the leftover copies of one run.
pub(super) struct Leftovers<'a> {
    coverage: &'a Coverage<'a>,
    existing: HashSet<(Option<Tool>, Scope, &'a str)>,
    unreadable: Vec<&'a Row>,
}

impl Coverage<'_> {
    pub(super) fn want_in(&self, row: &Row, tool: Tool, lock: &Lock) -> Option<Want> {
        let has_copy = |row: &Row| {
            let name = target_name(&row.name, tool).unwrap_or_default();
            let records = lock.export_records(tool, &name);
            records.iter().any(|it| is_copy_of(it, row))
        };
        match self.purpose {
            Purpose::Export => Some(Want::Copy),
            Purpose::Sync if self.is_synced(row, tool) => Some(Want::Copy),
            Purpose::Sync => (!self.request.prune && has_copy(row)).then_some(Want::NoWiderCopy),
            Purpose::Upkeep => (self.is_synced(row, tool) || has_copy(row)).then_some(Want::Copy),
            Purpose::Rename(old) => has_copy(old).then_some(Want::Copy),
        }
    }

    pub(super) fn is_synced(&self, row: &Row, tool: Tool) -> bool {
        let is_target = self
            .sync
            .as_ref()
            .is_some_and(|it| it.targets.contains(&tool));
        is_target && self.is_sync_source(row)
    }

    /// Whether the copy of `row` follows a sync, which narrows it under the consent that it already has.
    pub(super) fn is_sync_source(&self, row: &Row) -> bool {
        let is_its_source =
            |sync: &SyncSetup| is_stored_in(row, sync.from.tool(), self.request.scope);
        !matches!(self.purpose, Purpose::Export) && self.sync.as_ref().is_some_and(is_its_source)
    }

    pub(super) fn leftovers(&self) -> Leftovers<'_> {
        let from = self.sync.as_ref().map(|sync| sync.from.tool());
        let is_in_source =
            |row: &&Row| from.is_some_and(|it| is_stored_in(row, it, self.request.scope));
        let agents = self.rows.iter().filter(|row| is_agent(row));
        let others = self.rows.iter().filter(|row| !is_agent(row));
        let mut existing = HashSet::new();
        for row in agents {
            existing.insert((row.tool, row.scope, &*row.name));
            // A tool that merges agents shows the user's as a part of the project's.
            if !row.parts.is_empty() {
                existing.insert((row.tool, Scope::User, &*row.name));
            }
        }
        Leftovers {
            coverage: self,
            existing,
            unreadable: others.filter(is_in_source).collect(),
        }
    }
}

impl<'a> Leftovers<'a> {
    /// An agent of the home folder that was exported into the project does not count as gone, since it is
    /// missing on every other machine.
    pub fn is_gone(&self, record: &Exported) -> bool {
        let (tool, name) = record.original();
        let is_renamed =
            matches!(self.coverage.purpose, Purpose::Rename(old) if is_copy_of(record, old));
        let is_stored_here = is_on_side(record.scope, self.coverage.request.scope);
        is_renamed || (is_stored_here && !self.existing.contains(&(tool, record.scope, name)))
    }

    pub fn judge(&self, tool: Tool, record: &Exported) -> Leftover<'a> {
        let Coverage { request, sync, .. } = self.coverage;
        let (original_tool, name) = record.original();
        let is_stored_here = is_on_side(record.scope, request.scope);
        let is_gone = self.is_gone(record);
        let is_synced = is_stored_here
            && sync
                .as_ref()
                .is_some_and(|it| it.from.tool() == original_tool);
        let is_sync_target = sync.as_ref().is_some_and(|it| it.targets.contains(&tool));
        let covers_all = request.names.is_empty();

        match self.coverage.purpose {
            Purpose::Export if is_synced && original_tool.is_some() => Leftover::Keep,
            Purpose::Export if request.prune => Leftover::Remove,
            Purpose::Export if is_gone && covers_all && request.mode == ExportMode::Check => {
                Leftover::Remove
            }
            Purpose::Sync if covers_all && request.prune && (is_synced || is_sync_target) => {
                Leftover::Remove
            }
            Purpose::Sync if covers_all && is_synced && is_gone => {
                let hiding = self.unreadable.iter().find(|row| may_hide(row, name));
                hiding.map_or(Leftover::Remove, |row| Leftover::InDoubt(row))
            }
            // It goes even if its successor is held back, since it may allow more than the agent now does.
            Purpose::Rename(old) if is_copy_of(record, old) => Leftover::Remove,
            _ if is_gone => Leftover::RemoveIfRenamed,
            _ => Leftover::Keep,
        }
    }
}

/// The agents that a person keeps in `tool`'s folders, or in Rolecall's, in the project or at home.
///
/// One that another place of that tool overrides is left out. Two in one place both stay, to be reported.
pub(in crate::features::convert) fn stored_agents(
    rows: &[Row],
    tool: Option<Tool>,
    scope: Scope,
) -> Vec<&Row> {
    let is_stored = |row: &&Row| is_agent(row) && is_stored_in(row, tool, scope);
    let mut agents: Vec<_> = rows.iter().filter(is_stored).collect();
    // Rows of one name are in order of precedence.
    agents.dedup_by(|later, first| {
        later.name == first.name && (tool.is_none() || later.source.root != first.source.root)
    });
    agents
}

/// It asks only where a file lies, so that the answer is the same on every machine and in every subfolder.
pub(in crate::features::convert) fn is_stored_in(
    row: &Row,
    tool: Option<Tool>,
    scope: Scope,
) -> bool {
    row.tool == tool
        && is_on_side(row.scope, scope)
        && row.source.owner == Owner::Person
        && row.source.applies_in.is_none()
}

/// Some tools load a README as an agent with every tool. As in a folder import, it does not count.
pub(in crate::features::convert) fn is_agent(row: &Row) -> bool {
    let is_bare = || {
        row.diagnostics
            .iter()
            .any(|it| it.code == MISSING_FRONTMATTER.id)
    };
    row.claims_name && !(row.tool.is_some() && is_bare())
}

pub(in crate::features::convert) fn is_copy_of(record: &Exported, row: &Row) -> bool {
    record.scope == row.scope && record.original() == (row.tool, &row.name)
}

fn is_on_side(scope: Scope, side: Scope) -> bool {
    scope != Scope::BuiltIn && scope.is_in_project() == side.is_in_project()
}

/// Whether `row`, which is no agent, may be a damaged form of the agent `name` or of a file that holds it.
fn may_hide(row: &Row, name: &str) -> bool {
    let path = Path::new(&row.source_path);
    let holds_several = row.source.layout == Layout::Configuration || !path.is_file();
    row.name == name || (holds_several && row.diagnostics.iter().any(|it| it.is_error()))
}

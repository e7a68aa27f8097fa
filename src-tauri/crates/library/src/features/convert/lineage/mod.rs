//! Which of other tools' files are an agent's source or its copies, and which of those have fallen behind.

mod family;

use std::collections::{BTreeMap, HashSet};

use rolecall_formats::format::{Scope, Tool};
use serde::Serialize;
use ts_rs::TS;

use self::family::Family;
use super::export::coverage::is_agent;
use super::import::ImportSource;
use crate::agents::rows::{Agents, Row};
use crate::{Project, Result};

/// What a list shows of a project's imports and exports.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Lineages {
    /// By the `reference` of each agent that has any.
    pub marks: BTreeMap<String, Marks>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Marks {
    pub source_changed: bool,
    /// How many rows fold under it.
    pub folded: usize,
    /// How many of its exports allow more than it does.
    pub wider: usize,
    /// How many are out of date or missing.
    pub behind: usize,
    /// How many were edited by hand.
    pub edited: usize,
}

/// A definition's import source, or one of an agent's copies.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Relative {
    pub tool: Tool,
    pub path: String,
    pub relation: Relation,
    /// What an export allows that the definition does not, and that nobody accepted.
    pub gains: Vec<String>,
    /// Whether it is a copy that a sync keeps in step.
    pub is_synced: bool,
    /// Whether an export lies in the project or in the home folder. Absent for a source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<Scope>,
    /// Absent for a file that is in none of the tools' places, and so has no row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row_name: Option<String>,
    #[serde(skip)]
    row_id: Option<i64>,
}

rolecall_formats::keywords! {
    pub enum Relation {
        Source = "source",
        ChangedSource = "changed-source",
        MissingSource = "missing-source",
        Export = "export",
        OutdatedExport = "outdated-export",
        /// It was deleted, or a sync has yet to write it.
        MissingExport = "missing-export",
        EditedExport = "edited-export",
    }
}

/// Relates each agent to its import source and its copies.
#[derive(Clone, Copy)]
pub struct Relations<'a> {
    project: &'a Project,
}

impl<'a> Relations<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    pub fn lineages(&self) -> Result<Lineages> {
        let rows = Agents::new(self.project).recent_rows()?;
        let mut marks = BTreeMap::<_, Marks>::new();
        for (row, relative) in Family::of(self.project, &rows).relatives(&Vec::from_iter(&*rows))? {
            marks
                .entry(row.reference.clone())
                .or_default()
                .count(&relative);
        }
        Ok(Lineages { marks })
    }

    /// The source and the copies of the agent with this `reference`.
    pub fn relatives(&self, reference: &str) -> Result<Vec<Relative>> {
        let rows = Agents::new(self.project).recent_rows()?;
        let agents = Vec::from_iter(rows.iter().find(|row| row.reference == reference));
        let relatives = Family::of(self.project, &rows).relatives(&agents)?;
        Ok(relatives
            .into_iter()
            .map(|(_, relative)| relative)
            .collect())
    }

    /// Whether one of the agents with these `references` has an untouched copy that is out of date.
    pub fn has_outdated_copy(&self, references: &HashSet<&str>) -> Result<bool> {
        if !has_lock_file(self.project) {
            return Ok(false);
        }
        let rows = Agents::new(self.project).rows()?;
        let is_named = |row: &&Row| references.contains(&*row.reference);
        let agents: Vec<_> = rows.iter().filter(is_named).collect();
        let copies = Family::of(self.project, &rows).copies(&agents)?;
        let mut relations = copies.iter().map(|(_, copy)| copy.relation);
        Ok(relations.any(|it| it == Relation::OutdatedExport))
    }

    /// Every agent of another tool that is neither a source nor an export.
    pub fn importable(&self) -> Result<Vec<ImportSource>> {
        let rows = Agents::new(self.project).recent_rows()?;
        let relatives = Family::of(self.project, &rows).relatives(&Vec::from_iter(&*rows))?;
        let related: HashSet<_> = relatives
            .iter()
            .filter_map(|(_, it)| it.folded_row())
            .collect();
        let is_importable = |row: &&Row| {
            row.tool.is_some()
                && row.valid
                && row.writable
                && is_agent(row)
                && !related.contains(&row.id)
        };
        let source = |row: &Row| ImportSource {
            path: row.source_path.clone().into(),
            tool: row.tool,
            source_name: Some(row.name.clone()),
        };
        Ok(rows.iter().filter(is_importable).map(source).collect())
    }
}

/// The copies that allow more than their agents, each with its agent's row. `shown` are among `rows`.
pub fn wider_exports<'a>(
    project: &'a Project,
    rows: &'a [Row],
    shown: &[&'a Row],
) -> Result<Vec<(&'a Row, Relative)>> {
    if !has_lock_file(project) {
        return Ok(Vec::new());
    }
    let mut copies = Family::of(project, rows).copies(shown)?;
    copies.retain(|(_, copy)| !copy.gains.is_empty());
    Ok(copies)
}

/// Without one, no agent has a copy.
fn has_lock_file(project: &Project) -> bool {
    let mut scopes = [Scope::Project, Scope::User].into_iter();
    scopes.any(|scope| project.lock_file(scope).exists())
}

impl Marks {
    fn count(&mut self, relative: &Relative) {
        match relative.relation {
            Relation::ChangedSource => self.source_changed = true,
            Relation::OutdatedExport | Relation::MissingExport => self.behind += 1,
            Relation::EditedExport => self.edited += 1,
            Relation::Source | Relation::MissingSource | Relation::Export => {}
        }
        self.folded += usize::from(relative.folded_row().is_some());
        self.wider += usize::from(!relative.gains.is_empty());
    }
}

impl Relative {
    fn folded_row(&self) -> Option<i64> {
        self.row_id
            .filter(|_| self.relation != Relation::EditedExport)
    }
}

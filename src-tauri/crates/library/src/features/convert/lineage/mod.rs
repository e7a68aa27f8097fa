//! Which of other tools' files are a definition's source or its exports, so that a list can show it once.

mod family;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use parking_lot::Mutex;
use rayon::prelude::*;
use rolecall_formats::definition::Provenance;
use rolecall_formats::format::{Scope, Tool};
use rolecall_formats::frontmatter::MISSING_FRONTMATTER;
use serde::Serialize;
use ts_rs::TS;

use self::family::Family;
use super::import::ImportSource;
use crate::agents::rows::{Agents, Row, Rows};
use crate::sources::index;
use crate::{Project, Result};

/// What a list shows of a project's imports and exports.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Lineages {
    /// By the `sourcePath` of each definition that has any.
    pub marks: BTreeMap<String, Marks>,
    pub imported: usize,
    /// Other tools' agents that are neither a source nor an export.
    pub importable: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Marks {
    pub source_changed: bool,
    /// How many rows fold under it.
    pub folded: usize,
    /// How many of its exports allow more than it does.
    pub wider: usize,
}

/// A definition's source, or one of its exports.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Relative {
    pub tool: Tool,
    pub path: String,
    pub relation: Relation,
    /// What an export allows that the definition does not, and that nobody accepted.
    pub gains: Vec<String>,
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
        EditedExport = "edited-export",
    }
}

/// The rows that folded away when [`Relations::lineages`] last looked, since a list asks at every keystroke.
#[derive(Default)]
struct FoldCache(Mutex<Option<(FoldKey, Arc<HashSet<i64>>)>>);

/// An export's record is saved after its file, so the rows alone do not say whether anything has changed.
struct FoldKey {
    rows: Rows,
    locks_saved: [Option<std::time::SystemTime>; 2],
}

/// Relates each definition to its import source and its exports.
#[derive(Clone, Copy)]
pub struct Relations<'a> {
    project: &'a Project,
}

impl<'a> Relations<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    pub fn lineages(&self) -> Result<Lineages> {
        let key = self.fold_key()?;
        let family = Family::of(self.project, &key.rows)?;
        let definitions = key.rows.par_iter().filter(|row| row.tool.is_none());
        let related: Vec<_> = definitions
            .map(|row| (row, family.relatives(row)))
            .filter(|(_, it)| !it.is_empty())
            .collect();
        let folded: HashSet<i64> = related
            .iter()
            .flat_map(|(_, relatives)| relatives)
            .filter_map(Relative::folded_row)
            .collect();
        let marks = |relatives: &[Relative]| Marks {
            source_changed: relatives
                .iter()
                .any(|relative| relative.relation == Relation::ChangedSource),
            folded: relatives.iter().filter_map(Relative::folded_row).count(),
            wider: relatives.iter().filter(|it| !it.gains.is_empty()).count(),
        };
        let lineages = Lineages {
            marks: related
                .iter()
                .map(|(row, relatives)| (row.source_path.clone(), marks(relatives)))
                .collect(),
            imported: related
                .iter()
                .filter(|(row, _)| family.origins.contains_key(&row.id))
                .count(),
            importable: unrelated(&key.rows, &folded).count(),
        };
        *self.fold_cache().0.lock() = Some((key, folded.into()));
        Ok(lineages)
    }

    /// The source and the exports of the definition at `source_path`.
    pub fn relatives(&self, source_path: &str) -> Result<Vec<Relative>> {
        let rows = Agents::new(self.project).recent_rows()?;
        match rows
            .iter()
            .find(|row| row.tool.is_none() && row.source_path == source_path)
        {
            Some(row) => Ok(Family::of(self.project, &rows)?.relatives(row)),
            None => Ok(Vec::new()),
        }
    }

    /// Every agent of another tool that is neither a source nor an export.
    pub fn importable(&self) -> Result<Vec<ImportSource>> {
        let (rows, folded) = (Agents::new(self.project).recent_rows()?, self.folded()?);
        let source = |row: &Row| ImportSource {
            path: row.source_path.clone().into(),
            tool: row.tool,
            source_name: Some(row.name.clone()),
        };
        Ok(unrelated(&rows, &folded).map(source).collect())
    }

    /// The IDs of the rows that are a source or an untouched export.
    pub fn folded(&self) -> Result<Arc<HashSet<i64>>> {
        let key = self.fold_key()?;
        if key.rows.iter().all(|row| row.tool.is_none()) {
            return Ok(Arc::default());
        }
        let is_current = |(last, _): &(FoldKey, _)| {
            Arc::ptr_eq(&last.rows, &key.rows) && last.locks_saved == key.locks_saved
        };
        let cache = &self.fold_cache().0;
        if !cache.lock().as_ref().is_some_and(is_current) {
            self.lineages()?;
        }
        Ok(cache
            .lock()
            .as_ref()
            .map(|(_, folded)| folded.clone())
            .unwrap_or_default())
    }

    /// The `import` block of each indexed definition that has one, by its row's ID.
    pub(super) fn provenances(&self) -> Result<HashMap<i64, Provenance>> {
        self.project.cache().with(|db| index::provenances(db))
    }

    fn fold_cache(&self) -> Arc<FoldCache> {
        self.project.memory().get_or_default()
    }

    fn fold_key(&self) -> Result<FoldKey> {
        let saved = |scope| {
            self.project
                .lock_file(scope)
                .metadata()
                .and_then(|file| file.modified())
                .ok()
        };
        Ok(FoldKey {
            locks_saved: [Scope::Project, Scope::User].map(saved),
            rows: Agents::new(self.project).recent_rows()?,
        })
    }
}

/// The exports that allow more than their definitions, each with its definition's row.
pub fn wider_exports<'a>(project: &Project, rows: &[&'a Row]) -> Result<Vec<(&'a Row, Relative)>> {
    let has_lock = |scope| project.lock_file(scope).exists();
    if !has_lock(Scope::Project) && !has_lock(Scope::User) {
        return Ok(Vec::new());
    }
    let family = Family::of(project, &[])?;
    let definitions = rows.par_iter().filter(|row| row.tool.is_none());
    let exports =
        definitions.flat_map_iter(|&row| family.exports(row).into_iter().map(move |it| (row, it)));
    Ok(exports.filter(|(_, it)| !it.gains.is_empty()).collect())
}

impl Relative {
    fn folded_row(&self) -> Option<i64> {
        self.row_id
            .filter(|_| self.relation != Relation::EditedExport)
    }
}

fn unrelated<'a>(rows: &'a [Row], folded: &HashSet<i64>) -> impl Iterator<Item = &'a Row> {
    // Some tools load a README as an agent with every tool. As in a folder import, it is left out.
    let is_bare = |row: &Row| {
        row.diagnostics
            .iter()
            .any(|found| found.code == MISSING_FRONTMATTER.id)
    };
    rows.iter().filter(move |row| {
        row.tool.is_some() && row.valid && !is_bare(row) && !folded.contains(&row.id)
    })
}

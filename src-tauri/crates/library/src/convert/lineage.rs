//! Which of other tools' files are a definition's source or its exports, so that a list can show it once.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use rayon::prelude::*;
use rolecall_formats::definition::Provenance;
use rolecall_formats::format::{Scope, Tool};
use serde::Serialize;
use ts_rs::TS;

use super::files::read_text;
use super::import::ImportSource;
use super::lock::{Lock, export_digest};
use super::source::tool_of;
use crate::database::Json;
use crate::rows::{Row, Rows};
use crate::{ErrorCode, Project, Result, disk};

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
}

/// A definition's source, or one of its exports.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Relative {
    pub tool: Tool,
    pub path: String,
    pub relation: Relation,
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

/// The rows that folded away when [`Project::lineages`] last looked, since a list asks at every keystroke.
#[derive(Default)]
pub(crate) struct FoldCache(Mutex<Option<(FoldKey, Arc<HashSet<i64>>)>>);

/// An export's record is saved after its file, so the rows alone do not say whether anything has changed.
struct FoldKey {
    rows: Rows,
    locks_saved: [Option<std::time::SystemTime>; 2],
}

impl Project {
    pub fn lineages(&self) -> Result<Lineages> {
        let key = self.fold_key()?;
        let family = Family::of(self, &key.rows)?;
        let definitions = key.rows.par_iter().filter(|row| row.tool.is_none());
        let related: Vec<_> =
            definitions.map(|row| (row, family.relatives(row))).filter(|(_, it)| !it.is_empty()).collect();
        let folded: HashSet<i64> =
            related.iter().flat_map(|(_, relatives)| relatives).filter_map(Relative::folded_row).collect();
        let marks = |relatives: &[Relative]| Marks {
            source_changed: relatives.iter().any(|relative| relative.relation == Relation::ChangedSource),
            folded: relatives.iter().filter_map(Relative::folded_row).count(),
        };
        let lineages = Lineages {
            marks: related
                .iter()
                .map(|(row, relatives)| (row.source_path.clone(), marks(relatives)))
                .collect(),
            imported: related.iter().filter(|(row, _)| family.origins.contains_key(&row.id)).count(),
            importable: unrelated(&key.rows, &folded).count(),
        };
        *self.row_cache.folded.0.lock() = Some((key, folded.into()));
        Ok(lineages)
    }

    /// The source and the exports of the definition at `source_path`.
    pub fn relatives(&self, source_path: &str) -> Result<Vec<Relative>> {
        let rows = self.recent_rows()?;
        match rows.iter().find(|row| row.tool.is_none() && row.source_path == source_path) {
            Some(row) => Ok(Family::of(self, &rows)?.relatives(row)),
            None => Ok(Vec::new()),
        }
    }

    /// Every agent of another tool that is neither a source nor an export.
    pub fn importable(&self) -> Result<Vec<ImportSource>> {
        let (rows, folded) = (self.recent_rows()?, self.folded()?);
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
        let cache = &self.row_cache.folded.0;
        if !cache.lock().as_ref().is_some_and(is_current) {
            self.lineages()?;
        }
        Ok(cache.lock().as_ref().map(|(_, folded)| folded.clone()).unwrap_or_default())
    }

    /// The `import` block of each indexed definition that has one, by its row's ID.
    pub(super) fn provenances(&self) -> Result<HashMap<i64, Provenance>> {
        self.library().cache().with(|db| {
            let mut select =
                db.prepare_cached("SELECT id, provenance FROM entry WHERE provenance IS NOT NULL")?;
            select.query_map([], |row| Ok((row.get(0)?, row.get::<_, Json<_>>(1)?.0)))?.collect()
        })
    }

    fn fold_key(&self) -> Result<FoldKey> {
        let saved = |scope| self.lock_file(scope).metadata().and_then(|file| file.modified()).ok();
        Ok(FoldKey { locks_saved: [Scope::Project, Scope::User].map(saved), rows: self.recent_rows()? })
    }
}

impl Relative {
    fn folded_row(&self) -> Option<i64> {
        self.row_id.filter(|_| self.relation != Relation::EditedExport)
    }
}

fn unrelated<'a>(rows: &'a [Row], folded: &HashSet<i64>) -> impl Iterator<Item = &'a Row> {
    rows.iter().filter(|row| row.tool.is_some() && row.valid && !folded.contains(&row.id))
}

/// What is needed to find any definition's relatives.
struct Family<'a> {
    project: &'a Project,
    origins: HashMap<i64, Provenance>,
    /// The project's and the user's. One that cannot be read is export's to report, and must not break a list.
    locks: [(Scope, Option<Lock>); 2],
    /// Other tools' rows by path.
    foreign: HashMap<&'a Path, Vec<&'a Row>>,
}

impl<'a> Family<'a> {
    fn of(project: &'a Project, rows: &'a [Row]) -> Result<Self> {
        let mut foreign = HashMap::<_, Vec<_>>::new();
        for row in rows.iter().filter(|row| row.tool.is_some()) {
            foreign.entry(Path::new(&row.source_path)).or_default().push(row);
        }
        let locks = [Scope::Project, Scope::User].map(|scope| (scope, project.lock(scope).ok()));
        Ok(Self { project, origins: project.provenances()?, locks, foreign })
    }

    fn relatives(&self, row: &Row) -> Vec<Relative> {
        let source = self.origins.get(&row.id).map(|origin| self.source(origin, row.scope));
        let locks = self.locks.iter().filter_map(|(place, lock)| Some((*place, lock.as_ref()?)));
        let exports = locks.flat_map(|(place, lock)| {
            lock.records.exports.keys().filter_map(move |&target| self.export(row, target, place, lock))
        });
        source.into_iter().chain(exports).collect()
    }

    fn source(&self, origin: &Provenance, scope: Scope) -> Relative {
        let lock = self.locks[usize::from(!scope.is_in_project())].1.as_ref();
        let mut path = self.project.root().join(&origin.source_path);
        let relation = match self.project.reopen(origin, scope, lock) {
            Ok((file, candidate)) => {
                // A declared Codex role has the row of the file that holds it.
                let mut holders =
                    candidate.included.iter().filter(|(held, _)| self.foreign.contains_key(held.as_path()));
                path = holders.next().map_or(path, |(held, _)| held.clone());
                let is_unchanged = self.project.is_unchanged(origin, scope, &file, &candidate);
                if is_unchanged { Relation::Source } else { Relation::ChangedSource }
            }
            Err(error) if error.code == ErrorCode::NotFound => Relation::MissingSource,
            Err(error) if error.code == ErrorCode::Forbidden => Relation::Source,
            Err(_) => Relation::ChangedSource,
        };
        self.relative(tool_of(origin.source_tool), &path, origin.source_name.as_deref(), relation)
    }

    fn export(&self, row: &Row, target: Tool, place: Scope, lock: &Lock) -> Option<Relative> {
        let name = rolecall_formats::convert::export::target_name(&row.name, target)?;
        let record = lock
            .exported(target, &name)
            .filter(|record| record.name == row.name && record.scope == row.scope)?;
        let path = self.project.export_path(target, place, &name);
        let is_untouched = export_digest(&read_text(&path).ok()?) == record.digest;
        Some(self.relative(
            target,
            &path,
            None,
            if is_untouched { Relation::Export } else { Relation::EditedExport },
        ))
    }

    fn relative(&self, tool: Tool, path: &Path, entry: Option<&str>, relation: Relation) -> Relative {
        let row = match self.foreign.get(path).map_or(&[][..], Vec::as_slice) {
            _ if relation == Relation::MissingSource => None,
            [only] => Some(only),
            entries => entries.iter().find(|row| Some(row.name.as_str()) == entry),
        };
        Relative {
            tool,
            path: disk::path_text(path),
            relation,
            row_name: row.map(|row| row.name.clone()),
            row_id: row.map(|row| row.id),
        }
    }
}

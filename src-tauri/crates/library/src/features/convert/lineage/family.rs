//! Finds one definition's source and exports, and says what state each is in.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rolecall_formats::convert::copy::Difference;
use rolecall_formats::convert::export::{export, target_name};
use rolecall_formats::definition::{Definition, Provenance};
use rolecall_formats::format::{Scope, Tool};

use super::{Relation, Relations, Relative};
use crate::agents::resolve::Resolver;
use crate::agents::rows::{Row, declared};
use crate::features::convert::export::Exporter;
use crate::features::convert::lock::Lock;
use crate::features::convert::origin::Origins;
use crate::store::disk::{self, read_text};
use crate::store::lock::text_digest;
use crate::{ErrorCode, Project, Result};

/// What is needed to find any definition's relatives.
pub(super) struct Family<'a> {
    project: &'a Project,
    pub origins: HashMap<i64, Provenance>,
    /// The project's and the user's. One that cannot be read is export's to report, and must not break a list.
    locks: [(Scope, Option<Lock>); 2],
    /// Other tools' rows by path.
    foreign: HashMap<&'a Path, Vec<&'a Row>>,
}

impl<'a> Family<'a> {
    pub fn of(project: &'a Project, rows: &'a [Row]) -> Result<Self> {
        let mut foreign = HashMap::<_, Vec<_>>::new();
        for row in rows.iter().filter(|row| row.tool.is_some()) {
            foreign
                .entry(Path::new(&row.source_path))
                .or_default()
                .push(row);
        }
        let locks =
            [Scope::Project, Scope::User].map(|scope| (scope, Lock::read(project, scope).ok()));
        Ok(Self {
            project,
            origins: Relations::new(project).provenances()?,
            locks,
            foreign,
        })
    }

    pub fn relatives(&self, row: &Row) -> Vec<Relative> {
        let source = self
            .origins
            .get(&row.id)
            .map(|origin| self.source(row, origin));
        source.into_iter().chain(self.exports(row)).collect()
    }

    pub fn exports(&self, row: &Row) -> Vec<Relative> {
        let definition = LazyCell::new(|| {
            Some(
                Resolver::new(self.project)
                    .read_row(row)
                    .ok()?
                    .snapshot
                    .definition,
            )
        });
        let mut exports = Vec::new();
        for (place, lock) in &self.locks {
            let Some(lock) = lock else { continue };
            for target in lock.targets() {
                let Some(copy) = self.read_export(row, target, *place, lock) else {
                    continue;
                };
                let gains = definition.as_ref().map(|it| copy.gains_over(it, lock));
                exports.push(Relative {
                    gains: gains.unwrap_or_default(),
                    scope: Some(*place),
                    ..self.relative(target, &copy.path, None, copy.relation)
                });
            }
        }
        exports
    }

    fn source(&self, row: &Row, origin: &Provenance) -> Relative {
        let origins = Origins::new(self.project);
        let scope = row.scope;
        let lock = self.locks[usize::from(!scope.is_in_project())].1.as_ref();
        let mut path = self.project.root().join(&origin.source_path);
        let relation = match origins.reopen(row, origin, lock) {
            Ok((file, candidate)) => {
                // A declared role has the row of the file that holds it.
                let held = candidate
                    .included
                    .first()
                    .map(|(held, _)| held)
                    .filter(|_| declared::role_file_key(file.tool).is_some());
                path = held
                    .filter(|held| self.foreign.contains_key(held.as_path()))
                    .cloned()
                    .unwrap_or(path);
                let is_unchanged = origins.is_unchanged(origin, scope, &file, &candidate);
                if is_unchanged {
                    Relation::Source
                } else {
                    Relation::ChangedSource
                }
            }
            Err(error) if error.code == ErrorCode::NotFound => Relation::MissingSource,
            Err(error) if error.code == ErrorCode::Forbidden => Relation::Source,
            Err(_) => Relation::ChangedSource,
        };
        self.relative(
            origin.source_tool.importer(),
            &path,
            origin.source_name.as_deref(),
            relation,
        )
    }

    fn read_export(
        &self,
        row: &Row,
        target: Tool,
        place: Scope,
        lock: &Lock,
    ) -> Option<ExportedFile> {
        let name = target_name(&row.name, target)?;
        lock.exported(target, &name, None)
            .filter(|record| record.name == row.name && record.scope == row.scope)?;
        let path = Exporter::new(self.project).export_path(target, place, &name);
        let text = read_text(&path).ok()?;
        let digest = text_digest(&text);
        let relation = if lock.exported(target, &name, Some(&digest))?.digest == digest {
            Relation::Export
        } else {
            Relation::EditedExport
        };
        Some(ExportedFile {
            target,
            name,
            path,
            text,
            relation,
        })
    }

    fn relative(
        &self,
        tool: Tool,
        path: &Path,
        entry: Option<&str>,
        relation: Relation,
    ) -> Relative {
        let row = match self.foreign.get(path).map_or(&[][..], Vec::as_slice) {
            _ if relation == Relation::MissingSource => None,
            [only] => Some(only),
            entries => entries.iter().find(|row| Some(row.name.as_str()) == entry),
        };
        Relative {
            tool,
            path: disk::path_text(path),
            relation,
            gains: Vec::new(),
            scope: None,
            row_name: row.map(|row| row.name.clone()),
            row_id: row.map(|row| row.id),
        }
    }
}

struct ExportedFile {
    target: Tool,
    name: String,
    path: PathBuf,
    text: String,
    relation: Relation,
}

impl ExportedFile {
    /// What it allows that `definition` does not, apart from what was accepted.
    fn gains_over(&self, definition: &Definition, lock: &Lock) -> Vec<String> {
        let fresh = export(definition, &self.name, self.target);
        let difference = if fresh.text == self.text {
            Difference::default()
        } else {
            Difference::between(self.target, &self.text, &fresh.text).unwrap_or_default()
        };
        // A file that lacks something of a new export may lack that export's gains too.
        if !difference.only_in_copy.is_empty() || !difference.only_in_export.is_empty() {
            return difference.only_in_copy;
        }
        let mut gains = fresh.gains;
        gains.retain(|gain| !lock.accepts(self.target, &self.name, gain));
        gains
    }
}

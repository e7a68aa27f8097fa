//! Finds the source and the copies of agents, and says what state each is in.

use std::collections::HashMap;
use std::path::Path;

use rayon::prelude::*;
use rolecall_formats::definition::Provenance;
use rolecall_formats::format::{Scope, Tool};

use super::{Relation, Relative};
use crate::agents::rows::Row;
use crate::features::convert::export::{ExportStatus, Exporter, Found, Planned};
use crate::features::convert::lock::Lock;
use crate::features::convert::origin::Origins;
use crate::store::disk;
use crate::{Project, Result};

/// What is needed to find any agent's relatives.
pub(super) struct Family<'a> {
    project: &'a Project,
    rows: &'a [Row],
    /// Other tools' rows by path.
    foreign: HashMap<&'a Path, Vec<&'a Row>>,
}

impl<'a> Family<'a> {
    pub fn of(project: &'a Project, rows: &'a [Row]) -> Self {
        let mut foreign = HashMap::<_, Vec<_>>::new();
        for row in rows.iter().filter(|row| row.tool.is_some()) {
            let path = Path::new(&row.source_path);
            foreign.entry(path).or_default().push(row);
        }
        Self {
            project,
            rows,
            foreign,
        }
    }

    /// The import source of each of `agents` that has one, then their copies.
    pub fn relatives(&self, agents: &[&'a Row]) -> Result<Vec<(&'a Row, Relative)>> {
        Ok([self.sources(agents)?, self.copies(agents)?].concat())
    }

    pub fn copies(&self, agents: &[&'a Row]) -> Result<Vec<(&'a Row, Relative)>> {
        let relative = |(side, planned): (Scope, Planned<'a>)| {
            let relation = relation_of_copy(&planned)?;
            let path = Path::new(&planned.item.destination_path);
            let relative = Relative {
                gains: planned.excess,
                is_synced: planned.is_synced,
                scope: Some(side),
                ..self.relative(planned.item.target, path, None, relation)
            };
            Some((planned.agent?, relative))
        };
        let survey = Exporter::new(self.project).survey(self.rows, agents)?;
        Ok(survey.into_iter().filter_map(relative).collect())
    }

    fn sources(&self, agents: &[&'a Row]) -> Result<Vec<(&'a Row, Relative)>> {
        let provenances = Origins::new(self.project).provenances()?;
        let imported = |row: &&'a Row| Some((*row, provenances.get(&row.id)?));
        let imported: Vec<_> = agents.iter().filter_map(imported).collect();
        if imported.is_empty() {
            return Ok(Vec::new());
        }
        // A lock file that cannot be read is for an export to report, and must not break a list.
        let [shared, own] =
            [Scope::Project, Scope::User].map(|it| Lock::read(self.project, it).ok());
        let source = |(row, origin): (&'a Row, &Provenance)| {
            let lock = if row.scope.is_in_project() {
                &shared
            } else {
                &own
            };
            (row, self.source(row, origin, lock.as_ref()))
        };
        Ok(imported.into_par_iter().map(source).collect())
    }

    fn source(&self, row: &Row, origin: &Provenance, lock: Option<&Lock>) -> Relative {
        let (relation, role_file) = Origins::new(self.project).relation(row, origin, lock);
        // A declared role has the row of the file that holds it.
        let role_file = role_file.filter(|file| self.foreign.contains_key(file.as_path()));
        let path = role_file.unwrap_or_else(|| self.project.root().join(&origin.source_path));
        let entry = origin.source_name.as_deref();
        self.relative(origin.source_tool.importer(), &path, entry, relation)
    }

    fn relative(
        &self,
        tool: Tool,
        path: &Path,
        entry: Option<&str>,
        relation: Relation,
    ) -> Relative {
        let row = match self.foreign.get(path).map_or(&[][..], Vec::as_slice) {
            _ if matches!(relation, Relation::MissingSource | Relation::MissingExport) => None,
            [only] => Some(only),
            entries => entries.iter().find(|row| Some(row.name.as_str()) == entry),
        };
        Relative {
            tool,
            path: disk::path_text(path),
            relation,
            gains: Vec::new(),
            is_synced: false,
            scope: None,
            row_name: row.map(|row| row.name.clone()),
            row_id: row.map(|row| row.id),
        }
    }
}

/// `None` where the agent came from that tool, and so needs no copy in it.
fn relation_of_copy(planned: &Planned<'_>) -> Option<Relation> {
    Some(match (planned.item.status, planned.found) {
        (ExportStatus::Source, _) => return None,
        (ExportStatus::Unchanged, _) => Relation::Export,
        (_, Found::UntouchedCopy) => Relation::OutdatedExport,
        (_, Found::EditedCopy) => Relation::EditedExport,
        (_, Found::Nothing | Found::OtherFile) => Relation::MissingExport,
    })
}

//! Provenance: how a definition names its source, and how that source is found again.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use rolecall_formats::definition::Provenance;
use rolecall_formats::format::Scope;
use rolecall_formats::source::normalize_newlines;

use super::export::Exporter;
use super::lineage::Relation;
use super::lock::Lock;
use crate::agents::foreign::{Candidate, SourceFile};
use crate::agents::rows::{Agents, Row, declared};
use crate::sources::index;
use crate::store::disk;
use crate::store::settings::Settings;
use crate::{Error, ErrorCode, Project, Result};

/// The files that definitions were imported from.
#[derive(Clone, Copy)]
pub(crate) struct Origins<'a> {
    project: &'a Project,
}

impl<'a> Origins<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// The `import` block of each indexed definition that has one, by its row's ID.
    pub(super) fn provenances(&self) -> Result<HashMap<i64, Provenance>> {
        self.project.cache().with(|db| index::provenances(db))
    }

    /// What has become of the source of `row`. For a role that a configuration declares, also that role's file.
    pub(super) fn relation(
        &self,
        row: &Row,
        origin: &Provenance,
        lock: Option<&Lock>,
    ) -> (Relation, Option<PathBuf>) {
        let (file, candidate) = match self.reopen(row, origin, lock) {
            Ok(source) => source,
            Err(error) if error.code == ErrorCode::NotFound => {
                return (Relation::MissingSource, None);
            }
            Err(error) if error.code == ErrorCode::Forbidden => return (Relation::Source, None),
            Err(_) => return (Relation::ChangedSource, None),
        };
        let relation = if self.is_unchanged(origin, row.scope, &file, &candidate) {
            Relation::Source
        } else {
            Relation::ChangedSource
        };
        let role_file = declared::role_file_key(file.tool).and(candidate.included.first());
        (relation, role_file.map(|(path, _)| path.clone()))
    }

    /// A source's path as provenance stores it: relative when teammates will have both files.
    pub(super) fn stored_path(&self, path: &Path, scope: Scope) -> String {
        match path.strip_prefix(self.project.root()) {
            Ok(below) if scope.is_in_project() => disk::with_forward_slashes(below),
            _ => disk::path_text(path),
        }
    }

    /// The agent that `origin` points at, as its source is now.
    pub(super) fn reopen(
        &self,
        row: &Row,
        origin: &Provenance,
        lock: Option<&Lock>,
    ) -> Result<(SourceFile, Candidate)> {
        let path = self.readable_source(origin, row.scope)?;
        let missing = |what: String| {
            Error::new(ErrorCode::NotFound, what)
                .with_hint("import it again from where it is now, or remove the `import` block")
        };
        let tool = origin.source_tool.importer();
        let path = path.filter(|path| {
            !lock.is_some_and(|lock| {
                Exporter::new(self.project)
                    .is_untouched_export_of(&row.name, path, tool, row.scope, lock)
            })
        });
        let path = path.ok_or_else(|| {
            missing(format!(
                "the source {} no longer exists",
                origin.source_path
            ))
        })?;
        let file = SourceFile::open(&path, Some(tool))?;
        let mut candidates = file.candidates(origin.source_name.as_deref());
        match candidates.pop().filter(|_| candidates.is_empty()) {
            Some(candidate) => Ok((file, candidate)),
            None => Err(missing(format!(
                "{} no longer holds this agent",
                origin.source_path
            ))),
        }
    }

    /// Whether the source is what it was at import. A checkout may have changed its line endings.
    pub(super) fn is_unchanged(
        &self,
        origin: &Provenance,
        scope: Scope,
        file: &SourceFile,
        candidate: &Candidate,
    ) -> bool {
        let respellings: [fn(&str) -> String; 3] = [
            str::to_owned,
            |text| normalize_newlines(text).into(),
            |text| normalize_newlines(text).replace('\n', "\r\n"),
        ];
        let stored = |path: &Path| {
            if path == file.path {
                origin.source_path.clone()
            } else {
                self.stored_path(path, scope)
            }
        };
        respellings.into_iter().any(|respell| {
            file.respelled_digest(candidate, stored, respell) == origin.source_digest
        })
    }

    /// Where the source really is, or `None` when it is gone. Provenance arrives with a clone, so until the
    /// project is trusted it cannot point at just any file on this machine.
    fn readable_source(&self, origin: &Provenance, scope: Scope) -> Result<Option<PathBuf>> {
        let Ok(path) = dunce::canonicalize(self.project.root().join(&origin.source_path)) else {
            return Ok(None);
        };
        let was_imported_here = || {
            self.project.store().read(|db| {
                Ok(db
                    .prepare_cached("SELECT 1 FROM imported_source WHERE path = ?")?
                    .exists([disk::path_text(&path)])?)
            })
        };
        if !scope.is_in_project()
            || path.starts_with(self.project.root())
            || was_imported_here()?
            || Settings::load(self.project)?.trusted
        {
            return Ok(Some(path));
        }
        let message = format!(
            "the source {} is outside the project, and was not imported on this machine",
            origin.source_path
        );
        Err(Error::new(ErrorCode::Forbidden, message)
            .with_hint("if you trust the project, run `rolecall settings set trusted true`"))
    }

    /// Notes the sources outside the project, which a refresh may then read though the project is not trusted.
    pub(super) fn remember_sources(&self, sources: Vec<&Path>) -> Result<()> {
        let outside: BTreeSet<_> = sources
            .into_iter()
            .filter(|source| !source.starts_with(self.project.root()))
            .collect();
        if outside.is_empty() {
            return Ok(());
        }
        // Another project's export finds these sources through the index.
        Agents::new(self.project).rows()?;
        self.project.store().write(|db| {
            let mut insert =
                db.prepare("INSERT OR IGNORE INTO imported_source (path) VALUES (?)")?;
            Ok(outside
                .iter()
                .try_for_each(|source| insert.execute([disk::path_text(source)]).map(drop))?)
        })
    }
}

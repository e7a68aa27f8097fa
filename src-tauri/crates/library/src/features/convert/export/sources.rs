//! The files that definitions were imported from, which an export never writes over or removes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rolecall_formats::definition::Provenance;
use rolecall_formats::format::Scope;
use rolecall_formats::native::salvage;

use crate::agents::foreign::SourceFile;
use crate::agents::rows::Row;
use crate::store::database::Json;
use crate::store::disk::read_text;
use crate::store::write::real_path;
use crate::{Project, Result};

/// By real path. A source that is missing counts too, since a refresh would read whatever took its place.
#[derive(Default)]
pub(super) struct ImportSources(HashMap<PathBuf, Vec<Importer>>);

/// A definition that was imported from a file.
#[derive(Clone)]
pub(super) struct Importer {
    pub name: String,
    /// `None` for a definition of another project.
    scope: Option<Scope>,
}

impl ImportSources {
    pub fn of(project: &Project, rows: &[Row]) -> Result<Self> {
        let scopes: HashMap<&str, Scope> = rows
            .iter()
            .filter(|row| row.tool.is_none())
            .map(|row| (row.source_path.as_str(), row.scope))
            .collect();
        let mut sources = Self::default();
        let mut configurations = HashMap::new();
        for (definition_path, name, origin) in indexed_imports(project)? {
            let scope = scopes.get(definition_path.as_str()).copied();
            let is_shared_with_another_project = || {
                Path::new(&origin.source_path).is_absolute() && Path::new(&definition_path).exists()
            };
            if scope.is_none() && !is_shared_with_another_project() {
                continue;
            }
            let importer = Importer { name, scope };
            let path = project.root().join(&origin.source_path);
            if let Some(entry) = &origin.source_name {
                let included = configurations
                    .entry(path.clone())
                    .or_insert_with(|| included_files(&path, &origin));
                for file in included.get(entry).into_iter().flatten() {
                    sources.add(file, importer.clone());
                }
            }
            sources.add(&path, importer);
        }
        // An invalid definition has no provenance in the index, but needs its source once it is repaired.
        for row in rows.iter().filter(|row| row.tool.is_none() && !row.valid) {
            let text = read_text(Path::new(&row.source_path)).unwrap_or_default();
            if let Some(path) = salvage::value(&text, "sourcePath") {
                let importer = Importer {
                    name: row.name.clone(),
                    scope: Some(row.scope),
                };
                sources.add(&project.root().join(path), importer);
            }
        }
        Ok(sources)
    }

    /// The definitions that were imported from `real_path`.
    pub fn importers(&self, real_path: &Path) -> &[Importer] {
        self.0.get(real_path).map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, path: &Path, importer: Importer) {
        self.0.entry(real_path(path)).or_default().push(importer);
    }
}

impl Importer {
    pub fn is(&self, name: &str, scope: Scope) -> bool {
        self.name == name && self.scope == Some(scope)
    }

    pub fn described(&self) -> String {
        match self.scope {
            Some(scope) => format!("the {} agent `{}`", scope.in_words(), self.name),
            None => format!("`{}` in another project", self.name),
        }
    }
}

/// The path, name and provenance of each imported definition, in every project that the index knows.
fn indexed_imports(project: &Project) -> Result<Vec<(String, String, Provenance)>> {
    project.cache().with(|db| {
        let mut select = db.prepare_cached(
            "SELECT source_path, name, provenance FROM entry WHERE provenance IS NOT NULL",
        )?;
        select
            .query_map([], |row| {
                Ok((row.get(0)?, row.get(1)?, row.get::<_, Json<_>>(2)?.0))
            })?
            .collect()
    })
}

/// The other files that each entry of a configuration is read from, such as a declared role's.
fn included_files(configuration: &Path, origin: &Provenance) -> HashMap<String, Vec<PathBuf>> {
    let Ok(file) = SourceFile::open(configuration, Some(origin.source_tool.importer())) else {
        return HashMap::new();
    };
    let mut files = HashMap::new();
    for candidate in file.candidates(None) {
        if let Some(entry) = candidate.entry() {
            let paths = candidate.included.iter().map(|(path, _)| path.clone());
            files.insert(entry.to_owned(), paths.collect());
        }
    }
    files
}

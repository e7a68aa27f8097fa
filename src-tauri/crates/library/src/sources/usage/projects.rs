//! Which project a session's working folder counts for.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OptionalExtension};

use crate::store::database::Parsed;
use crate::store::disk::path_text;
use crate::store::project::repository_around;
use crate::{Project, Result};

rolecall_formats::keywords! {
    enum Kind {
        Repository = "repository",
        Folder = "folder",
        Gone = "gone",
    }
}

/// Gives each working folder its row in `usage_project`, looking at the disk once for each.
pub struct ProjectIds<'a> {
    home: &'a Path,
    by_folder: HashMap<String, i64>,
}

impl<'a> ProjectIds<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self {
            home: &project.environment().home,
            by_folder: HashMap::new(),
        }
    }

    pub fn of(&mut self, db: &Connection, folder: Option<&str>) -> Result<Option<i64>> {
        let Some(folder) = folder.filter(|it| Path::new(it).is_absolute()) else {
            return Ok(None);
        };
        if let Some(&id) = self.by_folder.get(folder) {
            return Ok(Some(id));
        }
        let (path, kind) = locate(Path::new(folder), self.home);
        let key = (path_text(&path), kind.as_str());
        let known = "SELECT id FROM usage_project WHERE path = ? AND kind = ?";
        let known = db
            .prepare_cached(known)?
            .query_row(key.clone(), |row| row.get(0));
        let id = match known.optional()? {
            Some(id) => id,
            None => {
                db.execute("INSERT INTO usage_project (path, kind) VALUES (?, ?)", key)?;
                db.last_insert_rowid()
            }
        };
        self.by_folder.insert(folder.to_owned(), id);
        Ok(Some(id))
    }
}

/// The rows of `usage_project` that are one project's, as JSON lists for a query.
pub struct Here {
    pub ids: String,
    /// Those too that may have been its worktrees.
    pub possible_ids: String,
}

impl Here {
    pub fn of(project: &Project) -> Result<Self> {
        let home = &project.environment().home;
        let (root, own_kind) = locate(project.root(), home);
        // The home folder is not a project for all that lies in it.
        let has_subfolders = !home.starts_with(&root);
        let name = root.file_name().unwrap_or_default().to_string_lossy();

        let (mut ids, mut possible_ids) = (Vec::new(), Vec::new());
        let sql = "SELECT id, path, kind FROM usage_project";
        let read = |row: &rusqlite::Row<'_>| row.try_into();
        let all: Vec<(i64, String, Parsed<Kind>)> = project.store().query(sql, [], read)?;
        for (id, path, Parsed(kind)) in all {
            let path = Path::new(&path);
            let is_inside = has_subfolders && kind != Kind::Repository && path.starts_with(&root);
            let is_own = path == root || is_inside;
            // Nothing tells whose a deleted worktree was, but people and tools name one after its repository.
            let is_namesake = own_kind == Kind::Repository
                && kind == Kind::Gone
                && path
                    .iter()
                    .any(|part| part.to_string_lossy().starts_with(&*name));
            ids.extend(is_own.then_some(id));
            possible_ids.extend((is_own || is_namesake).then_some(id));
        }
        Ok(Self {
            ids: serde_json::to_string(&ids)?,
            possible_ids: serde_json::to_string(&possible_ids)?,
        })
    }
}

/// The repository around `folder`, or around as much of it as still exists. Outside any, the folder itself.
fn locate(folder: &Path, home: &Path) -> (PathBuf, Kind) {
    let real = |existing: &Path| Some((dunce::canonicalize(existing).ok()?, existing == folder));
    match folder.ancestors().find_map(real) {
        Some((nearest, exists)) => match repository_around(&nearest, home) {
            Some(repository) => (repository, Kind::Repository),
            None if exists => (nearest, Kind::Folder),
            None => (folder.to_owned(), Kind::Gone),
        },
        None => (folder.to_owned(), Kind::Gone),
    }
}

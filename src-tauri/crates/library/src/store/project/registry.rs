//! The projects that have been opened: listing them, and following one that moved.

use std::path::Path;

use rusqlite::{Connection, OptionalExtension};
use serde::Serialize;
use ts_rs::TS;

use super::{folder_id, repository};
use crate::store::disk::path_text;
use crate::{Error, ErrorCode, Library, Project, Result, now};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct KnownProject {
    pub path: String,
    /// False once it has been moved or deleted.
    pub exists: bool,
    #[ts(as = "f64")]
    pub opened_at: i64,
    /// Its git worktrees, apart from those that Rolecall made for sessions.
    pub worktrees: Vec<String>,
}

/// The projects that have been opened.
#[derive(Clone, Copy)]
pub struct ProjectRegistry<'a> {
    library: &'a Library,
}

impl<'a> ProjectRegistry<'a> {
    pub fn new(library: &'a Library) -> Self {
        Self { library }
    }

    /// Every project that has been opened, the most recent first.
    pub fn list(&self) -> Result<Vec<KnownProject>> {
        self.library.store().read(|db| {
            let mut all =
                db.prepare("SELECT path, opened_at FROM project ORDER BY opened_at DESC, id DESC")?;
            let known = all.query_map([], |row| {
                let path: String = row.get(0)?;
                Ok(KnownProject {
                    exists: Path::new(&path).is_dir(),
                    worktrees: self.worktrees_of(Path::new(&path)),
                    path,
                    opened_at: row.get(1)?,
                })
            })?;
            Ok(known.collect::<Result<_, _>>()?)
        })
    }

    /// The path under which the project's folder was recorded before it was moved or renamed.
    pub fn former_path(&self, project: &Project) -> Result<Option<String>> {
        let sql = "SELECT path FROM project
            WHERE id <> ?1 AND folder_id = (SELECT folder_id FROM project WHERE id = ?1)
            ORDER BY opened_at DESC";
        let paths: Vec<String> = self
            .library
            .store()
            .query(sql, [project.id()], |row| row.get(0))?;
        Ok(paths.into_iter().find(|path| !Path::new(path).exists()))
    }

    /// Gives the folder `new` the settings, switches, history and sessions recorded under `old`.
    pub fn relink(&self, old: &Path, new: &Path) -> Result<KnownProject> {
        self.library
            .environment()
            .require_person("relink a project")?;
        let old = self.recorded_path(old)?;
        let new = self.library.project(new)?;
        let known = KnownProject {
            path: path_text(new.repository()),
            exists: true,
            opened_at: now(),
            worktrees: self.worktrees_of(new.repository()),
        };
        let folder_id = folder_id::of(new.repository())?;
        self.library.store().write(|db| {
            if old != known.path {
                db.execute("DELETE FROM project WHERE id = ?", [new.id()])
                    .map_err(|cause| match cause.sqlite_error_code() {
                        Some(rusqlite::ErrorCode::ConstraintViolation) => in_use(&known.path),
                        _ => cause.into(),
                    })?;
            }
            // A copy or a move to another disk has a new id. Settings that were made for an earlier
            // repository at the old path stay with that repository.
            db.execute(
                "UPDATE setting SET folder_id = ?
                 WHERE (project_id, folder_id) = (SELECT id, folder_id FROM project WHERE path = ?)",
                (&folder_id, &old),
            )?;
            db.execute(
                "UPDATE project SET path = ?, opened_at = ?, folder_id = ? WHERE path = ?",
                (&known.path, known.opened_at, &folder_id, &old),
            )?;
            Ok(known)
        })
    }

    fn worktrees_of(&self, repository: &Path) -> Vec<String> {
        let data = &self.library.environment().data_dir;
        let data = dunce::canonicalize(data).unwrap_or_else(|_| data.clone());
        repository::worktrees(repository)
            .iter()
            .filter(|worktree| !worktree.starts_with(&data))
            .map(|worktree| path_text(worktree))
            .collect()
    }

    pub(super) fn register(&self, repository: &Path) -> Result<i64> {
        let (path, folder_id) = (path_text(repository), folder_id::of(repository)?);
        let unchanged = self.library.store().read(|db| {
            let sql = "SELECT id FROM project WHERE path = ? AND folder_id = ?";
            let id = db.query_row(sql, (&path, &folder_id), |row| row.get(0));
            Ok(id.optional()?)
        })?;
        if let Some(id) = unchanged {
            return Ok(id);
        }
        self.library.store().write(|db| {
            let sql = "INSERT INTO project (path, opened_at) VALUES (?, ?) ON CONFLICT DO NOTHING";
            db.execute(sql, (&path, now()))?;
            record_missing_folder_ids(db)?;
            let sql = "SELECT id FROM project WHERE path = ?";
            let id = db.query_row(sql, [&path], |row| row.get(0))?;
            record_folder_id(db, id, &folder_id)?;
            Ok(id)
        })
    }

    /// `typed` as it was recorded, with links resolved as far as it still exists.
    fn recorded_path(&self, typed: &Path) -> Result<String> {
        let absolute =
            std::path::absolute(typed).map_err(|cause| Error::io("resolve", typed, &cause))?;
        let resolved = absolute.ancestors().filter_map(|existing| {
            let gone = absolute.strip_prefix(existing).ok()?;
            Some(
                dunce::canonicalize(existing)
                    .ok()?
                    .join(gone)
                    .components()
                    .collect::<std::path::PathBuf>(),
            )
        });
        for candidate in resolved.map(|path| path_text(&path)) {
            if self
                .library
                .store()
                .read(|db| id_of(db, &candidate))?
                .is_some()
            {
                return Ok(candidate);
            }
        }
        Err(Error::new(
            ErrorCode::NotFound,
            format!("no project is recorded at {}", typed.display()),
        )
        .with_hint("`rolecall projects list` shows the recorded paths"))
    }
}

impl Project {
    /// Puts this project first among the recent ones.
    pub fn mark_opened(&self) -> Result<()> {
        let sql = "UPDATE project SET opened_at = ? WHERE id = ?";
        self.library()
            .store()
            .write(|db| Ok(db.execute(sql, (now(), self.id())).map(drop)?))
    }
}

/// Projects from before folders had ids all get theirs at once, before any of them can be replaced.
fn record_missing_folder_ids(db: &Connection) -> Result<()> {
    let mut select = db.prepare("SELECT id, path FROM project WHERE folder_id IS NULL")?;
    let projects: Vec<(i64, String)> = select
        .query_map([], |row| row.try_into())?
        .collect::<Result<_, _>>()?;
    for (id, path) in projects {
        // A folder that is gone gets an id that matches no other.
        let folder_id = folder_id::of(Path::new(&path)).unwrap_or_else(|_| "gone".into());
        record_folder_id(db, id, &folder_id)?;
    }
    Ok(())
}

/// Notes the folder that is at the project's path now. `git init` in a folder keeps its settings.
fn record_folder_id(db: &Connection, project_id: i64, folder_id: &str) -> Result<()> {
    db.execute(
        "UPDATE project SET folder_id = ? WHERE id = ?",
        (folder_id, project_id),
    )?;
    db.execute(
        "UPDATE setting SET folder_id = ?
         WHERE project_id = ? AND (folder_id IS NULL OR folder_id = ?)",
        (
            folder_id,
            project_id,
            folder_id::without_repository(folder_id),
        ),
    )?;
    Ok(())
}

fn id_of(db: &Connection, path: &str) -> Result<Option<i64>> {
    Ok(db
        .prepare_cached("SELECT id FROM project WHERE path = ?")?
        .query_row([path], |row| row.get(0))
        .optional()?)
}

fn in_use(path: &str) -> Error {
    Error::new(
        ErrorCode::Conflict,
        format!("{path} already has settings, switches, history or sessions of its own"),
    )
    .with_hint("relinking would lose them; relink that project to an empty folder first")
}

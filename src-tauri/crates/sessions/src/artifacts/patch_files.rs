//! The whole files behind a run's patches, from which they are applied.

use std::collections::HashMap;

use rolecall_library::store::database::Parsed;
use rolecall_library::{Project, Result};
use rusqlite::{Row, params};

use crate::patch::{FileChange, FileState};

pub(super) fn store(
    project: &Project,
    run_id: &str,
    patch_id: &str,
    changes: &[FileChange],
) -> Result<()> {
    let sql = "INSERT INTO patch_file SELECT number, ?3, ?4, ?5, ?6, ?7 FROM artifact
               WHERE run_id = ?1 AND id = ?2";
    for change in changes {
        let (before, after) = (change.before.as_ref(), change.after.as_ref());
        let values = params![
            run_id,
            patch_id,
            change.path,
            before.map(|file| file.kind.as_str()),
            before.map(|file| &file.bytes),
            after.map(|file| file.kind.as_str()),
            after.map(|file| &file.bytes),
        ];
        project.store().execute(sql, values)?;
    }
    Ok(())
}

/// The changes of each patch, by its id. Earlier versions of Rolecall stored none.
pub(crate) fn load(project: &Project, run_id: &str) -> Result<HashMap<String, Vec<FileChange>>> {
    let sql =
        "SELECT id, patch_file.* FROM artifact JOIN patch_file ON patch_file.artifact = number
               WHERE run_id = ?";
    let rows = project
        .store()
        .query(sql, [run_id], |row| Ok((row.get("id")?, read_change(row)?)))?;
    let mut patches: HashMap<String, Vec<FileChange>> = HashMap::new();
    for (id, change) in rows {
        patches.entry(id).or_default().push(change);
    }
    Ok(patches)
}

/// The latest change to `path` among the patches that a session or its Workers recorded.
pub(crate) fn latest_by(
    project: &Project,
    run_id: &str,
    session_id: &str,
    path: &str,
) -> Result<Option<FileChange>> {
    let sql = format!(
        "{} SELECT patch_file.* FROM artifact JOIN patch_file ON patch_file.artifact = number
         WHERE session_id IN family AND run_id = ?2 AND path = ?3 ORDER BY number DESC LIMIT 1",
        super::SESSION_FAMILY
    );
    let mut found = project
        .store()
        .query(&sql, (session_id, run_id, path), read_change)?;
    Ok(found.pop())
}

fn read_change(row: &Row) -> rusqlite::Result<FileChange> {
    let side = |kind: &str, bytes: &str| -> rusqlite::Result<_> {
        let Some(Parsed(kind)) = row.get(kind)? else {
            return Ok(None);
        };
        let bytes = row.get(bytes)?;
        Ok(Some(FileState { kind, bytes }))
    };
    Ok(FileChange {
        path: row.get("path")?,
        before: side("before_kind", "before_bytes")?,
        after: side("after_kind", "after_bytes")?,
    })
}

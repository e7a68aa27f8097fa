//! The versions of files that Rolecall replaced or deleted, kept byte for byte under each file's identity.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rolecall_formats::digest;
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::store::database::Parsed;
use crate::store::disk::path_text;
use crate::store::identity::{self, FileId, TrackedFile};
use crate::{Project, Result, now};

rolecall_formats::keywords! {
    /// What took a version's place.
    pub enum Reason {
        Update = "update",
        Delete = "delete",
        Fix = "fix",
        Restore = "restore",
        Import = "import",
        Refresh = "refresh",
        Export = "export",
        Patch = "patch",
        Install = "install",
        Upgrade = "upgrade",
        Uninstall = "uninstall",
        Sync = "sync",
        Switch = "switch",
        Set = "set",
        Rename = "rename",
        Undo = "undo",
        /// It was typed in the editor and discarded, so it was never on disk.
        Draft = "draft",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Version {
    pub file: FileId,
    /// The file's name now, or when it was last seen.
    pub name: String,
    /// Counted from 1 for each file, oldest first.
    pub version: u32,
    /// Where the file is now, or was last seen.
    pub source_path: String,
    pub reason: Reason,
    /// Milliseconds since 1970.
    #[ts(as = "f64")]
    pub saved_at: i64,
    pub content_digest: String,
    /// What the file pointed to, if it was a link that was deleted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link_target: Option<String>,
    #[serde(skip)]
    pub(crate) mode: Option<u32>,
}

/// What is kept of a file when it is replaced or deleted.
pub(crate) struct NewVersion<'a> {
    pub file: FileId,
    pub name: &'a str,
    pub path: &'a Path,
    pub reason: Reason,
    pub bytes: &'a [u8],
    pub mode: Option<u32>,
    pub link_target: Option<PathBuf>,
}

pub(crate) fn record(project: &Project, db: &Connection, version: &NewVersion<'_>) -> Result<()> {
    let digest = digest::of_bytes(version.bytes);
    db.prepare_cached("INSERT OR IGNORE INTO history_content (digest, bytes) VALUES (?, ?)")?
        .execute((&digest, version.bytes))?;
    let (project_id, path) = identity::stored_path(project, version.path);
    let sql = "INSERT INTO history (file_id, project_id, name, path, reason, saved_at, digest, mode, link_target)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)";
    db.prepare_cached(sql)?.execute((
        version.file,
        project_id,
        version.name,
        path,
        version.reason.as_str(),
        now(),
        digest,
        version.mode,
        version.link_target.as_deref().map(path_text),
    ))?;
    Ok(())
}

/// The versions of `file`, newest first.
pub(crate) fn versions(db: &Connection, file: &TrackedFile) -> Result<Vec<Version>> {
    let sql = "SELECT row_number() OVER (ORDER BY id), reason, saved_at, digest, link_target, mode
               FROM history WHERE file_id = ? ORDER BY id DESC";
    let mut select = db.prepare_cached(sql)?;
    let versions = select.query_map([file.id], |row| {
        Ok(Version {
            file: file.id,
            name: file.latest.name.clone(),
            version: row.get(0)?,
            source_path: path_text(&file.latest.path),
            reason: row.get::<_, Parsed<_>>(1)?.0,
            saved_at: row.get(2)?,
            content_digest: row.get(3)?,
            link_target: row.get(4)?,
            mode: row.get(5)?,
        })
    })?;
    Ok(versions.collect::<Result<_, _>>()?)
}

/// The files that have a version which was saved under `name`.
pub(crate) fn files_saved_as(db: &Connection, name: &str) -> Result<HashSet<FileId>> {
    let mut select = db.prepare_cached("SELECT file_id FROM history WHERE name = ?")?;
    let files = select.query_map([name], |row| row.get(0))?;
    Ok(files.collect::<Result<_, _>>()?)
}

pub(crate) fn content(db: &Connection, version: &Version) -> Result<Vec<u8>> {
    let sql = "SELECT bytes FROM history_content WHERE digest = ?";
    Ok(db.query_row(sql, [&version.content_digest], |row| row.get(0))?)
}

pub(crate) fn latest_content(db: &Connection, file: FileId) -> Result<Option<Vec<u8>>> {
    let sql = "SELECT bytes FROM history JOIN history_content USING (digest)
               WHERE file_id = ? ORDER BY id DESC LIMIT 1";
    let mut select = db.prepare_cached(sql)?;
    Ok(select.query_row([file], |row| row.get(0)).optional()?)
}

pub(crate) fn unified_diff(before: &str, after: &str) -> String {
    /// After this the diff is still right, only longer than it need be.
    const TIMEOUT: Duration = Duration::from_secs(1);

    similar::TextDiff::configure()
        .timeout(TIMEOUT)
        .diff_lines(before, after)
        .unified_diff()
        .to_string()
}

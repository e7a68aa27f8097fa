//! The versions of files that Rolecall replaced or deleted, kept byte for byte.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use rolecall_formats::{digest, source};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::database::Parsed;
use crate::disk::path_text;
use crate::{Error, ErrorCode, Project, Result, now, write};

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
        /// It was typed in the editor and discarded, so it was never on disk.
        Draft = "draft",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Version {
    pub name: String,
    /// Counted from 1 for each name, oldest first.
    pub version: u32,
    pub source_path: String,
    pub reason: Reason,
    /// Milliseconds since 1970.
    #[ts(as = "f64")]
    pub saved_at: i64,
    pub content_digest: String,
}

/// A version's text, and what restoring it would do to its file.
#[derive(Debug, Clone, Serialize, TS)]
pub struct VersionChange {
    pub text: String,
    pub diff: String,
}

impl Project {
    /// The versions of `name` in this project and among the user's own files, newest first.
    pub fn history(&self, name: &str) -> Result<Vec<Version>> {
        self.versions("name = ?2", name)
    }

    /// The last version of each deleted file that has not come back, newest first.
    pub fn deleted_versions(&self) -> Result<Vec<Version>> {
        let mut versions = self.versions(
            "name IN (SELECT name FROM history WHERE reason = ?2)",
            Reason::Delete.as_str(),
        )?;
        let mut seen = HashSet::new();
        versions.retain(|it| {
            it.reason == Reason::Delete
                && !Path::new(&it.source_path).exists()
                && seen.insert(it.source_path.clone())
        });
        Ok(versions)
    }

    pub fn compare_version(&self, name: &str, number: u32) -> Result<VersionChange> {
        let (version, bytes) = self.version(name, number)?;
        let current = write::read_existing(Path::new(&version.source_path))?.unwrap_or_default();
        let [before, after] =
            [current, bytes].map(|bytes| source::decode(&bytes).text.into_owned());
        Ok(VersionChange {
            diff: unified_diff(&before, &after),
            text: after,
        })
    }

    /// One version, with its bytes.
    pub(crate) fn version(&self, name: &str, number: u32) -> Result<(Version, Vec<u8>)> {
        let versions = self.history(name)?;
        let count = versions.len();
        let version = versions
            .into_iter()
            .find(|it| it.version == number)
            .ok_or_else(|| {
                Error::new(
                    ErrorCode::NotFound,
                    format!("`{name}` has no version {number}: history holds {count}"),
                )
                .with_hint(format!("`rolecall agents history {name}` lists them"))
            })?;
        let sql = "SELECT bytes FROM history_content WHERE digest = ?";
        let read =
            |db: &Connection| Ok(db.query_row(sql, [&version.content_digest], |row| row.get(0))?);
        let bytes = self.library().store().read(read)?;
        Ok((version, bytes))
    }

    pub(crate) fn record_version(
        &self,
        db: &Connection,
        name: &str,
        path: &Path,
        reason: Reason,
        bytes: &[u8],
    ) -> Result<()> {
        let digest = digest::of_bytes(bytes);
        let inside = path
            .strip_prefix(self.root())
            .ok()
            .filter(|_| self.holds(path));
        db.prepare_cached("INSERT OR IGNORE INTO history_content (digest, bytes) VALUES (?, ?)")?
            .execute((&digest, bytes))?;
        let sql = "INSERT INTO history (project_id, name, path, reason, saved_at, digest) VALUES (?, ?, ?, ?, ?, ?)";
        let (project, path) = (inside.map(|_| self.id()), path_text(inside.unwrap_or(path)));
        db.prepare_cached(sql)?
            .execute((project, name, path, reason.as_str(), now(), digest))?;
        Ok(())
    }

    /// `names` is a condition that picks whole names, so that numbering sees all their versions.
    fn versions(&self, names: &str, argument: &str) -> Result<Vec<Version>> {
        let sql = format!(
            "SELECT name, row_number() OVER (PARTITION BY name ORDER BY id), path, reason, saved_at, digest
             FROM history WHERE ifnull(project_id, ?1) = ?1 AND {names} ORDER BY id DESC"
        );
        self.library().store().read(|db| {
            let mut select = db.prepare_cached(&sql)?;
            let versions = select.query_map((self.id(), argument), |row| {
                Ok(Version {
                    name: row.get(0)?,
                    version: row.get(1)?,
                    source_path: path_text(&self.root().join(row.get::<_, String>(2)?)),
                    reason: row.get::<_, Parsed<_>>(3)?.0,
                    saved_at: row.get(4)?,
                    content_digest: row.get(5)?,
                })
            })?;
            Ok(versions.collect::<Result<_, _>>()?)
        })
    }
}

pub(crate) fn unified_diff(before: &str, after: &str) -> String {
    /// After this the diff is still right, only longer than it need be.
    const PATIENCE: Duration = Duration::from_secs(1);

    similar::TextDiff::configure()
        .timeout(PATIENCE)
        .diff_lines(before, after)
        .unified_diff()
        .to_string()
}

//! Deleting definitions. History keeps each one.

use std::fs;
use std::path::{Path, PathBuf};

use rolecall_formats::digest;
use rolecall_formats::discovery::{Layout, native_format};
use rolecall_formats::format::{Format, Scope};
use serde::Serialize;
use ts_rs::TS;

use super::agent_file::require_writable;
use super::rules::row_at;
use super::{Authoring, History, WriteOperation, Written};
use crate::agents::rows::{Agents, Row};
use crate::agents::select::Selector;
use crate::store::disk::path_text;
use crate::store::history::Version;
use crate::store::identity::Identities;
use crate::store::write::{self, Change, Reason, Writer};
use crate::{Error, ErrorCode, Result};

#[derive(Debug, Clone, Default, Serialize, TS)]
pub struct Deletions {
    /// Restoring these undoes it.
    pub deleted: Vec<Version>,
    pub failures: Vec<Error>,
}

impl Authoring<'_> {
    /// Deletes the file in `scope` that holds `name`, valid or not. Without a scope, or when `name` is a
    /// reference to another tool's agent, it deletes the file that `name` stands for.
    pub fn delete(
        &self,
        name: &str,
        scope: Option<Scope>,
        expected_digest: Option<&str>,
    ) -> Result<Written> {
        let writer = Writer::begin(self.project, Reason::Delete)?;
        let (name, scope, path) = self.file_to_delete(name, scope, expected_digest)?;
        let name = &*name;
        remove(&writer, name, scope, &path, expected_digest)?;
        Ok(Written {
            operation: WriteOperation::Delete,
            name: name.to_owned(),
            scope,
            destination_path: path_text(&path),
            content_digest: None,
            warnings: Vec::new(),
        })
    }

    /// Deletes listed files, of any tool. One that fails stops no other.
    pub fn delete_files(&self, source_paths: &[String]) -> Result<Deletions> {
        let (writer, rows) = (
            Writer::begin(self.project, Reason::Delete)?,
            Agents::new(self.project).rows()?,
        );
        let mut outcome = Deletions::default();
        for source_path in source_paths {
            let deleted = row_at(&rows, source_path).and_then(|row| {
                self.require_deletable(row)?;
                let path = Path::new(source_path);
                remove(&writer, &row.name, row.scope, path, None)?;
                let store = self.project.store();
                let file = store.read(|db| Identities::new(self.project, db).last_at(path))?;
                file.map_or(Ok(Vec::new()), |id| {
                    History::new(self.project).stored_versions(id)
                })
            });
            match deleted {
                Ok(versions) => outcome.deleted.extend(versions.into_iter().next()),
                Err(error) => outcome.failures.push(error),
            }
        }
        Ok(outcome)
    }

    /// The agent's own name, its scope and its file.
    fn file_to_delete(
        &self,
        name: &str,
        scope: Option<Scope>,
        expected_digest: Option<&str>,
    ) -> Result<(String, Scope, PathBuf)> {
        let held = scope.map(|scope| self.holder(name, scope, expected_digest));
        if let Some((scope, path)) = scope.zip(held.transpose()?.flatten()) {
            return Ok((name.to_owned(), scope, path));
        }
        let rows = Agents::new(self.project).rows_for(&[name])?;
        let found = Selector::new(self.project, &rows).one(name);
        let is_in = |scope| {
            found
                .as_ref()
                .is_ok_and(|row| row.scope == scope && row.name != name)
        };
        if let Some(scope) = scope.filter(|&scope| !is_in(scope)) {
            let message = format!("no file in the scope `{scope}` holds `{name}`");
            return Err(Error::new(ErrorCode::NotFound, message)
                .with_hint("`rolecall agents list --all` shows each name's scope"));
        }
        let row = found?;
        self.require_deletable(row)?;
        Ok((row.name.clone(), row.scope, row.source_path.clone().into()))
    }

    fn require_deletable(&self, row: &Row) -> Result<()> {
        if row.tool.is_none() {
            self.scope_folder(row.scope)?;
        }
        require_writable(row, "delete")?;
        if row.source.layout != Layout::Configuration {
            return Ok(());
        }
        let message = format!("`{}` is one entry of {}", row.name, row.source_path);
        Err(Error::new(ErrorCode::Blocked, message)
            .with_hint("remove it from that file, or switch it off"))
    }
}

fn remove(
    writer: &Writer<'_>,
    name: &str,
    scope: Scope,
    path: &Path,
    expected: Option<&str>,
) -> Result<()> {
    let current = write::read_entry(path)?.ok_or_else(|| {
        Error::new(
            ErrorCode::NotFound,
            format!("{} is no longer there", path.display()),
        )
    })?;
    let expected = expected.map_or_else(|| digest::of_bytes(current), Into::into);
    writer.apply(Change {
        name: Some(name),
        path,
        expected: Some(&expected),
        content: None,
    })?;
    if let Some(folder) = path
        .parent()
        .filter(|_| native_format(scope) == Format::Amplify && path.ends_with("AGENT.md"))
    {
        // This fails when the folder holds anything else, which then stays.
        let _ = fs::remove_dir(folder);
    }
    Ok(())
}

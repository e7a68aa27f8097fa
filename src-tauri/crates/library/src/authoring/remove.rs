//! Deleting definitions, and bringing back what history holds.

use std::fs;
use std::path::Path;

use rolecall_formats::digest;
use rolecall_formats::format::Scope;
use rolecall_formats::native::{self, Dialect};
use serde::Serialize;
use ts_rs::TS;

use super::rules::{require_native, row_at};
use super::{WriteOperation, Written};
use crate::disk::path_text;
use crate::history::Version;
use crate::write::{self, Change, Reason, Writer};
use crate::{Error, ErrorCode, Project, Result, discovery};

#[derive(Debug, Clone, Default, Serialize, TS)]
pub struct Deletions {
    /// Restoring these undoes it.
    pub deleted: Vec<Version>,
    pub failures: Vec<Error>,
}

impl Project {
    /// Deletes the file in `scope` that holds `name`, valid or not.
    pub fn delete(
        &self,
        name: &str,
        scope: Scope,
        expected_digest: Option<&str>,
    ) -> Result<Written> {
        let writer = self.writer(Reason::Delete)?;
        let path = self.holder(name, scope, expected_digest)?.ok_or_else(|| {
            Error::new(
                ErrorCode::NotFound,
                format!("no file in the scope `{scope}` holds `{name}`"),
            )
            .with_hint("`rolecall agents list --all` shows each name's scope")
        })?;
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

    /// Deletes listed native files. One that fails stops no other.
    pub fn delete_files(&self, source_paths: &[String]) -> Result<Deletions> {
        let (writer, rows) = (self.writer(Reason::Delete)?, self.rows()?);
        let mut outcome = Deletions::default();
        for source_path in source_paths {
            let deleted = row_at(&rows, source_path).and_then(|row| {
                require_native(row, "delete it in that tool")?;
                self.scope_folder(row.scope)?;
                remove(&writer, &row.name, row.scope, Path::new(source_path), None)?;
                self.history(&row.name)
            });
            match deleted {
                Ok(versions) => outcome.deleted.extend(versions.into_iter().next()),
                Err(error) => outcome.failures.push(error),
            }
        }
        Ok(outcome)
    }

    /// Puts a version back where it was, byte for byte, even if it was not valid. What is there goes to history.
    pub fn restore(&self, name: &str, number: u32) -> Result<Written> {
        let writer = self.writer(Reason::Restore)?;
        let (version, bytes) = self.version(name, number)?;
        let path = Path::new(&version.source_path);
        let location = self.location_of(path);
        if let Some(scope) = location
            .as_ref()
            .filter(|it| it.tool.is_none())
            .map(|it| it.scope)
        {
            let claimed =
                native::read_bytes(Dialect::of(scope), &discovery::fallback_name(path), &bytes)
                    .name;
            self.require_free(&claimed, scope, Some(path))?;
        }
        let expected = write::read_existing(path)?.map(digest::of_bytes);
        writer.apply(Change {
            name: Some(name),
            path,
            expected: expected.as_deref(),
            content: Some(&bytes),
        })?;
        let elsewhere = if self.holds(path) {
            Scope::Project
        } else {
            Scope::User
        };
        Ok(Written {
            operation: WriteOperation::Restore,
            name: version.name,
            scope: location.map_or(elsewhere, |it| it.scope),
            destination_path: version.source_path,
            content_digest: Some(version.content_digest),
            warnings: Vec::new(),
        })
    }
}

fn remove(
    writer: &Writer<'_>,
    name: &str,
    scope: Scope,
    path: &Path,
    expected: Option<&str>,
) -> Result<()> {
    let current = write::read_existing(path)?.ok_or_else(|| {
        Error::new(
            ErrorCode::NotFound,
            format!("{} is gone, or is a link to nothing", path.display()),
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
        .filter(|_| scope.is_amplify() && path.ends_with("AGENT.md"))
    {
        // This fails when the folder holds anything else, which then stays.
        let _ = fs::remove_dir(folder);
    }
    Ok(())
}

//! `.rolecall/lock.json`: what teammates and CI need in order to refresh and export.
//!
//! It is committed, so it holds nothing of one machine, and nothing in it is trusted as a path.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rolecall_formats::format::{Scope, Tool};
use rolecall_formats::{digest, name, source};
use serde::{Deserialize, Serialize};

use super::files::Existing;
use crate::write::{Change, Writer};
use crate::{Error, ErrorCode, Project, Result};

const VERSION: u32 = 1;

/// The lock file as it was read, and the records to write back.
pub(super) struct Lock {
    pub records: Records,
    path: PathBuf,
    file: Option<Existing>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Records {
    version: u32,
    /// By scope and name. An import that took no choice has no record.
    #[serde(default)]
    pub imports: BTreeMap<Scope, BTreeMap<String, Choices>>,
    /// By target, and by the name that the agent has there.
    #[serde(default)]
    pub exports: BTreeMap<Tool, BTreeMap<String, Exported>>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Choices {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tools: Option<Vec<String>>,
    /// What refreshes were allowed to add, for whoever reviews the change.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Exported {
    /// Of the definition.
    pub name: String,
    pub scope: Scope,
    /// See [`export_digest`].
    pub digest: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<String>,
}

/// Ignores line endings, which a checkout may change.
pub(super) fn export_digest(text: &str) -> String {
    digest::of_bytes(&*source::normalize_newlines(text))
}

impl Project {
    /// The project's, or for the user's scopes the one in the data folder.
    pub(crate) fn lock_file(&self, scope: Scope) -> PathBuf {
        let folder = if scope.is_in_project() {
            self.root().join(".rolecall")
        } else {
            self.environment().data_dir.clone()
        };
        folder.join("lock.json")
    }

    pub(super) fn lock(&self, scope: Scope) -> Result<Lock> {
        let path = self.lock_file(scope);
        let file = Existing::read(&path)?;
        let unreadable = |cause: String, hint: &str| {
            Error::new(
                ErrorCode::Invalid,
                format!("cannot read {}: {cause}", path.display()),
            )
            .with_hint(hint)
        };
        let mut records = match &file {
            None => Records { version: VERSION, imports: BTreeMap::new(), exports: BTreeMap::new() },
            Some(file) => serde_json::from_str(&file.text).map_err(|cause| {
                unreadable(
                    cause.to_string(),
                    "after a merge conflict, keep either side's lines and export again; or restore it from version control",
                )
            })?,
        };
        if records.version != VERSION {
            return Err(unreadable(
                format!("it has version {}", records.version),
                "upgrade Rolecall",
            ));
        }
        // These keys become file names.
        records
            .exports
            .values_mut()
            .for_each(|exports| exports.retain(|key, _| name::check(key).is_ok()));
        Ok(Lock {
            records,
            path,
            file,
        })
    }
}

impl Lock {
    pub fn choices(&self, scope: Scope, name: &str) -> Option<&Choices> {
        self.records.imports.get(&scope)?.get(name)
    }

    pub fn set_choices(&mut self, scope: Scope, name: &str, choices: Choices) {
        let of_scope = self.records.imports.entry(scope).or_default();
        if choices == Choices::default() {
            of_scope.remove(name);
        } else {
            of_scope.insert(name.to_owned(), choices);
        }
    }

    pub fn exported(&self, target: Tool, target_name: &str) -> Option<&Exported> {
        self.records.exports.get(&target)?.get(target_name)
    }

    pub fn record_export(&mut self, target: Tool, target_name: String, export: Exported) {
        self.records
            .exports
            .entry(target)
            .or_default()
            .insert(target_name, export);
    }

    pub fn forget_export(&mut self, target: Tool, target_name: &str) {
        self.records
            .exports
            .entry(target)
            .or_default()
            .remove(target_name);
    }

    /// Writes the records if they changed.
    pub fn save(mut self, writer: &Writer<'_>) -> Result<()> {
        self.records
            .imports
            .retain(|_, of_scope| !of_scope.is_empty());
        self.records
            .exports
            .retain(|_, of_target| !of_target.is_empty());
        let text = serde_json::to_string_pretty(&self.records)? + "\n";
        let is_saved = match &self.file {
            Some(file) => source::normalize_newlines(&file.text) == text,
            None => self.records.imports.is_empty() && self.records.exports.is_empty(),
        };
        if is_saved {
            return Ok(());
        }
        let text = Existing::successor(self.file.as_ref(), &text);
        let expected = self.file.as_ref().map(|file| file.digest.as_str());
        writer.apply(Change {
            name: None,
            path: &self.path,
            expected,
            content: Some(text.as_bytes()),
        })
    }
}

//! `.rolecall/lock.json`: what teammates and CI need in order to refresh and export.
//!
//! It is committed, so it holds nothing of one machine, and nothing in it is trusted as a path.

mod format;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rolecall_formats::definition::Definition;
use rolecall_formats::format::{Scope, Tool};
use rolecall_formats::{digest, name, source};
use serde::{Deserialize, Serialize};

use self::format::ParseError;
use super::files::Existing;
use crate::store::write::{Change, WriteCheck, Writer};
use crate::{Error, ErrorCode, Project, Result};

const FILE_NAME: &str = "lock.json";

/// The lock file as it was read, and the records to write back.
pub(super) struct Lock {
    records: Records,
    path: PathBuf,
    file: Option<Existing>,
    is_shared: bool,
    has_changed: bool,
}

/// Records by group and name. A name has one record, unless a merge kept both sides' versions of it.
type Table<Group, Record> = BTreeMap<Group, BTreeMap<String, Vec<Record>>>;

#[derive(Default)]
struct Records {
    /// Every import has a record, so that a lost one can be told from an import without choices.
    imports: Table<Scope, Choices>,
    /// By the name that the agent has in the target.
    exports: Table<Tool, Exported>,
}

/// What the user decided at an import, which a refresh applies again.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Choices {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Replaces the source's tools.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tools: Option<Vec<String>>,
    /// Removes the source's tools that it does not list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool_limit: Option<Vec<String>>,
    /// Whether the source began as an export of this definition.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub from_export: bool,
    /// Each widening that was allowed, for whoever reviews the change.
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

impl Lock {
    pub fn read(project: &Project, scope: Scope) -> Result<Self> {
        let path = project.lock_file(scope);
        let file = Existing::read(&path)?;
        let (mut records, needs_rewrite) = match &file {
            Some(file) => {
                let parsed = format::parse(&file.text).map_err(|error| unreadable(&path, error))?;
                (parsed.records, parsed.needs_rewrite)
            }
            None => (Records::default(), false),
        };
        // These keys become file names.
        for exports in records.exports.values_mut() {
            exports.retain(|key, _| name::check(key).is_ok());
        }
        Ok(Self {
            records,
            path,
            file,
            is_shared: scope.is_in_project(),
            has_changed: needs_rewrite,
        })
    }

    /// The choices that `installed` was imported with. Of several records, the one that explains its tools.
    pub fn choices(&self, scope: Scope, installed: &Definition) -> Option<&Choices> {
        let records = self.records.imports.get(&scope)?.get(&installed.name)?;
        if let [only] = records.as_slice() {
            return Some(only);
        }
        let chose_its_tools = |it: &&Choices| it.tools.is_some() && it.tools == installed.tools;
        let chose_none = |it: &Choices| it.tools.is_none() && it.tool_limit.is_none();
        let agreed = records.first().filter(|_| records.iter().all(chose_none));
        records.iter().find(chose_its_tools).or(agreed)
    }

    pub fn set_choices(&mut self, scope: Scope, name: &str, choices: Choices) {
        self.has_changed |= set(&mut self.records.imports, scope, name, choices);
    }

    /// The tools that something was exported to.
    pub fn targets(&self) -> impl Iterator<Item = Tool> {
        self.records.exports.keys().copied()
    }

    /// The names of the exports to `target`.
    pub fn exported_names(&self, target: Tool) -> impl Iterator<Item = &str> {
        let names = self.records.exports.get(&target).into_iter().flatten();
        names.map(|(name, _)| name.as_str())
    }

    /// The record of an export. Of several, the one with the `file_digest`, if any has it.
    pub fn exported(
        &self,
        target: Tool,
        target_name: &str,
        file_digest: Option<&str>,
    ) -> Option<&Exported> {
        let records = self.records.exports.get(&target)?.get(target_name)?;
        let describes_the_file = |it: &&Exported| Some(it.digest.as_str()) == file_digest;
        records.iter().find(describes_the_file).or(records.last())
    }

    /// Whether this gain of an export was accepted, on either side of a merge.
    pub fn accepts(&self, target: Tool, target_name: &str, gain: &String) -> bool {
        let names = self.records.exports.get(&target);
        let records = names.and_then(|names| names.get(target_name));
        records.is_some_and(|records| records.iter().any(|it| it.accepted.contains(gain)))
    }

    pub fn record_export(&mut self, target: Tool, target_name: &str, export: Exported) {
        self.has_changed |= set(&mut self.records.exports, target, target_name, export);
    }

    pub fn forget_export(&mut self, target: Tool, target_name: &str) {
        if let Some(names) = self.records.exports.get_mut(&target) {
            self.has_changed |= names.remove(target_name).is_some();
        }
    }

    /// Call this before writing a file, which would be left without its record if the lock could not follow.
    pub fn require_writable(&self, check: &WriteCheck<'_>) -> Result<()> {
        check.write(&self.path)
    }

    /// Writes the records if they changed.
    pub fn save(self, writer: &Writer<'_>) -> Result<()> {
        if !self.has_changed {
            return Ok(());
        }
        let text = format::render(&self.records)?;
        replace(writer, &self.path, self.file.as_ref(), &text)?;
        if self.is_shared {
            request_union_merge(writer, &self.path.with_file_name(".gitattributes"))?;
        }
        Ok(())
    }
}

/// Makes `record` the only one of its name, and says whether that changed anything.
fn set<Group: Ord, Record: PartialEq>(
    table: &mut Table<Group, Record>,
    group: Group,
    name: &str,
    record: Record,
) -> bool {
    let names = table.entry(group).or_default();
    let records = names.entry(name.to_owned()).or_default();
    let wanted = vec![record];
    let is_change = *records != wanted;
    *records = wanted;
    is_change
}

/// Tells git to keep both sides' lines of the lock file, unless the user has a rule of their own for it.
fn request_union_merge(writer: &Writer<'_>, attributes: &Path) -> Result<()> {
    let file = Existing::read(attributes)?;
    let old = file.as_ref().map_or("", |file| &file.text);
    if old.lines().any(|line| line.contains(FILE_NAME)) {
        return Ok(());
    }
    let mut text: String = old.lines().flat_map(|line| [line, "\n"]).collect();
    text += &format!("{FILE_NAME} merge=union\n");
    replace(writer, attributes, file.as_ref(), &text)
}

fn replace(writer: &Writer<'_>, path: &Path, old: Option<&Existing>, text: &str) -> Result<()> {
    writer.apply(Change {
        name: None,
        path,
        expected: old.map(|file| file.digest.as_str()),
        content: Some(Existing::successor(old, text).as_bytes()),
    })
}

fn unreadable(path: &Path, error: ParseError) -> Error {
    let (cause, hint) = match error {
        ParseError::Version(version) => (format!("it has version {version}"), "upgrade Rolecall"),
        ParseError::Syntax(cause) => (
            cause,
            "restore it from version control. A merge conflict needs no editing: Rolecall reads both sides",
        ),
    };
    let message = format!("cannot read {}: {cause}", path.display());
    Error::new(ErrorCode::Invalid, message).with_hint(hint)
}

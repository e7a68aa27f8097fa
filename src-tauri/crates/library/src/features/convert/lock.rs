//! The lock file's records of imports and exports.

use rolecall_formats::definition::Definition;
use rolecall_formats::format::{Scope, Tool};
use serde::{Deserialize, Serialize};

use crate::sources::copies::Exported;
use crate::store::lock::{LockFile, Record, Section};
use crate::store::write::{WriteCheck, Writer};
use crate::{Project, Result};

pub(super) struct Lock {
    file: LockFile,
    /// Every import has a record, so that a lost one can be told from an import without choices.
    imports: Section<Choices>,
    /// By the name that the agent has in the target.
    exports: Section<Exported>,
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

impl Record for Choices {
    const SECTION: &'static str = "imports";
    type Group = Scope;
}

impl Lock {
    pub fn read(project: &Project, scope: Scope) -> Result<Self> {
        let file = LockFile::read(project, scope)?;
        Ok(Self {
            imports: file.section()?,
            exports: Exported::section(&file)?,
            file,
        })
    }

    /// The choices that `installed` was imported with. Of several records, the one that explains its tools.
    pub fn choices(&self, scope: Scope, installed: &Definition) -> Option<&Choices> {
        let records = self.imports.get(&scope, &installed.name);
        if let [only] = records {
            return Some(only);
        }
        let chose_its_tools = |it: &&Choices| it.tools.is_some() && it.tools == installed.tools;
        let chose_none = |it: &Choices| it.tools.is_none() && it.tool_limit.is_none();
        let agreed = records.first().filter(|_| records.iter().all(chose_none));
        records.iter().find(chose_its_tools).or(agreed)
    }

    pub fn set_choices(&mut self, scope: Scope, name: &str, choices: Choices) {
        self.imports.set(scope, name, choices);
    }

    /// The tools that something was exported to.
    pub fn targets(&self) -> impl Iterator<Item = Tool> {
        self.exports.groups().copied()
    }

    /// The names of the exports to `target`.
    pub fn exported_names(&self, target: Tool) -> impl Iterator<Item = &str> {
        self.exports.in_group(&target).map(|(name, _)| name)
    }

    /// The record of an export. Of several, the one with the `file_digest`, if any has it.
    pub fn exported(
        &self,
        target: Tool,
        target_name: &str,
        file_digest: Option<&str>,
    ) -> Option<&Exported> {
        let records = self.exports.get(&target, target_name);
        let describes_the_file = |it: &&Exported| Some(it.digest.as_str()) == file_digest;
        records.iter().find(describes_the_file).or(records.last())
    }

    /// Whether this gain of an export was accepted, on either side of a merge.
    pub fn accepts(&self, target: Tool, target_name: &str, gain: &String) -> bool {
        let records = self.exports.get(&target, target_name);
        records.iter().any(|it| it.accepted.contains(gain))
    }

    pub fn record_export(&mut self, target: Tool, target_name: &str, export: Exported) {
        self.exports.set(target, target_name, export);
    }

    pub fn forget_export(&mut self, target: Tool, target_name: &str) {
        self.exports.remove(&target, target_name);
    }

    /// Call this before writing a file, which would be left without its record if the lock could not follow.
    pub fn require_writable(&self, check: &WriteCheck<'_>) -> Result<()> {
        self.file.require_writable(check)
    }

    /// Writes the records if they changed.
    pub fn save(mut self, writer: &Writer<'_>) -> Result<()> {
        self.file.put(&self.imports)?;
        self.file.put(&self.exports)?;
        self.file.save(writer)
    }
}

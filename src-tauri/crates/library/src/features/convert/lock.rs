//! The lock file's records of imports, exports and syncs.

use std::collections::HashMap;

use rolecall_formats::convert::models::{ModelMapping, Models};
use rolecall_formats::definition::{Definition, Provenance};
use rolecall_formats::format::{Loader, Scope, Tool};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::sources::catalog::bundled_models;
use crate::sources::copies::Exported;
use crate::store::lock::{LockFile, Record, Section};
use crate::store::write::{WriteCheck, Writer};
use crate::{Project, Result};

pub(super) struct Lock {
    file: LockFile,
    /// Every import has a record, so that a lost one can be told from an import without choices.
    imports: Section<Choices>,
    /// The name that the import of each source is filed under.
    imported_as: HashMap<(Scope, String), String>,
    /// By the name that the agent has in the target.
    exports: Section<Exported>,
    syncs: Section<SyncTarget>,
    models: Section<MappedModel>,
}

/// Which agents a sync keeps in step, and where.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct SyncSetup {
    pub from: Loader,
    pub targets: Vec<Tool>,
}

/// Filed under the source and the target, so that two branches can each add a target.
#[derive(PartialEq, Serialize, Deserialize)]
struct SyncTarget {}

/// Filed under the target, and the model or alias that it stands in for.
#[derive(PartialEq, Serialize, Deserialize)]
struct MappedModel(String);

/// What the user decided at an import, which a refresh applies again.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Choices {
    /// See [`source_key`]. It finds the record again after the definition is renamed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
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

impl Record for SyncTarget {
    const SECTION: &'static str = "sync";
    type Group = Loader;
}

impl Record for MappedModel {
    const SECTION: &'static str = "models";
    type Group = Tool;
}

/// Identifies what a definition was imported from. `None` for a path that is particular to one machine.
pub(super) fn source_key(origin: &Provenance) -> Option<String> {
    let path = &origin.source_path;
    if std::path::Path::new(path).is_absolute() {
        return None;
    }
    let entry = origin.source_name.as_ref();
    Some(entry.map_or_else(|| path.clone(), |entry| format!("{path}#{entry}")))
}

impl Lock {
    pub fn read(project: &Project, scope: Scope) -> Result<Self> {
        let file = LockFile::read(project, scope)?;
        let imports = file.section::<Choices>()?;
        let mut imported_as = HashMap::new();
        for scope in imports.groups() {
            for (name, records) in imports.in_group(scope) {
                let sources = records.iter().filter_map(|it| it.source.clone());
                imported_as.extend(sources.map(|source| ((*scope, source), name.to_owned())));
            }
        }
        Ok(Self {
            imports,
            imported_as,
            exports: Exported::section(&file)?,
            syncs: file.section()?,
            models: file.section()?,
            file,
        })
    }

    /// The choices that `installed` was imported with. Of several records, the one that explains its tools.
    pub fn choices(&self, scope: Scope, installed: &Definition) -> Option<&Choices> {
        let records = self.import_records(scope, installed);
        if let [only] = records {
            return Some(only);
        }
        let chose_its_tools = |it: &&Choices| it.tools.is_some() && it.tools == installed.tools;
        let chose_none = |it: &Choices| it.tools.is_none() && it.tool_limit.is_none();
        let agreed = records.first().filter(|_| records.iter().all(chose_none));
        records.iter().find(chose_its_tools).or(agreed)
    }

    /// Those under its name, unless they are another source's. Then it was renamed, and its source finds them.
    fn import_records(&self, scope: Scope, installed: &Definition) -> &[Choices] {
        let source = installed.import.as_ref().and_then(source_key);
        let named = self.imports.get(&scope, &installed.name);
        if named
            .iter()
            .any(|it| it.source.is_none() || it.source == source)
        {
            return named;
        }
        let former_name = source.and_then(|source| self.imported_as.get(&(scope, source)));
        former_name.map_or(&[], |name| self.imports.get(&scope, name))
    }

    /// Files the record of an import under the definition's new name.
    pub fn rename_import(&mut self, scope: Scope, old_name: &str, new_name: &str) {
        if let Some(choices) = self.imports.get(&scope, old_name).last().cloned() {
            self.imports.remove(&scope, old_name);
            self.imports.set(scope, new_name, choices);
        }
    }

    pub fn set_choices(&mut self, scope: Scope, name: &str, choices: Choices) {
        self.imports.set(scope, name, choices);
    }

    /// The tools that something was exported to.
    pub fn targets(&self) -> impl Iterator<Item = Tool> {
        self.exports.groups().copied()
    }

    /// Each name that has an export in `target`, with its latest record.
    pub fn exports_to(&self, target: Tool) -> impl Iterator<Item = (&str, &Exported)> {
        let names = self.exports.in_group(&target);
        names.filter_map(|(name, records)| Some((name, records.last()?)))
    }

    /// Every record of one export. There are several only after a merge.
    pub fn export_records(&self, target: Tool, target_name: &str) -> &[Exported] {
        self.exports.get(&target, target_name)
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

    pub fn record_export(&mut self, target: Tool, target_name: &str, export: Exported) {
        self.exports.set(target, target_name, export);
    }

    pub fn forget_export(&mut self, target: Tool, target_name: &str) {
        self.exports.remove(&target, target_name);
    }

    /// Stops counting `target` among the tools exported to, if it has no export left.
    pub fn forget_unused_target(&mut self, target: Tool) {
        self.exports.remove_group_if_empty(&target);
    }

    /// A lock file has one at most, unless a merge joined two branches that chose different sources.
    pub fn syncs(&self) -> Vec<SyncSetup> {
        let setup = |&from: &Loader| {
            let is_target = |tool: &Tool| !self.syncs.get(&from, tool.as_str()).is_empty();
            let targets: Vec<_> = Tool::export_targets().filter(is_target).collect();
            (!targets.is_empty()).then_some(SyncSetup { from, targets })
        };
        self.syncs.groups().filter_map(setup).collect()
    }

    pub fn set_sync(&mut self, setup: &SyncSetup) {
        for SyncSetup { from, targets } in self.syncs() {
            let is_dropped = |tool: &Tool| from != setup.from || !setup.targets.contains(tool);
            for target in targets.into_iter().filter(is_dropped) {
                self.syncs.remove(&from, target.as_str());
            }
            self.syncs.remove_group_if_empty(&from);
        }
        for target in &setup.targets {
            self.syncs.set(setup.from, target.as_str(), SyncTarget {});
        }
    }

    pub fn model_mappings(&self) -> impl Iterator<Item = ModelMapping> {
        self.models.groups().flat_map(|&tool| {
            self.models
                .in_group(&tool)
                .filter_map(move |(from, records)| {
                    Some(ModelMapping {
                        from: from.to_owned(),
                        tool,
                        model: records.last()?.0.clone(),
                    })
                })
        })
    }

    /// Only the bundled catalog counts, so that every clone converts alike.
    pub fn models(&self) -> Models {
        bundled_models().with_map(self.model_mappings().collect())
    }

    /// Remembers what stands in for the model `from` in `tool`, or with `None` forgets it.
    pub fn map_model(&mut self, from: &str, tool: Tool, model: Option<&str>) {
        match model {
            Some(model) => self.models.set(tool, from, MappedModel(model.to_owned())),
            None => self.models.remove(&tool, from),
        }
        self.models.remove_group_if_empty(&tool);
    }

    /// Call this before writing a file, which would be left without its record if the lock could not follow.
    pub fn require_writable(&self, check: &WriteCheck<'_>) -> Result<()> {
        self.file.require_writable(check)
    }

    /// Whether [`save`](Self::save) would write the file.
    pub fn has_changed(&self) -> bool {
        self.file.has_changed()
            || self.imports.has_changed()
            || self.exports.has_changed()
            || self.syncs.has_changed()
            || self.models.has_changed()
    }

    /// Writes the records if they changed.
    pub fn save(mut self, writer: &Writer<'_>) -> Result<()> {
        self.file.put(&self.imports)?;
        self.file.put(&self.exports)?;
        self.file.put(&self.syncs)?;
        self.file.put(&self.models)?;
        self.file.save(writer)
    }
}

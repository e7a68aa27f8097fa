//! Finding the history of one file, by whatever the user calls it.

use std::path::Path;

use rolecall_formats::format::Tool;
use rolecall_formats::source;
use serde::Serialize;
use ts_rs::TS;

use crate::agents::resolve;
use crate::agents::rows::{Agents, Row, Tracking};
use crate::agents::select::Selector;
use crate::store::history::{self, Reason, Version};
use crate::store::identity::{self, FileId, Identities, TrackedFile};
use crate::store::write;
use crate::{Error, ErrorCode, Project, Result};

/// The history of a project's files and of the user's own.
#[derive(Clone, Copy)]
pub struct History<'a> {
    pub(super) project: &'a Project,
}

/// What history holds under a name.
#[derive(Debug, Clone, Default)]
pub struct NamedHistory {
    /// Of the one file that the name stands for, newest first.
    pub versions: Vec<Version>,
    /// The latest version of each other file that has the name, or had it when it was last seen.
    pub other_files: Vec<Version>,
}

/// A version's text, and what restoring it would do to its file.
#[derive(Debug, Clone, Serialize, TS)]
pub struct VersionChange {
    pub text: String,
    pub diff: String,
}

/// A file that answers to a name, and has at least one version.
struct Namesake {
    file: TrackedFile,
    tool: Option<Tool>,
    versions: Vec<Version>,
}

impl<'a> History<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// The history of `reference`: a name, `TOOL:NAME`, or a path, which may be relative to the project.
    pub fn of_name(self, reference: &str) -> Result<NamedHistory> {
        let rows = Agents::new(self.project).rows_for(&[reference])?;
        let tracking = Tracking::of(self.project, &rows)?;
        let path = self.project.root().join(reference);
        // A name that is no definition's now may be a deleted one's, so it does not go to another tool unasked.
        let listed = match resolve::find(&rows, reference) {
            Ok(_) => Some(Selector::new(self.project, &rows).one(reference)?),
            Err(_) => None,
        };
        let listed = listed.or_else(|| rows.iter().find(|row| Path::new(&row.source_path) == path));
        let listed_id = listed
            .and_then(|listed| rows.iter().position(|row| std::ptr::eq(row, listed)))
            .and_then(|position| tracking.id(position));

        let mut namesakes = self.namesakes(reference, listed_id, &tracking)?;
        let chosen = match listed {
            Some(row) => choose_beside(row, listed_id, &namesakes),
            None => choose_unlisted(&namesakes),
        };
        let versions = chosen.map(|index| namesakes.remove(index).versions);
        let latest = |namesake: Namesake| namesake.versions.into_iter().next();
        Ok(NamedHistory {
            versions: versions.unwrap_or_default(),
            other_files: namesakes.into_iter().filter_map(latest).collect(),
        })
    }

    /// The history of `file`, which must be one of those that were `found` under a name.
    pub fn choose(self, found: NamedHistory, file: FileId) -> Result<NamedHistory> {
        let mut latest = found.versions.first().into_iter().chain(&found.other_files);
        if !latest.any(|version| version.file == file) {
            let message = format!("no file of that name has the ID {}", file.0);
            return Err(Error::new(ErrorCode::NotFound, message)
                .with_hint("`rolecall agents history NAME` lists the files"));
        }
        Ok(NamedHistory {
            versions: self.stored_versions(file)?,
            other_files: Vec::new(),
        })
    }

    /// The versions of the listed file at `source_path`, newest first.
    pub fn of_listed(self, source_path: &str) -> Result<Vec<Version>> {
        let rows = Agents::new(self.project).rows()?;
        let tracking = Tracking::of(self.project, &rows)?;
        let positions = (0..rows.len()).filter(|&at| rows[at].source_path == source_path);
        // The agents in one configuration file each have an identity, and one of those holds its versions.
        for id in positions.filter_map(|position| tracking.id(position)) {
            let versions = self.stored_versions(id)?;
            if !versions.is_empty() {
                return Ok(versions);
            }
        }
        Ok(Vec::new())
    }

    /// The versions of `file`, newest first.
    fn of_file(self, file: FileId) -> Result<Vec<Version>> {
        // Listing finds out where each file is now.
        Agents::new(self.project).rows()?;
        self.stored_versions(file)
    }

    /// What can be restored of files that are gone: each one's last deletion, and text that was discarded.
    pub fn of_deleted_files(self) -> Result<Vec<Version>> {
        let rows = Agents::new(self.project).rows()?;
        let tracking = Tracking::of(self.project, &rows)?;
        self.project.store().read(|db| {
            let mut restorable = Vec::new();
            for file in Identities::new(self.project, db).all()? {
                if file.is_present() || tracking.is_listed(file.id) {
                    continue;
                }
                let versions = history::versions(db, &file)?;
                let deletion = versions.iter().find(|it| it.reason == Reason::Delete);
                let drafts = versions.iter().filter(|it| it.reason == Reason::Draft);
                restorable.extend(deletion.into_iter().chain(drafts).cloned());
            }
            restorable.sort_by_key(|version| std::cmp::Reverse(version.saved_at));
            Ok(restorable)
        })
    }

    pub fn compare(self, file: FileId, number: u32) -> Result<VersionChange> {
        let (version, bytes) = self.version(file, number)?;
        // What has taken a deleted file's place is never replaced, so it is no part of the change.
        let current = match self.file(file)?.is_present() {
            true => write::read_existing(Path::new(&version.source_path))?,
            false => None,
        };
        let [before, after] = [current.unwrap_or_default(), bytes]
            .map(|bytes| source::decode(&bytes).text.into_owned());
        Ok(VersionChange {
            diff: history::unified_diff(&before, &after),
            text: after,
        })
    }

    /// One version, with its bytes.
    pub(super) fn version(self, file: FileId, number: u32) -> Result<(Version, Vec<u8>)> {
        let versions = self.of_file(file)?;
        let Some(version) = versions.iter().find(|it| it.version == number) else {
            return Err(no_version(&self.file(file)?.latest.name, number, &versions));
        };
        let store = self.project.store();
        let bytes = store.read(|db| history::content(db, version))?;
        Ok((version.clone(), bytes))
    }

    pub(super) fn file(self, id: FileId) -> Result<TrackedFile> {
        let store = self.project.store();
        store.read(|db| Identities::new(self.project, db).get(id))
    }

    pub(super) fn stored_versions(self, id: FileId) -> Result<Vec<Version>> {
        let file = self.file(id)?;
        let store = self.project.store();
        store.read(|db| history::versions(db, &file))
    }

    /// The most recently changed first.
    fn namesakes(
        self,
        reference: &str,
        listed: Option<FileId>,
        tracking: &Tracking<'_>,
    ) -> Result<Vec<Namesake>> {
        let path = self.project.root().join(reference);
        self.project.store().read(|db| {
            let saved_as = history::files_saved_as(db, reference)?;
            let mut namesakes = Vec::new();
            for file in Identities::new(self.project, db).all()? {
                let latest = &file.latest;
                let tool = tracking.source_of(&latest.path).and_then(|it| it.tool());
                // A write may call a file something else than its row does. A name that it gave up is free.
                let is_alias =
                    saved_as.contains(&file.id) && file.sightings().all(|it| it.name != reference);
                let answers = listed == Some(file.id)
                    || latest.name == reference
                    || latest.path == path
                    || tool.is_some_and(|tool| format!("{tool}:{}", latest.name) == reference)
                    || is_alias;
                if answers {
                    let versions = history::versions(db, &file)?;
                    namesakes.push(Namesake {
                        file,
                        tool,
                        versions,
                    });
                }
            }
            namesakes.retain(|namesake| !namesake.versions.is_empty());
            namesakes.sort_by_key(|namesake| std::cmp::Reverse(namesake.versions[0].saved_at));
            Ok(namesakes)
        })
    }
}

impl NamedHistory {
    /// The file that has the version `number`. The error says where else to look.
    pub fn file_with(&self, name: &str, number: u32) -> Result<FileId> {
        let found = self.versions.iter().find(|it| it.version == number);
        found
            .map(|version| version.file)
            .ok_or_else(|| no_version(name, number, &self.versions))
    }
}

/// The listed file, unless the name has just passed to it from one that was deleted. Never a file that was gone
/// before the listed one was made.
fn choose_beside(row: &Row, id: Option<FileId>, namesakes: &[Namesake]) -> Option<usize> {
    let path = Path::new(&row.source_path);
    let created_at = identity::created_at(path);
    let is_rival = |it: &Namesake| it.tool == row.tool && it.file.latest.path != path;
    let was_deleted_beside = |it: &Namesake| {
        let latest = &it.versions[0];
        let coexisted = created_at < Some(latest.saved_at);
        is_rival(it) && !it.file.is_present() && latest.reason == Reason::Delete && coexisted
    };
    let is_meant = |it: &Namesake| Some(it.file.id) == id || was_deleted_beside(it);
    namesakes.iter().position(is_meant)
}

/// Rolecall's own files come before other tools', which also answer to `TOOL:NAME`.
fn choose_unlisted(namesakes: &[Namesake]) -> Option<usize> {
    (0..namesakes.len()).min_by_key(|&index| namesakes[index].tool.is_some())
}

fn no_version(name: &str, number: u32, versions: &[Version]) -> Error {
    let count = versions.len();
    let message = format!("`{name}` has no version {number}: history holds {count}");
    Error::new(ErrorCode::NotFound, message)
        .with_hint(format!("`rolecall agents history {name}` lists them"))
}

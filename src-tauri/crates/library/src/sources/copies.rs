//! Which files in the tools' folders are copies that a sync or an export made, and of what.

use std::path::{Path, PathBuf};

use rolecall_formats::format::{Scope, Tool};
use rolecall_formats::{discovery, name};
use serde::{Deserialize, Serialize};

use crate::store::disk::read_text;
use crate::store::lock::{LockFile, Record, Section, text_digest};
use crate::{Project, Result};

/// The lock file's record of one copy, filed under its tool and the name that it has there.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Exported {
    /// Of the original: its name, or `TOOL:NAME` for another tool's agent.
    pub name: String,
    /// Of the original.
    pub scope: Scope,
    /// The [`text_digest`] of the copy as it was written.
    pub digest: String,
    /// What the copy was allowed to gain over the original.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<String>,
}

impl Record for Exported {
    const SECTION: &'static str = "exports";
    type Group = Tool;
}

impl Exported {
    pub fn section(lock: &LockFile) -> Result<Section<Self>> {
        let mut section = lock.section()?;
        // These keys become file names.
        section.retain_names(|key| name::check(key).is_ok());
        Ok(section)
    }

    /// The tool and the name of the original. Rolecall's own definitions have no tool.
    pub fn original(&self) -> (Option<Tool>, &str) {
        let in_tool = self.name.split_once(':');
        in_tool
            .and_then(|(tool, name)| Some((Some(tool.parse().ok()?), name)))
            .unwrap_or((None, &self.name))
    }
}

/// Where the copies for `tool` go.
pub(crate) fn folder(tool: Tool, scope: Scope, project: &Project) -> PathBuf {
    let mut folder = discovery::export_path(tool, scope, "any", project);
    folder.pop();
    folder
}

/// The copies in the project and in the home folder.
pub(crate) struct Copies {
    locks: Vec<Section<Exported>>,
    folders: Vec<CopyFolder>,
}

/// Where the copies for one tool lie.
struct CopyFolder {
    /// As rows spell it, and with links resolved.
    paths: [PathBuf; 2],
    tool: Tool,
    /// Its position in [`Copies::locks`].
    lock: usize,
}

impl Copies {
    /// A lock file that cannot be read counts as empty. It is for a sync to report, and must not break a list.
    pub fn read(project: &Project) -> Self {
        let (mut locks, mut folders) = (Vec::new(), Vec::new());
        for scope in [Scope::Project, Scope::User] {
            let section = LockFile::read(project, scope).and_then(|it| Exported::section(&it));
            let Ok(section) = section else { continue };
            for &tool in section.groups() {
                let folder = folder(tool, scope, project);
                let real = dunce::canonicalize(&folder).unwrap_or_else(|_| folder.clone());
                folders.push(CopyFolder {
                    paths: [folder, real],
                    tool,
                    lock: locks.len(),
                });
            }
            locks.push(section);
        }
        Self { locks, folders }
    }

    /// The record of the copy at `path`, if the file is just as Rolecall wrote it. Only a recorded file is read.
    pub fn untouched(&self, path: &Path) -> Option<&Exported> {
        let mut records = self.records(path).peekable();
        records.peek()?;
        let digest = text_digest(&read_text(path).ok()?);
        records.find(|record| record.digest == digest)
    }

    /// The records of the copy at `path`, whether or not it was edited since. A merge may have left several.
    pub fn records(&self, path: &Path) -> impl Iterator<Item = &Exported> {
        self.folders.iter().flat_map(move |folder| {
            let name = folder.name_of(path);
            name.map_or(&[][..], |name| {
                self.locks[folder.lock].get(&folder.tool, name)
            })
        })
    }
}

impl CopyFolder {
    /// What the tool calls a copy at `path`, if that is in this folder.
    fn name_of<'a>(&self, path: &'a Path) -> Option<&'a str> {
        let parent = path.parent()?;
        if !self.paths.iter().any(|folder| folder == parent) {
            return None;
        }
        let ending = self.tool.profile().files.export_ending?;
        path.file_name()?.to_str()?.strip_suffix(ending)
    }
}

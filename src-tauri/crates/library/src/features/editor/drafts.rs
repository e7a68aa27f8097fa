//! Text that was typed and not yet saved, kept so that a closed window or a crash loses none of it.
//!
//! Each draft is a file in the data folder. In the database, every keystroke would wake every window.

use std::path::{Path, PathBuf};
use std::{fs, io};

use rolecall_formats::digest;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Editor;
use crate::agents::rows::Agents;
use crate::features::install::Installer;
use crate::store::disk::{self, path_text};
use crate::store::history::{self, NewVersion};
use crate::store::identity::{self, FileId, TrackedFile};
use crate::store::write::{self, Reason, layout};
use crate::{Error, Project, Result};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct UnsavedText {
    pub file: FileId,
    pub path: String,
    pub name: String,
    pub text: String,
    /// The file as it was when typing began, so that a later change to it can be shown and merged.
    pub base_text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base_digest: Option<String>,
    /// Whether the text came out of a merge, and so may hold conflict markers.
    #[serde(default)]
    pub merged: bool,
}

/// The drafts of a project's files and of the user's own.
#[derive(Clone, Copy)]
pub struct Drafts<'a> {
    project: &'a Project,
}

impl<'a> Drafts<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// In order of name, each with the path and name that its file has now.
    pub fn list(self) -> Result<Vec<UnsavedText>> {
        let entries = fs::read_dir(self.folder()).into_iter().flatten().flatten();
        let stored: Vec<PathBuf> = entries
            .map(|entry| entry.path())
            .filter(|path| path.extension().is_some_and(|it| it == "json"))
            .collect();
        if stored.is_empty() {
            return Ok(Vec::new());
        }
        // Listing finds out where each file is now.
        Agents::new(self.project).recent_rows()?;
        let mut drafts = Vec::new();
        for path in stored {
            drafts.extend(self.load(&path)?);
        }
        drafts.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(drafts)
    }

    pub fn keep(self, draft: &UnsavedText) -> Result<()> {
        write::replace_own_file(&self.path_of(draft), &serde_json::to_vec(draft)?)
    }

    /// For when the file holds all that was typed.
    pub fn forget(self, draft: &UnsavedText) -> Result<()> {
        if draft.merged {
            Installer::new(self.project).forget_conflict(Path::new(&draft.path))?;
        }
        remove(&self.path_of(draft))
    }

    /// Moves the text to its file's history, from where it can still be restored.
    pub fn discard(self, draft: &UnsavedText) -> Result<()> {
        let file = super::tracked_file(self.project, draft.file)?;
        let path = &file.latest.path;
        // The file only lends its encoding and line endings, so one that cannot be read is no obstacle.
        let on_disk = write::read_existing(path).ok().flatten();
        let on_disk = on_disk.filter(|_| file.is_present()).unwrap_or_default();
        let version = NewVersion {
            file: file.id,
            name: &file.latest.name,
            path,
            reason: Reason::Draft,
            bytes: &layout::like(&on_disk, &draft.text),
            mode: disk::mode(path).filter(|_| file.is_present()),
            link_target: None,
        };
        let store = self.project.store();
        store.write(|db| history::record(self.project, db, &version))?;
        self.forget(draft)
    }

    pub(super) fn of(self, file: FileId) -> Result<Option<UnsavedText>> {
        Ok(self.list()?.into_iter().find(|draft| draft.file == file))
    }

    /// The draft in `stored`, unless it belongs to another project or worktree.
    fn load(self, stored: &Path) -> Result<Option<UnsavedText>> {
        let bytes = fs::read(stored).unwrap_or_default();
        let Ok(draft) = serde_json::from_slice::<UnsavedText>(&bytes) else {
            return self.migrate(stored, &bytes);
        };
        if self.path_of(&draft) != stored {
            return Ok(None);
        }
        let file = super::tracked_file(self.project, draft.file).ok();
        let is_editable = |file: &TrackedFile| {
            let path = path_text(&file.latest.path);
            Editor::new(self.project).editable(&path).is_ok()
        };
        Ok(file.filter(is_editable).map(|file| UnsavedText {
            path: path_text(&file.latest.path),
            name: file.latest.name,
            ..draft
        }))
    }

    /// Gives a draft from before files had identities to the file at its path.
    fn migrate(self, stored: &Path, bytes: &[u8]) -> Result<Option<UnsavedText>> {
        let mut fields: serde_json::Value = serde_json::from_slice(bytes).unwrap_or_default();
        let path = fields["path"].as_str().unwrap_or_default();
        if Editor::new(self.project).editable(path).is_err() {
            return Ok(None);
        }
        fields["file"] = super::identify(self.project, path)?.0.into();
        let Ok(draft) = serde_json::from_value(fields) else {
            return Ok(None);
        };
        self.keep(&draft)?;
        remove(stored)?;
        Ok(Some(draft))
    }

    fn folder(self) -> PathBuf {
        self.project.environment().data_dir.join("drafts")
    }

    /// A file has one identity in all worktrees, but a draft in each.
    fn path_of(self, draft: &UnsavedText) -> PathBuf {
        let worktree = identity::worktree_of(self.project, Path::new(&draft.path));
        let name = digest::of_bytes(format!("{} {worktree}", draft.file.0));
        self.folder().join(name).with_extension("json")
    }
}

fn remove(stored: &Path) -> Result<()> {
    match fs::remove_file(stored) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
            Err(Error::io("delete", stored, &cause))
        }
        _ => Ok(()),
    }
}

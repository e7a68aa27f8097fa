//! Text that was typed and not yet saved, kept so that a closed window or a crash loses none of it.
//!
//! Each draft is a file in the data folder. In the database, every keystroke would wake every window.

use std::path::{Path, PathBuf};
use std::{fs, io};

use rolecall_formats::digest;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::authoring::layout;
use crate::write::{self, Reason};
use crate::{Error, Library, Project, Result};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct UnsavedText {
    pub path: String,
    pub name: String,
    pub text: String,
    /// The file as it was when typing began, so that a later change to it can be shown and merged.
    pub base_text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base_digest: Option<String>,
}

impl Library {
    pub fn keep_draft(&self, draft: &UnsavedText) -> Result<()> {
        write::replace_own_file(&self.draft_file(&draft.path), &serde_json::to_vec(draft)?)
    }

    /// For when the file holds all that was typed.
    pub fn forget_draft(&self, path: &str) -> Result<()> {
        let file = self.draft_file(path);
        match fs::remove_file(&file) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                Err(Error::io("delete", &file, &cause))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn draft(&self, path: &str) -> Option<UnsavedText> {
        read(&self.draft_file(path))
    }

    fn drafts_folder(&self) -> PathBuf {
        self.environment().data_dir.join("drafts")
    }

    fn draft_file(&self, path: &str) -> PathBuf {
        self.drafts_folder()
            .join(digest::of_bytes(path))
            .with_extension("json")
    }
}

impl Project {
    /// The drafts of files in this project's locations, by name.
    pub fn drafts(&self) -> Vec<UnsavedText> {
        let files = fs::read_dir(self.library().drafts_folder())
            .into_iter()
            .flatten()
            .flatten()
            .map(|it| it.path());
        let drafts = files
            .filter(|file| file.extension().is_some_and(|it| it == "json"))
            .filter_map(|file| read(&file));
        let mut drafts: Vec<_> = drafts
            .filter(|draft| self.editable(&draft.path).is_ok())
            .collect();
        drafts.sort_by(|a, b| a.name.cmp(&b.name));
        drafts
    }

    /// Moves a draft to history, from where it can still be restored.
    pub fn discard_draft(&self, path: &str) -> Result<()> {
        self.editable(path)?;
        let Some(draft) = self.library().draft(path) else {
            return Ok(());
        };
        let file = Path::new(path);
        let bytes = layout::like(
            &write::read_existing(file)?.unwrap_or_default(),
            &draft.text,
        );
        self.library()
            .store()
            .write(|db| self.record_version(db, &draft.name, file, Reason::Draft, &bytes))?;
        self.library().forget_draft(path)
    }
}

fn read(file: &Path) -> Option<UnsavedText> {
    serde_json::from_slice(&fs::read(file).ok()?).ok()
}

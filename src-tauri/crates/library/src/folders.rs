//! Folders: labels on names, kept in the database. No file moves.

use std::collections::{BTreeSet, HashSet};

use rolecall_formats::yaml::MAX_DEPTH;
use serde::Serialize;
use ts_rs::TS;

use crate::rows::Row;
use crate::{Error, ErrorCode, Project, Result, resolve};

/// Room for the deepest nesting of short names.
const MAX_FOLDER_LENGTH: usize = 256;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(tag = "operation", rename = "move")]
#[ts(rename = "Moved")]
pub struct Moved {
    pub folder: Option<String>,
    pub names: Vec<String>,
}

impl Project {
    /// Puts all of `references` in `folder`, such as `A/B`, or none if one is unknown. A blank folder is the top.
    pub fn move_to_folder(&self, references: &[String], folder: &str) -> Result<Moved> {
        let folder = tidy(folder)?;
        let rows = self.rows()?;
        let known: HashSet<String> = rows.iter().map(Row::reference).collect();
        if let Some(reference) = references.iter().find(|reference| !known.contains(*reference)) {
            return Err(resolve::unknown(&rows, reference));
        }
        let names: BTreeSet<&String> = references.iter().collect();
        self.library().store().write(|db| {
            let mut clear = db.prepare("DELETE FROM folder_label WHERE project_id = ? AND reference = ?")?;
            let mut label =
                db.prepare("INSERT INTO folder_label (project_id, reference, folder) VALUES (?, ?, ?)")?;
            for name in &names {
                clear.execute((self.id(), name))?;
                folder.iter().try_for_each(|folder| label.execute((self.id(), name, folder)).map(drop))?;
            }
            Ok(())
        })?;
        Ok(Moved { folder, names: names.into_iter().cloned().collect() })
    }
}

/// Without blank parts, or the spaces around each.
fn tidy(folder: &str) -> Result<Option<String>> {
    let parts: Vec<&str> = folder.split('/').map(str::trim).filter(|part| !part.is_empty()).collect();
    let tidied = parts.join("/");
    if parts.len() > MAX_DEPTH || tidied.chars().count() > MAX_FOLDER_LENGTH {
        let message = format!("a folder has at most {MAX_DEPTH} levels and {MAX_FOLDER_LENGTH} characters");
        return Err(Error::new(ErrorCode::Limit, message).with_hint("choose a shorter one"));
    }
    // The `folder:"A B"` filter could not name a folder with a quote in it.
    if tidied.contains(|c: char| c.is_control() || c == '"') {
        return Err(Error::new(
            ErrorCode::Usage,
            "a folder's name cannot hold a double quote or a control character",
        ));
    }
    Ok((!parts.is_empty()).then_some(tidied))
}

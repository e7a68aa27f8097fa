//! Folders: labels on files, kept in the database. No file moves.

use std::collections::BTreeSet;

use rolecall_formats::yaml::MAX_DEPTH;
use serde::Serialize;
use ts_rs::TS;

use crate::agents::rows::{Agents, LabelWriter, Row, Tracking};
use crate::agents::select::Selector;
use crate::{Error, ErrorCode, Project, Result};

/// Room for the deepest nesting of short names.
const MAX_FOLDER_LENGTH: usize = 256;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(tag = "operation", rename = "move")]
#[ts(rename = "Moved")]
pub struct Moved {
    pub folder: Option<String>,
    pub names: Vec<String>,
}

/// The folders that a project's agents are filed in.
#[derive(Clone, Copy)]
pub struct Folders<'a> {
    project: &'a Project,
}

impl<'a> Folders<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// Puts all of `references` in `folder`, such as `A/B`, or none if one is unknown. A blank folder is the top.
    pub fn move_agents(&self, references: &[String], folder: &str) -> Result<Moved> {
        let folder = normalize(folder)?;
        let rows = Agents::new(self.project).rows()?;
        // A label belongs to all the files that compete for a name.
        let names: BTreeSet<String> = Selector::new(self.project, &rows)
            .many(references)?
            .into_iter()
            .map(Row::qualified_name)
            .collect();
        let mut tracking = Tracking::of(self.project, &rows)?;
        self.project.store().write(|db| {
            let mut labels = LabelWriter::new(self.project, db, &mut tracking);
            for (position, row) in rows.iter().enumerate() {
                if names.contains(&row.qualified_name()) {
                    labels.set_folder(position, folder.as_deref())?;
                }
            }
            Ok(())
        })?;
        Ok(Moved {
            folder,
            names: names.into_iter().collect(),
        })
    }

    /// Gives the folder `from` and its subfolders the path `to`. A blank one lifts what it holds to the top.
    pub fn rename(&self, from: &str, to: &str) -> Result<()> {
        let from = normalize(from)?.ok_or_else(|| {
            Error::new(ErrorCode::Usage, "name a folder: the top level is not one")
        })?;
        let to = normalize(to)?.unwrap_or_default();
        let below = |path: &str| path_below(&from, path);
        if below(&to).is_some_and(|rest| !rest.is_empty()) {
            return Err(Error::new(
                ErrorCode::Usage,
                format!("`{from}` cannot be moved into itself"),
            ));
        }
        self.project.store().write(|db| {
            let mut select =
                db.prepare("SELECT DISTINCT folder FROM folder_label WHERE project_id = ?")?;
            let mut folders: Vec<String> = select
                .query_map([self.project.id()], |row| row.get(0))?
                .collect::<Result<_, _>>()?;
            // Lifting `A/A` out of `A` gives `A` again, which must not be lifted twice.
            folders.sort_by_key(String::len);
            for folder in folders {
                let Some(rest) = below(&folder) else { continue };
                match normalize(&format!("{to}/{rest}"))? {
                    Some(moved) => db.execute(
                        "UPDATE folder_label SET folder = ? WHERE project_id = ? AND folder = ?",
                        (moved, self.project.id(), folder),
                    ),
                    None => db.execute(
                        "DELETE FROM folder_label WHERE project_id = ? AND folder = ?",
                        (self.project.id(), folder),
                    ),
                }?;
            }
            Ok(())
        })
    }
}

/// What `path` adds to `folder`, if it is that folder or lies in it. Letter case tells no folders apart.
fn path_below(folder: &str, path: &str) -> Option<String> {
    let mut names = path.split('/');
    let is_inside = folder
        .split('/')
        .all(|name| names.next().map(str::to_lowercase) == Some(name.to_lowercase()));
    is_inside.then(|| names.collect::<Vec<_>>().join("/"))
}

/// Without blank parts, or the spaces around each.
fn normalize(folder: &str) -> Result<Option<String>> {
    let parts: Vec<&str> = folder
        .split('/')
        .map(str::trim)
        .filter(|part| !part.is_empty())
        .collect();
    let normalized = parts.join("/");
    if parts.len() > MAX_DEPTH || normalized.chars().count() > MAX_FOLDER_LENGTH {
        let message =
            format!("a folder has at most {MAX_DEPTH} levels and {MAX_FOLDER_LENGTH} characters");
        return Err(Error::new(ErrorCode::Limit, message).with_hint("choose a shorter one"));
    }
    // The `folder:"A B"` filter could not name a folder with a quote in it.
    if normalized.contains(|c: char| c.is_control() || c == '"') {
        return Err(Error::new(
            ErrorCode::Usage,
            "a folder's name cannot hold a double quote or a control character",
        ));
    }
    Ok((!parts.is_empty()).then_some(normalized))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agents::resolve;
    use crate::testing::Scratch;

    #[test]
    fn a_renamed_folder_takes_its_subfolders_along() {
        let scratch = Scratch::new();
        let project = &scratch.project;
        let names = ["code-reviewer", "patch-generator", "run-summarizer"];
        for (name, folder) in names.iter().zip(["A", "A/A", "AB"]) {
            Folders::new(project)
                .move_agents(&[name.to_string()], folder)
                .unwrap();
        }
        let folders = || {
            let rows = Agents::new(project).rows().unwrap();
            names.map(|name| {
                resolve::find(&rows, name)
                    .unwrap()
                    .folder
                    .clone()
                    .unwrap_or_default()
            })
        };
        assert_eq!(
            Folders::new(project).rename("A", "A/B").unwrap_err().code,
            ErrorCode::Usage
        );
        Folders::new(project).rename("A", "X/A").unwrap();
        assert_eq!(folders(), ["X/A", "X/A/A", "AB"]);
        Folders::new(project).rename("X/A", "X").unwrap();
        Folders::new(project).rename("X", "").unwrap();
        assert_eq!(folders(), ["", "A", "AB"]);
    }
}

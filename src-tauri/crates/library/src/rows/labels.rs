//! What the user has attached to names in one project: switches and folders.

use std::collections::{HashMap, HashSet};

use super::Row;
use crate::{Project, Result};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Labels {
    disabled: HashSet<String>,
    folders: HashMap<String, String>,
}

impl Labels {
    pub fn of(project: &Project) -> Result<Self> {
        project.library().store().read(|db| {
            let mut disabled =
                db.prepare_cached("SELECT name FROM disabled_name WHERE project_id = ?")?;
            let mut folders = db.prepare_cached(
                "SELECT reference, folder FROM folder_label WHERE project_id = ?",
            )?;
            let id = [project.id()];
            Ok(Self {
                disabled: disabled
                    .query_map(id, |row| row.get(0))?
                    .collect::<Result<_, _>>()?,
                folders: folders
                    .query_map(id, |row| row.try_into())?
                    .collect::<Result<_, _>>()?,
            })
        })
    }

    pub fn apply(&self, rows: &mut [Row]) {
        for row in rows {
            row.enabled = row.tool.is_some() || !self.disabled.contains(&row.name);
            if !self.folders.is_empty() {
                row.folder = self.folders.get(&row.reference()).cloned();
            }
        }
    }
}

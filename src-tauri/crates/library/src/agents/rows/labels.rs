//! What the user has attached to files in one project: switches and folders.
//!
//! Files that compete for one name share its labels, so a disabled winner lets no shadowed file through.

use std::collections::HashMap;

use rusqlite::Connection;

use super::{Row, Tracking};
use crate::sources::switches::SwitchedOff;
use crate::store::identity::FileId;
use crate::{Project, Result};

#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub(super) struct Labels {
    disabled: Labelled<()>,
    folders: Labelled<String>,
    /// The other tools keep their switches in their own settings.
    pub switched_off: SwitchedOff,
}

/// The values of one kind of label.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
struct Labelled<T> {
    by_file: HashMap<FileId, T>,
    /// From an older store, until a file of that name is listed.
    by_reference: HashMap<String, T>,
}

/// A label on the row at `position`.
struct Attached<'a, T> {
    position: usize,
    value: &'a T,
    /// Whether it is the name's so far, and is now to be stored for the file, which a rename then cannot lose.
    is_inherited: bool,
}

impl Labels {
    pub fn of(project: &Project) -> Result<Self> {
        let switched_off = SwitchedOff::read(project);
        project.store().read(|db| {
            let disabled = "SELECT file_id, name FROM disabled_file WHERE project_id = ?";
            let folders =
                "SELECT file_id, reference, folder FROM folder_label WHERE project_id = ?";
            Ok(Self {
                disabled: Labelled::read(project, db, disabled, |_| Ok(()))?,
                folders: Labelled::read(project, db, folders, |row| row.get(2))?,
                switched_off: switched_off.clone(),
            })
        })
    }

    /// Follows the project's tracked files to `rows`, and gives each row its switch and its folder.
    pub fn apply(&self, project: &Project, rows: &mut [Row]) -> Result<()> {
        let mut tracking = Tracking::of(project, rows)?;
        let disabled = self.disabled.attach(rows, &tracking);
        let folders = self.folders.attach(rows, &tracking);

        let mut inherited_switches = disabled.iter().filter(|it| it.is_inherited).peekable();
        let mut inherited_folders = folders.iter().filter(|it| it.is_inherited).peekable();
        if inherited_switches.peek().is_some() || inherited_folders.peek().is_some() {
            // A full or read-only disk must not stop a list, and the next one tries again.
            let _ = project.store().write(|db| {
                if Self::of(project)? != *self {
                    return Ok(());
                }
                let mut writer = LabelWriter::new(project, db, &mut tracking);
                inherited_switches.try_for_each(|it| writer.set_enabled(it.position, false))?;
                inherited_folders.try_for_each(|it| writer.set_folder(it.position, Some(it.value)))
            });
        }
        for switch in disabled {
            // Another tool's file has that tool's switch, even if it was moved there with one of ours.
            rows[switch.position].enabled = rows[switch.position].tool.is_some();
        }
        for folder in folders {
            rows[folder.position].folder = Some(folder.value.clone());
        }
        Ok(())
    }
}

impl<T: Default> Labelled<T> {
    fn read(
        project: &Project,
        db: &Connection,
        sql: &str,
        value_of: impl Fn(&rusqlite::Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Self> {
        let mut labelled = Self::default();
        let mut select = db.prepare_cached(sql)?;
        let mut rows = select.query([project.id()])?;
        while let Some(row) = rows.next()? {
            match row.get(0)? {
                Some(file) => labelled.by_file.insert(file, value_of(row)?),
                None => labelled.by_reference.insert(row.get(1)?, value_of(row)?),
            };
        }
        Ok(labelled)
    }

    /// Every row that has this label, or shares a name with one that has.
    fn attach(&self, rows: &[Row], tracking: &Tracking<'_>) -> Vec<Attached<'_, T>> {
        let own = |position: usize| self.by_file.get(&tracking.id(position)?);
        let by_name = |row: &Row| {
            let any_left = !self.by_reference.is_empty();
            any_left.then(|| self.by_reference.get(&row.qualified_name()))?
        };
        let mut attached = Vec::new();
        if self.by_file.is_empty() && self.by_reference.is_empty() {
            return attached;
        }
        let mut start = 0;
        for rivals in rows.chunk_by(|a, b| (&a.name, a.tool) == (&b.name, b.tool)) {
            let positions = start..start + rivals.len();
            start = positions.end;
            let holder = positions.clone().find(|&at| own(at).is_some());
            let Some(shared) = holder.and_then(own).or_else(|| by_name(&rivals[0])) else {
                continue;
            };
            for (position, row) in positions.zip(rivals) {
                // Two files with one name in one scope are a mistake in passing, and keep nothing of each other's.
                let is_clash = holder.is_some_and(|holder| rows[holder].scope == row.scope);
                attached.push(Attached {
                    position,
                    value: own(position).unwrap_or(shared),
                    is_inherited: own(position).is_none() && row.claims_name && !is_clash,
                });
            }
        }
        attached
    }
}

/// Changes the labels of rows, within one transaction.
pub(crate) struct LabelWriter<'w, 'a> {
    project: &'w Project,
    db: &'w Connection,
    tracking: &'w mut Tracking<'a>,
}

impl<'w, 'a> LabelWriter<'w, 'a> {
    pub fn new(project: &'w Project, db: &'w Connection, tracking: &'w mut Tracking<'a>) -> Self {
        Self {
            project,
            db,
            tracking,
        }
    }

    pub fn set_enabled(&mut self, position: usize, enabled: bool) -> Result<()> {
        let clear = "DELETE FROM disabled_file WHERE project_id = ?1 AND file_id = ?2
                     OR project_id = ?1 AND name = ?3";
        self.clear(clear, position)?;
        if !enabled {
            let file = self.tracking.identify(self.db, position)?;
            let sql = "INSERT OR IGNORE INTO disabled_file (project_id, file_id) VALUES (?, ?)";
            let mut insert = self.db.prepare_cached(sql)?;
            insert.execute((self.project.id(), file))?;
        }
        Ok(())
    }

    pub fn set_folder(&mut self, position: usize, folder: Option<&str>) -> Result<()> {
        let clear = "DELETE FROM folder_label WHERE project_id = ?1 AND file_id = ?2
                     OR project_id = ?1 AND reference = ?3";
        self.clear(clear, position)?;
        if let Some(folder) = folder {
            let file = self.tracking.identify(self.db, position)?;
            let sql = "INSERT OR REPLACE INTO folder_label (project_id, file_id, folder) VALUES (?, ?, ?)";
            let mut insert = self.db.prepare_cached(sql)?;
            insert.execute((self.project.id(), file, folder))?;
        }
        Ok(())
    }

    /// Runs `sql`, which removes a row's label whether it hangs on the file or still on the name.
    fn clear(&self, sql: &str, position: usize) -> Result<()> {
        let file = self.tracking.id(position);
        let reference = self.tracking.row(position).qualified_name();
        let mut delete = self.db.prepare_cached(sql)?;
        delete.execute((self.project.id(), file, reference))?;
        Ok(())
    }
}

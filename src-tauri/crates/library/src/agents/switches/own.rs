//! Rolecall's own switches, which the store keeps.
//!
//! A switch is stored for every file that holds the name, so it follows each of them through a rename.

use rolecall_formats::format::Loader;
use rusqlite::Connection;

use super::{SwitchItem, SwitchStatus, Wish};
use crate::agents::rows::{self, LabelWriter, Row, Tracking};
use crate::store::identity::FileId;
use crate::store::write::Writer;
use crate::{Project, Result};

/// Grants those of `wishes` that are about Rolecall, provided that there is a `writer`.
pub(super) fn switch(
    project: &Project,
    writer: Option<&Writer<'_>>,
    rows: &[Row],
    wishes: &[Wish],
) -> Result<Vec<SwitchItem>> {
    let mut items = Vec::new();
    let mut turned = Vec::new();
    for wish in wishes.iter().filter(|wish| wish.tool == Loader::Rolecall) {
        let is_to_turn = |position: &usize| {
            let row = &rows[*position];
            let is_own = row.tool.is_none() && row.collection().is_none();
            is_own && row.enabled != wish.enabled && (row.claims_name || wish.enabled)
        };
        let before = turned.len();
        turned.extend(rows::positions_of(rows, &wish.name).filter(is_to_turn));
        items.push(wish.item(match turned.len() > before {
            true => SwitchStatus::Changed,
            false => SwitchStatus::Unchanged,
        }));
    }
    let Some(writer) = writer.filter(|_| !turned.is_empty()) else {
        return Ok(items);
    };
    let mut tracking = Tracking::of(project, rows)?;
    project.store().write(|db| {
        for &position in &turned {
            let was_enabled = rows[position].enabled;
            writer.note_switch(db, tracking.identify(db, position)?, was_enabled)?;
            LabelWriter::new(project, db, &mut tracking).set_enabled(position, !was_enabled)?;
        }
        Ok(())
    })?;
    Ok(items)
}

/// Gives each file its switch back: on, or off.
pub(crate) fn restore_own(
    project: &Project,
    db: &Connection,
    states: &[(FileId, bool)],
) -> Result<()> {
    for (file, is_enabled) in states {
        let sql = match is_enabled {
            true => "DELETE FROM disabled_file WHERE project_id = ? AND file_id = ?",
            false => "INSERT OR IGNORE INTO disabled_file (project_id, file_id) VALUES (?, ?)",
        };
        db.prepare_cached(sql)?.execute((project.id(), file))?;
    }
    Ok(())
}

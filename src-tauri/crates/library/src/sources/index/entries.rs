//! Stores summaries, and loads them back.

use std::collections::HashMap;

use rolecall_formats::authority::Access;
use rolecall_formats::definition::Provenance;
use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::format::Format;
use rolecall_formats::semantics::Semantics;
use rolecall_formats::summary::Summary;
use rusqlite::{Connection, OptionalExtension, Result};

use super::{Indexed, opening};
use crate::store::database::{Json, Parsed};

/// A stored summary.
#[derive(Debug)]
pub(crate) struct Entry {
    pub id: i64,
    pub source_path: String,
    pub name: String,
    pub claims_name: bool,
    pub description: String,
    pub opening: Option<i64>,
    pub format: Format,
    pub access: Access,
    pub model: Option<String>,
    pub listing_bytes: Option<u32>,
    pub digest: Option<i64>,
    /// A JSON list, left unparsed because only a filter reads it.
    pub tools: Option<String>,
    pub diagnostics: Vec<Diagnostic>,
}

pub(super) fn insert(
    db: &Connection,
    location_id: i64,
    file_id: i64,
    source_path: &str,
    summary: &Summary,
    digest: Option<i64>,
) -> Result<()> {
    let diagnostics: Vec<_> = summary
        .diagnostics
        .iter()
        .map(|found| found.clone().in_file(source_path))
        .collect();
    let sql = "INSERT INTO entry
               (location_id, file_id, source_path, name, claims_name, description, format, access, tools, diagnostics,
                semantics, provenance, opening, model, listing_bytes, digest)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    db.prepare_cached(sql)?.execute((
        location_id,
        file_id,
        source_path,
        &summary.name,
        summary.claims_name,
        &summary.description,
        summary.format.as_str(),
        summary.access.as_str(),
        summary.tools.as_ref().map(Json),
        (!diagnostics.is_empty()).then_some(Json(&diagnostics)),
        Json(&summary.semantics),
        summary.provenance.as_ref().map(Json),
        opening::digest(summary),
        &summary.model,
        summary.listing_bytes.map(|bytes| bytes as i64),
        digest,
    ))?;
    Ok(())
}

/// Every entry that is inserted from now on has a higher ID.
pub(super) fn last_id(db: &Connection) -> Result<i64> {
    db.query_row("SELECT coalesce(max(id), 0) FROM entry", [], |row| {
        row.get(0)
    })
}

/// Hands `take` each entry of a location. Fails, rather than finds none, if the index was rebuilt since it was refreshed.
pub(crate) fn load(db: &Connection, indexed: &Indexed, mut take: impl FnMut(Entry)) -> Result<()> {
    let sql =
        "SELECT id, source_path, name, claims_name, description, format, access, tools, diagnostics, opening,
                model, listing_bytes, digest
               FROM entry WHERE location_id = ?";
    let mut select = db.prepare_cached(sql)?;
    let mut rows = select.query([indexed.id])?;
    while let Some(row) = rows.next()? {
        take(Entry {
            id: row.get(0)?,
            source_path: row.get(1)?,
            name: row.get(2)?,
            claims_name: row.get(3)?,
            description: row.get(4)?,
            format: row.get::<_, Parsed<_>>(5)?.0,
            access: row.get::<_, Parsed<_>>(6)?.0,
            tools: row.get(7)?,
            diagnostics: row
                .get::<_, Option<Json<_>>>(8)?
                .map_or_else(Vec::new, |stored| stored.0),
            opening: row.get(9)?,
            model: row.get(10)?,
            listing_bytes: row.get(11)?,
            digest: row.get(12)?,
        });
    }
    let root = crate::store::disk::path_text(&indexed.source.root);
    db.prepare_cached("SELECT 1 FROM location WHERE id = ? AND root = ?")?
        .query_row((indexed.id, root), |_| Ok(()))
}

/// The references of one entry, or `None` if another process has replaced it since it was loaded.
pub(crate) fn semantics(db: &Connection, id: i64, source_path: &str) -> Result<Option<Semantics>> {
    let stored = |row: &rusqlite::Row<'_>| Ok(row.get::<_, Json<_>>(0)?.0);
    db.prepare_cached("SELECT semantics FROM entry WHERE id = ? AND source_path = ?")?
        .query_row((id, source_path), stored)
        .optional()
}

/// The `import` block of each entry that has one, by the entry's ID.
pub(crate) fn provenances(db: &Connection) -> Result<HashMap<i64, Provenance>> {
    db.prepare_cached("SELECT id, provenance FROM entry WHERE provenance IS NOT NULL")?
        .query_map([], |row| Ok((row.get(0)?, row.get::<_, Json<_>>(1)?.0)))?
        .collect()
}

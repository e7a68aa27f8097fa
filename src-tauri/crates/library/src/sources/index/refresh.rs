//! Compares locations with the disk, and brings those that differ up to date.

use std::collections::HashMap;
use std::path::Path;

use rayon::prelude::*;
use rusqlite::{Connection, OptionalExtension, Result};
use serde_json::json;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{begin_writing, entries, words};
use crate::sources::discovery::{self, Found, Source};
use crate::store::database::data_version;
use crate::store::disk::path_text;
use crate::store::threads::in_parallel;

/// The index's record of a source that has at least one file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Indexed {
    pub source: Source,
    pub id: i64,
    pub revision: i64,
}

/// `meanwhile` runs while the folders are walked, which needs the disk and not the database.
pub(crate) fn refresh(
    db: &mut Connection,
    sources: &[Source],
    meanwhile: impl FnOnce(&Connection) -> Result<()>,
) -> Result<Vec<Indexed>> {
    let seen_at = data_version(db)?;
    let walk_all = || {
        sources
            .iter()
            .map(|source| discovery::walk(source).found)
            .collect::<Vec<_>>()
    };
    let (walks, outcome) = in_parallel(walk_all, || meanwhile(db));
    outcome?;

    let mut indexed = Vec::new();
    let mut has_tidied = false;
    for (source, mut found) in sources.iter().zip(walks) {
        if found.is_empty() {
            continue;
        }
        if let Some((current, Some(known))) = stored(db, source)?
            && Some(known) == fingerprint(&found)
        {
            indexed.push(current);
            continue;
        }
        let transaction = begin_writing(db)?;
        // Another process may have stored a later state of the disk, which ours must not undo.
        if data_version(&transaction)? != seen_at {
            found = discovery::walk(source).found;
        }
        if !has_tidied && stored(&transaction, source)?.is_none() {
            forget_deleted_sources(&transaction)?;
            has_tidied = true;
        }
        indexed.push(update(&transaction, source, &found)?);
        transaction.commit()?;
    }
    Ok(indexed)
}

/// The locations as the index last saw them, whatever is on the disk now.
pub(crate) fn last_seen(db: &Connection, sources: &[Source]) -> Result<Vec<Indexed>> {
    sources
        .iter()
        .filter_map(|source| stored(db, source).transpose())
        .map(|found| Ok(found?.0))
        .collect()
}

/// Whether the index still holds exactly the entries that it did.
pub(crate) fn is_unchanged(db: &Connection, indexed: &[Indexed]) -> Result<bool> {
    let mut same = db.prepare_cached("SELECT 1 FROM location WHERE id = ? AND revision = ?")?;
    indexed.iter().try_fold(true, |so_far, place| {
        Ok(so_far && same.exists([place.id, place.revision])?)
    })
}

/// What the index has of `source`, with the fingerprint of its files.
fn stored(db: &Connection, source: &Source) -> Result<Option<(Indexed, Option<i64>)>> {
    db.prepare_cached(
        "SELECT id, revision, fingerprint FROM location WHERE root = ? AND reader = ?",
    )?
    .query_row((path_text(&source.root), reader(source)), |row| {
        Ok((
            Indexed {
                source: source.clone(),
                id: row.get(0)?,
                revision: row.get(1)?,
            },
            row.get(2)?,
        ))
    })
    .optional()
}

fn update(db: &Connection, source: &Source, found: &[Found]) -> Result<Indexed> {
    /// Bounds how many summaries are held at once.
    const BATCH: usize = 2048;

    let id = register(db, source)?;
    let mut stored = stored_files(db, id)?;
    let is_changed = |file: &&Found| {
        let is_same = stored
            .get(path_bytes(file))
            .is_some_and(|(_, stamp)| stamp.is_some() && *stamp == stamp_of(file));
        !(is_same && stored.remove(path_bytes(file)).is_some())
    };
    let changed: Vec<&Found> = found.iter().filter(is_changed).collect();

    // In one statement, because FTS5 writes to disk at the start of each that may delete from it.
    let outdated: Vec<i64> = stored.values().map(|(file_id, _)| *file_id).collect();
    db.execute(
        "DELETE FROM file WHERE id IN (SELECT value FROM json_each(?))",
        [json!(outdated)],
    )?;
    let last_entry = entries::last_id(db)?;
    for batch in changed.chunks(BATCH) {
        let summaries: Vec<_> = batch
            .par_iter()
            .map(|file| discovery::summarize(source, file))
            .collect();
        for (file, (summaries, digest)) in batch.iter().zip(summaries) {
            let file_id = (db
                .prepare_cached("INSERT INTO file (location_id, path, stamp) VALUES (?, ?, ?)")?)
            .insert((id, path_bytes(file), stamp_of(file)))?;
            let source_path = path_text(&source.source_path(&file.path));
            summaries.iter().try_for_each(|summary| {
                entries::insert(db, id, file_id, &source_path, summary, digest)
            })?;
        }
    }
    words::add_entries_after(db, last_entry)?;
    let sql = "UPDATE location SET fingerprint = ?, revision = iif(?, revision, random()) WHERE id = ? RETURNING revision";
    let is_same = changed.is_empty() && stored.is_empty();
    let revision = db.query_row(sql, (fingerprint(found), is_same, id), |row| row.get(0))?;
    Ok(Indexed {
        source: source.clone(),
        id,
        revision,
    })
}

fn register(db: &Connection, source: &Source) -> Result<i64> {
    if let Some((known, _)) = stored(db, source)? {
        return Ok(known.id);
    }
    db.prepare("INSERT INTO location (root, reader) VALUES (?, ?)")?
        .insert((path_text(&source.root), reader(source)))
}

/// Runs when sources are added, so that the index does not grow with every deleted checkout.
fn forget_deleted_sources(db: &Connection) -> Result<()> {
    let mut all = db.prepare("SELECT root FROM location")?;
    for root in all
        .query_map([], |row| row.get(0))?
        .collect::<Result<Vec<String>>>()?
    {
        let path = Path::new(&root);
        let is_exact = path.is_absolute() && !root.contains(char::REPLACEMENT_CHARACTER);
        if is_exact
            && path
                .symlink_metadata()
                .is_err_and(|cause| cause.kind() == std::io::ErrorKind::NotFound)
        {
            db.execute("DELETE FROM location WHERE root = ?", [&root])?;
        }
    }
    Ok(())
}

/// Each stored path with its file's ID and stamp.
type StoredFiles = HashMap<Vec<u8>, (i64, Option<i64>)>;

fn stored_files(db: &Connection, location_id: i64) -> Result<StoredFiles> {
    db.prepare("SELECT path, id, stamp FROM file WHERE location_id = ?")?
        .query_map([location_id], |row| {
            Ok((row.get(0)?, (row.get(1)?, row.get(2)?)))
        })?
        .collect()
}

/// A sum, so that the order in which the system lists files does not matter.
fn fingerprint(found: &[Found]) -> Option<i64> {
    found.iter().try_fold(0_i64, |sum, file| {
        Some(sum.wrapping_add(xxh3_64_with_seed(path_bytes(file), file.stamp?).cast_signed()))
    })
}

fn reader(source: &Source) -> String {
    let kind = source.tool().map_or("", |_| "tool:");
    // A plugin's name is part of its agents' names.
    format!(
        "{kind}{} {}",
        source.format,
        source.plugin().unwrap_or_default()
    )
}

fn path_bytes(file: &Found) -> &[u8] {
    file.path.as_os_str().as_encoded_bytes()
}

fn stamp_of(file: &Found) -> Option<i64> {
    file.stamp.map(u64::cast_signed)
}

//! Compares locations with the disk, and brings those that differ up to date.

use std::path::Path;

use rusqlite::{Connection, OptionalExtension, Result};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{begin_writing, files};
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
    let id = register(db, source)?;
    let is_same = files::update(db, id, source, found)? == 0;
    let sql = "UPDATE location SET fingerprint = ?, revision = iif(?, revision, random()) WHERE id = ? RETURNING revision";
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

/// A sum, so that the order in which the system lists files does not matter.
fn fingerprint(found: &[Found]) -> Option<i64> {
    found.iter().try_fold(0_i64, |sum, file| {
        Some(sum.wrapping_add(xxh3_64_with_seed(file.path_bytes(), file.stamp?).cast_signed()))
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

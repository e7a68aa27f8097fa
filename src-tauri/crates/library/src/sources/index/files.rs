//! Brings one location's files up to date: reads those whose stamps differ, and forgets those that are gone.

use std::collections::HashMap;

use rayon::prelude::*;
use rusqlite::{Connection, Result};
use serde_json::json;

use super::{entries, words};
use crate::sources::discovery::{self, Contents, Found, Source};
use crate::store::disk::path_text;
use crate::store::threads::pipeline;

/// How many files are read while those before them are stored.
const BATCH: usize = 128;
/// How many files' words are indexed at once. FTS5 writes a segment each time, and a search reads them all.
const WORDS_BATCH: usize = 16 * BATCH;

struct StoredFile {
    id: i64,
    stamp: Option<i64>,
    checksum: Option<i64>,
}

/// Returns how many files' entries it added or removed.
pub(super) fn update(
    db: &Connection,
    location_id: i64,
    source: &Source,
    found: &[Found],
) -> Result<usize> {
    let mut unmatched = stored_files(db, location_id)?;
    let mut changed = Vec::new();
    for file in found {
        let stored = unmatched.remove(file.path_bytes());
        let stored_stamp = stored.as_ref().and_then(|it| it.stamp);
        if stored_stamp.is_none() || stored_stamp != stamp(file) {
            changed.push((file, stored));
        }
    }
    // Most files are named after their agents, so this leaves little for each later sort of the rows to do.
    changed.sort_unstable_by_key(|(file, _)| file.path_bytes());

    let mut outdated: Vec<i64> = unmatched.values().map(|gone| gone.id).collect();
    let (mut last_entry, mut added) = (entries::last_id(db)?, 0);
    let read = |batch: &[(&Found, _)]| -> Vec<Contents> {
        let summarize = |(file, _): &(&Found, _)| discovery::summarize(source, file);
        batch.par_iter().map(summarize).collect()
    };
    pipeline(&changed, BATCH, read, |batch, all_contents| {
        for ((file, stored), contents) in batch.iter().zip(all_contents) {
            match stored {
                Some(stored) if stored.holds(&contents) => restamp(db, stored.id, file)?,
                _ => {
                    insert(db, location_id, source, file, &contents)?;
                    outdated.extend(stored.as_ref().map(|it| it.id));
                    added += 1;
                    if added % WORDS_BATCH == 0 {
                        words::add_entries_after(db, last_entry)?;
                        last_entry = entries::last_id(db)?;
                    }
                }
            }
        }
        Result::<_>::Ok(())
    })?;

    // In one statement, because FTS5 writes to disk at the start of each that may delete from it.
    let sql = "DELETE FROM file WHERE id IN (SELECT value FROM json_each(?))";
    db.execute(sql, [json!(outdated)])?;
    words::add_entries_after(db, last_entry)?;
    Ok(added + outdated.len())
}

impl StoredFile {
    fn holds(&self, contents: &Contents) -> bool {
        self.checksum.is_some() && self.checksum == checksum(contents)
    }
}

fn stored_files(db: &Connection, location_id: i64) -> Result<HashMap<Vec<u8>, StoredFile>> {
    db.prepare("SELECT path, id, stamp, checksum FROM file WHERE location_id = ?")?
        .query_map([location_id], |row| {
            let file = StoredFile {
                id: row.get(1)?,
                stamp: row.get(2)?,
                checksum: row.get(3)?,
            };
            Ok((row.get(0)?, file))
        })?
        .collect()
}

fn insert(
    db: &Connection,
    location_id: i64,
    source: &Source,
    file: &Found,
    contents: &Contents,
) -> Result<()> {
    let sql = "INSERT INTO file (location_id, path, stamp, checksum) VALUES (?, ?, ?, ?)";
    let values = (
        location_id,
        file.path_bytes(),
        stamp(file),
        checksum(contents),
    );
    let file_id = db.prepare_cached(sql)?.insert(values)?;
    let source_path = path_text(&source.source_path(&file.path));
    contents.summaries.iter().try_for_each(|summary| {
        entries::insert(
            db,
            location_id,
            file_id,
            &source_path,
            summary,
            contents.digest,
        )
    })
}

fn restamp(db: &Connection, file_id: i64, file: &Found) -> Result<()> {
    let mut update = db.prepare_cached("UPDATE file SET stamp = ? WHERE id = ?")?;
    update.execute((stamp(file), file_id)).map(drop)
}

fn stamp(file: &Found) -> Option<i64> {
    file.stamp.map(u64::cast_signed)
}

fn checksum(contents: &Contents) -> Option<i64> {
    Some(contents.digest? ^ i64::from(contents.is_link))
}

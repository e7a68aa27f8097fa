//! Embeds each name and description once. Vectors are stored by the digest of their text, so every
//! project, copy and process shares them.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use rusqlite::{OptionalExtension, TransactionBehavior};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::vector::Vector;
use super::{Encoder, Progress, model_failure};
use crate::rows::Row;
use crate::{Error, ErrorCode, Library, Project, Result};

/// Under a tenth of a second's work, which is how often progress moves and stopping is possible.
const BATCH: usize = 32;

impl Project {
    /// Embeds the descriptions that have no vector yet, until `on_progress` breaks, and returns how many.
    /// Without the model it does nothing.
    pub fn embed(&self, on_progress: &dyn Fn(Progress) -> ControlFlow<()>) -> Result<usize> {
        let library = self.library();
        let Some(encoder) = library.encoder()? else { return Ok(0) };
        let rows = self.recent_rows()?;
        let missing = without_vector(&rows, &library.stored_vectors(&rows)?);
        library.meaning().embedders.fetch_add(1, Ordering::Relaxed);
        let embedded = library.embed_rows(&encoder, &missing, on_progress);
        library.meaning().embedders.fetch_sub(1, Ordering::Relaxed);
        embedded
    }
}

impl Library {
    /// A vector for every row, if the missing ones can be made by `deadline`.
    pub(super) fn all_vectors(
        &self,
        encoder: &Encoder,
        rows: &[Row],
        deadline: Instant,
    ) -> Result<Vec<Arc<Vector>>> {
        let mut vectors = self.stored_vectors(rows)?;
        let missing = without_vector(rows, &vectors);
        // A search must not make the window wait for what is being done in the background anyway.
        let is_in_hand = missing.len() > BATCH && self.meaning().embedders.load(Ordering::Relaxed) > 0;
        if !missing.is_empty() && !is_in_hand {
            let in_time = |_| {
                if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            self.embed_rows(encoder, &missing, &in_time)?;
            vectors = self.stored_vectors(rows)?;
        }
        let waiting = vectors.iter().filter(|vector| vector.is_none()).count();
        vectors.into_iter().collect::<Option<_>>().ok_or_else(|| {
            let next_step =
                if is_in_hand { "that is under way" } else { "`rolecall index` does them all now" };
            let message =
                format!("{waiting} of {} descriptions are not embedded yet; {next_step}", rows.len());
            Error::new(ErrorCode::Limit, message)
        })
    }

    /// Each row's vector, if its text has been embedded.
    pub(in crate::search) fn stored_vectors(&self, rows: &[Row]) -> Result<Vec<Option<Arc<Vector>>>> {
        self.look_up(&rows.iter().map(digest).collect::<Vec<_>>())
    }

    fn embed_rows(
        &self,
        encoder: &Encoder,
        rows: &[&Row],
        on_progress: &dyn Fn(Progress) -> ControlFlow<()>,
    ) -> Result<usize> {
        let (mut progress, mut embedded) = (Progress { done: 0, total: rows.len() }, 0);
        for batch in rows.chunks(BATCH) {
            embedded += self.embed_batch(encoder, batch)?;
            progress.done += batch.len();
            if on_progress(progress).is_break() {
                break;
            }
        }
        Ok(embedded)
    }

    fn embed_batch(&self, encoder: &Encoder, rows: &[&Row]) -> Result<usize> {
        let turn = self.meaning().batch.lock();
        // Another thread or process may have come to them first.
        let stored = self.look_up(&rows.iter().map(|row| digest(row)).collect::<Vec<_>>())?;
        let (digests, texts): (Vec<i64>, Vec<String>) = rows
            .iter()
            .zip(stored)
            .filter(|(_, vector)| vector.is_none())
            .map(|(row, _)| (digest(row), text(row)))
            .unzip();
        let vectors = encoder.encode_each(&texts).map_err(model_failure)?;
        self.cache().with(|db| {
            let transaction = db.transaction()?;
            for (digest, vector) in digests.iter().zip(&vectors) {
                let sql = "INSERT OR IGNORE INTO embedding (digest, vector) VALUES (?, ?)";
                transaction.prepare_cached(sql)?.execute((digest, vector.to_bytes()))?;
            }
            transaction.commit()
        })?;
        // A search that waits for its turn gets it before the next batch.
        parking_lot::MutexGuard::unlock_fair(turn);
        Ok(vectors.len())
    }

    fn look_up(&self, digests: &[i64]) -> Result<Vec<Option<Arc<Vector>>>> {
        let mut known = self.meaning().vectors.lock();
        let mut unknown: Vec<i64> =
            digests.iter().copied().filter(|digest| !known.contains_key(digest)).collect();
        if !unknown.is_empty() {
            // In the table's own order, each page is read once.
            unknown.sort_unstable();
            self.cache().with(|db| {
                let snapshot = db.transaction_with_behavior(TransactionBehavior::Deferred)?;
                let mut select = snapshot.prepare_cached("SELECT vector FROM embedding WHERE digest = ?")?;
                for &digest in &unknown {
                    let bytes = select.query_row([digest], |row| row.get(0)).optional()?;
                    known.extend(bytes.map(|bytes| (digest, Arc::new(Vector::from_bytes(bytes)))));
                }
                Ok(())
            })?;
        }
        Ok(digests.iter().map(|digest| known.get(digest).cloned()).collect())
    }
}

/// One row for each text that has no vector.
fn without_vector<'a>(rows: &'a [Row], vectors: &[Option<Arc<Vector>>]) -> Vec<&'a Row> {
    let mut seen = HashSet::new();
    rows.iter()
        .zip(vectors)
        .filter(|(row, vector)| vector.is_none() && seen.insert(digest(row)))
        .map(|(row, _)| row)
        .collect()
}

fn text(row: &Row) -> String {
    format!("{}: {}", row.name.replace(['-', '_'], " "), row.description)
}

fn digest(row: &Row) -> i64 {
    xxh3_64_with_seed(row.description.as_bytes(), xxh3_64_with_seed(row.name.as_bytes(), 0)).cast_signed()
}

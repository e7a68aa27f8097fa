//! Keeps index.db equal to the disk, reading only the files that changed.

mod entries;
mod files;
pub(crate) mod opening;
mod refresh;
pub(crate) mod terms;
#[cfg(test)]
mod tests;
pub(crate) mod words;

pub(crate) use entries::{Entry, load, provenances, semantics};
pub(crate) use refresh::{Indexed, is_unchanged, last_seen, refresh};
use rusqlite::{Connection, Transaction, TransactionBehavior};

/// Its queries see one state of the index, and take the file's lock once between them.
pub(crate) fn begin_reading(db: &Connection) -> rusqlite::Result<Transaction<'_>> {
    Transaction::new_unchecked(db, TransactionBehavior::Deferred)
}

/// Its commit does not wait for the disk: losing it to a power cut costs only doing that work again.
pub(crate) fn begin_writing(db: &mut Connection) -> rusqlite::Result<Transaction<'_>> {
    /// 4 MiB, in which the pages that a write keeps changing stay until it commits.
    const CACHED_PAGES: u32 = 256;

    db.pragma_update(None, "synchronous", "NORMAL")?;
    db.pragma_update(None, "cache_size", CACHED_PAGES)?;
    db.transaction()
}

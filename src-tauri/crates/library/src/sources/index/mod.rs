//! Keeps index.db equal to the disk, reading only the files that changed.

mod entries;
pub(crate) mod opening;
mod refresh;
pub(crate) mod terms;
#[cfg(test)]
mod tests;
pub(crate) mod words;

pub(crate) use entries::{Entry, load, provenances, semantics};
pub(crate) use refresh::{Indexed, is_unchanged, last_seen, refresh};
use rusqlite::{Connection, Transaction};

/// Its commit does not wait for the disk: losing it to a power cut costs only doing that work again.
pub(crate) fn begin_writing(db: &mut Connection) -> rusqlite::Result<Transaction<'_>> {
    db.pragma_update(None, "synchronous", "NORMAL")?;
    db.transaction()
}

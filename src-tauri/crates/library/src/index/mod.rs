//! Keeps index.db equal to the disk, reading only the files that changed.

mod entries;
mod refresh;
#[cfg(test)]
mod tests;

pub(crate) use entries::{Entry, load, semantics};
pub(crate) use refresh::{Indexed, is_unchanged, last_seen, refresh};

pub(crate) const SCHEMA: &str = include_str!("schema.sql");

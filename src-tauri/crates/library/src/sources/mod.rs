//! Where definitions and what they refer to come from: walking, indexing and watching folders, and the catalogs.

pub mod built_in;
pub mod catalog;
pub mod collections;
pub(crate) mod copies;
pub mod discovery;
pub(crate) mod index;
pub mod kinds;
pub mod secrets;
pub mod switches;
pub mod usage;
pub(crate) mod watch;

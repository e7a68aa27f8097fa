//! Import, refresh, export and sync: the files and records around the pure conversions of `rolecall_formats`.
//!
//! Each plans first. Applying plans again under the write lock, so it acts on the disk as it is then.

mod baseline;
pub mod export;
mod files;
pub mod import;
pub mod lineage;
mod lock;
mod origin;
mod plan;
pub mod refresh;
mod review;
pub mod summary;
pub mod sync;
pub mod tally;

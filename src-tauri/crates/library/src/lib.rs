//! Agent definitions on this machine: finding, indexing and keeping them, on disk and in SQLite.
//!
//! A shell builds an [`Environment`], opens a [`Library`] and asks it for a [`Project`]. Each feature is a
//! module that adds methods to those two. Nothing here prints, exits or starts an agent.

pub mod artifacts;
pub mod authoring;
pub mod browse;
pub mod built_in;
pub mod catalog;
pub mod convert;
mod database;
pub mod discovery;
pub mod disk;
pub mod editor;
mod environment;
mod error;
pub mod explain;
pub mod folders;
mod git;
pub mod history;
pub mod identity;
mod index;
pub mod kinds;
mod library;
mod mcp_servers;
mod patch;
pub mod preview;
pub mod project;
pub mod resolve;
pub mod rows;
pub mod runs;
pub mod search;
pub mod secrets;
pub mod sessions;
pub mod settings;
pub mod switches;
#[cfg(test)]
mod testing;
mod threads;
pub mod validate;
pub mod watch;
pub mod workflows;
pub mod worktree;
pub mod write;

pub use environment::Environment;
pub use error::{Error, ErrorCode, Result};
pub use library::{Library, now};
pub use project::Project;

//! The lowest layer: the environment, projects, both databases, settings, and the one way to write a file.

pub mod database;
pub mod disk;
pub(crate) mod environment;
pub(crate) mod error;
pub(crate) mod existing;
pub(crate) mod freshness;
pub mod git;
pub mod history;
pub mod identity;
pub(crate) mod library;
pub(crate) mod lock;
pub mod mcp_servers;
pub(crate) mod memory;
pub(crate) mod merge;
pub mod project;
pub mod settings;
pub(crate) mod threads;
pub mod write;

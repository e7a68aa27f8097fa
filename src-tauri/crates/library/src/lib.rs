//! Agent definitions on this machine: finding, indexing, changing and converting them.
//!
//! A shell builds an [`Environment`], opens a [`Library`] and asks it for a [`Project`]. Each subsystem is a
//! type that borrows the project, such as [`agents::rows::Agents`] or [`features::search::Search`].
//!
//! The four layers are [`store`], [`sources`], [`agents`] and [`features`], and each uses only those before it.
//! Nothing here prints, exits or starts an agent.

pub mod agents;
pub mod features;
pub mod sources;
pub mod store;
#[cfg(any(test, feature = "testing"))]
pub mod testing;

pub use store::environment::Environment;
pub use store::error::{Error, ErrorCode, Result};
pub use store::library::{Library, now};
pub use store::project::Project;

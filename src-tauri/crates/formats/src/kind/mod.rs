//! Kinds: the named shapes of the results that agents record and hand to each other.

mod artifact;
mod built_in;
mod conform;
mod difference;
pub mod read;
pub mod registry;
mod schema;
#[cfg(test)]
mod tests;

pub use artifact::Artifact;
pub use built_in::{
    FINDING, Finding, FindingPlace, FindingSeverity, PATCH, Patch, built_in_kinds, built_in_schema,
};
pub use conform::Misfit;
pub use registry::Kinds;
pub use schema::{Field, Schema, Shape};

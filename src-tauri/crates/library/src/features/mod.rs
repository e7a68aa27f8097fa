//! What a person does with agents. A feature may call another, but never reaches into its modules.

pub mod authoring;
pub mod browse;
pub mod convert;
pub mod create;
pub mod editor;
pub mod explain;
pub mod install;
pub mod preview;
pub mod problems;
pub mod search;
pub mod settings;
pub mod status;
pub mod undo;
pub mod validate;

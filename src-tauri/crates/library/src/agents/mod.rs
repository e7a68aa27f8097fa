//! A project's agents: their rows, who wins each name, switches and folders.

pub mod folders;
pub mod folds;
pub mod foreign;
pub mod query;
pub mod resolve;
pub mod rows;
pub mod select;
pub mod switches;
mod unknown_name;
pub mod usage;
pub mod watch;

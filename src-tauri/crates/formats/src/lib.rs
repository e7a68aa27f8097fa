//! Agent definitions as data: the model, an adapter per tool, diagnostics and authority.
//!
//! Nothing here touches a disk, a clock or the environment. Callers hand in text and get values back.

pub mod adapter;
pub mod agent;
pub mod authority;
pub mod collection;
pub mod completion;
pub mod contract;
pub mod convert;
pub mod definition;
pub mod diagnostic;
pub mod digest;
pub mod discovery;
pub mod edit;
pub mod fix;
pub mod foreign;
pub mod format;
pub mod frontmatter;
pub mod keyword;
pub mod kind;
pub mod message;
pub mod name;
pub mod native;
mod prose;
pub mod repair;
pub mod risk;
pub mod sarif;
pub mod schema;
pub mod secret;
pub mod semantics;
pub mod source;
mod stray;
pub mod summary;
pub mod switch;
pub mod template;
mod tools;
pub mod usage;
pub mod v1;
pub mod workflow;
pub mod yaml;

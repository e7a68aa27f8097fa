//! Agent definitions as data: the model, a reader per format, diagnostics and authority.
//!
//! Nothing here touches a disk, a clock or the environment. Callers hand in text and get values back.

pub mod authority;
pub mod completion;
pub mod contract;
pub mod convert;
pub mod definition;
pub mod diagnostic;
pub mod digest;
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
pub mod repair;
pub mod sarif;
pub mod schema;
pub mod semantics;
pub mod source;
mod stray;
pub mod summary;
pub mod template;
pub mod v1;
pub mod workflow;
pub mod yaml;

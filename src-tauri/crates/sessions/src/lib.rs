//! The records of sessions and workflow runs, with their artifacts, patches and worktrees.
//!
//! Nothing here starts an agent: `rolecall-runner` does, and stores what happens through these types.

pub mod artifacts;
mod git;
pub mod liveness;
mod patch;
pub mod records;
pub mod runs;
pub mod workflows;
pub mod worktree;

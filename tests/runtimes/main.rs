//! Sessions on real Pi and real Claude Code. Only the model is scripted.

mod allowlists;
mod approvals;
mod endings;
mod launch;
mod mcp;
mod readme;
mod rig;
mod workers;
mod workflows;

//! Sessions on real Pi and real Claude Code. Only the model is scripted.

mod allowlists;
mod approvals;
mod endings;
#[cfg(unix)]
mod gate;
#[cfg(unix)]
mod gate_property;
mod launch;
mod mcp;
mod readme;
mod rig;
mod secrets;
#[cfg(target_os = "linux")]
mod streaming;
mod workers;
mod workflows;

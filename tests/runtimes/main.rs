//! Sessions on real Pi and real Claude Code. Only the model is scripted.

mod allowlists;
mod approvals;
mod claude_settings;
mod claude_skills;
mod endings;
#[cfg(unix)]
mod gate;
#[cfg(unix)]
mod gate_property;
mod incomplete_replies;
mod launch;
mod mcp;
mod other_tools;
mod programs;
mod readme;
mod rig;
mod secrets;
mod server_entries;
#[cfg(target_os = "linux")]
mod streaming;
mod workers;
mod workflows;

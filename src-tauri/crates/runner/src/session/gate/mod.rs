//! Decides whether a tool call goes ahead. The same rules hold on every runtime.
//!
//! The gate sees a call exactly as the runtime will run it. Secrets are hidden later, in the record.

mod call;
mod configuration;
mod git;
mod names;
mod paths;
mod scripts;
mod writes;

use std::collections::HashSet;
use std::path::PathBuf;

pub use call::Call;
use rolecall_formats::authority::{Allowlist, Grant};
use rolecall_formats::definition::AuthorizationMode;
use rolecall_library::Project;

use self::writes::Writes;
use crate::runtime::Launch;

pub struct Gate {
    tools: Allowlist,
    asks: bool,
    writes: Writes,
    /// The ids of the calls under way that write where a person has to agree.
    guarded_writes: HashSet<String>,
}

pub enum Verdict {
    Allow,
    Ask(Concern),
    /// With the reason, for the agent.
    Refuse(String),
}

/// What the person who is asked should know, besides the call's input.
#[derive(Default)]
pub struct Concern {
    /// The file that the call changes, if it is known.
    pub target: Option<PathBuf>,
    /// Why the call asks even under `yolo`.
    pub reason: Option<String>,
}

impl Gate {
    pub fn new(project: &Project, grant: &Grant, launch: &Launch) -> Self {
        Self {
            tools: launch.tools.clone(),
            asks: grant.effective.authorization_mode == AuthorizationMode::AskForApproval,
            writes: Writes::new(project, launch),
            guarded_writes: HashSet::new(),
        }
    }

    pub async fn judge(&mut self, call: &Call) -> Verdict {
        // The runtime should not have offered it; this holds even if a later version does.
        if !self.tools.covers(&call.tool) {
            return Verdict::Refuse(format!("This session may not use `{}`.", call.name));
        }
        let concern = match &call.write {
            Some(write) => self.writes.examine(write).await,
            None => Concern::default(),
        };
        if concern.reason.is_some() {
            self.guarded_writes.insert(call.id.clone());
            return Verdict::Ask(concern);
        }
        if call.matches_ask_rule {
            let reason = Some("An `ask` rule in the runtime's settings matches it.".to_owned());
            return Verdict::Ask(Concern { reason, ..concern });
        }
        if self.asks && call.tool.needs_approval() {
            Verdict::Ask(concern)
        } else {
            Verdict::Allow
        }
    }

    /// Hears that a call has run. One that changed configuration may have made more files configuration, as a
    /// new `include` for git does.
    pub fn call_ended(&mut self, call_id: &str, succeeded: bool) {
        if self.guarded_writes.remove(call_id) && succeeded {
            self.writes.forget_configuration();
        }
    }
}

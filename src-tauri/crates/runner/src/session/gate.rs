//! Decides whether a tool call goes ahead. The same rules hold on every runtime.

use rolecall_formats::authority::{Allowlist, Grant, ToolId};
use rolecall_formats::definition::AuthorizationMode;
use rolecall_library::Environment;
use serde_json::Value;

use super::confine::Confinement;
use crate::runtime::Launch;

pub struct Gate {
    tools: Allowlist,
    asks: bool,
    confinement: Confinement,
}

pub enum Verdict {
    Allow,
    Ask,
    /// With the reason, for the agent.
    Refuse(String),
}

impl Gate {
    pub fn new(grant: &Grant, launch: &Launch, environment: &Environment) -> Self {
        Self {
            tools: launch.tools.clone(),
            asks: grant.effective.authorization_mode == AuthorizationMode::AskForApproval,
            confinement: Confinement::new(environment, &launch.directory, grant.in_worktree),
        }
    }

    pub fn judge(&self, tool: &str, input: &Value) -> Verdict {
        let id = ToolId::parse(tool);
        // The runtime should not have offered it; this holds even if a later version does.
        if !self.tools.covers(&id) {
            return Verdict::Refuse(format!("This session may not use `{tool}`."));
        }
        if matches!(id, ToolId::Edit | ToolId::Write)
            && let Err(reason) = self.confinement.check(input)
        {
            return Verdict::Refuse(reason);
        }
        if self.asks && id.needs_approval() {
            Verdict::Ask
        } else {
            Verdict::Allow
        }
    }
}

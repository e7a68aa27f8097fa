//! Decides whether a tool call goes ahead. The same rules hold on every runtime.

use rolecall_formats::authority::Grant;
use rolecall_formats::definition::AuthorizationMode;
use rolecall_formats::tools::Access;
use rolecall_library::Environment;
use serde_json::Value;

use super::confine::Confinement;
use crate::offer::Tools;
use crate::runtime::Launch;

pub struct Gate {
    tools: Tools,
    own_tools: Vec<String>,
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
            own_tools: launch
                .own_tools
                .iter()
                .map(|tool| tool.name.clone())
                .collect(),
            asks: grant.effective.authorization_mode == AuthorizationMode::AskForApproval,
            confinement: Confinement::new(environment, &launch.directory, grant.in_worktree),
        }
    }

    pub fn judge(&self, tool: &str, input: &Value) -> Verdict {
        // The runtime should not have offered it; this holds even if a later version does.
        if !self.tools.allows(tool) {
            return Verdict::Refuse(format!("This session may not use `{tool}`."));
        }
        if matches!(tool, "edit" | "write")
            && let Err(reason) = self.confinement.check(input)
        {
            return Verdict::Refuse(reason);
        }
        let has_effects =
            Access::of_tool(tool) > Access::ReadOnly || matches!(tool, "web_fetch" | "web_search");
        let is_own = self.own_tools.iter().any(|own| own == tool);
        if self.asks && has_effects && !is_own {
            Verdict::Ask
        } else {
            Verdict::Allow
        }
    }
}

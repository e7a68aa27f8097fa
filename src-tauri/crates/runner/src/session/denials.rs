//! Whether the calls that were denied in a turn kept the agent from doing its job.

use std::collections::HashSet;

use rolecall_formats::authority::{Allowlist, Grant, ToolId};
use rolecall_sessions::records::{Ending, Event, SessionStatus, StopReason};

pub struct Denials {
    /// Later steps build on a step's work before anyone reads it, so in a run any denial is a failure.
    is_in_run: bool,
    /// The tools that the agent asked for and was not granted. The runtime refuses their calls by itself.
    withheld: Allowlist,
    offered: Allowlist,
    /// What was denied, as a message names it.
    denied: Vec<String>,
    /// The ids of the calls under way that change something or use the network.
    acting: HashSet<String>,
    has_acted: bool,
}

impl Denials {
    pub fn new(grant: &Grant, offered: &Allowlist, is_in_run: bool) -> Self {
        let cut_tools = grant.cut.iter().filter(|cut| cut.field == "tools");
        Self {
            is_in_run,
            withheld: cut_tools.map(|cut| &cut.value).collect(),
            offered: offered.clone(),
            denied: Vec::new(),
            acting: HashSet::new(),
            has_acted: false,
        }
    }

    pub fn observe(&mut self, event: &Event) {
        match event {
            Event::ToolCall { call_id, tool, .. } => {
                let id = ToolId::parse(tool);
                if self.withheld.covers(&id) && !self.offered.covers(&id) {
                    self.add_call(tool);
                } else if id.needs_approval() {
                    self.acting.insert(call_id.clone());
                }
            }
            Event::ToolResult {
                call_id, is_error, ..
            } => self.has_acted |= self.acting.remove(call_id) && !is_error,
            _ => {}
        }
    }

    pub fn add_call(&mut self, tool: &str) {
        self.add(format!("its call to `{tool}`"));
    }

    pub fn add_workers_call(&mut self) {
        self.add("a subagent's call".into());
    }

    /// How the turn ends now that the agent has nothing more to do. Outside a run, a person who denies one call
    /// and allows others is steering the agent, which has not failed.
    pub fn ending(&self) -> Ending {
        if self.denied.is_empty() || (self.has_acted && !self.is_in_run) {
            return SessionStatus::Completed.into();
        }
        let message = format!(
            "it could not do its job, since it was denied {}",
            self.denied.join(" and ")
        );
        Ending::error(StopReason::CallDenied, message)
    }

    fn add(&mut self, what: String) {
        if !self.denied.contains(&what) {
            self.denied.push(what);
        }
    }
}

//! Turns an agent's restrictions into allowlists in Rolecall's names, and accounts for each.

mod commands;
mod denial;
mod remaining;

use std::collections::HashSet;
use std::hash::Hash;

pub use self::commands::Commands;
use self::remaining::Remaining;
use super::{Cause, Disposition, FieldFate};
use crate::agent::{Agent, Limit, Restriction};
use crate::authority::split_mcp_name;
use crate::definition::{AuthorizationMode, Capability};
use crate::foreign::names;
use crate::foreign::vocabulary::{Meaning, Power};
use crate::message;

/// What an agent may do. A missing list allows everything, and an empty one nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Authority {
    pub tools: Option<Vec<String>>,
    pub skills: Option<Vec<String>>,
    pub mcp_servers: Option<Vec<String>>,
    pub session_capabilities: Option<Vec<Capability>>,
    pub authorization_mode: Option<AuthorizationMode>,
    /// A shell for some commands only, which `tools` then leaves out.
    pub commands: Option<Commands>,
}

impl Authority {
    /// Narrows whatever a list cannot say exactly. Each field that had to be translated gets a fate.
    pub fn of(agent: &Agent, fates: &mut Vec<FieldFate>) -> Self {
        Self::new(agent, false, fates)
    }

    /// Like [`of`](Self::of), but a shell that is allowed for some commands is kept, with them.
    pub fn with_commands(agent: &Agent, fates: &mut Vec<FieldFate>) -> Self {
        Self::new(agent, true, fates)
    }

    /// A session cannot enforce command patterns. Where the agent's own tool does not either, the agent
    /// keeps its shell and a person judges each call.
    pub fn for_session(agent: &Agent, fates: &mut Vec<FieldFate>) -> Self {
        let mut translated = Vec::new();
        let mut authority = Self::with_commands(agent, &mut translated);
        match authority.commands.take() {
            Some(commands) if commands.is_enforced => return Self::of(agent, fates),
            Some(_) => {
                authority
                    .tools
                    .get_or_insert_default()
                    .push(Power::Bash.name().to_owned());
                authority.authorization_mode = Some(AuthorizationMode::AskForApproval);
                let detail = "a session cannot enforce the shell's patterns, so each call asks";
                let fate = FieldFate::new("$default", Disposition::Mapped, detail);
                translated.push(
                    fate.because(Cause::AsksFirst)
                        .about(["a session cannot enforce the shell's patterns"]),
                );
            }
            None => {}
        }
        fates.extend(translated);
        authority
    }

    fn new(agent: &Agent, keeps_commands: bool, fates: &mut Vec<FieldFate>) -> Self {
        let mut restrictions: Vec<_> = agent.restrictions.iter().collect();
        // Lists come first, since the other limits subtract from them.
        restrictions.sort_by_key(|found| !matches!(found.limit, Limit::Only(_)));
        let mut remaining = Remaining::everything(agent.format.importer(), keeps_commands);
        let is_native = agent.format.tool().is_none();
        for restriction in restrictions {
            match &restriction.limit {
                Limit::Only(names) if is_native => remaining.keep_only_native(names),
                _ if is_native => drop(remaining.apply(restriction)),
                _ => record(fates, agent, restriction, remaining.apply(restriction)),
            }
        }
        fates.extend(remaining.allow_reading_for_edits());
        let mut authority = remaining.finish();
        // An agent that starts with a skill's text can use that skill, whatever else it is denied.
        if let Some(skills) = &mut authority.skills {
            extend_unique(skills, agent.preloaded_skills().iter().cloned());
        }
        if let Some(tools) = &authority.tools {
            for fate in fates
                .iter_mut()
                .filter(|fate| fate.target_field == Some("tools"))
            {
                fate.mapped_value = Some(Box::new(tools.as_slice().into()));
            }
        }
        authority
    }

    pub fn asks(&self) -> bool {
        self.authorization_mode == Some(AuthorizationMode::AskForApproval)
    }
}

/// Keeps one fate a field, however many limits it sets.
fn record(
    fates: &mut Vec<FieldFate>,
    agent: &Agent,
    restriction: &Restriction,
    outcome: FieldFate,
) {
    if let Some(earlier) = fates
        .iter_mut()
        .find(|fate| fate.source_field == restriction.key)
    {
        if !earlier.detail.contains(&*outcome.detail) {
            earlier.detail = message![&earlier.detail, "; ", outcome.detail];
        }
        if outcome
            .cause
            .is_some_and(|cause| earlier.cause.is_none_or(|it| cause < it))
        {
            (earlier.cause, earlier.effect) = (outcome.cause, outcome.effect);
            earlier.subjects = outcome.subjects;
        }
        return;
    }
    let mut fate = FieldFate {
        source_field: restriction.key.clone().into(),
        ..outcome
    };
    if !restriction.is_read && fate.disposition == Disposition::Mapped {
        let tool = agent.format.title();
        fate.detail = message![
            tool,
            " ignores this, but it was meant as a limit: ",
            &fate.detail
        ];
        fate = fate
            .because(Cause::IgnoredLimitKept)
            .about([&restriction.key]);
    }
    if matches!(restriction.meaning, Meaning::Allowlist | Meaning::DenyList) {
        let written = restriction.written.as_array().into_iter().flatten();
        let shown: Vec<_> = written
            .filter_map(|name| name.as_str().map(names::shown))
            .collect();
        fate = fate.was(shown);
    }
    fates.push(fate);
}

/// The servers that these tools belong to.
pub(super) fn servers_of(tools: &[String]) -> impl Iterator<Item = String> {
    tools
        .iter()
        .filter_map(|tool| Some(split_mcp_name(tool)?.0.to_owned()))
}

pub(super) fn extend_unique<T: Clone + Eq + Hash>(
    list: &mut Vec<T>,
    items: impl IntoIterator<Item = T>,
) {
    let mut present: HashSet<T> = list.iter().cloned().collect();
    list.extend(
        items
            .into_iter()
            .filter(|item| present.insert(item.clone())),
    );
}

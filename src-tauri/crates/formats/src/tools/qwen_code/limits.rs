//! What Qwen Code makes of an agent's restrictions.

use crate::agent::Limit;
use crate::foreign::limits::{self, enforced, unenforced};
use crate::foreign::vocabulary::Meaning;
use crate::foreign::{Field, ParsedAgent, names};

pub(super) fn of_field(agent: &ParsedAgent<'_>, field: &Field) -> Vec<(Limit, bool)> {
    let found = match (field.meaning, field.key.as_str()) {
        (Meaning::Special, "executor") => limits::unclear(),
        (Meaning::Special, _) => approval_mode(&limits::word_of(&field.value)),
        (Meaning::DenyList, _) => deny_list(agent, field),
        _ => limits::usual(agent, field),
    };
    let holds = |limit: &Limit| match limit {
        // An empty list is every tool.
        Limit::Only(names) if names.is_empty() => false,
        // Another program runs the agent, with tools of its own.
        Limit::Only(_) | Limit::Except(_) => !has_executor(agent),
        // A parent in `auto-edit` or `yolo` overrides the agent's mode.
        Limit::ReadOnly => false,
        _ => true,
    };
    let with_exceptions = |(limit, is_enforced)| {
        let is_enforced = is_enforced && holds(&limit);
        (limit, is_enforced)
    };
    found.into_iter().map(with_exceptions).collect()
}

pub(super) fn has_executor(agent: &ParsedAgent<'_>) -> bool {
    agent.fields.iter().any(|field| field.key == "executor")
}

fn approval_mode(word: &str) -> Vec<(Limit, bool)> {
    match word {
        "plan" => enforced([Limit::ReadOnly]),
        // `auto-edit` still asks before a command.
        "default" | "auto-edit" | "bubble" => enforced([Limit::Asks]),
        "auto" | "yolo" | "null" | "" => Vec::new(),
        _ => limits::unclear(),
    }
}

/// A name with a pattern matches no tool, so it denies nothing.
fn deny_list(agent: &ParsedAgent<'_>, field: &Field) -> Vec<(Limit, bool)> {
    let Some(listed) = agent.tool_names(field) else {
        return limits::unclear();
    };
    let except = |with_pattern: bool| {
        let tools = listed.iter().map(|name| names::without_pattern(name));
        let tools: Vec<_> = tools
            .filter(|tool| tool.1 == with_pattern)
            .map(|tool| tool.0.to_owned())
            .collect();
        (!tools.is_empty()).then_some(Limit::Except(tools))
    };
    [enforced(except(false)), unenforced(except(true))].concat()
}

//! A shell that is allowed for some commands only.

use crate::foreign::names;
use crate::foreign::rules::Action;
use crate::foreign::vocabulary::{Power, Vocabulary};
use crate::risk::secrets;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Commands {
    /// What happens to a command that no rule matches.
    pub others: Action,
    /// Patterns in which `*` is any text. The last that matches wins.
    pub rules: Vec<(String, Action)>,
    /// False when the agent's own tool gives it the whole shell all the same.
    pub is_enforced: bool,
}

impl Commands {
    /// From a list of tools with names such as `Bash(git:*)`. `None` unless the shell is listed only so.
    pub(super) fn of_list(vocabulary: &Vocabulary, listed: &[String]) -> Option<Self> {
        let mut rules = Vec::new();
        for name in listed.iter().filter(|name| is_shell(vocabulary, name)) {
            let (_, patterns) = name.strip_suffix(')')?.split_once('(')?;
            for pattern in patterns.split(',').map(str::trim) {
                // `git:*` is the older spelling of `git *`.
                let prefix = pattern.strip_suffix(":*");
                let pattern = prefix.map_or(pattern.to_owned(), |it| format!("{it} *"));
                if matches!(pattern.trim(), "" | "*") {
                    return None;
                }
                rules.push((pattern, Action::Allow));
            }
        }
        let is_shell_listed = !rules.is_empty();
        rules.retain(|(pattern, _)| !secrets::holds_secret(pattern));
        is_shell_listed.then_some(Self {
            others: Action::Deny,
            rules,
            is_enforced: false,
        })
    }
}

/// Whether `name` is the shell, with or without a pattern.
pub(super) fn is_shell(vocabulary: &Vocabulary, name: &str) -> bool {
    let tool = vocabulary.tool(names::without_pattern(name).0);
    tool.is_some_and(|tool| tool.grants == [Power::Bash])
}

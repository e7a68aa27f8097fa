//! Which of Rolecall's tools a deny list is meant to withhold. When in doubt, it withholds.

use std::collections::{BTreeSet, HashMap};
use std::iter;

use crate::authority::split_mcp_name;
use crate::foreign::names::wildcard;
use crate::foreign::patterns::{Patterns, has_wildcard};
use crate::foreign::vocabulary::{Power, Vocabulary};
use crate::format::Tool;

#[derive(Default)]
pub(super) struct Denial<'a> {
    powers: BTreeSet<Power>,
    /// The patterns as they are written.
    written: Patterns<'a>,
    /// The patterns for the tools of each MCP server that is named exactly.
    by_server: HashMap<&'a str, Patterns<'a>>,
    /// The servers and the tools of the patterns with a wildcard in the server's name.
    wildcard_servers: Patterns<'a>,
    their_tools: Patterns<'a>,
    /// A pattern that names no server may still match some tool of any.
    may_touch_any_server: bool,
}

impl<'a> Denial<'a> {
    /// `patterns` are in the names of `vocabulary`.
    pub fn new(vocabulary: &Vocabulary, patterns: &'a [String]) -> Self {
        let mut denial = Self::default();
        for pattern in patterns {
            denial.written.insert(pattern);
            for word in with_words_in(pattern) {
                denial.powers.extend(powers_named(vocabulary, word));
            }
            match vocabulary.mcp_tool(pattern) {
                Some((server, tool)) if has_wildcard(server) => {
                    denial.wildcard_servers.insert(server);
                    denial.their_tools.insert(tool);
                }
                Some((server, tool)) => denial.by_server.entry(server).or_default().insert(tool),
                None => denial.may_touch_any_server |= pattern.contains('*'),
            }
        }
        denial
    }

    /// Whether the list names `tool`, or part of it when it is a whole server.
    pub fn names(&self, tool: &str) -> bool {
        match tool.parse::<Power>() {
            Ok(power) => self.powers.contains(&power) || self.written.matches(tool),
            Err(_) => self.written.may_match(tool) || self.overlaps_server_tool(tool),
        }
    }

    fn overlaps_server_tool(&self, tool: &str) -> bool {
        let Some((server, name)) = split_mcp_name(tool) else {
            return false;
        };
        let overlaps = |tools: &Patterns<'_>| name.is_none_or(|name| tools.may_match(name));
        self.by_server.get(server).is_some_and(overlaps)
            || (self.wildcard_servers.may_match(server) && overlaps(&self.their_tools))
            || (self.may_touch_any_server && name.is_none())
    }
}

/// `pattern`, and the names inside it when it was typed as `“Bash”` or `Write;Edit`.
fn with_words_in(pattern: &str) -> impl Iterator<Item = &str> {
    let parts = pattern.split(|c: char| !c.is_alphanumeric() && !"_-*?/.:".contains(c));
    let words = parts.filter(move |part| *part != pattern && part.starts_with(char::is_alphabetic));
    iter::once(pattern).chain(words)
}

/// The powers that denying `pattern` is meant to withhold. People borrow other tools' names, so those count
/// when the agent's own tool has no match.
fn powers_named(own: &Vocabulary, pattern: &str) -> Vec<Power> {
    /// Denying the first is meant to withhold the second too.
    const IMPLIED: [(Power, Power); 3] = [
        (Power::Bash, Power::PowerShell),
        (Power::Find, Power::Ls),
        (Power::Read, Power::Ls),
    ];

    let pattern = pattern.to_ascii_lowercase();
    let is_literal = !has_wildcard(&pattern);
    let matches = |spelling: &&str| {
        if is_literal {
            spelling.eq_ignore_ascii_case(&pattern)
        } else {
            wildcard(&pattern, &spelling.to_ascii_lowercase())
        }
    };
    let others = Tool::all().map(|tool| &tool.profile().vocabulary);
    for tools in iter::once(own.tools).chain(others.map(|it| it.tools)) {
        let named: Vec<_> = tools
            .iter()
            .filter(|tool| tool.spellings.iter().any(matches))
            .collect();
        if named.is_empty() {
            continue;
        }
        let mut powers: Vec<_> = named.iter().flat_map(|tool| tool.grants).copied().collect();
        for (denied, implied) in IMPLIED {
            powers.extend(powers.contains(&denied).then_some(implied));
        }
        return powers;
    }
    Vec::new()
}

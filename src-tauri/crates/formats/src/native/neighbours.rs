//! Other tools load `.agents/agents` too, with keys of their own.

use super::fields::UNKNOWN_FIELD;
use crate::diagnostic::Diagnostic;
use crate::format::Format;
use crate::source::{self, Position};
use crate::summary::Summary;
use crate::{frontmatter, risk};

/// Each such tool, with the keys that only its files have there.
const NEIGHBOURS: [(&str, &[&str]); 2] = [
    (
        "Antigravity",
        &[
            "mainAgent",
            "subagent",
            "commandExecutionPolicy",
            "inheritMcp",
        ],
    ),
    ("Kimi Code", &["disallowedTools", "whenToUse"]),
];

/// For a file in that folder with such a key, says whose it is in place of advice that would break it there.
pub fn explain(summary: &mut Summary, text: &str) {
    // A file with a `schemaVersion` is surely meant for Rolecall.
    if summary.format != Format::Pi || summary.is_valid() {
        return;
    }
    let Ok(sections) = frontmatter::split(text) else {
        return;
    };
    let start = sections.header.start;
    let found = NEIGHBOURS.iter().find_map(|&(tool, keys)| {
        source::lines(&text[sections.header.clone()]).find_map(|line| {
            let key = line.text.split_once(':')?.0.trim_end();
            keys.contains(&key)
                .then_some((tool, key, start + line.span.start))
        })
    });
    let Some((tool, key, offset)) = found else {
        return;
    };
    let message = format!(
        "`{key}` is {tool}'s key: this is an agent for {tool}, which reads this folder too"
    );
    let hint = format!(
        "leave it as it is if you use {tool}; Rolecall cannot apply its settings, so it does not run it"
    );
    let problem = Diagnostic::new(&UNKNOWN_FIELD, message).with_hint(hint);
    summary
        .diagnostics
        .retain(|found| risk::Risk::of(found).is_some());
    summary
        .diagnostics
        .insert(0, problem.at(Position::of(text, offset)));
}

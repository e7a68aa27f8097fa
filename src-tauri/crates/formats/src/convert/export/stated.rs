//! The limits that a target cannot enforce, put to the agent in words.

use super::Held;
use super::authority::SPAWNING;
use crate::convert::gain::{EVERY_SERVER, EVERY_SKILL, NO_APPROVAL};
use crate::foreign::rules::Action;
use crate::foreign::vocabulary::Power;

const OPENING: &str =
    "\n\n## Limits\n\nYou may have more tools than this job allows. Keep to these limits:\n";

/// `instructions` without the limits that a conversion added at their end.
pub fn without_stated_limits(instructions: &str) -> &str {
    let is_list = |rest: &str| rest.trim().lines().all(|line| line.starts_with("- "));
    match memchr::memmem::rfind(instructions.as_bytes(), OPENING.as_bytes()) {
        Some(start) if is_list(&instructions[start + OPENING.len()..]) => &instructions[..start],
        _ => instructions,
    }
}

/// The section to append, unless none of the `gains` is something that the agent can refrain from.
pub(super) fn section(gains: &[String], held: &Held<'_>) -> Option<String> {
    let has = |gain: &str| gains.iter().any(|it| it == gain);
    let gained = |power: Power| has(power.name());
    let fixed = [
        (gained(Power::Read), "Do not read files."),
        (gained(Power::Grep), "Do not search inside files."),
        (gained(Power::Find), "Do not search for files."),
        (gained(Power::Ls), "Do not list folders."),
        (gained(Power::Write), "Do not create files."),
        (gained(Power::Edit), "Do not change or delete files."),
        (gained(Power::WebFetch), "Do not fetch web pages."),
        (gained(Power::WebSearch), "Do not search the web."),
        (has(SPAWNING), "Do not start other agents."),
        (
            has(NO_APPROVAL),
            "Ask before you change a file, run a command or use the network.",
        ),
    ];
    let mut limits = Vec::from_iter(gained(Power::Bash).then(|| shell(held)));
    limits.extend(fixed.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
    if has(EVERY_SERVER) {
        let tools = held.server_tools.iter().map(|&(server, tool)| match tool {
            "*" => server.to_owned(),
            _ => format!("{server}/{tool}"),
        });
        limits.push(none_but("Use no MCP tools", tools));
    }
    if has(EVERY_SKILL) {
        limits.push(none_but("Load no skills", held.skills.iter().cloned()));
    }
    let list: String = limits.iter().map(|limit| format!("\n- {limit}")).collect();
    (!limits.is_empty()).then(|| format!("{OPENING}{list}"))
}

fn shell(held: &Held<'_>) -> String {
    // Some tools read and search only through their shell.
    let none = if held.powers.iter().any(|power| power.only_reads()) {
        "Apart from reading and searching files, run no shell commands"
    } else {
        "Run no shell commands"
    };
    let Some(commands) = held.commands else {
        return format!("{none}.");
    };
    let patterns = |is_denied: bool| {
        let rules = commands.rules.iter();
        let chosen = rules.filter(move |(_, action)| (*action == Action::Deny) == is_denied);
        chosen.map(|(pattern, _)| pattern.clone())
    };
    let allowed = (commands.others == Action::Deny).then(|| none_but(none, patterns(false)));
    let denied = quoted(patterns(true)).map(|list| format!("Never run {list}."));
    let sentences: Vec<_> = allowed.into_iter().chain(denied).collect();
    if sentences.is_empty() {
        return "Ask before you run a shell command.".to_owned();
    }
    sentences.join(" ")
}

fn none_but(rule: &str, exceptions: impl Iterator<Item = String>) -> String {
    match quoted(exceptions) {
        Some(list) => format!("{rule} except {list}."),
        None => format!("{rule}."),
    }
}

fn quoted(items: impl Iterator<Item = String>) -> Option<String> {
    let on_one_line = |item: String| format!("`{}`", item.replace(['\n', '\r'], " "));
    let items: Vec<_> = items.map(on_one_line).collect();
    (!items.is_empty()).then(|| items.join(", "))
}

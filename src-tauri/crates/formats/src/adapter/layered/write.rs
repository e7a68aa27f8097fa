//! An agent's authority as `permission` rules.

use std::iter;

use serde_json::{Map, Value};

use crate::convert::export::{APPROVAL_KEY, Selection, SkillList, Writer};
use crate::convert::gain::NO_APPROVAL;
use crate::convert::{Authority, Cause, Commands, FieldFate};
use crate::definition::AuthorizationMode;
use crate::foreign::rules::{Action, READ_SAFEGUARDS, TOOLS};
use crate::foreign::vocabulary::{Power, ToolName};

const KEY: &str = "permission";
/// Matches the tools of every MCP server, which are called `server_tool`.
const SERVER_TOOLS: &str = "*_*";

pub(super) fn authority(writer: &mut Writer<'_>) {
    // Approval is asked tool by tool, so asking takes a list of rules too.
    if writer.held.is_unlimited() && !writer.authority.asks() {
        writer.account_for_approval(true);
    } else {
        let selection = writer.select_tools();
        writer.set(KEY, rules(writer.authority, &selection));
        let caveat = "all else is denied; these rules come after the user's own, and override them";
        writer.account_for_tools(KEY, &selection, caveat, SkillList::ByName);
        if selection.needs_approval() {
            account_for_approval(writer);
        } else {
            writer.account_for_approval(false);
        }
    }
    // As a mere subagent, `run --agent` would pass it over for the unrestricted default.
    writer.set("mode", "all");
}

/// Everything starts allowed and the last match wins, so everything is denied first.
fn rules(authority: &Authority, selection: &Selection<'_>) -> Value {
    // An agent's rules come after the user's, so an `allow` would switch off every approval of theirs.
    let is_yolo = authority.authorization_mode == Some(AuthorizationMode::Yolo);
    let mut rules = Map::from_iter([("*".to_owned(), "deny".into())]);
    for tool in &selection.tools {
        let rule = if tool.grants.contains(&Power::Read) {
            iter::once(("*", "allow")).chain(READ_SAFEGUARDS).collect()
        } else if let Some(commands) = authority
            .commands
            .as_ref()
            .filter(|_| tool.grants == [Power::Bash])
        {
            command_rules(commands)
        } else if !is_yolo && tool.powers().any(Power::needs_approval) {
            "ask".into()
        } else {
            "allow".into()
        };
        rules.insert(tool.name().to_owned(), rule);
    }
    let skills = authority
        .skills
        .iter()
        .flatten()
        .filter(|skill| !skill.contains(['*', '?']));
    let allowed: Vec<_> = skills.map(|skill| (skill.as_str(), "allow")).collect();
    if !allowed.is_empty() && !selection.tools.is_empty() {
        rules.insert(
            "skill".to_owned(),
            iter::once(("*", "deny")).chain(allowed).collect(),
        );
    }
    // Agents of one name are merged key by key, so a namesake's rule survives unless its key is set here.
    for key in TOOLS.iter().map(ToolName::name).chain([SERVER_TOOLS]) {
        rules.entry(key).or_insert("deny".into());
    }
    rules.into()
}

/// An allowed command asks, as a whole shell does, so that it overrides none of the user's approvals.
fn command_rules(commands: &Commands) -> Value {
    let word = |action| {
        if action == Action::Deny {
            "deny"
        } else {
            "ask"
        }
    };
    let rules = commands
        .rules
        .iter()
        .map(|(pattern, action)| (pattern.as_str(), word(*action)));
    iter::once(("*", word(commands.others)))
        .chain(rules)
        .collect()
}

/// Accounts for the `ask` or `allow` that [`rules`] gave the tools that do more than read.
fn account_for_approval(writer: &mut Writer<'_>) {
    const ASKS: &str = "each tool that does more than read asks";

    match writer.authority.authorization_mode {
        Some(AuthorizationMode::Yolo) => {
            writer.gain(
                APPROVAL_KEY,
                vec![format!("{NO_APPROVAL} where your own rules ask")],
            );
        }
        Some(AuthorizationMode::AskForApproval) => {
            writer.record(FieldFate::mapped(APPROVAL_KEY, KEY, ASKS))
        }
        None => {
            let detail = format!("{ASKS}, since an `allow` would override your own rules");
            writer.record(FieldFate::mapped("$default", KEY, detail).because(Cause::AsksFirst));
        }
    }
}

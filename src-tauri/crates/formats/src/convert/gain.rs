//! What one definition may do that another may not.

use crate::definition::{AuthorizationMode, Capability, Definition, Workspace};
use crate::foreign::dialect::Power;
use crate::tools;

pub(super) const EVERY_TOOL: &str = "every tool";
pub(super) const EVERY_SKILL: &str = "every skill";
pub(super) const EVERY_SERVER: &str = "every MCP server";
pub(super) const NO_APPROVAL: &str = "acting without approval";

/// The authority that `after` has and `before` lacks, each in words. Empty when it is no wider.
pub fn gains(before: &Definition, after: &Definition) -> Vec<String> {
    let mut gains = Vec::new();
    let mut compare =
        |before: Option<Vec<&str>>, after: Option<Vec<&str>>, everything: &str, noun: &str| {
            let Some(before) = before else { return };
            let Some(after) = after else {
                return gains.push(everything.to_owned());
            };
            let is_held = |item: &&str| {
                before
                    .iter()
                    .any(|held| held == item || noun.is_empty() && tools::covers(held, item))
            };
            gains.extend(
                after
                    .into_iter()
                    .filter(|item| !is_held(item))
                    .map(|item| format!("{noun}{item}")),
            );
        };
    compare(names(&before.tools), names(&after.tools), EVERY_TOOL, "");
    compare(
        names(&before.skills),
        names(&after.skills),
        EVERY_SKILL,
        "skill ",
    );
    compare(
        names(&before.mcp_servers),
        names(&after.mcp_servers),
        EVERY_SERVER,
        "MCP server ",
    );
    compare(
        capabilities(before),
        capabilities(after),
        "every session capability",
        "",
    );

    if asks(before) && !asks(after) && has_tools_that_ask(after) {
        gains.push(NO_APPROVAL.to_owned());
    }
    let is_isolated =
        |definition: &Definition| definition.workspace == Some(Workspace::NewWorktree);
    if is_isolated(before) && !is_isolated(after) {
        gains.push(OUTSIDE_WORKTREE.to_owned());
    }
    gains
}

pub(super) const OUTSIDE_WORKTREE: &str = "working outside a worktree";

pub(super) fn asks(definition: &Definition) -> bool {
    definition.authorization_mode == Some(AuthorizationMode::AskForApproval)
}

fn has_tools_that_ask(definition: &Definition) -> bool {
    let asks =
        |tool: &String| Power::of(tools::canonical(tool)).is_none_or(|power| !power.only_reads());
    definition
        .tools
        .as_ref()
        .is_none_or(|tools| tools.iter().any(asks))
}

fn names(list: &Option<Vec<String>>) -> Option<Vec<&str>> {
    Some(list.as_ref()?.iter().map(String::as_str).collect())
}

fn capabilities(definition: &Definition) -> Option<Vec<&str>> {
    Some(
        definition
            .session_capabilities
            .as_ref()?
            .iter()
            .copied()
            .map(Capability::as_str)
            .collect(),
    )
}

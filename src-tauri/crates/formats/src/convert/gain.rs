//! What one definition may do that another may not.

use std::collections::HashSet;
use std::fmt::Display;
use std::hash::Hash;

use crate::definition::{AuthorizationMode, Definition, Workspace};

pub(super) const EVERY_TOOL: &str = "every tool";
pub(super) const EVERY_SKILL: &str = "every skill";
pub(super) const EVERY_SERVER: &str = "every MCP server";
pub(crate) const NO_APPROVAL: &str = "acting without approval";

/// The authority that `after` has and `before` lacks, each in words. Empty when it is no wider.
pub fn gains(before: &Definition, after: &Definition) -> Vec<String> {
    let (tools_before, tools_after) = (before.allowlist(), after.allowlist());
    let mut gains = Vec::new();
    if before.tools.is_some() && after.tools.is_none() {
        gains.push(EVERY_TOOL.to_owned());
    }
    let new_tools = tools_after.names().iter();
    gains.extend(new_tools.filter(|tool| !tools_before.allows(tool)).cloned());
    gains.extend(added(&before.skills, &after.skills, EVERY_SKILL, "skill "));
    gains.extend(added(
        &before.mcp_servers,
        &after.mcp_servers,
        EVERY_SERVER,
        "MCP server ",
    ));
    gains.extend(added(
        &before.session_capabilities,
        &after.session_capabilities,
        "starting and messaging other agents",
        "",
    ));

    if asks(before) && !asks(after) && tools_after.needs_approval() {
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

fn asks(definition: &Definition) -> bool {
    definition.authorization_mode == Some(AuthorizationMode::AskForApproval)
}

/// The items that only `after` allows, each after `label`, or `everything` if `after` has no limit.
fn added<T: Display + Eq + Hash>(
    before: &Option<Vec<T>>,
    after: &Option<Vec<T>>,
    everything: &str,
    label: &str,
) -> Vec<String> {
    let Some(before) = before else {
        return Vec::new();
    };
    let Some(after) = after else {
        return vec![everything.to_owned()];
    };
    let before: HashSet<_> = before.iter().collect();
    let new_items = after.iter().filter(|item| !before.contains(item));
    new_items.map(|item| format!("{label}{item}")).collect()
}

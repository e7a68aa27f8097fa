//! Claude Code's names for tools.

use std::collections::BTreeSet;

use rolecall_formats::authority::{Allowlist, MCP_PREFIX, SKILL_TOOL};

use crate::offer::OWN_SERVER;

/// Rolecall's name for each tool, and Claude Code's. Its `Glob` does the work of both `find` and `ls`.
const NAMES: [(&str, &str); 10] = [
    ("read", "Read"),
    ("bash", "Bash"),
    ("edit", "Edit"),
    ("write", "Write"),
    ("grep", "Grep"),
    ("find", "Glob"),
    ("ls", "Glob"),
    ("web_fetch", "WebFetch"),
    ("web_search", "WebSearch"),
    (SKILL_TOOL, "Skill"),
];

/// Claude Code's built-in tools that `allowed` grants.
pub fn built_in(allowed: &Allowlist) -> Vec<&'static str> {
    let granted = NAMES.iter().filter(|(ours, _)| allowed.allows(ours));
    let names: BTreeSet<_> = granted.map(|(_, theirs)| *theirs).collect();
    names.into_iter().collect()
}

/// Rolecall's name for the tool that Claude Code calls `theirs`. Of two names, a granted one is preferred.
pub fn our_name(theirs: &str, allowed: &Allowlist) -> String {
    if let Some(own) = own_tool(theirs) {
        return own.to_owned();
    }
    let matching = NAMES.iter().filter(|(_, name)| *name == theirs);
    let mut ours = matching.map(|(ours, _)| *ours);
    let granted = ours.clone().find(|name| allowed.allows(name));
    granted.or(ours.next()).unwrap_or(theirs).to_owned()
}

/// The bare name, if `theirs` is one of Rolecall's own tools.
pub fn own_tool(theirs: &str) -> Option<&str> {
    theirs.strip_prefix(&mcp_tool(OWN_SERVER, ""))
}

pub fn mcp_tool(server: &str, tool: &str) -> String {
    let is_replaced = |c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '*';
    format!("{MCP_PREFIX}{server}__{tool}").replace(is_replaced, "_")
}

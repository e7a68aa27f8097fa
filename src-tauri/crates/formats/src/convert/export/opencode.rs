//! A selection of tools as OpenCode's `permission` rules.

use serde_json::{Map, Value};

use super::selection::Selection;
use crate::definition::{AuthorizationMode, Definition};
use crate::foreign::dialect::{Dialect, Power};
use crate::foreign::permission::READ_SAFEGUARDS;
use crate::format::Tool;

/// Matches the tools of every MCP server, which OpenCode calls `server_tool`.
const SERVER_TOOLS: &str = "*_*";

/// OpenCode starts from allow and lets the last match win, so everything is denied first.
pub(super) fn rules(definition: &Definition, selection: &Selection<'_>) -> Value {
    // An agent's rules come after the user's, so an `allow` would switch off every approval of theirs.
    let is_yolo = definition.authorization_mode == Some(AuthorizationMode::Yolo);
    let mut rules = Map::from_iter([("*".to_owned(), "deny".into())]);
    for tool in &selection.tools {
        let rule = if tool.grants.contains(&Power::Read) {
            std::iter::once(("*", "allow"))
                .chain(READ_SAFEGUARDS)
                .collect()
        } else if !is_yolo && tool.reach().any(Power::asks) {
            "ask".into()
        } else {
            "allow".into()
        };
        rules.insert(tool.spellings[0].to_owned(), rule);
    }
    let skills = definition
        .skills
        .iter()
        .flatten()
        .filter(|skill| !skill.contains(['*', '?']));
    let allowed: Vec<_> = skills.map(|skill| (skill.as_str(), "allow")).collect();
    if !allowed.is_empty() && !selection.tools.is_empty() {
        rules.insert(
            "skill".to_owned(),
            std::iter::once(("*", "deny")).chain(allowed).collect(),
        );
    }
    // OpenCode merges agents of one name key by key, so a namesake's rule survives unless its key is set here.
    let tools = Dialect::of(Tool::Opencode).tools.iter();
    for key in tools.map(|tool| tool.spellings[0]).chain([SERVER_TOOLS]) {
        rules.entry(key).or_insert("deny".into());
    }
    rules.into()
}

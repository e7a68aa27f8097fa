//! A role has no list of tools, only a few switches.

use serde_json::{Map, json};

use crate::convert::export::Writer;
use crate::foreign::vocabulary::Power;

pub(super) fn authority(writer: &mut Writer<'_>) {
    let held = writer.held;
    if held.is_unlimited() {
        writer.account_for_approval(true);
    } else {
        switches(writer);
        // Codex reads a role's sandbox, but runs it in its parent's.
        writer.account_for_switches(&[]);
    }
    if writer.authority.asks() {
        // The closest there is, but it gives way to the policy of the session that starts the role.
        writer.set("approval_policy", "on-request");
    }
}

fn switches(writer: &mut Writer<'_>) {
    let held = writer.held;
    if !held.can_edit() {
        writer.set("sandbox_mode", "read-only");
    }
    if !held.can(Power::WebSearch) {
        writer.set("web_search", "disabled");
    }

    // What follows are the only limits of a role that Codex applies.
    let needs_shell = held.powers.iter().any(|power| power.only_reads())
        || held.can(Power::Bash)
        || held.commands.is_some_and(|it| !it.is_enforced);
    let mut features = Map::new();
    for (feature, is_needed) in [("shell_tool", needs_shell), ("apps", held.has_every_server)] {
        if !is_needed {
            features.insert(feature.to_owned(), false.into());
        }
    }
    if !features.is_empty() {
        writer.set("features", features);
    }
    if !held.can(Power::Skills) && !writer.preloads_skills() {
        writer.set("skills", json!({"include_instructions": false}));
    }
}

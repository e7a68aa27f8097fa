//! Amplify's `AGENT.md`.

use super::fields::Fields;
use super::openwaggle::INVALID_NAME;
use crate::definition::{Definition, MAX_DESCRIPTION_LENGTH, MAX_LIST_ITEMS, MAX_MODEL_LENGTH};
use crate::diagnostic::Report;
use crate::keyword::nearest;
use crate::yaml::Node;
use crate::{contract, name};

crate::codes! {
    /// An `AGENT.md` has a key that Amplify's format does not, and it has no effect.
    IGNORED_FIELD = Warning "ignored-field";
    /// An `AGENT.md` has an unknown key that looks like a restriction. Ignoring it would run the agent with
    /// more freedom than its author meant.
    IGNORED_RESTRICTION = Error "ignored-restriction";
}

pub const KEYS: &[&str] = &[
    "name",
    "description",
    "model",
    ALLOWED_TOOLS,
    "maxIterations",
    "timeout",
    "produces",
    "consumes",
    "mutates-worktree",
];

pub(crate) const ALLOWED_TOOLS: &str = "allowed-tools";

pub(super) fn read(
    header: &Node,
    instructions: String,
    report: &mut Report<'_>,
) -> Option<Definition> {
    let mut fields = Fields::new("the frontmatter", header, report)?;
    fields.require(&["name", "description"]);
    check_unknown_keys(&mut fields);
    let name = usable_name(&mut fields).unwrap_or_default();
    let description = fields
        .text("description", MAX_DESCRIPTION_LENGTH)
        .unwrap_or_default();
    let tools = fields.texts(ALLOWED_TOOLS, MAX_LIST_ITEMS);
    Some(Definition {
        model: fields.text("model", MAX_MODEL_LENGTH),
        max_iterations: fields.integer("maxIterations", 1),
        timeout: fields.integer("timeout", 1),
        produces: contract::read::produces(&mut fields, tools.as_deref()),
        consumes: contract::read::consumes(&mut fields),
        mutates_worktree: fields.flag("mutates-worktree"),
        tools,
        ..Definition::new(name, description, instructions)
    })
}

/// For the mappings inside the frontmatter, none of whose keys restricts anything.
pub(crate) fn warn_of_unknown<'a>(fields: &mut Fields<'a, '_>, known: &'a [&'a str]) {
    for entry in fields.unknown(known) {
        fields.report_unknown(&IGNORED_FIELD, entry, known);
    }
}

fn check_unknown_keys(fields: &mut Fields<'_, '_>) {
    for entry in fields.unknown(KEYS) {
        let Some(hint) = restriction_hint(&entry.key) else {
            fields.report_unknown(&IGNORED_FIELD, entry, KEYS);
            continue;
        };
        let message = format!(
            "`{}` is not an Amplify key, so it would restrict nothing",
            entry.key
        );
        fields
            .report
            .add(&IGNORED_RESTRICTION, entry.key_span.start, message, hint);
    }
}

/// What to write instead of `key`, when it was plainly meant to limit the agent.
fn restriction_hint(key: &str) -> Option<&'static str> {
    const LIST_TOOLS: &str = "list the tools that it may use under `allowed-tools`";

    let letters = key
        .to_lowercase()
        .replace(|c: char| !c.is_alphanumeric(), "");
    Some(match letters.as_str() {
        "maxiterations" | "maxturns" | "maxsteps" => "write `maxIterations`",
        "timeout" | "timeoutms" | "timeoutmins" => "write `timeout`, in milliseconds",
        "mutatesworktree" => "write `mutates-worktree`",
        "skills" | "mcpservers" | "sessioncapabilities" | "authorizationmode" | "workspace" => {
            "remove it, or write the agent in `.openwaggle/agents` with `schemaVersion: 1`, where this key works"
        }
        "tool" | "allow" | "deny" | "readonly" | "sandbox" | "sandboxmode" => LIST_TOOLS,
        _ if letters.ends_with("tools") || letters.starts_with("permission") => LIST_TOOLS,
        _ if nearest(key, [ALLOWED_TOOLS]).is_some() => LIST_TOOLS,
        _ => return None,
    })
}

/// Amplify takes any text as a name, but it also names the agent's folder.
fn usable_name(fields: &mut Fields<'_, '_>) -> Option<String> {
    let name = fields.text("name", name::MAX_LENGTH)?;
    if name.contains(|c: char| c.is_control() || "/\\:".contains(c))
        || name.chars().all(|c| c == '.')
    {
        let hint = format!(
            "write `name: {}`",
            name::derive(&name).as_deref().unwrap_or("my-agent")
        );
        let message = "invalid name: it must be usable as the name of a folder";
        fields
            .report
            .add(&INVALID_NAME, fields.get("name")?.span.start, message, hint);
    }
    Some(name)
}

#[cfg(test)]
mod tests;

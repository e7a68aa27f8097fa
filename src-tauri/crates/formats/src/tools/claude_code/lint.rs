//! What Claude Code refuses or ignores in a field.

use super::early_end;
use crate::foreign::lint::Lint;
use crate::foreign::vocabulary::Meaning;
use crate::foreign::{Field, IGNORED_TOOL, UNENFORCED_RESTRICTION, names};

/// Names that Claude Code once had, with what took their place.
const RETIRED_TOOLS: [(&str, &str); 3] = [
    ("LS", "Glob"),
    ("MultiEdit", "Edit"),
    ("NotebookRead", "Read"),
];

pub(super) fn check_field(lint: &mut Lint<'_, '_>, field: &Field) {
    if let Some(offset) = early_end(lint.report.text(), field.span.clone()) {
        lint.refuse(
            offset,
            "it ends the frontmatter at this `---`",
            "use fewer dashes",
        );
    }
    let agent = lint.agent;
    let listed = || agent.tool_names(field).unwrap_or_default();
    let is_reserved = |name: &str| name.starts_with('-') || name.contains(':');
    match field.meaning {
        Meaning::Name if field.text().is_some_and(is_reserved) => {
            lint.refuse(
                field.span.start,
                "the name begins with `-` or holds `:`",
                "rename the agent",
            );
        }
        Meaning::Allowlist if field.is_read => listed()
            .iter()
            .for_each(|name| allowed_tool(lint, field, name)),
        Meaning::DenyList if field.is_read => deny_list(lint, field, &listed()),
        _ => {}
    }
}

fn allowed_tool(lint: &mut Lint<'_, '_>, field: &Field, written: &str) {
    let (name, has_pattern) = names::without_pattern(written);
    if has_pattern {
        let hint = format!("the agent gets all of {name}: guard it with a PreToolUse hook");
        return lint.unenforced(
            lint.offset(field, name),
            &format!("the pattern in `{written}`"),
            &hint,
        );
    }
    let vocabulary = lint.agent.vocabulary();
    if vocabulary.tool(name).is_some() {
        return;
    }
    // Claude Code gains tools with each release, so only a name that is surely wrong is reported.
    let successor = RETIRED_TOOLS
        .iter()
        .find(|(old, _)| *old == name)
        .map(|&(_, new)| new);
    let in_another_case = || {
        vocabulary
            .tool_names()
            .find(|known| known.eq_ignore_ascii_case(name))
    };
    if let Some(meant) = successor.or_else(in_another_case) {
        let message = format!("Claude Code has no tool called `{name}`");
        let offset = lint.offset(field, name);
        lint.report
            .add(&IGNORED_TOOL, offset, message, format!("write `{meant}`"));
    }
}

fn deny_list(lint: &mut Lint<'_, '_>, field: &Field, listed: &[String]) {
    let denies = |tool: &str| {
        listed
            .iter()
            .any(|name| names::without_pattern(name).0 == tool)
    };
    if denies("*") {
        return lint.unenforced(
            field.span.start,
            "`*` in a deny list",
            "write `tools: []` to allow nothing",
        );
    }
    let leaves_a_shell = !denies("PowerShell") || !denies("Monitor");
    if denies("Bash") && leaves_a_shell && lint.agent.field(Meaning::Allowlist).is_none() {
        let message = "`Bash` is denied, but `PowerShell` and `Monitor` run commands too";
        let hint = "deny all three, or list what is allowed under `tools`";
        let offset = lint.offset(field, "Bash");
        lint.report
            .add(&UNENFORCED_RESTRICTION, offset, message, hint);
    }
}

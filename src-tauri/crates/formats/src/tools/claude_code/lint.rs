//! What Claude Code refuses or ignores in a field.

use super::early_end;
use crate::authority::MCP_PREFIX;
use crate::foreign::lint::Lint;
use crate::foreign::shape::Shape::{self, *};
use crate::foreign::vocabulary::Meaning;
use crate::foreign::{Field, IGNORED_TOOL, UNENFORCED_RESTRICTION, names};
use crate::keyword;
use crate::semantics::Mentioned;

/// A value of another shape is dropped, and the agent loads without it. So is an unknown `color`, harmlessly.
const SHAPES: &[(&str, Shape)] = &[
    ("isolation", OneOf(&["worktree", "remote"])),
    ("memory", OneOf(&["user", "project", "local"])),
    ("model", Text),
    (
        "permissionMode",
        OneOf(&[
            "default",
            "manual",
            "plan",
            "dontAsk",
            "acceptEdits",
            "auto",
            "bypassPermissions",
        ]),
    ),
];

const MAX_NAME_LENGTH: usize = 256;

/// The skills that come with Claude Code.
const BUNDLED_SKILLS: &[&str] = &[
    "batch",
    "claude-api",
    "code-review",
    "dataviz",
    "debug",
    "deep-research",
    "doctor",
    "fewer-permission-prompts",
    "loop",
    "plugin-authoring",
    "run",
    "run-skill-generator",
    "simplify",
    "update-config",
    "verify",
    "workflow-authoring",
];

/// Names that Claude Code once had, with what took their place.
const RETIRED_TOOLS: [(&str, &str); 3] = [
    ("LS", "Glob"),
    ("MultiEdit", "Edit"),
    ("NotebookRead", "Read"),
];

pub(super) fn check_field(lint: &mut Lint<'_, '_>, field: &Field) {
    dashes(lint, field);
    if let Some(expected) = field.misfit(SHAPES) {
        return lint.ignored_value(field, &expected);
    }
    let (agent, at) = (lint.agent, field.span.start);
    let listed = || agent.tool_names(field).unwrap_or_default();
    let text = field.text().unwrap_or_default();
    match field.meaning {
        _ if !field.is_read => {}
        Meaning::Name if text.starts_with('-') || text.contains(':') => {
            lint.refuse(
                at,
                "the name begins with `-` or holds `:`",
                "rename the agent",
            );
        }
        Meaning::Name if text.chars().count() > MAX_NAME_LENGTH => {
            lint.refuse(
                at,
                &format!("the name has over {MAX_NAME_LENGTH} characters"),
                "shorten it",
            );
        }
        Meaning::Hooks if !field.value.is_object() && !field.value.is_null() => {
            lint.refuse(
                at,
                "`hooks` is not a mapping of events to hooks",
                "correct it, or remove it",
            );
        }
        Meaning::TurnBudget if !Count.fits(&field.value) && text.parse::<u32>().is_err() => {
            lint.ignored_value(field, "a whole number above zero");
        }
        Meaning::Effort if !field.value.is_number() => effort(lint, field),
        Meaning::Model => model(lint, field, text),
        Meaning::Allowlist => allowlist(lint, field, &listed()),
        Meaning::DenyList => deny_list(lint, field, &listed()),
        Meaning::PreloadedSkills => skills(lint, field, &listed()),
        _ => lint.misspelt_key(field),
    }
}

/// What is left of the header above three dashes loads, if it is whole and names and describes the agent.
fn dashes(lint: &mut Lint<'_, '_>, field: &Field) {
    let text = lint.report.text();
    let Some(offset) = early_end(text, field.span.clone()).filter(|_| field.is_read) else {
        return;
    };
    let value = text[field.span.start..offset]
        .split_once(':')
        .map_or("", |(_, value)| value.trim());
    let is_cut_off = |meaning| lint.agent.field(meaning).is_some_and(|it| !it.is_read);
    if value.starts_with(['"', '\''])
        || is_cut_off(Meaning::Name)
        || is_cut_off(Meaning::Description)
    {
        lint.refuse(
            offset,
            "it ends the frontmatter at this `---`",
            "use fewer dashes",
        );
    } else {
        lint.ignored(
            offset,
            "the frontmatter from this `---` on",
            "use fewer dashes",
        );
    }
}

fn effort(lint: &mut Lint<'_, '_>, field: &Field) {
    let efforts = lint.agent.vocabulary().efforts;
    let word = field.text().unwrap_or_default().to_lowercase();
    if !efforts.contains(&&*word) {
        lint.ignored_value(field, &OneOf(efforts).describe());
    }
}

/// A gateway can serve a model of any name, so only a name that is surely a slip is reported.
fn model(lint: &mut Lint<'_, '_>, field: &Field, written: &str) {
    let vocabulary = lint.agent.vocabulary();
    if vocabulary.alias(written).is_some() || written.eq_ignore_ascii_case("inherit") {
        return;
    }
    let words = || {
        vocabulary
            .aliases
            .iter()
            .map(|&(alias, _)| alias)
            .chain(["inherit"])
    };
    let meant = if written.contains(' ') {
        words().find(|word| written.to_lowercase().contains(word))
    } else {
        keyword::nearest(written, words())
    };
    if let Some(meant) = meant {
        let cause = format!("there is no model called `{written}`");
        lint.fail_to_start(
            field.span.start,
            &cause,
            &format!("did you mean `{meant}`?"),
        );
    }
}

fn skills(lint: &mut Lint<'_, '_>, field: &Field, listed: &[String]) {
    // A name with a colon is a plugin's.
    let is_a_folder =
        |name: &&String| !name.contains(':') && !BUNDLED_SKILLS.contains(&name.as_str());
    for name in listed.iter().filter(is_a_folder) {
        lint.mention(Mentioned::Skill, field, name);
    }
}

fn allowlist(lint: &mut Lint<'_, '_>, field: &Field, listed: &[String]) {
    for name in listed {
        allowed_tool(lint, field, name);
    }
    if !listed.is_empty() && listed.iter().all(|name| is_surely_no_tool(name)) {
        let hint = "use Claude Code's own names, such as `Read` and `Bash`";
        lint.fail_to_start(field.span.start, "it has none of the listed tools", hint);
    }
}

/// Claude Code gains tools with each release, but all of its own begin with a capital.
fn is_surely_no_tool(name: &str) -> bool {
    name.starts_with(char::is_lowercase) && !name.starts_with(MCP_PREFIX)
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
    let successor = RETIRED_TOOLS
        .iter()
        .find(|(old, _)| *old == name)
        .map(|&(_, new)| new);
    let in_another_case = || {
        vocabulary
            .tool_names()
            .find(|known| known.eq_ignore_ascii_case(name))
    };
    let hint = if let Some(meant) = successor.or_else(in_another_case) {
        format!("write `{meant}`")
    } else if let Some(meant) = lint.misspelt_tool(name) {
        format!("did you mean `{meant}`?")
    } else if is_surely_no_tool(name) {
        "remove it; the tools of an MCP server are `mcp__SERVER`".to_owned()
    } else {
        return;
    };
    no_such_tool(lint, field, name, hint);
}

fn no_such_tool(lint: &mut Lint<'_, '_>, field: &Field, name: &str, hint: String) {
    let message = format!("Claude Code has no tool called `{name}`");
    let offset = lint.offset(field, name);
    lint.report.add(&IGNORED_TOOL, offset, message, hint);
}

fn deny_list(lint: &mut Lint<'_, '_>, field: &Field, listed: &[String]) {
    for written in listed {
        let (name, _) = names::without_pattern(written);
        if let Some(meant) = lint.misspelt_tool(name) {
            no_such_tool(lint, field, name, format!("did you mean `{meant}`?"));
        }
    }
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

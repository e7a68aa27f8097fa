//! Gemini CLI refuses a file with any key or tool that it does not know.

use crate::foreign::Field;
use crate::foreign::lint::Lint;
use crate::foreign::shape::Shape::{self, *};
use crate::foreign::vocabulary::Meaning;

const SHAPES: &[(&str, Shape)] = &[
    ("display_name", Text),
    ("kind", OneOf(&["local", "remote"])),
    ("max_turns", Count),
    ("mcp_servers", Map),
    ("model", Text),
    ("temperature", Number),
    ("timeout_mins", Count),
];

pub(super) fn check_field(lint: &mut Lint<'_, '_>, field: &Field) {
    let vocabulary = lint.agent.vocabulary();
    let at = field.span.start;
    if let Some(expected) = field.misfit(SHAPES) {
        return lint.refuse(
            at,
            &format!("`{}` is not {expected}", field.key),
            "correct the value",
        );
    }
    match vocabulary.meaning(&field.key) {
        None => {
            let hint = lint.suggestion(&field.key, vocabulary.keys.iter().map(|&(key, _)| key));
            lint.refuse(
                at,
                &format!("`{}` is not one of its keys", field.key),
                &hint,
            );
        }
        Some(Meaning::Name) if field.text().is_some_and(|name| !is_slug(name)) => {
            lint.refuse(
                at,
                "the name has characters that it does not allow",
                "use only a-z, 0-9, `_` and `-`",
            );
        }
        Some(Meaning::Allowlist) if !field.value.is_array() => {
            lint.refuse(
                at,
                "`tools` is not a list",
                "write it as `[read_file, glob]`",
            );
        }
        Some(Meaning::Allowlist) => unknown_tools(lint, field),
        Some(Meaning::Model) if field.text().is_some_and(is_another_makers) => {
            lint.fail_to_start(
                at,
                "the model is not one of Gemini's",
                "write `pro`, `flash` or a model's id",
            );
        }
        Some(_) => {}
    }
}

fn unknown_tools(lint: &mut Lint<'_, '_>, field: &Field) {
    let vocabulary = lint.agent.vocabulary();
    for item in field.value.as_array().into_iter().flatten() {
        let Some(name) = item.as_str() else {
            lint.refuse(
                field.span.start,
                "an item of `tools` is not a name",
                "write one name an item",
            );
            continue;
        };
        let is_free_form = name == "*" || is_mcp_name(name) || name.starts_with("discovered_tool_");
        if is_free_form || vocabulary.tool(name).is_some() {
            continue;
        }
        let hint = if name.starts_with("mcp_") {
            "write `mcp_SERVER_TOOL` or `mcp_SERVER_*`, with single underscores".to_owned()
        } else {
            lint.suggestion(name, vocabulary.tool_names())
        };
        lint.refuse(
            lint.offset(field, name),
            &format!("it has no tool called `{name}`"),
            &hint,
        );
    }
}

fn is_mcp_name(name: &str) -> bool {
    let is_part = |part: &str| {
        !part.is_empty()
            && part
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "_.:-".contains(c))
    };
    let Some(rest) = name.strip_prefix("mcp_") else {
        return false;
    };
    let parts = rest.split_once('_');
    rest == "*"
        || parts.is_some_and(|(server, tool)| is_part(server) && (tool == "*" || is_part(tool)))
}

/// What is left of a file that was copied from another tool.
fn is_another_makers(model: &str) -> bool {
    ["sonnet", "opus", "haiku", "claude-", "gpt-"]
        .iter()
        .any(|start| model.starts_with(start))
}

fn is_slug(name: &str) -> bool {
    name.bytes()
        .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-'))
}

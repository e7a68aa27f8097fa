//! Gemini CLI refuses a file with any key or tool that it does not know.

use crate::foreign::Field;
use crate::foreign::lint::Lint;
use crate::foreign::vocabulary::Meaning;

pub(super) fn check_field(lint: &mut Lint<'_, '_>, field: &Field) {
    let vocabulary = lint.agent.vocabulary();
    let at = field.span.start;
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
                "the name is not a slug",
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
        Some(_) => {}
    }
}

fn unknown_tools(lint: &mut Lint<'_, '_>, field: &Field) {
    let vocabulary = lint.agent.vocabulary();
    for name in lint.agent.tool_names(field).unwrap_or_default() {
        let is_free_form =
            name == "*" || name.starts_with("mcp_") || name.starts_with("discovered_tool_");
        if !is_free_form && vocabulary.tool(&name).is_none() {
            let hint = lint.suggestion(&name, vocabulary.tool_names());
            lint.refuse(
                lint.offset(field, &name),
                &format!("it has no tool called `{name}`"),
                &hint,
            );
        }
    }
}

fn is_slug(name: &str) -> bool {
    name.bytes()
        .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-'))
}

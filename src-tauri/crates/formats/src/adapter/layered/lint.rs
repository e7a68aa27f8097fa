//! The values that such a tool refuses, and the rules that it ignores.

use serde_json::Value;

use crate::foreign::lint::Lint;
use crate::foreign::shape::Shape::{self, *};
use crate::foreign::vocabulary::Meaning;
use crate::foreign::{Field, Origin, rules};
use crate::semantics::Mentioned;

const SHAPES: &[(&str, Shape)] = &[
    ("description", Text),
    ("disable", Flag),
    ("hidden", Flag),
    ("maxSteps", Count),
    ("model", Text),
    ("options", Map),
    ("prompt", Text),
    ("steps", Count),
    ("temperature", Number),
    ("top_p", Number),
    ("variant", Text),
];

const THEME_COLORS: [&str; 7] = [
    "primary",
    "secondary",
    "accent",
    "success",
    "warning",
    "error",
    "info",
];

pub(super) fn check_field(lint: &mut Lint<'_, '_>, field: &Field) {
    if holds_rules(field) {
        overridden_rules(lint, field);
    }
    let at = field.span.start;
    if let Some(expected) = field
        .misfit(SHAPES)
        .or_else(|| expected_instead(field).map(str::to_owned))
    {
        let hint = "correct it: one bad agent fails the whole configuration";
        return lint.refuse(at, &format!("`{}` is not {expected}", field.key), hint);
    }
    match field.key.as_str() {
        "permission" => edit_aliases(lint, field),
        "model" if !field.text().is_none_or(is_qualified_model) => {
            let hint =
                "write a model as `anthropic/claude-sonnet-5`, or remove the key to inherit one";
            lint.fail_to_start(at, "the model is not written as provider/id", hint);
        }
        "disabled" if field.value == true && lint.agent.origin == Origin::File => {
            lint.ignored(at, "`disabled` in frontmatter", "write `disable: true`");
        }
        "prompt" => {
            for path in super::configuration::prompt_files(lint.agent) {
                lint.mention(Mentioned::File, field, &path);
            }
        }
        _ => lint.misspelt_key(field),
    }
}

/// A configuration may also take the model from a variable.
fn is_qualified_model(model: &str) -> bool {
    model.contains("{env:")
        || model.contains("{file:")
        || (model.contains('/') && !model.contains(['<', ' ']))
}

pub(super) fn holds_rules(field: &Field) -> bool {
    let is_a_rule_key = matches!(field.meaning, Meaning::Permission | Meaning::ToolSwitches);
    is_a_rule_key && field.is_read && field.value.is_object()
}

/// What the field's value should be, when it is not that.
fn expected_instead(field: &Field) -> Option<&'static str> {
    let value = &field.value;
    let (is_valid, expected) = match field.key.as_str() {
        "tools" => (
            value
                .as_object()
                .is_some_and(|map| map.values().all(Value::is_boolean)),
            "a mapping of tools to true or false",
        ),
        "permission" => (
            rules::limits(None, Some(value)).is_some(),
            "made of allow, ask and deny",
        ),
        "mode" => (
            matches!(value.as_str(), Some("primary" | "subagent" | "all")),
            "primary, subagent or all",
        ),
        "color" => (
            value
                .as_str()
                .is_some_and(|color| color.starts_with('#') || THEME_COLORS.contains(&color)),
            "a quoted #rrggbb or a theme color",
        ),
        _ => return None,
    };
    (!is_valid).then_some(expected)
}

fn edit_aliases(lint: &mut Lint<'_, '_>, field: &Field) {
    for key in rules::EDIT_ALIASES {
        if field.value.get(key).is_some_and(|action| action != "allow") {
            let hint = "the `edit` permission covers every way to change a file";
            lint.unenforced(
                lint.offset(field, key),
                &format!("a rule for `{key}`"),
                hint,
            );
        }
    }
}

/// The last matching rule wins, so a wildcard undoes the rules above it.
fn overridden_rules(lint: &mut Lint<'_, '_>, field: &Field) {
    let agent = lint.agent;
    let value_of = |meaning| agent.read_field(meaning).map(|field| &field.value);
    let permission = value_of(Meaning::Permission);
    for (key, pattern) in rules::overridden_rules(value_of(Meaning::ToolSwitches), permission) {
        let is_under_permission = permission.is_some_and(|rules| rules.get(&key).is_some());
        if is_under_permission != (field.meaning == Meaning::Permission) {
            continue;
        }
        let (word, which) = if pattern == "*" {
            (&key, "the")
        } else {
            (&pattern, "this")
        };
        let what = format!("{which} rule for `{key}`, because a wider rule comes after it");
        let hint = "put `\"*\"` first: the last rule that matches wins";
        lint.unenforced(lint.offset(field, word), &what, hint);
    }
}

//! What GitHub Copilot ignores in a field, and the other agents that a field names.

use serde_json::Value;

use crate::foreign::Field;
use crate::foreign::lint::Lint;
use crate::foreign::shape::Shape::{self, *};
use crate::semantics::Mentioned;

const SHAPES: &[(&str, Shape)] = &[
    ("agents", List),
    ("disable-model-invocation", Flag),
    ("handoffs", List),
    ("infer", Flag),
    ("mcp-servers", Map),
    ("strict-tools-list", Flag),
    ("target", OneOf(&["vscode", "github-copilot"])),
    ("user-invocable", Flag),
];

/// VS Code's own agents, in lower case.
const EDITOR_AGENTS: [&str; 5] = ["agent", "ask", "edit", "explore", "plan"];

pub(super) fn check_field(lint: &mut Lint<'_, '_>, field: &Field) {
    if let Some(expected) = field.misfit(SHAPES) {
        return lint.ignored_value(field, &expected);
    }
    let items = field.value.as_array().map_or(&[][..], Vec::as_slice);
    match field.key.as_str() {
        "agents" => items.iter().for_each(|name| mention(lint, field, name)),
        "handoffs" => items
            .iter()
            .for_each(|handoff| check_handoff(lint, field, handoff)),
        _ => lint.misspelt_key(field),
    }
}

fn check_handoff(lint: &mut Lint<'_, '_>, field: &Field, handoff: &Value) {
    match ["label", "agent"]
        .into_iter()
        .find(|key| !handoff[key].is_string())
    {
        Some(key) => {
            let hint = "give each one a `label`, an `agent` and a `prompt`";
            lint.ignored(
                field.span.start,
                &format!("a handoff without `{key}`"),
                hint,
            );
        }
        None => mention(lint, field, &handoff["agent"]),
    }
}

fn mention(lint: &mut Lint<'_, '_>, field: &Field, name: &Value) {
    let is_built_in = |name: &str| {
        let mut built_ins = EDITOR_AGENTS
            .iter()
            .chain(lint.agent.vocabulary().built_ins);
        built_ins.any(|it| it.eq_ignore_ascii_case(name))
    };
    if let Some(name) = name
        .as_str()
        .filter(|&name| name != "*" && !is_built_in(name))
    {
        lint.mention(Mentioned::Agent, field, name);
    }
}

//! `rolecall agents explain`.

use clap::Args;
use rolecall_formats::definition::Definition;
use rolecall_library::agents::rows::Row;
use rolecall_library::features::explain::{Conversion, Converted, Explanation};

use super::convert;
use crate::context::{Context, Outcome};
use crate::output::{Line, Page, rows, style};

#[derive(Args)]
pub struct Arguments {
    /// An agent's name, or a reference such as claude-code:reviewer
    name: String,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Outcome {
        let explanation = Explanation::of(&context.project()?, &self.name)?;
        context.verdict(
            explanation.semantic_validation.valid,
            &explanation,
            |page| render(page, &explanation),
        )
    }
}

fn render(page: &mut Page, explanation: &Explanation) {
    let Explanation { snapshot, row, .. } = explanation;
    let definition = &snapshot.definition;
    let place = |path: &str, note: String| Line::from(path).then(style::MUTED, format!("  {note}"));

    page.line(Line::styled(style::STRONG, &explanation.reference));
    page.block(&definition.description);
    page.blank();
    let mut fields = vec![
        (
            "file",
            place(
                &snapshot.source_path,
                format!("{}, {} format", rows::origin(row), explanation.format),
            ),
        ),
        ("loaded by", loaders(row)),
        ("access", rows::access(explanation.access)),
    ];
    let other_parts = row.parts.iter().filter(|part| **part != row.source_path);
    fields.extend(other_parts.map(|part| ("merged with", part.into())));
    fields.extend(declared(definition).map(|(label, value)| (label, value.into())));
    fields.extend(explanation.shadowed.iter().map(|lower| {
        (
            "shadows",
            place(&lower.source_path, lower.scope.in_words().to_owned()),
        )
    }));
    fields.push((
        "cost",
        format!("about {} tokens in each request", row.tokens).into(),
    ));
    if !row.is_built_into_tool() {
        fields.push((
            "file digest",
            Line::styled(style::MUTED, &explanation.file_digest),
        ));
    }
    page.fields(fields);
    if !definition.instructions.is_empty() {
        page.blank();
        page.block(&definition.instructions);
    }
    if let Some(conversion) = &explanation.conversion {
        render_conversion(page, conversion);
    }
    if !explanation.semantic_validation.diagnostics.is_empty() {
        page.blank();
        page.diagnostics(&explanation.semantic_validation.diagnostics);
    }
}

fn loaders(row: &Row) -> Line {
    match row.why_not_loaded() {
        Some(why) => rows::loaders(row).then(style::WARNING, format!(". {why}")),
        None => rows::loaders(row),
    }
}

fn render_conversion(page: &mut Page, Conversion { run, import }: &Conversion) {
    if run == import {
        return render_converted(page, "If Rolecall runs or imports it", run);
    }
    render_converted(page, "If Rolecall runs it", run);
    render_converted(page, "If you import it as a Rolecall agent", import);
}

fn render_converted(page: &mut Page, heading: &str, converted: &Converted) {
    page.blank();
    page.line(Line::styled(style::STRONG, heading));
    match converted {
        Converted::Blocked { blocked } => page.line(Line::styled(style::WARNING, blocked)),
        Converted::Possible { reach, changes } => {
            let mut fields = vec![("access", convert::render::reach(reach))];
            fields.extend(changes.iter().map(|fate| {
                (
                    convert::render::field_name(&fate.source_field),
                    (&fate.detail).into(),
                )
            }));
            page.fields(fields);
        }
    }
}

/// The optional keys that the definition sets.
fn declared(definition: &Definition) -> impl Iterator<Item = (&'static str, String)> {
    fn joined<T>(items: &Option<Vec<T>>, show: impl Fn(&T) -> String) -> Option<String> {
        let items: Vec<String> = items.as_ref()?.iter().map(show).collect();
        Some(if items.is_empty() {
            "none".into()
        } else {
            items.join(", ")
        })
    }

    let fields = [
        ("model", definition.model.clone()),
        (
            "reasoning",
            definition.reasoning.map(|level| level.to_string()),
        ),
        ("tools", joined(&definition.tools, String::clone)),
        ("skills", joined(&definition.skills, String::clone)),
        (
            "MCP servers",
            joined(&definition.mcp_servers, String::clone),
        ),
        (
            "capabilities",
            joined(&definition.session_capabilities, ToString::to_string),
        ),
        (
            "authorization",
            definition.authorization_mode.map(|mode| mode.to_string()),
        ),
        (
            "workspace",
            definition.workspace.map(|workspace| workspace.to_string()),
        ),
        (
            "max iterations",
            definition.max_iterations.map(|count| count.to_string()),
        ),
        (
            "timeout",
            definition
                .timeout
                .map(|milliseconds| format!("{milliseconds} ms")),
        ),
        (
            "produces",
            joined(&definition.produces, |entry| entry.kind.clone()),
        ),
        (
            "consumes",
            joined(&definition.consumes, |entry| {
                format!("{} ({})", entry.kind, entry.mode)
            }),
        ),
        (
            "edits the checkout",
            definition
                .mutates_worktree
                .map(|flag| if flag { "yes" } else { "no" }.into()),
        ),
        (
            "imported from",
            definition
                .import
                .as_ref()
                .map(|from| format!("{} ({})", from.source_path, from.source_tool)),
        ),
    ];
    fields
        .into_iter()
        .filter_map(|(label, value)| Some((label, value?)))
}

//! The table in which lists and searches show rows.

use rolecall_formats::authority::Access;
use rolecall_library::agents::rows::Row;

use super::{Line, Page, style};

pub fn table<'a>(page: &mut Page, rows: impl IntoIterator<Item = &'a Row>) {
    page.table(
        HEADINGS,
        rows.into_iter().map(|row| {
            cells(
                row,
                Line::styled(style::STRONG, row.qualified_name()),
                row.description.as_str().into(),
            )
        }),
    );
}

pub const HEADINGS: [&str; 5] = ["NAME", "SCOPE", "ACCESS", "STATE", "DESCRIPTION"];

/// An invalid row shows what is wrong with it in place of `description`.
pub fn cells(row: &Row, name: Line, description: Line) -> [Line; 5] {
    let description = match row.diagnostics.first().filter(|_| !row.valid) {
        Some(problem) => Line::from(&problem.message).then(
            style::MUTED,
            format!(" ({}:{})", problem.path, problem.line),
        ),
        None => description,
    };
    [
        name,
        row.scope.as_str().into(),
        access(row.access),
        state(row),
        description,
    ]
}

/// The more an agent may do, the louder its label.
pub fn access(access: Access) -> Line {
    let style = match access {
        Access::None | Access::ReadOnly => style::GOOD,
        Access::Edits | Access::Shell => style::WARNING,
        Access::Everything => style::ERROR,
    };
    Line::styled(style, access.as_str())
}

fn state(row: &Row) -> Line {
    let (style, word) = match row {
        Row {
            claims_name: false, ..
        } => (style::WARNING, "not loaded"),
        Row { valid: false, .. } => (style::ERROR, "invalid"),
        Row {
            shadowed_by: Some(_),
            ..
        } => (style::MUTED, "shadowed"),
        Row { enabled: false, .. } => (style::MUTED, "disabled"),
        _ if !row.diagnostics.is_empty() => (style::WARNING, "warning"),
        _ => (style::PLAIN, "ok"),
    };
    Line::styled(style, word)
}

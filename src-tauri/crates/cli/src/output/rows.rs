//! The tables in which lists and searches show rows.

use std::collections::{BTreeMap, HashMap};

use rolecall_formats::authority::Access;
use rolecall_formats::risk::Risk;
use rolecall_library::agents::rows::Row;
use rolecall_library::sources::discovery::NotLoaded;

use super::{Line, Page, style};

pub const HEADINGS: [&str; 6] = [
    "NAME",
    "SCOPE",
    "LOADED BY",
    "ACCESS",
    "STATE",
    "DESCRIPTION",
];

pub const COLLECTION_HEADINGS: [&str; 5] =
    ["REFERENCE", "FORMAT", "ACCESS", "TOKENS", "DESCRIPTION"];

pub fn table(page: &mut Page, rows: &[&Row]) {
    let names = Names::of(rows.iter().copied());
    let line = |row: &&Row| {
        let name = Line::styled(style::STRONG, names.of_row(row));
        cells(row, name, row.description.as_str().into())
    };
    page.table(HEADINGS, rows.iter().map(line));
}

/// The table of what one tool offers, under its own names.
pub fn offered(page: &mut Page, rows: &[&Row]) {
    let line = |row: &&Row| {
        [
            Line::styled(style::STRONG, &row.name),
            place(row),
            access(row.access),
            row.model.as_deref().unwrap_or_default().into(),
            Line::number(row.tokens),
            row.description.as_str().into(),
        ]
    };
    let headings = ["NAME", "SCOPE", "ACCESS", "MODEL", "TOKENS", "DESCRIPTION"];
    page.table(headings, rows.iter().map(line));
}

/// The table of agents that can be installed.
pub fn of_collections(page: &mut Page, rows: &[&Row]) {
    if rows.is_empty() {
        return page.line("No agent of a collection matches.");
    }
    let line = |row: &&Row| collection_cells(row, row.description.as_str().into());
    page.table(COLLECTION_HEADINGS, rows.iter().map(line));
}

/// A risk or a fault comes before `description`, or takes its place.
pub fn collection_cells(row: &Row, description: Line) -> [Line; 5] {
    let risks: Vec<_> = Risk::among(&row.diagnostics)
        .iter()
        .map(|risk| risk.summary())
        .collect();
    let description = match (risks.as_slice(), row.diagnostics.first()) {
        ([_, ..], _) => Line::styled(style::WARNING, format!("(it {}) ", risks.join(", ")))
            .then(style::PLAIN, &row.description),
        (_, Some(problem)) if !row.valid => {
            Line::styled(style::ERROR, format!("invalid: {}", problem.message))
        }
        _ => description,
    };
    [
        Line::styled(style::STRONG, &row.reference),
        row.format.as_str().into(),
        access(row.access),
        Line::number(row.tokens),
        description,
    ]
}

/// `rows` with the user's own agents first.
pub fn own_first<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Vec<&'a Row> {
    let mut rows = Vec::from_iter(rows);
    rows.sort_by_key(|row| row.distance_from_user());
    rows
}

/// Chooses for each row of a table between its name and its reference.
pub struct Names<'a>(HashMap<&'a str, usize>);

impl<'a> Names<'a> {
    pub fn of(rows: impl IntoIterator<Item = &'a Row>) -> Self {
        let mut counts = HashMap::new();
        for row in rows {
            *counts.entry(row.name.as_str()).or_default() += 1;
        }
        Self(counts)
    }

    /// The name is enough if it is the only one of its kind, and the line names a tool that loads it.
    pub fn of_row<'r>(&self, row: &'r Row) -> &'r str {
        if self.0.get(row.name.as_str()) == Some(&1) && row.not_loaded.is_none() {
            &row.name
        } else {
            &row.reference
        }
    }
}

/// A row that its tool refuses shows what is wrong with it in place of `description`.
pub fn cells(row: &Row, name: Line, description: Line) -> [Line; 6] {
    let description = match row
        .refusal()
        .or(row.diagnostics.first().filter(|_| !row.valid))
    {
        Some(problem) => Line::from(&problem.message).then(
            style::MUTED,
            format!(" ({}:{})", problem.path, problem.line),
        ),
        None => description,
    };
    [
        name,
        place(row),
        loaders(row),
        access(row.access),
        state(row),
        description,
    ]
}

/// Says how many rows a list leaves out, and why.
pub fn note_hidden(page: &mut Page, hidden: &[&Row]) {
    let mut counts = BTreeMap::<_, usize>::new();
    for row in hidden {
        let cause = row
            .not_loaded
            .filter(|_| row.claims_name)
            .map_or("not loaded", label);
        *counts.entry(cause).or_default() += 1;
    }
    let causes: Vec<_> = counts
        .iter()
        .map(|(cause, count)| format!("{cause}: {count}"))
        .collect();
    if !hidden.is_empty() {
        page.blank();
        page.note(format!(
            "{} more ({}): add --all to see them.",
            hidden.len(),
            causes.join(", ")
        ));
    }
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

pub fn loaders(row: &Row) -> Line {
    if row.loaded_by.is_empty() {
        return Line::styled(style::MUTED, "nobody");
    }
    let names: Vec<_> = row.loaded_by.iter().map(|it| it.as_str()).collect();
    names.join(", ").into()
}

/// The row's folder, plugin or scope, for people.
pub fn origin(row: &Row) -> &str {
    match row.place() {
        place if place == row.scope.as_str() => row.scope.in_words(),
        place => place,
    }
}

fn place(row: &Row) -> Line {
    match (&row.plugin, &row.applies_in) {
        (Some(_), _) => "plugin".into(),
        (_, Some(folder)) => format!("{folder}/").into(),
        _ => origin(row).into(),
    }
}

fn state(row: &Row) -> Line {
    let (style, word) = match row.not_loaded {
        _ if !row.claims_name => (style::WARNING, "not loaded"),
        _ if !row.valid => (style::ERROR, "invalid"),
        Some(cause) if cause.needs_attention() => (style::WARNING, label(cause)),
        Some(cause) => (style::MUTED, label(cause)),
        None if !row.diagnostics.is_empty() => (style::WARNING, "warning"),
        None => (style::PLAIN, "ok"),
    };
    Line::styled(style, word)
}

fn label(cause: NotLoaded) -> &'static str {
    match cause {
        NotLoaded::Off => "disabled",
        NotLoaded::Shadowed => "shadowed",
        NotLoaded::Refused => "refused",
        NotLoaded::PluginOff => "plugin off",
        NotLoaded::PluginBroken => "plugin broken",
        NotLoaded::Untrusted => "untrusted",
        NotLoaded::Unacknowledged => "not accepted",
        NotLoaded::Elsewhere => "other folder",
        NotLoaded::NotOffered => "not offered",
        NotLoaded::NotInstalled => "not installed",
    }
}

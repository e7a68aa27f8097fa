//! The error for a name that no agent has, with the likeliest reason as its hint.

use std::path::Path;

use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::foreign::{JSON_SYNTAX, TOML_SYNTAX};
use rolecall_formats::format::Scope;
use rolecall_formats::keyword::nearest;

use crate::agents::rows::Row;
use crate::sources::discovery;
use crate::{Error, ErrorCode};

pub(super) fn error(rows: &[Row], typed: &str) -> Error {
    let error = Error::new(ErrorCode::NotFound, format!("no agent is named `{typed}`"));
    if let Some(broken) = unparsed_configuration(rows, typed) {
        let hint = format!("it may be in {}, which does not parse", broken.source_path);
        return error
            .with_hint(hint)
            .with_diagnostics(broken.diagnostics.clone());
    }
    if let Some(namesake) = rows.iter().find(|row| row.name == typed) {
        return explain_namesake(error, namesake);
    }
    if let Some(row) = rows.iter().find(|row| is_its_file(row, typed)) {
        return error.with_hint(format!("give its name, not its file: `{}`", row.reference));
    }
    error.with_hint(match suggestion(rows, typed) {
        Some(name) => format!("did you mean `{name}`?"),
        None => "`rolecall agents list --all` shows every name".to_owned(),
    })
}

/// A configuration that does not parse hides the names in it.
fn unparsed_configuration<'a>(rows: &'a [Row], typed: &str) -> Option<&'a Row> {
    let tool = typed
        .split_once(':')
        .and_then(|(tool, _)| tool.parse().ok());
    let is_syntax =
        |problem: &Diagnostic| [TOML_SYNTAX.id, JSON_SYNTAX.id].contains(&&*problem.code);
    rows.iter()
        .find(|row| row.tool == tool && !row.claims_name && row.diagnostics.iter().any(is_syntax))
}

fn explain_namesake(error: Error, namesake: &Row) -> Error {
    let Some(tool) = namesake.tool else {
        return error
            .with_hint(format!("{} is not loaded", namesake.source_path))
            .with_diagnostics(namesake.diagnostics.clone());
    };
    let message = format!(
        "{error}, but {} has one: `{}`",
        tool.title(),
        namesake.qualified_name()
    );
    Error { message, ..error }.with_hint("use that full name, or import the file")
}

/// Someone who has the file in front of them may give its path, or its name without the extension.
fn is_its_file(row: &Row, typed: &str) -> bool {
    let path = Path::new(&row.source_path);
    let is_path = typed.contains('.') && path.ends_with(typed);
    is_path || discovery::fallback_name(path) == typed
}

fn suggestion(rows: &[Row], typed: &str) -> Option<String> {
    let is_usable = |row: &&Row| row.effective || (row.valid && row.tool.is_some());
    let usable: Vec<_> = rows.iter().filter(is_usable).collect();
    let closest = closest_spelling(&usable, typed);
    // People mean their own agents, even where the name of a built-in one is spelt more alike.
    let own = || own_with_word(&usable, typed);
    let row = match closest {
        Some(built_in) if built_in.scope == Scope::BuiltIn => own().unwrap_or(built_in),
        _ => closest.or_else(own)?,
    };
    Some(row.reference.clone())
}

fn closest_spelling<'a>(rows: &[&'a Row], typed: &str) -> Option<&'a Row> {
    let closest_of = |names: Vec<String>| {
        let name = nearest(typed, names.iter().map(String::as_str))?;
        Some(rows[names.iter().position(|it| it == name)?])
    };
    closest_of(rows.iter().map(|row| row.qualified_name()).collect())
        .or_else(|| closest_of(rows.iter().map(|row| row.name.clone()).collect()))
}

/// The user's agent with the shortest name that has `word` as one of its parts.
fn own_with_word<'a>(rows: &[&'a Row], word: &str) -> Option<&'a Row> {
    let has_word = |row: &&Row| {
        let mut parts = row.name.split(|letter: char| !letter.is_alphanumeric());
        row.scope != Scope::BuiltIn && parts.any(|part| part.eq_ignore_ascii_case(word))
    };
    let matching = rows.iter().copied().filter(has_word);
    matching.min_by_key(|row| row.name.len())
}

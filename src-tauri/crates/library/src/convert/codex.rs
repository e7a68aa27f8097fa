//! A Codex role that `config.toml` declares and another file holds is one agent, not two.

use std::path::{Path, PathBuf};

use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::foreign::dialect::Meaning;
use rolecall_formats::foreign::{self, Origin, REFUSED_BY_TOOL};
use rolecall_formats::format::Tool;
use rolecall_formats::source::Position;

use super::files::read_text;
use crate::rows::Row;

const CONFIGURATION: &str = "config.toml";

/// A `[agents.NAME]` table that names a `config_file`.
pub(super) struct Declaration {
    pub configuration: PathBuf,
    pub key: String,
    /// Where the file really is, unless it is missing.
    file: Option<PathBuf>,
    at: Position,
}

/// Leaves one row for each such role: its file's, completed from the table.
pub(crate) fn join_declared_roles(rows: &mut Vec<Row>) {
    let is_table = |row: &Row| {
        row.tool == Some(Tool::Codex) && Path::new(&row.source_path).ends_with(CONFIGURATION)
    };
    let mut configurations: Vec<_> = rows
        .iter()
        .filter(|row| is_table(row))
        .map(|row| row.source_path.clone())
        .collect();
    configurations.dedup();
    let declared: Vec<_> = configurations
        .iter()
        .flat_map(|path| declarations(Path::new(path)))
        .collect();
    if declared.is_empty() {
        return;
    }
    let real = |row: &Row| {
        (row.tool == Some(Tool::Codex)).then(|| dunce::canonicalize(&row.source_path).ok())?
    };
    let mut files: Vec<_> = rows.iter().map(real).collect();
    for Declaration {
        configuration,
        key,
        file,
        at,
    } in declared
    {
        let Some(table) = rows
            .iter()
            .position(|row| row.name == key && Path::new(&row.source_path) == configuration)
        else {
            continue;
        };
        if file.is_none() {
            let problem = Diagnostic::new(
                &REFUSED_BY_TOOL,
                "Codex will not load this role: its `config_file` is missing",
            );
            let problem =
                problem.with_hint("correct the path, which is relative to this file's folder");
            let path = rows[table].source_path.clone();
            rows[table].diagnostics.push(problem.at(at).in_file(path));
        } else if let Some(held) = files
            .iter()
            .position(|found| *found == file)
            .filter(|&held| held != table)
        {
            let description = std::mem::take(&mut rows[table].description);
            complete(&mut rows[held], key, description);
            rows.remove(table);
            files.remove(table);
        }
    }
}

/// The table that declares the role in `file`, which lies below a Codex folder's `agents`.
pub(super) fn declaration_of(file: &Path) -> Option<Declaration> {
    let folder = file
        .ancestors()
        .find(|folder| folder.ends_with("agents"))?
        .parent()?;
    declarations(&folder.join(CONFIGURATION))
        .into_iter()
        .find(|found| found.file.as_deref() == Some(file))
}

fn declarations(configuration: &Path) -> Vec<Declaration> {
    let (Ok(text), Some(folder)) = (read_text(configuration), configuration.parent()) else {
        return Vec::new();
    };
    let roles = foreign::read(Tool::Codex, CONFIGURATION, &text)
        .into_iter()
        .flatten();
    roles
        .filter_map(|role| {
            let (Origin::Entry(key), Some(field)) = (&role.origin, role.field(Meaning::RoleFile))
            else {
                return None;
            };
            Some(Declaration {
                configuration: configuration.to_owned(),
                key: key.clone(),
                file: dunce::canonicalize(folder.join(field.text()?)).ok(),
                at: Position::of(&text, field.span.start),
            })
        })
        .collect()
}

/// A declared role's file needs no name, description or instructions of its own.
fn complete(row: &mut Row, key: String, description: String) {
    if row.name == foreign::file_stem(&row.source_path) {
        row.name = key;
    }
    if row.description.is_empty() {
        row.description = description;
    }
    row.diagnostics
        .retain(|problem| problem.code != REFUSED_BY_TOOL.id);
}

//! A role that a tool's configuration declares and another file holds is one agent, not two.

use std::collections::{HashMap, HashSet};
use std::mem;
use std::path::{Path, PathBuf};

use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::foreign::vocabulary::Meaning;
use rolecall_formats::foreign::{self, Origin, REFUSED_BY_TOOL};
use rolecall_formats::format::Tool;
use rolecall_formats::source::{Locator, Position};

use super::Row;
use crate::store::disk::read_text;

/// An entry of a configuration that names the file which holds its role.
pub(crate) struct Declaration {
    pub configuration: PathBuf,
    pub key: String,
    /// Where the file really is, unless it is missing.
    file: Option<PathBuf>,
    at: Position,
}

/// The key under which `tool`'s configuration names a role's file, if it can.
pub(crate) fn role_file_key(tool: Tool) -> Option<&'static str> {
    tool.profile().vocabulary.key(Meaning::RoleFile)
}

/// Leaves one row for each such role: its file's, completed from the entry.
pub(crate) fn join_declared_roles(rows: &mut Vec<Row>) {
    for tool in Tool::all() {
        if let Some(file_key) = role_file_key(tool) {
            join(rows, tool, file_key);
        }
    }
}

fn join(rows: &mut Vec<Row>, tool: Tool, file_key: &str) {
    let of_tool = || {
        rows.iter()
            .enumerate()
            .filter(|(_, row)| row.tool == Some(tool))
    };
    let names = tool.profile().files.configurations;
    let mut entries = HashMap::new();
    for (index, row) in of_tool() {
        let path = Path::new(&row.source_path);
        if names.iter().any(|name| path.ends_with(name)) {
            entries
                .entry((path.to_owned(), row.name.clone()))
                .or_insert(index);
        }
    }
    let mut configurations: Vec<_> = entries.keys().map(|(path, _)| path).collect();
    configurations.sort();
    configurations.dedup();
    let declared: Vec<_> = configurations
        .iter()
        .flat_map(|path| declarations(tool, path))
        .collect();
    if declared.is_empty() {
        return;
    }
    let real_path =
        |(index, row): (usize, &Row)| Some((dunce::canonicalize(&row.source_path).ok()?, index));
    let files: HashMap<_, _> = of_tool().rev().filter_map(real_path).collect();

    let mut joined = HashSet::new();
    for Declaration {
        configuration,
        key,
        file,
        at,
    } in declared
    {
        let Some(&entry) = entries.get(&(configuration, key.clone())) else {
            continue;
        };
        let Some(file) = file else {
            let message = format!(
                "{} will not load this role: its `{file_key}` is missing",
                tool.title()
            );
            let problem = Diagnostic::new(&REFUSED_BY_TOOL, message)
                .with_hint("correct the path, which is relative to this file's folder")
                .at(at)
                .in_file(&rows[entry].source_path);
            rows[entry].diagnostics.push(problem);
            continue;
        };
        if let Some(&holder) = files.get(&file).filter(|&&holder| holder != entry) {
            let description = mem::take(&mut rows[entry].description);
            complete(&mut rows[holder], key, description);
            joined.insert(entry);
        }
    }
    let mut indices = 0..;
    rows.retain(|_| indices.next().is_some_and(|index| !joined.contains(&index)));
}

/// The entry that declares the role in `file`, which lies below one of `tool`'s folders of agents.
pub(crate) fn declaration_of(tool: Tool, file: &Path) -> Option<Declaration> {
    role_file_key(tool)?;
    let files = &tool.profile().files;
    let holds_agents = |folder: &&Path| {
        files
            .agent_folders
            .iter()
            .any(|name| folder.ends_with(name))
    };
    let folder = file.ancestors().find(holds_agents)?.parent()?;
    let mut all = files
        .configurations
        .iter()
        .flat_map(|name| declarations(tool, &folder.join(name)));
    all.find(|found| found.file.as_deref() == Some(file))
}

fn declarations(tool: Tool, configuration: &Path) -> Vec<Declaration> {
    let (Ok(text), Some(folder)) = (read_text(configuration), configuration.parent()) else {
        return Vec::new();
    };
    let mut locator = Locator::new(&text);
    let roles = foreign::read(tool, &configuration.to_string_lossy(), &text);
    let declaration = |role: foreign::ParsedAgent<'_>| {
        let (Origin::Entry(key), Some(field)) = (&role.origin, role.field(Meaning::RoleFile))
        else {
            return None;
        };
        Some(Declaration {
            configuration: configuration.to_owned(),
            key: key.clone(),
            file: dunce::canonicalize(folder.join(field.text()?)).ok(),
            at: locator.seek(field.span.start),
        })
    };
    roles
        .into_iter()
        .flatten()
        .filter_map(declaration)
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
        .retain(|problem| !problem.message.ends_with(foreign::lint::UNLESS_DECLARED));
}

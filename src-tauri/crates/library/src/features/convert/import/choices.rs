//! Turns an import's options into the choices for each of its agents.

use std::collections::HashMap;

use rolecall_formats::agent::Agent;
use rolecall_formats::authority::{Access, Allowlist};
use rolecall_formats::convert::import::Draft;
use rolecall_formats::definition::Definition;
use rolecall_formats::format::Scope;
use rolecall_formats::message::Message;

use super::ImportRequest;
use super::gather::Found;
use crate::Project;
use crate::agents::foreign::fit_to_catalog;
use crate::agents::resolve::Resolver;
use crate::agents::rows::Row;
use crate::features::convert::export::Exporter;
use crate::features::convert::lock::Lock;
use crate::sources::catalog::Catalog;
use crate::store::lock::text_digest;

/// A list of tools replaces the tools of a single agent. In a folder, or among several, it goes only to an agent whose own
/// restriction cannot be read, and is a limit for the others, so that it widens none of them.
pub(super) fn assign_tools(found: &mut [Found], request: &ImportRequest, catalog: &Catalog) {
    let Some(tools) = &request.tools else {
        return;
    };
    if let ([only], 1) = (&mut *found, request.sources.len())
        && !only.is_from_folder
    {
        only.choices.tools = Some(tools.clone());
        return;
    }
    let needs_tools = |found: &&Found| found.document.draft.as_ref().is_ok_and(Draft::needs_tools);
    let is_unambiguous = found.iter().filter(needs_tools).count() == 1
        || Allowlist::new(Some(tools)).access() <= Access::ReadOnly;
    let unknown = unknown_tools(tools, catalog);
    for Found {
        document, choices, ..
    } in found
    {
        let Ok(draft) = &mut document.draft else {
            continue;
        };
        if !draft.needs_tools() {
            choices.tool_limit = Some(tools.clone());
            draft.blockers.extend(unknown.iter().cloned());
        } else if is_unambiguous {
            choices.tools = Some(tools.clone());
        } else {
            let why = "several agents need a choice of tools, and this one does more than read: import each on its own";
            draft.blockers.push(why.into());
        }
    }
}

fn unknown_tools(tools: &[String], catalog: &Catalog) -> Vec<Message> {
    let definition = Definition {
        tools: Some(tools.to_vec()),
        ..Definition::new("", "", "")
    };
    let mut draft = Draft::from_v1(definition, std::iter::empty());
    fit_to_catalog(&mut draft, catalog, true)
}

/// Finds the sources that are exports of a definition, and takes only their edits over that definition.
pub(super) fn take_back_exports(
    project: &Project,
    found: &mut [Found],
    rows: &[Row],
    replace: bool,
) {
    let locks = [Scope::Project, Scope::User].map(|place| (place, Lock::read(project, place).ok()));
    let definitions: HashMap<_, _> = rows
        .iter()
        .filter(|row| row.tool.is_none() && row.claims_name)
        .map(|row| ((row.scope, row.name.as_str()), row))
        .collect();
    for found in found {
        let tool = found.document.source_tool.importer();
        let recorded = locks.iter().find_map(|(place, lock)| {
            let lock = lock.as_ref()?;
            Some((
                *place,
                lock,
                Exporter::new(project).export_at(&found.real_path, tool, *place, lock)?,
            ))
        });
        let Some((place, lock, record)) = recorded else {
            continue;
        };
        let row = definitions.get(&(record.scope, record.name.as_str()));
        let Some(original) = row.and_then(|row| Resolver::new(project).read_row(row).ok()) else {
            continue;
        };
        let (row, definition) = (original.row, original.snapshot.definition);
        let unedited =
            Exporter::new(project).text_of_copy(&row, &Agent::from(&definition), tool, place, lock);
        // The copy's edits are found by comparing it with a new export, which must equal the one it began as.
        if replace
            && record.digest != text_digest(&unedited)
            && let Ok(draft) = &mut found.document.draft
        {
            let why = "the original has changed since this copy was exported, and importing the copy would undo that: \
                       make the edit in the original, and export it again";
            draft.blockers.push(why.into());
        }
        found.document.take_edits(&definition, &unedited);
        found.mark_as_export_of(definition);
    }
}

//! Reads another tool's agent into a definition, with nothing written. `TOOL:NAME`, import and refresh all
//! come through here.

mod included;
mod reach;
mod source_file;

use std::path::Path;

use rolecall_formats::convert::import::Draft;
use rolecall_formats::format::Tool;
use rolecall_formats::message::Message;
use rolecall_formats::native::Reading;
use rolecall_formats::semantics::{Resource, Semantics};
use rolecall_formats::{foreign, message, name};
use std::collections::BTreeMap;

pub use self::reach::Reach;
pub(crate) use self::source_file::{Candidate, SourceFile, with_forward_slashes};
use crate::agents::rows::Row;
use crate::sources::catalog::{Catalog, UNKNOWN_REFERENCE, UNSUPPORTED_REASONING};
use crate::{Error, ErrorCode, Project, Result};

pub(crate) fn read_foreign(project: &Project, row: &Row, tool: Tool) -> Result<Reading> {
    let refused = |problems: Vec<Message>| {
        let message = format!(
            "`{}` cannot be converted: {}",
            row.qualified_name(),
            Message::join(&problems, "; ")
        );
        Error::new(ErrorCode::Blocked, message)
            .with_hint(format!("correct or import {}", row.source_path))
    };
    let (file, entry) = SourceFile::open_declared(Path::new(&row.source_path), Some(tool))?;
    let candidate = file
        .candidates(entry.as_deref().or(Some(&row.name)))
        .into_iter()
        .next();
    let candidate = candidate.ok_or_else(|| refused(vec!["it is no longer in its file".into()]))?;
    let mut draft = candidate.draft.map_err(refused)?;
    if draft.definition.name.is_empty() {
        draft.definition.name =
            name::derive(foreign::file_stem(&row.source_path)).unwrap_or_else(|| tool.to_string());
    }
    let mut problems = fit_to_catalog(&mut draft, &Catalog::load(project)?, candidate.is_v1);
    problems.extend(draft.problems());
    if !problems.is_empty() {
        return Err(refused(problems));
    }
    Ok(Reading {
        format: row.format,
        name: row.name.clone(),
        description: draft.definition.description.clone(),
        semantics: Semantics::of(&draft.definition),
        definition: Some(draft.definition),
        header: None,
        diagnostics: Vec::new(),
    })
}

/// Drops the defaults that the catalog lacks, and unless `lists_are_final` the list items too. Returns the
/// errors that remain.
pub(crate) fn fit_to_catalog(
    draft: &mut Draft,
    catalog: &Catalog,
    lists_are_final: bool,
) -> Vec<Message> {
    let mut problems = Vec::new();
    let mut unknown = BTreeMap::<_, Vec<_>>::new();
    for problem in catalog
        .check(&Semantics::of(&draft.definition))
        .into_iter()
        .filter(|found| found.is_error())
    {
        let resource = problem
            .resource
            .as_deref()
            .and_then(|resource| resource.parse().ok());
        match resource.zip(problem.value.as_deref()) {
            _ if problem.code == UNSUPPORTED_REASONING.id => draft.drop_reasoning(),
            Some((resource, value))
                if problem.code == UNKNOWN_REFERENCE.id
                    && (resource == Resource::Model || !lists_are_final) =>
            {
                unknown.entry(resource).or_default().push(value.to_owned());
            }
            _ => problems.push(match problem.hint {
                Some(hint) => message![problem.message, ": ", hint],
                None => problem.message.into(),
            }),
        }
    }
    for (resource, values) in unknown {
        draft.drop_references(resource, &values);
    }
    problems
}

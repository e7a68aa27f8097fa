//! From a row to the model that all formats share, and from that to what a session runs.

use std::path::Path;

use rolecall_formats::agent::Agent;
use rolecall_formats::convert::import::Draft;
use rolecall_formats::format::Tool;
use rolecall_formats::message::Message;
use rolecall_formats::native::{self, Reading};
use rolecall_formats::semantics::Semantics;
use rolecall_formats::{foreign, name};

use super::{Reach, SourceFile, fit_to_catalog};
use crate::agents::rows::Row;
use crate::sources::catalog::Catalog;
use crate::sources::{built_in, discovery};
use crate::store::disk::{describe_problem, read_text};
use crate::{Error, ErrorCode, Project, Result};

/// The agent behind `row`, in any format, with the files that it includes and the settings that restrict it.
pub fn read_agent(row: &Row) -> Result<Agent> {
    if let Some(problem) = row.diagnostics.iter().find(|found| found.is_error()) {
        return Err(unconvertible(row, &[describe_problem(problem).into()]));
    }
    let path = Path::new(&row.source_path);
    let Some(tool) = row.tool else {
        let text = match built_in::text_at(&row.source_path) {
            Some(text) => text.to_owned(),
            None => read_text(path)?,
        };
        let reading = native::read(row.format, &discovery::fallback_name(path), &text);
        let changed = || unconvertible(row, &["it changed while it was being read".into()]);
        return Ok(Agent::from(&reading.definition.ok_or_else(changed)?));
    };
    let (file, entry) = SourceFile::open_declared(path, Some(tool))?;
    file.agent(entry.as_deref().unwrap_or(&row.name))
        .map_err(|problems| unconvertible(row, &problems))
}

/// What `row`'s agent may do in its own tool, under that tool's settings too.
pub(crate) fn reach_in_its_tool(row: &Row) -> Option<Reach> {
    let (file, entry) = SourceFile::open_declared(Path::new(&row.source_path), row.tool).ok()?;
    file.candidates(Some(entry.as_deref().unwrap_or(&row.name)))
        .pop()?
        .reach
}

/// Another tool's agent as a session runs it. Its fates say how that differs from its own tool.
pub(crate) fn draft_for_session(project: &Project, row: &Row, tool: Tool) -> Result<Draft> {
    let agent = read_agent(row)?;
    let mut draft = Draft::for_session(&agent);
    if draft.definition.name.is_empty() {
        draft.definition.name =
            name::derive(foreign::file_stem(&row.source_path)).unwrap_or_else(|| tool.to_string());
    }
    // A session's instructions lie in no file, so their links are followed from the project's root.
    let (source, root) = (Path::new(&row.source_path), project.root());
    draft.move_links(
        source,
        Some(&root.join(&draft.definition.name)),
        &Path::exists,
    );
    settle(project, row, &agent, draft)
}

/// Another tool's agent as an import would write it, if nothing stands in the way of that.
pub(crate) fn draft_for_import(project: &Project, row: &Row) -> Result<Draft> {
    let agent = read_agent(row)?;
    settle(project, row, &agent, Draft::from_agent(&agent))
}

/// Fits `draft` to the catalog, and refuses it if a problem remains.
fn settle(project: &Project, row: &Row, agent: &Agent, mut draft: Draft) -> Result<Draft> {
    let is_native = agent.format.tool().is_none();
    let mut problems = fit_to_catalog(&mut draft, &Catalog::load(project)?, is_native);
    problems.extend(draft.problems());
    if !problems.is_empty() {
        return Err(unconvertible(row, &problems));
    }
    Ok(draft)
}

pub(crate) fn read_foreign(project: &Project, row: &Row, tool: Tool) -> Result<Reading> {
    let Draft { definition, .. } = draft_for_session(project, row, tool)?;
    Ok(Reading {
        format: row.format,
        name: row.name.clone(),
        description: definition.description.clone(),
        semantics: Semantics::of(&definition),
        definition: Some(definition),
        header: None,
        diagnostics: Vec::new(),
    })
}

fn unconvertible(row: &Row, problems: &[Message]) -> Error {
    let problems = Message::join(problems, "; ");
    let message = format!("`{}` cannot be converted: {problems}", row.reference);
    Error::new(ErrorCode::Blocked, message).with_hint(format!("correct {}", row.source_path))
}

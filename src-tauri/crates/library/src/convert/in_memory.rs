//! `TOOL:NAME`: another tool's agent as an import would convert it, with nothing written.

use std::path::Path;

use rolecall_formats::foreign;
use rolecall_formats::format::Tool;
use rolecall_formats::message::Message;
use rolecall_formats::name;
use rolecall_formats::native::Reading;
use rolecall_formats::semantics::Semantics;

use super::import::fit_to_catalog;
use super::source::SourceFile;
use crate::rows::Row;
use crate::{Error, ErrorCode, Project, Result};

impl Project {
    pub(crate) fn read_foreign(&self, row: &Row, tool: Tool) -> Result<Reading> {
        let refused = |problems: Vec<Message>| {
            let message = format!(
                "`{}` cannot be converted: {}",
                row.reference(),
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
        let candidate =
            candidate.ok_or_else(|| refused(vec!["it is no longer in its file".into()]))?;
        let mut draft = candidate.draft.map_err(refused)?;
        if draft.definition.name.is_empty() {
            draft.definition.name = name::derive(foreign::file_stem(&row.source_path))
                .unwrap_or_else(|| tool.to_string());
        }
        let mut problems = fit_to_catalog(&mut draft, &self.catalog()?, candidate.is_v1);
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
}

//! Renames a step in the project's workflows.

use std::fs;
use std::path::PathBuf;

use rolecall_formats::{digest, source, workflow};

use crate::agents::resolve;
use crate::agents::rows::Row;
use crate::store::write::{self, Change, Staged, WriteCheck, Writer, layout};
use crate::{Project, Result};

pub(super) struct EditedWorkflow {
    pub path: PathBuf,
    digest: String,
    content: Vec<u8>,
}

/// The workflows that run `row`, which is one of `rows`. One that does not parse is left for the list of mentions.
pub(super) fn plan(
    project: &Project,
    rows: &[Row],
    row: &Row,
    new: &str,
) -> Result<Vec<EditedWorkflow>> {
    let mut edited = Vec::new();
    let runs_it = |step: &str| resolve::find(rows, step).is_ok_and(|it| std::ptr::eq(it, row));
    let new_step = match row.tool {
        Some(tool) => format!("{tool}:{new}"),
        None => new.to_owned(),
    };
    let check = WriteCheck::new(project)?;
    let entries = fs::read_dir(project.workflows_folder())
        .into_iter()
        .flatten()
        .flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| path.is_file() && path.extension().is_some_and(|it| it == "yaml"));
    paths.sort();
    for path in paths {
        let bytes = write::read_existing(&path)?.unwrap_or_default();
        let decoded = source::decode(&bytes);
        let renamed = workflow::rename_step(&decoded.text, runs_it, &new_step);
        if let Some(text) = renamed.filter(|_| decoded.problem.is_none()) {
            check.write(&path)?;
            edited.push(EditedWorkflow {
                path,
                digest: digest::of_bytes(&bytes),
                content: layout::encoded_like(&bytes, &text),
            });
        }
    }
    Ok(edited)
}

impl EditedWorkflow {
    pub fn stage(&self, writer: &Writer<'_>) -> Result<Staged> {
        let name = self.path.file_stem().unwrap_or_default().to_string_lossy();
        writer.stage(Change {
            name: Some(&workflow::history_name(&name)),
            path: &self.path,
            expected: Some(&self.digest),
            content: Some(&self.content),
        })
    }
}

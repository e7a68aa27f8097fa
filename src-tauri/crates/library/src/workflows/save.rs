//! Writing and deleting workflow files. What they replace goes to history, as `workflow:NAME`.

use rolecall_formats::digest;

use super::{Reading, WorkflowReport, built_in_text};
use crate::disk::path_text;
use crate::validate::Input;
use crate::write::{Change, Reason, Writer, read_existing};
use crate::{Error, ErrorCode, Project, Result};

impl Project {
    /// Stores a valid workflow file as it is written, in place of any of its name, and registers its kinds.
    pub fn save_workflow(&self, input: &Input) -> Result<WorkflowReport> {
        let writer = self.writer(Reason::Update)?;
        let reading = self
            .read_workflow(&self.rows()?, &input.label, &input.bytes)?
            .require_valid()?;
        let expected = read_existing(&self.workflow_path(&reading.checked.workflow.name))?
            .map(digest::of_bytes);
        self.store_workflow(&writer, reading, expected.as_deref(), &input.bytes)
    }

    /// Deletes a workflow's file, valid or not, and returns its path. Its runs and kinds stay.
    pub fn delete_workflow(&self, name: &str) -> Result<String> {
        let writer = self.writer(Reason::Delete)?;
        self.require_workflow(name)?;
        let path = self.workflow_path(name);
        let expected = read_existing(&path)?.map(digest::of_bytes);
        if expected.is_none() && built_in_text(name).is_some() {
            return Err(Error::new(
                ErrorCode::Blocked,
                format!("`{name}` is built in, and has no file to delete"),
            )
            .with_hint("save a workflow of the same name to take its place"));
        }
        self.remove_workflow(&writer, name, expected.as_deref())?;
        Ok(path_text(&path))
    }

    pub(super) fn remove_workflow(
        &self,
        writer: &Writer<'_>,
        name: &str,
        expected: Option<&str>,
    ) -> Result<()> {
        let path = self.workflow_path(name);
        writer.apply(Change {
            name: Some(&history_name(name)),
            path: &path,
            expected,
            content: None,
        })
    }

    pub(super) fn store_workflow(
        &self,
        writer: &Writer<'_>,
        reading: Reading,
        expected: Option<&str>,
        bytes: &[u8],
    ) -> Result<WorkflowReport> {
        let path = self.workflow_path(&reading.checked.workflow.name);
        let name = history_name(&reading.checked.workflow.name);
        self.register_kinds(reading.agents.iter().map(|agent| &agent.definition), || {
            writer.apply(Change {
                name: Some(&name),
                path: &path,
                expected,
                content: Some(bytes),
            })
        })?;
        Ok(Reading {
            source_path: path_text(&path),
            ..reading
        }
        .into_report())
    }
}

/// No agent's name holds a colon, so the two never share a history.
fn history_name(workflow: &str) -> String {
    format!("workflow:{workflow}")
}

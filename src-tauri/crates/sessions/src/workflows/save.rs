//! Writing and deleting workflow files. What they replace goes to history, as `workflow:NAME`.

use rolecall_formats::digest;
use rolecall_formats::workflow::history_name;
use rolecall_library::agents::rows::Agents;
use rolecall_library::features::validate::Input;
use rolecall_library::sources::kinds::KindRegistry;
use rolecall_library::store::disk::path_text;
use rolecall_library::store::write::{Change, Reason, Writer, read_existing};
use rolecall_library::{Error, ErrorCode, Result};

use super::{Reading, WorkflowReport, Workflows, built_in_text};

impl Workflows<'_> {
    /// Stores a valid workflow file as it is written, in place of any of its name, and registers its kinds.
    pub fn save(&self, input: &Input) -> Result<WorkflowReport> {
        let writer = Writer::begin(self.project, Reason::Update)?;
        let reading = self
            .read(
                &Agents::new(self.project).rows()?,
                &input.label,
                &input.bytes,
            )?
            .require_valid()?;
        let expected =
            read_existing(&self.path(&reading.checked.workflow.name))?.map(digest::of_bytes);
        self.store(&writer, reading, expected.as_deref(), &input.bytes)
    }

    /// Deletes a workflow's file, valid or not, and returns its path. Its runs and kinds stay.
    pub fn delete(&self, name: &str) -> Result<String> {
        let writer = Writer::begin(self.project, Reason::Delete)?;
        self.require_exists(name)?;
        let path = self.path(name);
        let expected = read_existing(&path)?.map(digest::of_bytes);
        if expected.is_none() && built_in_text(name).is_some() {
            return Err(Error::new(
                ErrorCode::Blocked,
                format!("`{name}` is built in, and has no file to delete"),
            )
            .with_hint("save a workflow of the same name to take its place"));
        }
        self.remove(&writer, name, expected.as_deref())?;
        Ok(path_text(&path))
    }

    pub(super) fn remove(
        &self,
        writer: &Writer<'_>,
        name: &str,
        expected: Option<&str>,
    ) -> Result<()> {
        let path = self.path(name);
        writer.apply(Change {
            name: Some(&history_name(name)),
            path: &path,
            expected,
            content: None,
        })
    }

    pub(super) fn store(
        &self,
        writer: &Writer<'_>,
        reading: Reading,
        expected: Option<&str>,
        bytes: &[u8],
    ) -> Result<WorkflowReport> {
        let path = self.path(&reading.checked.workflow.name);
        let name = history_name(&reading.checked.workflow.name);
        KindRegistry::new(self.project).register(
            reading.agents.iter().map(|agent| &agent.definition),
            || {
                writer.apply(Change {
                    name: Some(&name),
                    path: &path,
                    expected,
                    content: Some(bytes),
                })
            },
        )?;
        Ok(Reading {
            source_path: path_text(&path),
            ..reading
        }
        .into_report())
    }
}

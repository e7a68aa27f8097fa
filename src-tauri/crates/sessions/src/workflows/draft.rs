//! A workflow that is being built in a form: checked as it changes, and saved with its file's comments kept.

use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::workflow::{Workflow, WorkflowDiagnostic};
use rolecall_formats::{name, source};
use rolecall_library::Result;
use rolecall_library::agents::rows::{Agents, Row};
use rolecall_library::store::disk::path_text;
use rolecall_library::store::write::{Reason, Writer, layout, read_existing};
use serde::Deserialize;
use ts_rs::TS;

use super::{Reading, WORKFLOW_FILE, WorkflowReport, Workflows};

#[derive(Debug, Clone, Deserialize, TS)]
pub struct WorkflowDraft {
    #[serde(flatten)]
    pub workflow: Workflow,
    /// Null for a new workflow, and for one that began as a built-in.
    pub origin: Option<DraftOrigin>,
}

/// The file that a form was filled from.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DraftOrigin {
    pub name: String,
    pub file_digest: String,
}

impl Workflows<'_> {
    /// Checks a draft as it would be saved.
    pub fn check_draft(&self, draft: &WorkflowDraft) -> Result<WorkflowReport> {
        Ok(self
            .read_draft(
                &Agents::new(self.project).recent_rows()?,
                draft,
                &self.render_draft(draft)?,
            )?
            .into_report())
    }

    /// Stops if its file has changed since the form was filled. Under a new name, it takes that file's place.
    pub fn save_draft(&self, draft: &WorkflowDraft) -> Result<WorkflowReport> {
        let writer = Writer::begin(self.project, Reason::Update)?;
        let bytes = self.render_draft(draft)?;
        let reading = self
            .read_draft(&Agents::new(self.project).rows()?, draft, &bytes)?
            .require_valid()?;
        let name = reading.checked.workflow.name.clone();
        let saved = self.store(&writer, reading, draft.digest_of(&name), &bytes)?;
        if let Some(old) = draft.origin.as_ref().filter(|origin| origin.name != name) {
            self.require_exists(&old.name)?;
            self.remove(&writer, &old.name, Some(&old.file_digest))?;
        }
        Ok(saved)
    }

    fn render_draft(&self, draft: &WorkflowDraft) -> Result<Vec<u8>> {
        // A name that is not listed could point anywhere.
        let listed = self.names()?;
        let origin = draft
            .origin
            .as_ref()
            .filter(|origin| listed.contains(&origin.name));
        let old = origin
            .map(|origin| read_existing(&self.path(&origin.name)))
            .transpose()?;
        Ok(match old.flatten() {
            Some(old) => layout::like(
                &old,
                &draft.workflow.to_yaml(Some(&source::decode(&old).text)),
            ),
            None => draft.workflow.to_yaml(None).into_bytes(),
        })
    }

    fn read_draft(&self, rows: &[Row], draft: &WorkflowDraft, bytes: &[u8]) -> Result<Reading> {
        let name = draft.workflow.name.trim();
        let path = self.path(name);
        let mut reading = self.read(rows, &path_text(&path), bytes)?;
        if name::check(name).is_ok()
            && draft.digest_of(name).is_none()
            && path.symlink_metadata().is_ok()
        {
            let taken = Diagnostic::new(
                &WORKFLOW_FILE,
                format!("another workflow is named `{name}`"),
            )
            .with_hint("choose another name");
            reading.checked.diagnostics.push(WorkflowDiagnostic {
                key: Some("name".into()),
                ..taken.into()
            });
        }
        Ok(reading)
    }
}

impl WorkflowDraft {
    /// What the file of the workflow `name` must hold for this draft to replace it.
    fn digest_of(&self, name: &str) -> Option<&str> {
        self.origin
            .as_ref()
            .filter(|origin| origin.name == name)
            .map(|origin| origin.file_digest.as_str())
    }
}

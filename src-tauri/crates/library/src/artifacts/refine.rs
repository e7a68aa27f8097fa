//! What findings and patches must satisfy beyond their shape, so that they group, export and apply.

use std::path::{Component, Path};

use rolecall_formats::kind::{FINDING, Finding, PATCH, Patch, Schema};
use serde_json::{Value, json};

use super::diff::{self, Diff};
use super::ledger::{Ledger, misfit, refusal};
use crate::Result;
use crate::worktree::tree_of;

impl Ledger {
    pub(super) fn record_finding(&self, schema: &Schema, data: Value) -> Result<String> {
        let data = schema.conform(data).map_err(refusal)?;
        let line = &data["properties"]["line"];
        if !line.is_null()
            && !line
                .as_u64()
                .is_some_and(|line| (1..=u32::MAX.into()).contains(&line))
        {
            return Err(misfit(
                "properties.line",
                "is counted from 1; leave it out if there is none",
            ));
        }
        let mut finding: Finding = serde_json::from_value(data)?;
        if finding.title.trim().is_empty() {
            return Err(misfit("title", "must not be empty"));
        }
        finding.detection_id = finding
            .detection_id
            .map(|id| id.trim().to_owned())
            .filter(|id| !id.is_empty());
        finding.properties.file_path = (self.inside_project(&finding.properties.file_path))
            .ok_or_else(|| misfit("properties.filePath", "must be a path inside the project"))?;
        self.store(FINDING, &finding.title, &json!(finding))
    }

    pub(super) fn record_patch(&self, schema: &Schema, mut data: Value) -> Result<String> {
        let mut baseline = self.baseline.lock();
        let mut captured = None;
        if let Value::Object(fields) = &mut data {
            let is_blank = |text: &Value| {
                text.is_null() || text.as_str().is_some_and(|it| it.trim().is_empty())
            };
            if let Some(before) = baseline
                .as_deref()
                .filter(|_| fields.get("diff").is_none_or(is_blank))
            {
                let after = captured.insert(tree_of(&self.directory)?);
                fields.insert(
                    "diff".into(),
                    diff::between(&self.directory, before, after)?.into(),
                );
            }
            if fields.get("finding_ids").is_none_or(Value::is_null) {
                let own = self
                    .findings()?
                    .into_iter()
                    .map(|it| it.id)
                    .filter(|id| self.assigned.contains(id));
                fields.insert("finding_ids".into(), own.collect());
            }
        }
        let mut patch: Patch = serde_json::from_value(schema.conform(data).map_err(refusal)?)?;
        self.check_patch(&patch)?;
        if !patch.diff.ends_with('\n') {
            patch.diff.push('\n');
        }
        if captured.is_none() {
            self.check_written_diff(&patch.diff, baseline.as_deref())?;
        }
        let id = self.store(PATCH, &patch.summary, &json!(patch))?;
        *baseline = captured.or(baseline.take());
        Ok(id)
    }

    fn check_patch(&self, patch: &Patch) -> Result<()> {
        if patch.summary.trim().is_empty() {
            return Err(misfit("summary", "must not be empty"));
        }
        if patch.diff.trim().is_empty() {
            return Err(misfit("diff", "is empty: there is no change to record"));
        }
        let findings = self.findings()?;
        match patch
            .finding_ids
            .iter()
            .find(|id| findings.iter().all(|finding| finding.id != **id))
        {
            Some(unknown) => Err(misfit(
                "finding_ids",
                format!("holds {unknown:?}, which is no finding's id"),
            )),
            None => Ok(()),
        }
    }

    /// An agent's own `git diff` also holds the user's uncommitted work and earlier steps' edits. Checked
    /// against the files as the agent found them, such a diff is refused.
    fn check_written_diff(&self, text: &str, baseline: Option<&str>) -> Result<()> {
        let diff = Diff::new(text)?;
        match diff.check(&self.directory, baseline) {
            Ok(()) => Ok(()),
            Err(_) if baseline.is_none() && diff.is_applied(&self.directory) => Ok(()),
            Err(cause) => {
                let error = misfit(
                    "diff",
                    format!("does not apply to the files as you found them ({cause})"),
                );
                Err(match baseline {
                    Some(_) => error
                        .with_hint("make the edits and leave `diff` out, to have them recorded"),
                    None => error,
                })
            }
        }
    }

    /// The one spelling of a path in the project, so that findings in one file group together.
    fn inside_project(&self, written: &str) -> Option<String> {
        let path = Path::new(written.trim());
        let roots = [self.directory.as_path(), self.project.root()];
        let mut parts = Vec::new();
        for part in roots
            .iter()
            .find_map(|root| path.strip_prefix(root).ok())
            .unwrap_or(path)
            .components()
        {
            match part {
                Component::Normal(name) => parts.push(name.to_str()?),
                Component::CurDir => {}
                Component::ParentDir => drop(parts.pop()?),
                Component::RootDir | Component::Prefix(_) => return None,
            }
        }
        let joined = if parts.is_empty() {
            ".".to_owned()
        } else {
            parts.join("/")
        };
        (!written.trim().is_empty()).then_some(joined)
    }
}

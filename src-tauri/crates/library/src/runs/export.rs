//! Takes a run's results elsewhere: findings as SARIF, and patches as a diff or into the checkout.

use std::fs;
use std::path::Path;

use rolecall_formats::kind::{Artifact, Finding, FindingSeverity, PATCH, Patch};
use rolecall_formats::sarif::{self, Level};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::Run;
use crate::artifacts::diff::Diff;
use crate::{Error, ErrorCode, Project, Result};

rolecall_formats::keywords! {
    /// Each is also its file's extension.
    #[ts(rename = "RunExportForm")]
    pub enum ExportForm {
        Sarif = "sarif",
        Patch = "patch",
    }
}

/// Artifact ids.
#[derive(Debug, Clone, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AppliedPatches {
    pub applied: Vec<String>,
    /// Those that the checkout held before.
    pub already_applied: Vec<String>,
}

impl Run {
    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        self.artifacts.iter().filter_map(Artifact::finding)
    }

    pub fn sarif(&self) -> Value {
        sarif::log(self.findings().map(to_sarif))
    }

    /// Writes all of its findings or patches to a file that a person chose.
    pub fn export_to(&self, form: ExportForm, path: &Path) -> Result<()> {
        let text = match form {
            ExportForm::Sarif => format!("{:#}\n", self.sarif()),
            ExportForm::Patch => self.diff(&[])?,
        };
        fs::write(path, text).map_err(|cause| Error::io("write", path, &cause))
    }

    /// The patches with these ids, or with none given all of them, as one diff.
    pub fn diff(&self, ids: &[String]) -> Result<String> {
        Ok(self
            .patches(ids)?
            .into_iter()
            .map(|(_, patch)| patch.diff)
            .collect())
    }

    /// In the order in which they were recorded, since a later one may build on an earlier.
    fn patches(&self, ids: &[String]) -> Result<Vec<(&String, Patch)>> {
        let all = || {
            self.artifacts
                .iter()
                .filter(|artifact| artifact.kind == PATCH)
        };
        if let Some(unknown) = ids.iter().find(|id| all().all(|patch| patch.id != **id)) {
            return Err(Error::new(
                ErrorCode::NotFound,
                format!("the run has no patch `{unknown}`"),
            )
            .with_hint(format!(
                "`rolecall runs show {}` lists its patches",
                self.summary.id
            )));
        }
        let chosen = all().filter(|artifact| ids.is_empty() || ids.contains(&artifact.id));
        Ok(chosen
            .filter_map(|artifact| Some((&artifact.id, self.exact_patch(artifact)?)))
            .collect())
    }

    /// The patch as it applies, with any secrets that its record hides.
    fn exact_patch(&self, artifact: &Artifact) -> Option<Patch> {
        let mut patch = artifact.patch()?;
        if let Some(diff) = self.exact_diffs.get(&artifact.id) {
            patch.diff.clone_from(diff);
        }
        Some(patch)
    }
}

impl Project {
    /// Applies the patches with these ids, or with none given all of them, to this checkout: all or nothing.
    pub fn apply_patches(&self, run_id: &str, ids: &[String]) -> Result<AppliedPatches> {
        self.environment().require_person("apply a run's patches")?;
        let run = self.run(run_id)?;
        let already_applied = self.patches_held(&run, ids)?;
        let missing = run
            .patches(ids)?
            .into_iter()
            .filter(|(id, _)| !already_applied.contains(id));
        let (applied, text): (Vec<_>, String) =
            missing.map(|(id, patch)| (id.clone(), patch.diff)).unzip();
        if !applied.is_empty() {
            Diff::new(&text)?.apply(self.root()).map_err(|cause| {
                let message = format!("nothing was applied, because of a conflict ({cause})");
                Error::new(ErrorCode::Conflict, message).with_hint(
                    "the files have changed since the run, or the patch builds on an earlier one",
                )
            })?;
        }
        Ok(AppliedPatches {
            applied,
            already_applied,
        })
    }

    /// The ids of the run's patches that this checkout holds now.
    pub fn applied_patches(&self, run_id: &str) -> Result<Vec<String>> {
        self.patches_held(&self.run(run_id)?, &[])
    }

    /// Goes backwards, because a patch can be undone only after those that build on it.
    fn patches_held(&self, run: &Run, ids: &[String]) -> Result<Vec<String>> {
        let (mut held, mut later) = (Vec::new(), String::new());
        for (id, patch) in run.patches(&[])?.into_iter().rev() {
            let together = patch.diff + &later;
            if Diff::new(&together)?.is_applied(self.root()) {
                later = together;
                held.extend((ids.is_empty() || ids.contains(id)).then(|| id.clone()));
            }
        }
        held.reverse();
        Ok(held)
    }
}

fn to_sarif(finding: Finding) -> sarif::Finding {
    // Each score lies inside the band that GitHub shows under the same name.
    let (level, score) = match finding.severity {
        FindingSeverity::Info => (Level::Note, None),
        FindingSeverity::Low => (Level::Note, Some(2.0)),
        FindingSeverity::Medium => (Level::Warning, Some(5.5)),
        FindingSeverity::High => (Level::Error, Some(8.0)),
        FindingSeverity::Critical => (Level::Error, Some(9.5)),
    };
    sarif::Finding {
        // A score belongs to a rule, so findings that have none share one only with their equals.
        rule: finding
            .detection_id
            .unwrap_or_else(|| format!("{}-finding", finding.severity)),
        level,
        message: format!("{}\n\n{}", finding.title, finding.description),
        path: Some(finding.properties.file_path),
        line: finding.properties.line,
        column: None,
        security_severity: score,
    }
}

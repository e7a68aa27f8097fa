//! Takes a run's results elsewhere: findings as SARIF, and patches as a diff.

use std::fs;
use std::path::Path;

use rolecall_formats::kind::{Artifact, Finding, FindingSeverity, PATCH, Patch};
use rolecall_formats::sarif::{self, Level};
use rolecall_library::{Error, ErrorCode, Result};
use serde_json::Value;

use super::Run;

rolecall_formats::keywords! {
    /// Each is also its file's extension.
    #[ts(rename = "RunExportForm")]
    pub enum ExportForm {
        Sarif = "sarif",
        Patch = "patch",
    }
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
    pub(super) fn patches(&self, ids: &[String]) -> Result<Vec<(&String, Patch)>> {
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

fn to_sarif(finding: Finding) -> sarif::Finding {
    // Each score lies inside the band that GitHub shows under the same name.
    let (level, score) = match finding.severity {
        FindingSeverity::Info => (Level::Note, None),
        FindingSeverity::Low => (Level::Note, Some(2.0)),
        FindingSeverity::Medium => (Level::Warning, Some(5.5)),
        FindingSeverity::High => (Level::Error, Some(8.0)),
        FindingSeverity::Critical => (Level::Error, Some(9.5)),
    };
    // GitHub titles every result of a rule with the rule's description, so that must fit them all.
    let (rule, rule_description) = match finding.detection_id {
        Some(detection) => (detection.clone(), format!("An agent detected {detection}")),
        // A score belongs to a rule, so findings without a detection share one only with their equals.
        None => (
            format!("{}-finding", finding.severity),
            format!("An agent's finding of {} severity", finding.severity),
        ),
    };
    sarif::Finding {
        rule,
        rule_description,
        level,
        message: format!("{}\n\n{}", finding.title, finding.description),
        path: Some(finding.properties.file_path),
        line: finding.properties.line,
        column: None,
        security_severity: score,
    }
}

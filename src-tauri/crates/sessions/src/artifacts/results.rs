//! Artifacts sorted for a person to read.

use std::cmp::Reverse;
use std::collections::HashMap;

use rolecall_formats::kind::{Artifact, Finding, Patch};
use serde::Serialize;
use ts_rs::TS;

#[derive(Debug, Clone, Default, Serialize, TS)]
#[ts(rename = "RunResults")]
pub struct Results {
    /// Worst first.
    pub findings: Vec<RecordedFinding>,
    /// In the order in which they were recorded, since a later one may build on an earlier.
    pub patches: Vec<RecordedPatch>,
    /// Those of the project's own kinds.
    pub others: Vec<Artifact>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RecordedFinding {
    pub id: String,
    #[serde(flatten)]
    pub finding: Finding,
    /// The ids of the patches that say they fix it.
    pub patched_by: Vec<String>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct RecordedPatch {
    pub id: String,
    #[serde(flatten)]
    pub patch: Patch,
}

impl Results {
    pub fn of(artifacts: &[Artifact]) -> Self {
        let mut results = Self::default();
        let mut fixes: HashMap<String, Vec<String>> = HashMap::new();
        for artifact in artifacts {
            let id = artifact.id.clone();
            if let Some(finding) = artifact.finding() {
                results.findings.push(RecordedFinding {
                    id,
                    finding,
                    patched_by: Vec::new(),
                });
            } else if let Some(patch) = artifact.patch() {
                for finding in &patch.finding_ids {
                    fixes.entry(finding.clone()).or_default().push(id.clone());
                }
                results.patches.push(RecordedPatch { id, patch });
            } else {
                results.others.push(artifact.clone());
            }
        }
        for finding in &mut results.findings {
            finding.patched_by = fixes.remove(&finding.id).unwrap_or_default();
        }
        results
            .findings
            .sort_by_key(|it| Reverse(it.finding.severity));
        results
    }
}

//! Everything that is known about one name.

use rolecall_formats::authority::Access;
use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::format::{Format, Scope};
use rolecall_formats::{digest, source};
use serde::Serialize;
use ts_rs::TS;

use crate::agents::resolve::{self, Resolver, Snapshot};
use crate::agents::rows::{Agents, Row};
use crate::features::validate::Checker;
use crate::{Project, Result};

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    #[serde(flatten)]
    pub snapshot: Snapshot,
    pub format: Format,
    pub access: Access,
    /// Of the file's bytes. `--expected-digest` takes this one.
    pub file_digest: String,
    pub enabled: bool,
    pub shadowed: Vec<Place>,
    pub semantic_validation: Validation,
}

/// Where a file is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Place {
    pub scope: Scope,
    pub source_path: String,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct Validation {
    pub valid: bool,
    pub diagnostics: Vec<Diagnostic>,
}

impl Explanation {
    pub fn of(project: &Project, reference: &str) -> Result<Explanation> {
        let rows = Agents::new(project).rows()?;
        let resolved = Resolver::new(project).read_row(resolve::find(&rows, reference)?)?;
        let meaning = Checker::load(project)?
            .check_meaning(&resolved.reading, &source::decode(&resolved.bytes).text);
        let meaning = meaning
            .into_iter()
            .map(|found| found.in_file(&resolved.row.source_path));
        let diagnostics: Vec<Diagnostic> = resolved
            .row
            .diagnostics
            .iter()
            .cloned()
            .chain(meaning)
            .collect();
        Ok(Explanation {
            format: resolved.row.format,
            access: resolved.snapshot.definition.allowlist().access(),
            file_digest: digest::of_bytes(&resolved.bytes),
            enabled: resolved.row.enabled,
            shadowed: shadowed_by(&rows, &resolved.row),
            semantic_validation: Validation {
                valid: !diagnostics.iter().any(Diagnostic::is_error),
                diagnostics,
            },
            snapshot: resolved.snapshot,
        })
    }
}

/// The files that `winner` keeps from being used.
pub(crate) fn shadowed_by(rows: &[Row], winner: &Row) -> Vec<Place> {
    rows.iter()
        .filter(|row| {
            row.name == winner.name && row.shadowed_by.as_ref() == Some(&winner.source_path)
        })
        .map(|row| Place {
            scope: row.scope,
            source_path: row.source_path.clone(),
        })
        .collect()
}

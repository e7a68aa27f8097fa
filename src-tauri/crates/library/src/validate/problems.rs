//! The state of a project at a glance: its problems file by file, and what its descriptions cost.

use std::collections::HashSet;
use std::path::Path;

use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::format::Scope;
use serde::Serialize;
use ts_rs::TS;

use super::Checked;
use crate::authoring::Repaired;
use crate::rows::Row;
use crate::{Project, Result, editor};

#[derive(Debug, Clone, Serialize, TS)]
pub struct FileProblems {
    pub path: String,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether [`Project::fix`] would change it.
    pub fixable: bool,
    /// Whether the editor can open it.
    pub editable: bool,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct ProblemCounts {
    pub errors: usize,
    pub warnings: usize,
    /// The files that are valid, yet name something that the project lacks. Their rows do not say so.
    pub unresolved: Vec<String>,
}

/// What an agent reads when it lists the others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
pub struct DescriptionCost {
    pub agents: usize,
    pub tokens: usize,
}

impl Project {
    /// Each file with a problem, the user's own too, and those with errors first.
    pub fn problems(&self) -> Result<Vec<FileProblems>> {
        let mut troubled = self.troubled(&self.recent_rows()?)?;
        troubled.sort_by(|a, b| a.source_path.cmp(&b.source_path));
        let describe = |same_file: &[Checked]| FileProblems {
            path: same_file[0].source_path.clone(),
            editable: editor::is_editable(Path::new(&same_file[0].source_path)),
            diagnostics: same_file
                .iter()
                .flat_map(|it| it.diagnostics.clone())
                .collect(),
            fixable: Repaired::of(&same_file[0]).is_some(),
        };
        let mut files: Vec<_> = troubled
            .chunk_by(|a, b| a.source_path == b.source_path)
            .map(describe)
            .collect();
        files.sort_by_key(|file| !file.diagnostics.iter().any(Diagnostic::is_error));
        Ok(files)
    }

    pub fn problem_counts(&self) -> Result<ProblemCounts> {
        let rows = self.recent_rows()?;
        let troubled = self.troubled(&rows)?;
        let all = || troubled.iter().flat_map(|file| &file.diagnostics);
        let errors = all().filter(|found| found.is_error()).count();
        let invalid: HashSet<_> = rows
            .iter()
            .filter(|row| !row.valid)
            .map(|row| &row.source_path)
            .collect();
        let unresolved = (troubled.iter())
            .filter(|file| {
                file.diagnostics.iter().any(Diagnostic::is_error)
                    && !invalid.contains(&file.source_path)
            })
            .map(|file| file.source_path.clone());
        Ok(ProblemCounts {
            errors,
            warnings: all().count() - errors,
            unresolved: unresolved.collect(),
        })
    }

    /// An estimate, since every model cuts text differently.
    pub fn description_cost(&self) -> Result<DescriptionCost> {
        /// The usual rule of thumb for English. Counting bytes makes other scripts cost more, as they do.
        const BYTES_PER_TOKEN: usize = 4;

        let rows = self.recent_rows()?;
        let listed = || rows.iter().filter(|row| row.effective && row.enabled);
        let bytes: usize = listed()
            .map(|row| row.name.len() + row.description.len())
            .sum();
        Ok(DescriptionCost {
            agents: listed().count(),
            tokens: bytes.div_ceil(BYTES_PER_TOKEN),
        })
    }

    pub(crate) fn troubled(&self, rows: &[Row]) -> Result<Vec<Checked>> {
        /// Few enough that a search never waits long for the index.
        const BATCH: usize = 256;

        let files: Vec<_> = rows
            .iter()
            .filter(|row| row.scope != Scope::BuiltIn)
            .collect();
        let (checker, mut troubled) = (self.checker()?, Vec::new());
        for batch in files.chunks(BATCH) {
            troubled.extend(
                checker
                    .check_rows(batch)?
                    .into_iter()
                    .filter(|file| !file.diagnostics.is_empty()),
            );
        }
        Ok(troubled)
    }
}

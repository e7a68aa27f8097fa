//! A project's problems, file by file.

use std::collections::HashSet;
use std::path::Path;

use rolecall_formats::diagnostic::Diagnostic;
use serde::Serialize;
use ts_rs::TS;

use crate::agents::rows::Agents;
use crate::features::authoring::Repaired;
use crate::features::editor;
use crate::features::validate::{Checked, Validator};
use crate::{Project, Result};

#[derive(Debug, Clone, Serialize, TS)]
pub struct FileProblems {
    pub path: String,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether [`Fixer::fix`] would change it.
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

/// A project's problems, as the window lists them.
#[derive(Clone, Copy)]
pub struct Problems<'a> {
    project: &'a Project,
}

impl<'a> Problems<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// Each file with a problem, the user's own too, and those with errors first.
    pub fn list(&self) -> Result<Vec<FileProblems>> {
        let mut with_problems = Validator::new(self.project)
            .files_with_problems(&Agents::new(self.project).recent_rows()?)?;
        with_problems.sort_by(|a, b| a.source_path.cmp(&b.source_path));
        let describe = |same_file: &[Checked]| FileProblems {
            path: same_file[0].source_path.clone(),
            editable: editor::is_editable(Path::new(&same_file[0].source_path)),
            diagnostics: same_file
                .iter()
                .flat_map(|it| it.diagnostics.clone())
                .collect(),
            fixable: Repaired::of(&same_file[0]).is_some(),
        };
        let mut files: Vec<_> = with_problems
            .chunk_by(|a, b| a.source_path == b.source_path)
            .map(describe)
            .collect();
        files.sort_by_key(|file| !file.diagnostics.iter().any(Diagnostic::is_error));
        Ok(files)
    }

    pub fn counts(&self) -> Result<ProblemCounts> {
        let rows = Agents::new(self.project).recent_rows()?;
        let with_problems = Validator::new(self.project).files_with_problems(&rows)?;
        let all = || with_problems.iter().flat_map(|file| &file.diagnostics);
        let errors = all().filter(|found| found.is_error()).count();
        let invalid: HashSet<_> = rows
            .iter()
            .filter(|row| !row.valid)
            .map(|row| &row.source_path)
            .collect();
        let unresolved = (with_problems.iter())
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
}

//! Makes the repairs that have one right answer, in any number of files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::{digest, fix, source};
use serde::Serialize;
use similar::TextDiff;
use ts_rs::TS;

use crate::agents::resolve;
use crate::agents::rows::Agents;
use crate::features::validate::{Checked, Targets, Validator};
use crate::store::write::{Change, Reason, Staged, WriteCheck, Writer, layout};
use crate::{Error, Project, Result};

#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "operation", rename = "fix", rename_all = "camelCase")]
#[ts(rename = "FixReport")]
pub struct FixReport {
    pub dry_run: bool,
    pub items: Vec<FixedFile>,
    /// The errors of the files that no repair applies to.
    pub unfixed: Vec<Diagnostic>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct FixedFile {
    pub source_path: String,
    pub fixes: Vec<MadeFix>,
    pub diff: String,
    /// Why it could not be written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct MadeFix {
    pub line: u32,
    pub problem: String,
    pub remedy: String,
}

/// Makes the repairs that have one right answer.
#[derive(Clone, Copy)]
pub struct Fixer<'a> {
    project: &'a Project,
}

impl<'a> Fixer<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// Repairs the files and folders at `paths`, or with none the project's own.
    pub fn fix(&self, paths: &[PathBuf], dry_run: bool) -> Result<FixReport> {
        self.repair_files(
            Validator::new(self.project).check_files(&Targets {
                paths: paths.to_vec(),
                ..Targets::default()
            })?,
            dry_run,
        )
    }

    /// Repairs the listed files at `source_paths`, or with none all that have a problem.
    pub fn fix_listed(&self, source_paths: &[String], dry_run: bool) -> Result<FixReport> {
        let wanted: HashSet<&String> = source_paths.iter().collect();
        let mut files =
            Validator::new(self.project).files_with_problems(&Agents::new(self.project).rows()?)?;
        files.retain(|file| wanted.is_empty() || wanted.contains(&file.source_path));
        self.repair_files(files, dry_run)
    }

    fn repair_files(&self, files: Vec<Checked>, dry_run: bool) -> Result<FixReport> {
        let writer = (!dry_run)
            .then(|| Writer::begin(self.project, Reason::Fix))
            .transpose()?;
        let write_check = WriteCheck::new(self.project)?;
        let mut report = FixReport {
            dry_run,
            items: Vec::new(),
            unfixed: Vec::new(),
        };
        let (mut staged, mut seen) = (Vec::new(), HashSet::new());
        for file in files {
            let Some(repaired) = Repaired::of(&file) else {
                report
                    .unfixed
                    .extend(file.diagnostics.into_iter().filter(Diagnostic::is_error));
                continue;
            };
            // A file that links lead to twice is repaired once.
            if !seen.insert(dunce::canonicalize(&file.source_path).ok()) {
                continue;
            }
            let mut item = repaired.describe(&file);
            let outcome = match &writer {
                Some(writer) => repaired.stage(writer, &file).map(|it| staged.push(it)),
                None => write_check.write(Path::new(&file.source_path)),
            };
            item.error = outcome.err();
            report.items.push(item);
        }
        if let Some(writer) = writer {
            let pending = report.items.iter_mut().filter(|item| item.error.is_none());
            pending
                .zip(writer.commit(staged)?)
                .for_each(|(item, outcome)| item.error = outcome.err());
        }
        Ok(report)
    }
}

/// A file with its certain fixes made.
pub(crate) struct Repaired {
    old: Vec<u8>,
    text: String,
    fixes: Vec<fix::Fix>,
}

impl Repaired {
    pub(crate) fn of(file: &Checked) -> Option<Self> {
        if !file
            .diagnostics
            .iter()
            .any(|found| fix::may_repair(found, file.tool))
        {
            return None;
        }
        let old = resolve::read_source(&file.source_path).ok()?;
        let decoded = Some(source::decode(&old)).filter(|it| it.problem.is_none())?;
        let (text, fixes) =
            fix::apply_all(&decoded.text, file.tool.is_none().then_some(file.format));
        (!fixes.is_empty()).then_some(Self { old, text, fixes })
    }

    fn describe(&self, file: &Checked) -> FixedFile {
        let made = |fix: &fix::Fix| MadeFix {
            line: fix.lines.0,
            problem: fix.problem.clone(),
            remedy: fix.title.clone(),
        };
        let before = source::decode(&self.old).text;
        FixedFile {
            source_path: file.source_path.clone(),
            fixes: self.fixes.iter().map(made).collect(),
            diff: TextDiff::from_lines(&*before, &self.text)
                .unified_diff()
                .context_radius(1)
                .to_string(),
            error: None,
        }
    }

    fn stage(&self, writer: &Writer<'_>, file: &Checked) -> Result<Staged> {
        writer.stage(Change {
            name: Some(&file.name),
            path: Path::new(&file.source_path),
            expected: Some(&digest::of_bytes(&self.old)),
            content: Some(&layout::encoded_like(&self.old, &self.text)),
        })
    }
}

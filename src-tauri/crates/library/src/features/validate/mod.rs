//! Validation of files, folders and whole projects: what their readers find, and what the catalogs do.

mod checker;
mod codes;
mod loose;
mod mentions;
mod targets;

use std::path::{Path, PathBuf};

pub(crate) use checker::Checker;
pub use codes::codes;
use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::format::{Format, Tool};
use rolecall_formats::{sarif, source};
use serde::Serialize;

use crate::store::disk::{self, path_text};
use crate::{Error, Project, Result};

/// What to validate. With no path and no input, it is every file in the project.
#[derive(Debug, Clone, Default)]
pub struct Targets {
    pub paths: Vec<PathBuf>,
    pub input: Option<Input>,
    /// The format to read them as. Otherwise a file's place decides.
    pub from: Option<Format>,
    /// Only warn of references that depend on the machine.
    pub portable: bool,
}

/// A definition that is handed in, and not found.
#[derive(Debug, Clone)]
pub struct Input {
    /// What diagnostics call it: its path, or `<stdin>`.
    pub label: String,
    pub bytes: Vec<u8>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ValidationReport {
    pub valid: bool,
    /// This and `source_path` are given when one file was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_path: Option<String>,
    /// How many definitions were checked.
    pub checked: usize,
    /// The files of a named folder that were not checked, since they are something else than agents.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<Skipped>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Skipped {
    pub source_path: String,
    pub reason: String,
}

/// One definition, with everything that is wrong with it.
pub(crate) struct Checked {
    pub source_path: String,
    pub name: String,
    pub format: Format,
    pub tool: Option<Tool>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Checks files, folders and whole projects.
#[derive(Clone, Copy)]
pub struct Validator<'a> {
    project: &'a Project,
}

impl<'a> Validator<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    pub fn validate(&self, targets: &Targets) -> Result<ValidationReport> {
        let mut skipped = Vec::new();
        let files = self.check_targets(targets, &mut skipped)?;
        let is_one_file = match (&targets.paths[..], &targets.input) {
            ([], Some(_)) => true,
            ([path], None) => !path.is_dir(),
            _ => false,
        };
        let only = files.first().filter(|_| is_one_file);
        let (name, source_path) = only
            .map(|file| (file.name.clone(), file.source_path.clone()))
            .unzip();
        let checked = files.len();
        let diagnostics: Vec<Diagnostic> = files
            .into_iter()
            .flat_map(|file| file.diagnostics)
            .collect();
        Ok(ValidationReport {
            valid: !diagnostics.iter().any(Diagnostic::is_error),
            name,
            source_path,
            checked,
            skipped,
            diagnostics,
        })
    }
}

impl Input {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = disk::read_limited(path, source::MAX_FILE_BYTES)
            .map_err(|cause| Error::io("read", path, &cause))?;
        Ok(Self {
            label: path_text(path),
            bytes,
        })
    }
}

impl ValidationReport {
    /// As a SARIF log, with paths relative to `root` where they lie inside it.
    pub fn to_sarif(&self, root: &Path) -> serde_json::Value {
        let codes = codes();
        sarif::log(self.diagnostics.iter().map(|found| {
            let path = Path::new(&found.path);
            let code = codes.iter().find(|code| code.id == found.code);
            sarif::Finding {
                rule: found.code.clone(),
                rule_description: code
                    .map_or(&*found.code, |code| code.explanation)
                    .to_owned(),
                level: if found.is_error() {
                    sarif::Level::Error
                } else {
                    sarif::Level::Warning
                },
                message: found
                    .hint
                    .iter()
                    .fold(found.message.clone(), |message, hint| {
                        format!("{message}; {hint}")
                    }),
                path: Some(path_text(path.strip_prefix(root).unwrap_or(path))),
                line: Some(found.line),
                column: Some(found.column),
                security_severity: None,
            }
        }))
    }
}

//! Workflow files: finding them, checking them against the project's agents, and saving them.

mod draft;
mod save;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::digest;
use rolecall_formats::keyword::nearest;
use rolecall_formats::source::MAX_FILE_BYTES;
use rolecall_formats::workflow::{self, Checked, PlannedStep, Unusable, WorkflowDiagnostic};
use rolecall_library::agents::resolve::{self, Resolver, Snapshot};
use rolecall_library::agents::rows::{Agents, Row};
use rolecall_library::features::validate::Input;
use rolecall_library::sources::built_in;
use rolecall_library::sources::kinds::KindRegistry;
use rolecall_library::store::disk::{self, path_text};
use rolecall_library::{Error, ErrorCode, Project, Result};
use serde::Serialize;
use ts_rs::TS;

pub use self::draft::{DraftOrigin, WorkflowDraft};
use crate::runs::RunSnapshot;

rolecall_formats::codes! {
    /// A workflow is found by its file, which must be `.rolecall/workflows/NAME.yaml` and readable.
    WORKFLOW_FILE = Error "workflow-file";
}

const EXTENSION: &str = ".yaml";
const BUILT_IN: &[(&str, &str)] = &[(
    "scan-patch-summarize",
    include_str!("../../built-in/scan-patch-summarize.yaml"),
)];

/// A workflow as it stands against today's agents, whether or not it is valid.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WorkflowReport {
    pub name: String,
    pub description: String,
    pub steps: Vec<PlannedStep>,
    /// For each step, the file that its name stands for today.
    pub agents: Vec<Option<Row>>,
    pub source_path: String,
    pub built_in: bool,
    /// Whether it is, or would be, a file that takes the place of a built-in workflow.
    pub replaces_built_in: bool,
    /// Whether nothing could be read from the file, so that no form can stand for it.
    pub unreadable: bool,
    /// Of the file that was read. A save that quotes it stops if the file has changed since.
    pub file_digest: Option<String>,
    pub valid: bool,
    pub diagnostics: Vec<WorkflowDiagnostic>,
}

/// One reading of a workflow and of its agents.
struct Reading {
    checked: Checked,
    agents: Vec<Snapshot>,
    rows: Vec<Option<Row>>,
    source_path: String,
    file_digest: Option<String>,
}

/// A project's workflows.
#[derive(Clone, Copy)]
pub struct Workflows<'a> {
    project: &'a Project,
}

impl<'a> Workflows<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// Every workflow by name. A project's file takes the place of the built-in one of its name.
    pub fn list(&self) -> Result<Vec<WorkflowReport>> {
        let rows = Agents::new(self.project).recent_rows()?;
        self.names()?
            .iter()
            .map(|name| Ok(self.read_stored(&rows, name)?.into_report()))
            .collect()
    }

    /// A valid workflow with its plan.
    pub fn plan(&self, name: &str) -> Result<WorkflowReport> {
        Ok(self.read_named(name)?.require_valid()?.into_report())
    }

    /// Checks a file wherever it lies.
    pub fn validate(&self, input: &Input) -> Result<WorkflowReport> {
        Ok(self
            .read(
                &Agents::new(self.project).rows()?,
                &input.label,
                &input.bytes,
            )?
            .into_report())
    }

    /// Reads a valid workflow and its agents once, for a run.
    pub fn snapshot(&self, name: &str) -> Result<RunSnapshot> {
        let Reading {
            checked, agents, ..
        } = self.read_named(name)?.require_valid()?;
        let Checked {
            workflow,
            plan,
            kinds,
            ..
        } = checked;
        let is_used = |name: &str| {
            plan.steps
                .iter()
                .flat_map(|step| &step.produces)
                .any(|kind| kind == name)
        };
        let used = kinds.own().filter(|(name, _)| is_used(name));
        let kinds = used
            .map(|(name, schema)| (name.to_owned(), schema.clone()))
            .collect();
        Ok(RunSnapshot {
            workflow,
            plan,
            agents,
            kinds,
        })
    }

    /// A stored workflow's file, for another program to open. Opening a link to a program would run it.
    pub fn file_to_open(&self, name: &str) -> Result<PathBuf> {
        self.require_exists(name)?;
        let path = self.path(name);
        let real = dunce::canonicalize(&path).map_err(|cause| Error::io("open", &path, &cause))?;
        if real.is_file()
            && real
                .extension()
                .is_some_and(|it| it == "yaml" || it == "yml")
        {
            return Ok(real);
        }
        Err(Error::new(
            ErrorCode::Blocked,
            format!("{} is not a YAML file", real.display()),
        ))
    }

    /// A `.yml` file, or one in a subfolder, is listed under its whole file name, so that it is reported and not passed over.
    fn path(&self, name: &str) -> PathBuf {
        let folder = self.project.workflows_folder();
        let misnamed = folder.join(name);
        if (name.ends_with(".yml") || name.contains('/')) && misnamed.is_file() {
            misnamed
        } else {
            folder.join(format!("{name}{EXTENSION}"))
        }
    }

    fn names(&self) -> Result<BTreeSet<String>> {
        let folder = self.project.workflows_folder();
        let mut names: BTreeSet<_> = BUILT_IN
            .iter()
            .map(|(name, _)| (*name).to_owned())
            .collect();
        let entries = match fs::read_dir(&folder).and_then(Iterator::collect::<io::Result<Vec<_>>>)
        {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
            entries => entries.map_err(|cause| Error::io("read", &folder, &cause))?,
        };
        for file_name in entries
            .iter()
            .map(|entry| entry.file_name().to_string_lossy().into_owned())
        {
            let name = file_name
                .strip_suffix(EXTENSION)
                .or(file_name.ends_with(".yml").then_some(&file_name));
            names.extend(
                name.filter(|name| !name.starts_with('.'))
                    .map(str::to_owned),
            );
        }
        names.extend(files_in_subfolders(&folder));
        Ok(names)
    }

    fn read_named(&self, name: &str) -> Result<Reading> {
        self.require_exists(name)?;
        self.read_stored(&Agents::new(self.project).rows()?, name)
    }

    fn require_exists(&self, name: &str) -> Result<()> {
        let names = self.names()?;
        if names.contains(name) {
            return Ok(());
        }
        let hint = match nearest(name, names.iter().map(String::as_str)) {
            Some(close) => format!("did you mean `{close}`?"),
            None => {
                "`rolecall workflows list` shows every name, and `workflows save FILE` adds one"
                    .to_owned()
            }
        };
        Err(Error::new(
            ErrorCode::NotFound,
            format!("no workflow is named `{name}`"),
        )
        .with_hint(hint))
    }

    fn read_stored(&self, rows: &[Row], name: &str) -> Result<Reading> {
        let path = self.path(name);
        if let Some(text) = built_in_text(name).filter(|_| path.symlink_metadata().is_err()) {
            let reading =
                self.read(rows, &format!("{}/{name}", built_in::ROOT), text.as_bytes())?;
            return Ok(Reading {
                file_digest: None,
                ..reading
            });
        }
        let mut reading = match disk::read_limited(&path, MAX_FILE_BYTES) {
            Ok(bytes) => self.read(rows, &path_text(&path), &bytes)?,
            Err(cause) => Reading::unreadable(&path, &cause),
        };
        let declared = std::mem::replace(&mut reading.checked.workflow.name, name.to_owned());
        if name.contains('/') {
            let diagnostic = Diagnostic::new(
                &WORKFLOW_FILE,
                "this workflow is in a subfolder, which is not read",
            )
            .with_hint(format!(
                "move it directly into {}",
                self.project.workflows_folder().display()
            ));
            reading.checked.diagnostics.insert(0, diagnostic.into());
        } else if declared != name && !declared.is_empty() {
            let message = format!(
                "the workflow `{declared}` must be in a file named `{declared}{EXTENSION}`"
            );
            let diagnostic = Diagnostic::new(&WORKFLOW_FILE, message)
                .with_hint("rename the file, or change `name`");
            reading.checked.diagnostics.insert(0, diagnostic.into());
        }
        Ok(reading)
    }

    fn read(&self, rows: &[Row], source_path: &str, bytes: &[u8]) -> Result<Reading> {
        let mut agents = Vec::new();
        let checked = workflow::check(bytes, KindRegistry::new(self.project).schemas()?, |name| {
            let snapshot = Resolver::new(self.project)
                .launchable_among(rows, name)
                .map_err(unusable)?;
            agents.push(snapshot.clone());
            Ok(snapshot.definition)
        });
        let file_digest = Some(digest::of_bytes(bytes));
        let rows = checked
            .workflow
            .steps
            .iter()
            .map(|name| resolve::find(rows, name).ok().cloned())
            .collect();
        Ok(Reading {
            checked,
            agents,
            rows,
            source_path: source_path.to_owned(),
            file_digest,
        })
    }
}

/// Each YAML file one folder below `folder`, as `SUBFOLDER/FILE`.
fn files_in_subfolders(folder: &Path) -> Vec<String> {
    let names_in = |folder: PathBuf| {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
        names.filter(|name| !name.starts_with('.'))
    };
    let mut files = Vec::new();
    for subfolder in names_in(folder.to_owned()) {
        let names = names_in(folder.join(&subfolder));
        let workflows = names.filter(|name| name.ends_with(EXTENSION) || name.ends_with(".yml"));
        files.extend(workflows.map(|name| format!("{subfolder}/{name}")));
    }
    files
}

impl Reading {
    fn unreadable(path: &Path, cause: &io::Error) -> Self {
        let problem = Diagnostic::new(&WORKFLOW_FILE, format!("the file cannot be read: {cause}"));
        let checked =
            Checked::unreadable(problem.with_hint("check its permissions, and where it links to"));
        Self {
            checked,
            agents: Vec::new(),
            rows: Vec::new(),
            source_path: path_text(path),
            file_digest: None,
        }
    }

    fn require_valid(self) -> Result<Self> {
        if self.checked.is_valid() {
            return Ok(self);
        }
        let mut diagnostics: Vec<_> = self
            .into_report()
            .diagnostics
            .into_iter()
            .map(|it| it.diagnostic)
            .collect();
        diagnostics.sort_by_key(|diagnostic| !diagnostic.is_error());
        let first = &diagnostics[0];
        let error = Error::new(
            ErrorCode::Invalid,
            format!("the workflow is invalid: {}", first.message),
        );
        Err(Error {
            hint: first.hint.as_ref().map(Into::into),
            ..error
        }
        .with_diagnostics(diagnostics))
    }

    fn into_report(self) -> WorkflowReport {
        let Self {
            checked,
            rows,
            source_path,
            file_digest,
            ..
        } = self;
        let valid = checked.is_valid();
        let Checked {
            workflow,
            plan,
            mut diagnostics,
            ..
        } = checked;
        diagnostics
            .iter_mut()
            .for_each(|found| found.diagnostic.path.clone_from(&source_path));
        let built_in = source_path.starts_with(built_in::ROOT);
        WorkflowReport {
            replaces_built_in: !built_in && built_in_text(&workflow.name).is_some(),
            unreadable: !valid && workflow.description.is_empty() && workflow.steps.is_empty(),
            name: workflow.name,
            description: workflow.description,
            steps: plan.steps,
            agents: rows,
            built_in,
            source_path,
            file_digest,
            valid,
            diagnostics,
        }
    }
}

fn built_in_text(name: &str) -> Option<&'static str> {
    BUILT_IN
        .iter()
        .find(|(known, _)| *known == name)
        .map(|(_, text)| *text)
}

/// An invalid agent's own hint says more than the general one.
fn unusable(error: Error) -> Unusable {
    let own = error
        .diagnostics
        .into_iter()
        .find(Diagnostic::is_error)
        .and_then(|first| first.hint);
    Unusable {
        message: error.message,
        hint: own
            .or(error.hint.map(|hint| hint.to_string()))
            .unwrap_or_else(|| "choose another agent".into()),
    }
}

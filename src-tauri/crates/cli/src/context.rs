//! What every command is handed: the flags that they share, and the way to answer.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rolecall_library::{Environment, Library, Project, Result};
use serde::Serialize;

use crate::output::{self, Page};

/// An error goes to stderr. A result goes to stdout, even one that makes the exit code 1.
pub type Outcome = Result<ExitCode>;

pub struct Context {
    pub json: bool,
    project: Option<PathBuf>,
}

impl Context {
    pub fn new(json: bool, project: Option<PathBuf>) -> Self {
        Self { json, project }
    }

    pub fn library(&self) -> Result<Library> {
        Library::open(Environment::from_process()?)
    }

    pub fn project(&self) -> Result<Project> {
        let library = self.library()?;
        let project = match &self.project {
            Some(folder) => library.project_from(folder, Path::new("."))?,
            None => library.project_around(Path::new("."))?,
        };
        project.keep_memory_until_exit();
        Ok(project)
    }

    /// Whether the project was given with `--project`.
    pub fn names_project(&self) -> bool {
        self.project.is_some()
    }

    /// Prints `result` in its envelope, or for people whatever `render` draws.
    pub fn answer(&self, result: &impl Serialize, render: impl FnOnce(&mut Page)) -> Outcome {
        self.verdict(true, result, render)
    }

    /// [`answer`](Self::answer) for a command that ran to its end and may have found fault.
    pub fn verdict(
        &self,
        passed: bool,
        result: &impl Serialize,
        render: impl FnOnce(&mut Page),
    ) -> Outcome {
        if self.json {
            output::print_result(result)?;
        } else {
            let mut page = Page::default();
            render(&mut page);
            page.print()?;
        }
        Ok(if passed {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}

//! A project's sources, which follow from its root, the home folder and the environment.

use std::path::{Path, PathBuf};

use rolecall_formats::discovery::{self, Places, Source};
use rolecall_formats::format::{Scope, Tool};

use crate::Project;

impl Places for Project {
    fn project(&self) -> &Path {
        self.root()
    }

    fn working_folder(&self) -> &Path {
        &self.working_folder
    }

    fn home(&self) -> &Path {
        &self.environment().home
    }

    fn variable(&self, name: &str) -> Option<String> {
        Some(self.environment().var(name)?.to_str()?.to_owned())
    }

    fn path_variable(&self, name: &str) -> Option<PathBuf> {
        self.environment().path(name)
    }
}

/// Where a project's definitions are kept.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    project: &'a Project,
}

impl<'a> Sources<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// Rolecall's own sources by rank, then each tool's.
    pub fn all(&self) -> Vec<Source> {
        Source::all(self.project)
    }

    /// Searches the repository for packages with agents of their own, which are sources from then on.
    pub fn find_packages(&self) {}

    /// The folder that holds `tool`'s configuration and its agents, in the project or at home.
    pub fn tool_folder(&self, tool: Tool, scope: Scope) -> PathBuf {
        discovery::tool_folder(tool, scope, self.project)
    }

    /// The source that `path` lies in.
    pub(crate) fn containing(&self, path: &Path) -> Option<Source> {
        let mut sources = self.all().into_iter();
        sources.find(|source| path.starts_with(&source.root))
    }
}

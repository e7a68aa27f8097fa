//! A project's sources, which follow from its root, the home folder and the environment.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rolecall_formats::discovery::{self, Disk, Places, Source, Survey};
use rolecall_formats::format::{Scope, Tool};
use rolecall_formats::source;

use super::packages;
use crate::Project;
use crate::store::disk;
use crate::store::freshness::Freshness;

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
        self.survey().0
    }

    /// [`all`](Self::all), with every file and folder that they were worked out from.
    pub(crate) fn survey(&self) -> (Vec<Source>, Vec<PathBuf>) {
        let (root, repository) = (self.project.root(), self.project.repository());
        // A bare repository has worktrees, but no main checkout.
        let has_main_checkout = repository != root && repository.join(".git").is_dir();
        let disk = NotingDisk::default();
        let survey = Survey {
            places: self.project,
            main_checkout: if has_main_checkout { repository } else { root },
            disk: &disk,
        };
        let packages = self
            .project
            .memory()
            .get_or_default::<Packages>()
            .0
            .lock()
            .clone();
        let sources = survey.sources(&packages);
        (sources, disk.consulted.into_inner())
    }

    /// Searches the repository for packages with agents of their own, which are sources from then on. A
    /// project that is no repository may be any folder, even the root of a disk, and is not searched.
    pub fn find_packages(&self) {
        if !self.project.root().join(".git").exists() {
            return;
        }
        let found = packages::find(self.project.root());
        let known = self.project.memory().get_or_default::<Packages>();
        let mut known = known.0.lock();
        if *known != found {
            *known = found;
            Freshness::of(self.project).set_fresh(false);
        }
    }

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

/// The folders that the last search of the repository found.
#[derive(Default)]
struct Packages(Mutex<Vec<PathBuf>>);

/// The disk, with a note of what was read so that a watcher can follow it.
#[derive(Default)]
struct NotingDisk {
    consulted: RefCell<Vec<PathBuf>>,
}

impl Disk for NotingDisk {
    fn read(&self, file: &Path) -> Option<String> {
        /// A marketplace's catalog can be much larger than any agent.
        const MAX_BYTES: usize = 32 << 20;

        self.consulted.borrow_mut().push(file.to_owned());
        let bytes = disk::read_limited(file, MAX_BYTES).ok()?;
        Some(source::decode(&bytes).text.into_owned())
    }

    fn entries(&self, folder: &Path) -> Vec<PathBuf> {
        self.consulted.borrow_mut().push(folder.to_owned());
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.sort();
        paths
    }

    fn exists(&self, path: &Path) -> bool {
        path.symlink_metadata().is_ok()
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
    }
}

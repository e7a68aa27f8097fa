//! A folder as Rolecall knows it: its root, and the repository whose settings it shares.

pub(crate) mod folder_id;
mod registry;
pub(crate) mod repository;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use registry::{KnownProject, ProjectRegistry};
use rolecall_formats::format::Scope;

use crate::store::database::{Cache, Store};
use crate::store::memory::Memory;
use crate::{Environment, Error, ErrorCode, Library, Result};

/// Holds Rolecall's own files in a project.
const OWN_FOLDER: &str = ".rolecall";

/// One project's view of the library. Cheap to clone.
#[derive(Clone)]
pub struct Project {
    library: Library,
    root: PathBuf,
    /// Where the command was given: the root, or a folder below it.
    pub(crate) working_folder: PathBuf,
    repository: PathBuf,
    id: i64,
    memory: Arc<Memory>,
}

impl Library {
    /// The project at exactly `folder`.
    pub fn project(&self, folder: &Path) -> Result<Project> {
        let root = real_folder(folder)?;
        let repository = repository::main_checkout(&root).unwrap_or_else(|| root.clone());
        let id = ProjectRegistry::new(self).register(&repository)?;
        Ok(Project {
            library: self.clone(),
            memory: self.memory_for(root.clone()),
            working_folder: root.clone(),
            root,
            repository,
            id,
        })
    }

    /// The project at exactly `folder`, for a command given in `working_folder`, which may lie outside it.
    pub fn project_from(&self, folder: &Path, working_folder: &Path) -> Result<Project> {
        let mut project = self.project(folder)?;
        if let Ok(real) = dunce::canonicalize(working_folder)
            && real.starts_with(project.root())
        {
            project.working_folder = real;
        }
        Ok(project)
    }

    /// The nearest repository around `folder`, else `folder` itself. A repository at home, such as one
    /// of dotfiles, does not swallow every folder below it.
    pub fn project_around(&self, folder: &Path) -> Result<Project> {
        let folder = real_folder(folder)?;
        let root = checkout_around(&folder, &self.environment().home);
        self.project_from(root.unwrap_or(&folder), &folder)
    }
}

impl Project {
    pub fn library(&self) -> &Library {
        &self.library
    }

    pub fn environment(&self) -> &Environment {
        self.library.environment()
    }

    /// The folder whose files are read, with links resolved.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The main checkout when the root is a git worktree, else the root.
    pub fn repository(&self) -> &Path {
        &self.repository
    }

    /// Its row in the `project` table.
    pub fn id(&self) -> i64 {
        self.id
    }

    /// rolecall.db: what the user made.
    pub fn store(&self) -> &Store {
        self.library.store()
    }

    /// index.db: what can be read from the disk again.
    pub(crate) fn cache(&self) -> &Cache {
        self.library.cache()
    }

    /// What this process keeps for this project.
    pub(crate) fn memory(&self) -> &Memory {
        &self.memory
    }

    /// For a process that ends soon: the system frees many rows at once much faster than they are dropped.
    pub fn keep_memory_until_exit(&self) {
        std::mem::forget(self.memory.clone());
    }

    /// Whether `path` is one of the project's files, rather than the user's own or anyone else's.
    pub(crate) fn contains_path(&self, path: &Path) -> bool {
        let home = &self.environment().home;
        path.starts_with(self.root()) && !(home.starts_with(self.root()) && path.starts_with(home))
    }

    pub fn workflows_folder(&self) -> PathBuf {
        self.root.join(OWN_FOLDER).join("workflows")
    }

    /// The project's lock file, or for a user scope the one in the data folder.
    pub(crate) fn lock_file(&self, scope: Scope) -> PathBuf {
        let folder = if scope.is_in_project() {
            self.root.join(OWN_FOLDER)
        } else {
            self.environment().data_dir.clone()
        };
        folder.join("lock.json")
    }
}

/// The main checkout of the repository that `folder` lies in.
pub(crate) fn repository_around(folder: &Path, home: &Path) -> Option<PathBuf> {
    let checkout = checkout_around(folder, home)?;
    Some(repository::main_checkout(checkout).unwrap_or_else(|| checkout.to_owned()))
}

fn checkout_around<'a>(folder: &'a Path, home: &Path) -> Option<&'a Path> {
    let mut below_home = folder.ancestors().take_while(|ancestor| *ancestor != home);
    below_home.find(|ancestor| ancestor.join(".git").exists())
}

fn real_folder(folder: &Path) -> Result<PathBuf> {
    let real = dunce::canonicalize(folder).map_err(|cause| {
        Error::io("open the project", folder, &cause).with_hint(
            "check the path; if the project was moved, run `rolecall projects relink OLD NEW`",
        )
    })?;
    if !real.is_dir() {
        let message = format!("the project {} is not a folder", folder.display());
        return Err(
            Error::new(ErrorCode::NotFound, message).with_hint("name the folder that holds it")
        );
    }
    Ok(real)
}

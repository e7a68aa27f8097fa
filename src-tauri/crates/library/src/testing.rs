//! A project with a home and a data folder of its own, for unit tests.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::agents::rows::{Agents, Row};
use crate::{Environment, Library, Project};

pub struct Scratch {
    pub project: Project,
    _folder: TempDir,
}

impl Default for Scratch {
    fn default() -> Self {
        Self::new()
    }
}

impl Scratch {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let [home, data_dir, cache_dir, root] = ["home", "data", "cache", "project"].map(|name| {
            fs::create_dir(folder.path().join(name)).unwrap();
            dunce::canonicalize(folder.path().join(name)).unwrap()
        });
        let library = Library::open(Environment {
            home,
            data_dir,
            cache_dir,
            variables: Default::default(),
        });
        Self {
            project: library.unwrap().project(&root).unwrap(),
            _folder: folder,
        }
    }

    /// Writes below the project, or below the home folder for a path that begins with `~/`.
    pub fn write(&self, path: &str, text: &str) -> PathBuf {
        let path = match path.strip_prefix("~/") {
            Some(rest) => self.project.environment().home.join(rest),
            None => self.project.root().join(path),
        };
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    /// The first row of that name, which is the effective one if there is one.
    pub fn row(&self, name: &str) -> Row {
        Agents::new(&self.project)
            .rows()
            .unwrap()
            .iter()
            .find(|row| row.name == name)
            .expect("a row of that name")
            .clone()
    }
}

/// A definition that reads in every Markdown format.
pub fn agent(name: &str, description: &str) -> String {
    format!("---\nname: {name}\ndescription: {description}\n---\n\nDo it.\n")
}

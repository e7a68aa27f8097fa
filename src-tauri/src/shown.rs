//! The project that the window shows, which is the one that is watched.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::thread;

use parking_lot::Mutex;
use rolecall_library::agents::rows::Agents;
use rolecall_library::agents::watch::{Change, Watcher};
use rolecall_library::store::project::ProjectRegistry;
use rolecall_library::{Error, ErrorCode, Library, Project, Result};

pub(crate) struct Shown {
    library: Library,
    /// Why the folder that the app was started on is not the open one, until the window has been told.
    pub refused_folder: Mutex<Option<Error>>,
    watched: Mutex<Option<(Project, Watcher)>>,
    changes: Sender<(Project, BTreeSet<Change>)>,
}

impl Shown {
    pub fn start(
        library: Library,
        folder: Option<PathBuf>,
        changes: Sender<(Project, BTreeSet<Change>)>,
    ) -> Result<Self> {
        let shown = Self {
            library,
            refused_folder: Mutex::default(),
            watched: Mutex::default(),
            changes,
        };
        *shown.refused_folder.lock() = match folder {
            Some(folder) => root_around(&shown.library, &folder)
                .and_then(|root| shown.open(&root))
                .err(),
            None => missing_last_project(&shown.library)?,
        };
        shown.project()?;
        Ok(shown)
    }

    /// Until one is opened, the one that was shown last.
    pub fn project(&self) -> Result<Project> {
        if let Some((project, _)) = &*self.watched.lock() {
            return Ok(project.clone());
        }
        self.open(&last_folder(&self.library)?)
    }

    /// Shows the project whose root is `root`.
    pub fn open(&self, root: &Path) -> Result<Project> {
        let project = self.library.project(root)?;
        project.mark_opened()?;
        let mut watched = self.watched.lock();
        if watched
            .as_ref()
            .is_none_or(|(open, _)| open.root() != project.root() || open.id() != project.id())
        {
            let (changes, changed) = (self.changes.clone(), project.clone());
            // Sending fails only while the app is ending.
            let watcher = Watcher::start(&project, move |change| {
                drop(changes.send((changed.clone(), change)))
            });
            *watched = Some((project.clone(), watcher));
        }
        Ok(project)
    }
}

/// Reads in the background what the index holds of the project that is about to be shown.
pub(crate) fn read_ahead(library: Library, folder: Option<PathBuf>) {
    // Any failure recurs when the project is opened, and is reported then.
    thread::spawn(move || {
        let root = match folder {
            Some(folder) => root_around(&library, &folder)?,
            None => last_folder(&library)?,
        };
        Agents::new(&library.project(&root)?).read_ahead()
    });
}

/// The root of the project that the command line would take in `folder`.
pub(crate) fn root_around(library: &Library, folder: &Path) -> Result<PathBuf> {
    Ok(library.project_around(folder)?.root().into())
}

/// Why the window does not open where it was last, if that folder is gone.
fn missing_last_project(library: &Library) -> Result<Option<Error>> {
    let last = ProjectRegistry::new(library).list()?.into_iter().next();
    Ok(last.filter(|known| !known.exists).map(|gone| {
        Error::new(
            ErrorCode::NotFound,
            format!("the project {} was moved or deleted", gone.path),
        )
        .with_hint("if it was moved, choose it in the project menu to say where it is now")
    }))
}

/// The most recent project, or else the home folder.
fn last_folder(library: &Library) -> Result<PathBuf> {
    let recent = ProjectRegistry::new(library)
        .list()?
        .into_iter()
        .find(|known| known.exists);
    Ok(recent.map_or_else(
        || library.environment().home.clone(),
        |known| known.path.into(),
    ))
}

//! What the commands share: the library, the watched project and the way back to the window.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rolecall_library::watch::{Change, Watcher};
use rolecall_library::{Environment, Error, Library, Project, Result};
use tauri::{AppHandle, Emitter};

use crate::embedding::Embedder;
use crate::events;

pub(crate) struct App {
    pub library: Library,
    pub handle: AppHandle,
    pub embedder: Embedder,
    /// Why the folder that the app was started on is not the open one, until the window has been told.
    pub refused_folder: Mutex<Option<Error>>,
    watched: Mutex<Option<(Project, Watcher)>>,
}

impl App {
    /// Starts reading the project at once, so that its rows are ready when the page is.
    pub fn start(handle: &AppHandle, environment: Environment, folder: Option<PathBuf>) -> Result<Arc<Self>> {
        let app = Self {
            library: Library::open(environment)?,
            handle: handle.clone(),
            embedder: Embedder::start(handle.clone()),
            refused_folder: Mutex::default(),
            watched: Mutex::default(),
        };
        *app.refused_folder.lock() = folder.and_then(|folder| app.open(&folder).err());
        app.open_project()?;
        Ok(Arc::new(app))
    }

    /// The project whose root is `path`.
    pub fn project(&self, path: &Path) -> Result<Project> {
        self.watched().filter(|project| project.root() == path).map_or_else(|| self.library.project(path), Ok)
    }

    /// The project that the window shows: at first the most recent one, or else the home folder.
    pub fn open_project(&self) -> Result<Project> {
        if let Some(project) = self.watched() {
            return Ok(project);
        }
        let recent = self.library.projects()?.into_iter().find(|known| known.exists);
        self.open(&recent.map_or_else(|| self.library.environment().home.clone(), |known| known.path.into()))
    }

    /// Makes `folder` the project that is watched and embedded.
    pub fn open(&self, folder: &Path) -> Result<Project> {
        let project = self.library.project(folder)?;
        project.mark_opened()?;
        let mut watched = self.watched.lock();
        if watched.as_ref().is_none_or(|(open, _)| open.root() != project.root()) {
            let (handle, embedder, changed) = (self.handle.clone(), self.embedder.clone(), project.clone());
            let watcher = project.watch(move |change| {
                announce_change(&handle);
                if change == Change::Files {
                    embedder.request(changed.clone());
                }
            });
            *watched = Some((project.clone(), watcher));
        }
        Ok(project)
    }

    fn watched(&self) -> Option<Project> {
        self.watched.lock().as_ref().map(|(project, _)| project.clone())
    }
}

/// Has the window ask again for all that it shows.
pub(crate) fn announce_change(handle: &AppHandle) {
    // This fails only while the window is closing.
    let _ = handle.emit(events::CHANGED, ());
}

//! What the commands share: the library, the watched project and the way back to the window.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::thread;

use rolecall_library::agents::watch::Topic;
use rolecall_library::{Library, Project, Result};
use rolecall_sessions::liveness::Liveness;
use tauri::AppHandle;

use crate::embedding::Embedder;
use crate::events;
use crate::shown::Shown;

/// After these, a session or a run may be under way. A project's first scan reports its workflows.
const MAY_START_WORK: [Topic; 4] = [
    Topic::Sessions,
    Topic::Runs,
    Topic::Workflows,
    Topic::Everything,
];

pub(crate) struct App {
    pub library: Library,
    pub handle: AppHandle,
    pub embedder: Embedder,
    pub shown: Shown,
}

impl App {
    /// Shows the project in `folder`, and passes its changes on to the window and the embedder.
    pub fn start(
        handle: &AppHandle,
        library: Library,
        folder: Option<PathBuf>,
    ) -> Result<Arc<Self>> {
        let (sender, changes) = mpsc::channel();
        let shown = Shown::start(library.clone(), folder, sender)?;
        let (handle, embedder) = (
            handle.clone(),
            Embedder::start(handle.clone(), library.clone()),
        );
        let app = Arc::new(Self {
            library,
            handle,
            embedder,
            shown,
        });
        let listener = app.clone();
        thread::spawn(move || {
            let liveness = Liveness::default();
            for (project, changes) in changes {
                events::announce(&listener.handle, &changes);
                if changes
                    .iter()
                    .any(|change| MAY_START_WORK.contains(&change.topic))
                {
                    // The lists of sessions and runs meet the same failure, and show it.
                    let _ = liveness.follow(&project);
                }
                if changes.contains(&Topic::Agents.into()) {
                    listener.embedder.request(project);
                }
            }
        });
        Ok(app)
    }

    /// The project whose root is `path`.
    pub fn project(&self, path: &Path) -> Result<Project> {
        let shown = self.shown.project()?;
        if shown.root() == path {
            Ok(shown)
        } else {
            self.library.project(path)
        }
    }
}

//! Embeds definitions in the background, so that search by meaning never waits for it.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use rolecall_library::Project;
use tauri::AppHandle;

use crate::app::announce_change;
use crate::events::{ActivityReport, Task};

/// Loading the model any sooner would take a core from the window while it opens.
const FIRST_FRAME: Duration = Duration::from_secs(1);

pub(crate) struct Embedder(Sender<Project>);

impl Embedder {
    pub fn start(handle: AppHandle) -> Self {
        let (sender, requests) = mpsc::channel();
        thread::spawn(move || {
            thread::sleep(FIRST_FRAME);
            while let Ok(first) = requests.recv() {
                embed(&handle, &requests.try_iter().last().unwrap_or(first));
            }
        });
        Self(sender)
    }

    /// Asks for whatever `project` lacks. Of the requests made meanwhile, only the last is served.
    pub fn request(&self, project: Project) {
        // The thread outlives every sender.
        let _ = self.0.send(project);
    }
}

fn embed(handle: &AppHandle, project: &Project) {
    let report = ActivityReport::new(handle, Task::Embedding);
    let embedded = project.embed(&|progress| {
        report.update(progress);
        ControlFlow::Continue(())
    });
    // After a failure search answers by words, and says so itself.
    if embedded.is_ok_and(|count| count > 0) {
        announce_change(handle);
    }
}

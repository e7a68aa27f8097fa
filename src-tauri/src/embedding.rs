//! Embeds definitions in the background, so that search by meaning never waits for it.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Sender};
use std::thread;

use rolecall_library::Project;
use tauri::AppHandle;

use crate::app::announce_change;
use crate::events::{ActivityReport, Task};

#[derive(Clone)]
pub(crate) struct Embedder(Sender<Project>);

impl Embedder {
    pub fn start(handle: AppHandle) -> Self {
        let (sender, requests) = mpsc::channel();
        thread::spawn(move || {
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

//! Embeds definitions in the background, so that search by meaning never waits for it, and lets
//! the model go when nothing uses it.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use rolecall_library::agents::watch::Topic;
use rolecall_library::features::search::{SearchModel, SemanticSearch};
use rolecall_library::{Library, Project};
use tauri::AppHandle;

use crate::events::{self, ActivityReport, Task};

/// Loading the model any sooner would take a core from the window while it opens.
const FIRST_FRAME: Duration = Duration::from_secs(1);
/// The model is a third of the app's own memory, and loads again within a keystroke or two.
const IDLE: Duration = Duration::from_secs(60);

pub(crate) struct Embedder(Sender<Project>);

impl Embedder {
    pub fn start(handle: AppHandle, library: Library) -> Self {
        let (sender, requests) = mpsc::channel();
        thread::spawn(move || {
            thread::sleep(FIRST_FRAME);
            loop {
                match requests.recv_timeout(IDLE) {
                    Ok(first) => embed(&handle, &requests.try_iter().last().unwrap_or(first)),
                    Err(RecvTimeoutError::Timeout) => {
                        SearchModel::new(&library).unload_if_unused_for(IDLE)
                    }
                    Err(RecvTimeoutError::Disconnected) => break,
                }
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
    let embedded = SemanticSearch::new(project).embed(&|progress| {
        report.update(progress);
        ControlFlow::Continue(())
    });
    // After a failure search answers by words, and says so itself.
    if embedded.is_ok_and(|count| count > 0) {
        events::announce(handle, &[Topic::Ranking.into()].into());
    }
}

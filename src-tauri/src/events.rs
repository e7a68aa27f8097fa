//! What the backend tells the window without being asked.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rolecall_library::agents::watch::Change;
use rolecall_library::features::search::Progress;
use serde::Serialize;
use tauri::{AppHandle, Emitter};
use ts_rs::TS;

const CHANGED: &str = "changed";
pub(crate) const OPEN: &str = "open";
const ACTIVITY: &str = "activity";

/// Each event's payload, by its name.
#[derive(TS)]
#[expect(dead_code, reason = "only its TypeScript form is used")]
pub(crate) struct Events {
    /// What has changed on disk or in the databases. Earlier answers about it may be out of date.
    changed: Vec<Change>,
    /// The app was started again, on this folder.
    open: PathBuf,
    /// How far long work has come, and null when it has ended.
    activity: Option<Activity>,
}

pub(crate) fn announce(handle: &AppHandle, changes: &BTreeSet<Change>) {
    // This fails only while the window is closing.
    let _ = handle.emit(CHANGED, changes);
}

#[derive(Clone, Copy, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ActivityTask")]
pub(crate) enum Task {
    Downloading,
    Embedding,
    Fetching,
}

#[derive(Clone, Serialize, TS)]
struct Activity {
    task: Task,
    #[serde(flatten)]
    progress: Progress,
}

/// Shows a task's progress in the window until it is dropped.
pub(crate) struct ActivityReport<'a> {
    handle: &'a AppHandle,
    task: Task,
    last_sent: Mutex<Option<Instant>>,
}

impl<'a> ActivityReport<'a> {
    /// A progress bar needs no more than this.
    const INTERVAL: Duration = Duration::from_millis(150);

    pub fn new(handle: &'a AppHandle, task: Task) -> Self {
        Self {
            handle,
            task,
            last_sent: Mutex::default(),
        }
    }

    pub fn update(&self, progress: Progress) {
        let mut last_sent = self.last_sent.lock();
        if last_sent.is_none_or(|sent| sent.elapsed() > Self::INTERVAL) {
            *last_sent = Some(Instant::now());
            self.send(Some(Activity {
                task: self.task,
                progress,
            }));
        }
    }

    fn send(&self, activity: Option<Activity>) {
        // This fails only while the window is closing.
        let _ = self.handle.emit(ACTIVITY, activity);
    }
}

impl Drop for ActivityReport<'_> {
    fn drop(&mut self) {
        if self.last_sent.get_mut().is_some() {
            self.send(None);
        }
    }
}

//! Follows the disk and other processes, so that a window or a server never shows stale lists for long.

mod folders;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, thread};

use self::folders::Folders;
use crate::Project;
use crate::rows::Rows;

rolecall_formats::keywords! {
    pub enum Change {
        /// A definition or a workflow was added, edited or removed.
        Files = "files",
        /// Someone wrote to rolecall.db: a switch, a setting, a session.
        Store = "store",
    }
}

/// Watches until it is dropped.
pub struct Watcher(Sender<Signal>);

impl Drop for Watcher {
    fn drop(&mut self) {
        // An error means that the thread has ended already.
        let _ = self.0.send(Signal::Stop);
    }
}

impl Project {
    /// Calls `on_change` from another thread, within 300 ms of each burst of changes.
    pub fn watch(&self, on_change: impl Fn(Change) + Send + 'static) -> Watcher {
        let (sender, signals) = mpsc::channel();
        let (project, events) = (self.clone(), sender.clone());
        let revision = self.library().store().revision().ok();
        thread::spawn(move || {
            let folders = Folders::new(project.clone(), events);
            let (rows, workflows) = (None, FileTimes::new());
            Loop {
                project: &project,
                signals,
                folders,
                rows,
                workflows,
                revision,
                on_change: &on_change,
            }
            .run();
            project.row_cache.is_current.store(false, Ordering::Release);
        });
        Watcher(sender)
    }
}

enum Signal {
    Touched(Vec<PathBuf>),
    Stop,
}

/// How often the database is asked whether anyone has written.
const TICK: Duration = Duration::from_millis(100);
/// A burst of events ends after this much quiet, or at the latest after the second.
const QUIET: Duration = Duration::from_millis(25);
const LONGEST_BURST: Duration = Duration::from_millis(150);
/// How often the disk is scanned with no event: as a net under a watcher, which a network file system
/// does not serve, and in place of one that the system refuses.
const RESCAN_WATCHED: Duration = Duration::from_secs(5);
const RESCAN_UNWATCHED: Duration = Duration::from_millis(200);

type FileTimes = BTreeMap<PathBuf, Option<SystemTime>>;

struct Loop<'a> {
    project: &'a Project,
    signals: Receiver<Signal>,
    folders: Folders,
    /// `None` before the first scan, and after one that failed.
    rows: Option<Rows>,
    workflows: FileTimes,
    revision: Option<(i64, u64)>,
    on_change: &'a dyn Fn(Change),
}

impl Loop<'_> {
    fn run(&mut self) -> Option<()> {
        let mut touched = Vec::new();
        let mut next_scan = Instant::now();
        loop {
            if !touched.is_empty() || Instant::now() >= next_scan {
                let is_watched = self.folders.follow(&touched);
                self.scan();
                next_scan = Instant::now()
                    + if is_watched {
                        RESCAN_WATCHED
                    } else {
                        RESCAN_UNWATCHED
                    };
            }
            let revision = self.project.library().store().revision().ok();
            if std::mem::replace(&mut self.revision, revision) != revision {
                (self.on_change)(Change::Store);
            }
            touched = self.next_burst()?;
        }
    }

    fn scan(&mut self) {
        let rows = self.project.rows().ok();
        self.project
            .row_cache
            .is_current
            .store(rows.is_some(), Ordering::Release);
        let workflows = self.workflow_times();
        if self.rows.as_ref().map(Arc::as_ptr) != rows.as_ref().map(Arc::as_ptr)
            || self.workflows != workflows
        {
            (self.rows, self.workflows) = (rows, workflows);
            (self.on_change)(Change::Files);
        }
    }

    fn workflow_times(&self) -> FileTimes {
        let modified = |path: &PathBuf| path.metadata().and_then(|file| file.modified()).ok();
        let entries = fs::read_dir(self.project.workflows_folder())
            .into_iter()
            .flatten()
            .flatten();
        entries
            .map(|entry| (entry.path(), modified(&entry.path())))
            .collect()
    }

    /// The paths touched in the next burst, none if a tick passes first, or `None` when told to stop.
    fn next_burst(&self) -> Option<Vec<PathBuf>> {
        let mut touched = Vec::new();
        let mut began = None;
        while began.is_none_or(|began: Instant| began.elapsed() < LONGEST_BURST) {
            match self
                .signals
                .recv_timeout(if began.is_some() { QUIET } else { TICK })
            {
                Ok(Signal::Touched(paths)) => touched.extend(paths),
                Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return None,
                Err(RecvTimeoutError::Timeout) => break,
            }
            self.project
                .row_cache
                .is_current
                .store(false, Ordering::Release);
            began.get_or_insert_with(Instant::now);
        }
        Some(touched)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Scratch, agent};

    /// Waits for the event after which `name` has `description`. The limit is below the rescan interval,
    /// so only a real event can meet it.
    #[track_caller]
    fn expect(
        scratch: &Scratch,
        changes: &Receiver<Change>,
        name: &str,
        description: Option<&str>,
    ) {
        loop {
            changes
                .recv_timeout(RESCAN_WATCHED - Duration::from_secs(1))
                .expect("a change");
            let rows = scratch.project.recent_rows().unwrap();
            if rows
                .iter()
                .find(|row| row.name == name)
                .map(|row| &*row.description)
                == description
            {
                return;
            }
        }
    }

    fn watched() -> (Scratch, Watcher, Receiver<Change>) {
        let scratch = Scratch::new();
        let (sender, changes) = mpsc::channel();
        let watcher = scratch
            .project
            .watch(move |change| sender.send(change).unwrap_or_default());
        assert_eq!(changes.recv(), Ok(Change::Files));
        (scratch, watcher, changes)
    }

    #[test]
    fn follows_folders_that_appear_vanish_and_return() {
        let (scratch, _watcher, changes) = watched();
        for round in ["First", "Second"] {
            scratch.write(".claude/agents/deep/er/a.md", &agent("a", round));
            expect(&scratch, &changes, "a", Some(round));
            scratch.write(".claude/agents/deep/er/a.md", &agent("a", "Edited"));
            expect(&scratch, &changes, "a", Some("Edited"));
            fs::rename(
                scratch.project.root().join(".claude"),
                scratch.project.root().join(round),
            )
            .unwrap();
            expect(&scratch, &changes, "a", None);
        }
    }

    #[cfg(unix)]
    #[test]
    fn follows_the_target_of_a_link() {
        let (scratch, _watcher, changes) = watched();
        let target = scratch.write("~/dotfiles/a.md", &agent("a", "Before"));
        let neighbour = scratch.write(".openwaggle/agents/b.md", &agent("b", "Other"));
        std::os::unix::fs::symlink(target, neighbour.with_file_name("a.md")).unwrap();
        expect(&scratch, &changes, "a", Some("Before"));

        scratch.write("~/dotfiles/a.md", &agent("a", "After"));
        expect(&scratch, &changes, "a", Some("After"));
    }

    #[test]
    fn notices_a_workflow_that_is_added_and_removed() {
        let (scratch, _watcher, changes) = watched();
        let file = scratch.write(".rolecall/workflows/audit.yaml", "name: audit");
        assert_eq!(
            changes.recv_timeout(Duration::from_secs(30)),
            Ok(Change::Files)
        );
        fs::remove_file(file).unwrap();
        assert_eq!(
            changes.recv_timeout(Duration::from_secs(30)),
            Ok(Change::Files)
        );
    }

    #[test]
    fn notices_a_switch_flipped_by_another_process() {
        let (scratch, _watcher, changes) = watched();
        let other = crate::Library::open(scratch.project.environment().clone()).unwrap();
        other
            .project(scratch.project.root())
            .unwrap()
            .set_enabled(&["code-reviewer".into()], false)
            .unwrap();

        assert_eq!(
            changes.recv_timeout(Duration::from_secs(30)),
            Ok(Change::Store)
        );
        assert!(!scratch.project.recent_rows().unwrap()[0].enabled);
    }
}

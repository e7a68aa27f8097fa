//! Follows the disk and other processes, so that a window or a server never shows stale lists for long.

mod change;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, mem, thread};

use rolecall_formats::format::Scope;

use self::change::ChangeLog;
pub use self::change::{Change, Topic};
use crate::Project;
use crate::agents::rows::{Agents, Rows};
use crate::sources::catalog::{self, Catalog};
use crate::sources::watch::FolderWatch;
use crate::store::freshness::Freshness;

/// Watches until it is dropped.
pub struct Watcher(Sender<Signal>);

impl Drop for Watcher {
    fn drop(&mut self) {
        // An error means that the thread has ended already.
        let _ = self.0.send(Signal::Stop);
    }
}

impl Watcher {
    /// Calls `on_change` from another thread, within 300 ms of each burst of changes. The first scan reports
    /// the agents, the workflows and the catalog, which a reader may have seen before the watch began.
    pub fn start(
        project: &Project,
        on_change: impl Fn(BTreeSet<Change>) + Send + 'static,
    ) -> Watcher {
        let (sender, signals) = mpsc::channel();
        let (project, events) = (project.clone(), sender.clone());
        let log = ChangeLog::at_end(project.library().clone());
        thread::spawn(move || {
            Loop {
                project: &project,
                signals,
                folders: FolderWatch::new(project.clone(), move |paths| {
                    // An error means that the watch is over.
                    let _ = events.send(Signal::Touched(paths));
                }),
                log,
                rows: None,
                lock_time: None,
                workflows: None,
                catalog: None,
                on_change: &on_change,
            }
            .run();
            Freshness::of(&project).set_fresh(false);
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
/// A burst of events ends after `QUIET` without one, or after `LONGEST_BURST` in all.
const QUIET: Duration = Duration::from_millis(25);
const LONGEST_BURST: Duration = Duration::from_millis(150);
/// How often the disk is scanned without an event. Network file systems send none, and the system may
/// refuse a watch altogether.
const RESCAN_WATCHED: Duration = Duration::from_secs(5);
const RESCAN_UNWATCHED: Duration = Duration::from_millis(200);

type FileTimes = BTreeMap<PathBuf, Option<SystemTime>>;

struct Loop<'a> {
    project: &'a Project,
    signals: Receiver<Signal>,
    folders: FolderWatch,
    log: ChangeLog,
    // What the last scan found. Each is `None` before the first scan, and after one that failed.
    rows: Option<Rows>,
    lock_time: Option<SystemTime>,
    workflows: Option<FileTimes>,
    catalog: Option<catalog::Contents>,
    on_change: &'a dyn Fn(BTreeSet<Change>),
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
            let written = self.log.take();
            if !written.is_empty() {
                (self.on_change)(written);
            }
            touched = self.next_burst()?;
        }
    }

    /// Reports the agents first, so that an edit to one never waits for the catalog to be read.
    fn scan(&mut self) {
        if self.scan_agents() {
            (self.on_change)([Topic::Agents.into()].into());
        }
        let mut changes = BTreeSet::new();
        if update(&mut self.workflows, Some(workflow_times(self.project))) {
            changes.insert(Topic::Workflows.into());
        }
        let contents = Catalog::load(self.project).ok().map(catalog::Contents::of);
        if update(&mut self.catalog, contents) {
            changes.insert(Topic::Catalog.into());
        }
        if !changes.is_empty() {
            (self.on_change)(changes);
        }
    }

    /// Returns whether they changed.
    fn scan_agents(&mut self) -> bool {
        let rows = Agents::new(self.project).rows().ok();
        Freshness::of(self.project).set_fresh(rows.is_some());
        let rows_changed = self.rows.as_ref().map(Arc::as_ptr) != rows.as_ref().map(Arc::as_ptr);
        self.rows = rows;
        let lock_time = modified(&self.project.lock_file(Scope::Project));
        update(&mut self.lock_time, lock_time) || rows_changed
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
            Freshness::of(self.project).set_fresh(false);
            began.get_or_insert_with(Instant::now);
        }
        Some(touched)
    }
}

/// Stores `now`, and returns whether it differs from what was `known`.
fn update<T: PartialEq>(known: &mut T, now: T) -> bool {
    mem::replace(known, now) != *known
}

fn workflow_times(project: &Project) -> FileTimes {
    let entries = fs::read_dir(project.workflows_folder())
        .into_iter()
        .flatten()
        .flatten();
    entries
        .map(|entry| (entry.path(), modified(&entry.path())))
        .collect()
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agents::switches::Switches;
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
            let rows = Agents::new(&scratch.project).recent_rows().unwrap();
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
        let watcher = Watcher::start(&scratch.project, move |changes| {
            changes
                .into_iter()
                .for_each(|change| sender.send(change).unwrap_or_default())
        });
        for topic in [Topic::Agents, Topic::Workflows, Topic::Catalog] {
            assert_eq!(changes.recv(), Ok(topic.into()));
        }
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
            Ok(Topic::Workflows.into())
        );
        fs::remove_file(file).unwrap();
        assert_eq!(
            changes.recv_timeout(Duration::from_secs(30)),
            Ok(Topic::Workflows.into())
        );
    }

    #[test]
    fn notices_each_file_that_the_catalog_is_read_from() {
        let servers = |name: &str| format!(r#"{{"mcpServers": {{"{name}": {{"command": "x"}}}}}}"#);
        let models = r#"{"providers": {"own": {"models": [{"id": "small"}]}}}"#;
        let (scratch, _watcher, changes) = watched();
        for (path, text) in [
            (".mcp.json", servers("first")),
            (".mcp.json", servers("second")),
            (".openwaggle/mcp.json", servers("third")),
            ("~/.openwaggle/mcp.json", servers("fourth")),
            ("~/.pi/agent/models.json", models.to_owned()),
            (".agents/skills/lint/SKILL.md", agent("lint", "Lints")),
            (".agents/skills/lint/SKILL.md", agent("check", "Lints")),
        ] {
            // Each file is put in place whole, so that it makes exactly one change.
            let staged = scratch.write("staged", &text);
            let file = match path.strip_prefix("~/") {
                Some(rest) => scratch.project.environment().home.join(rest),
                None => scratch.project.root().join(path),
            };
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::rename(staged, file).unwrap();
            let mut reported = std::iter::from_fn(|| {
                changes
                    .recv_timeout(RESCAN_WATCHED - Duration::from_secs(1))
                    .ok()
            });
            assert!(
                reported.any(|change| change.topic == Topic::Catalog),
                "{path}"
            );
        }
    }

    #[test]
    fn notices_a_switch_flipped_by_another_process() {
        let (scratch, _watcher, changes) = watched();
        let other = crate::Library::open(scratch.project.environment().clone()).unwrap();
        Switches::new(&other.project(scratch.project.root()).unwrap())
            .set_enabled(&["code-reviewer".into()], false)
            .unwrap();

        assert_eq!(
            changes.recv_timeout(Duration::from_secs(30)),
            Ok(Topic::Agents.into())
        );
        assert!(!Agents::new(&scratch.project).recent_rows().unwrap()[0].enabled);
    }
}

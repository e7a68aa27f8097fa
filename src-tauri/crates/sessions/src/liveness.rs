//! Notices when the process behind a session or a run dies, which it cannot announce itself.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;
use rolecall_formats::workflow::RunStatus;
use rolecall_library::{Project, Result};

use crate::records::{FileLock, SessionStatus, Sessions};
use crate::runs::Runs;

/// The locks that a thread is waiting on. Clones share them.
#[derive(Clone, Default)]
pub struct Liveness(Arc<Mutex<HashSet<PathBuf>>>);

impl Liveness {
    /// Waits in the background on the lock of everything that runs in `project`. What is still `running`
    /// when its lock comes free is marked `interrupted`, and that write reaches every watcher.
    pub fn follow(&self, project: &Project) -> Result<()> {
        for lock in held_locks(project)? {
            if !self.0.lock().insert(lock.clone()) {
                continue;
            }
            let (liveness, project) = (self.clone(), project.clone());
            thread::spawn(move || {
                FileLock::wait_until_free(&lock)?;
                liveness.0.lock().remove(&lock);
                liveness.follow(&project)
            });
        }
        Ok(())
    }
}

/// Listing marks whatever has lost its process, so each of these had a holder just now.
fn held_locks(project: &Project) -> Result<Vec<PathBuf>> {
    let (sessions, runs) = (Sessions::new(project), Runs::new(project));
    let of_sessions = (sessions.list()?.into_iter())
        .filter(|session| session.status == SessionStatus::Running)
        .map(|session| sessions.lock_path(&session.id));
    let of_runs = (runs.list()?.into_iter())
        .filter(|run| run.status == RunStatus::Running)
        .map(|run| runs.lock_path(&run.id));
    Ok(of_sessions.chain(of_runs).collect())
}

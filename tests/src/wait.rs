//! Waiting for another process, without guessing how long it takes.

use std::thread;
use std::time::{Duration, Instant};

/// Generous, because the machine may be busy; a passing test never waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(50);

/// The first `Some` that `look` gives.
#[track_caller]
pub fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting until {what}");
        thread::sleep(POLL);
    }
}

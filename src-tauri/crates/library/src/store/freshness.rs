//! Whether the last scan of a project's files can still be trusted.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::Project;

/// A watcher marks it fresh after each scan. The next file event, or a write of our own, makes it stale.
#[derive(Default)]
pub(crate) struct Freshness(AtomicBool);

impl Freshness {
    pub fn of(project: &Project) -> Arc<Self> {
        project.memory().get_or_default()
    }

    pub fn is_fresh(&self) -> bool {
        self.0.load(Ordering::Acquire)
    }

    pub fn set_fresh(&self, is_fresh: bool) {
        self.0.store(is_fresh, Ordering::Release);
    }
}

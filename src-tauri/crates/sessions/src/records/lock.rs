//! A lock that the operating system drops when its process dies, which tells running from interrupted.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::thread;
use std::time::Duration;

use rolecall_library::{Error, Result};

/// Someone who only looks holds the lock for a moment, so taking it is tried this often, this far apart.
const ATTEMPTS: usize = 20;
const PAUSE: Duration = Duration::from_millis(10);

#[derive(Debug)]
pub struct FileLock(File);

impl FileLock {
    /// Takes the lock, or returns `None` when it has a holder.
    pub fn try_acquire(path: &Path) -> Result<Option<Self>> {
        for _ in 0..ATTEMPTS {
            if let Some(lock) = Self::attempt(path, File::try_lock)? {
                return Ok(Some(lock));
            }
            thread::sleep(PAUSE);
        }
        Ok(None)
    }

    /// Returns `None` when the lock has a holder, and otherwise a guard that keeps it from getting one.
    pub fn if_free(path: &Path) -> Result<Option<Self>> {
        Self::attempt(path, File::try_lock_shared)
    }

    /// Blocks until the lock has no holder.
    pub fn wait_until_free(path: &Path) -> Result<()> {
        Self::attempt(path, |file| file.lock_shared().map_err(TryLockError::Error)).map(drop)
    }

    fn attempt(path: &Path, lock: fn(&File) -> Result<(), TryLockError>) -> Result<Option<Self>> {
        let file = (path.parent().map_or(Ok(()), fs::create_dir_all))
            .and_then(|()| {
                File::options()
                    .read(true)
                    .write(true)
                    .create(true)
                    .truncate(false)
                    .open(path)
            })
            .map_err(|error| Error::io("lock", path, &error))?;
        match lock(&file) {
            Ok(()) => Ok(Some(Self(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(Error::io("lock", path, &error)),
        }
    }
}

impl Drop for FileLock {
    /// Closing is not enough: a child between fork and exec shares the descriptor, and so the lock.
    fn drop(&mut self) {
        self.0.unlock().ok();
    }
}

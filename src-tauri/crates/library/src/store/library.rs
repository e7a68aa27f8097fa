//! The open databases, and what a process keeps in memory beside them.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::store::database::{Cache, Store};
use crate::store::disk;
use crate::store::memory::Memory;
use crate::{Environment, Error, Result};

/// Both databases. Clones share them, across threads too.
#[derive(Clone)]
pub struct Library(Arc<Shared>);

struct Shared {
    environment: Environment,
    store: Store,
    cache: Cache,
    memory: Memory,
    project_memories: Mutex<HashMap<PathBuf, Arc<Memory>>>,
}

impl Library {
    pub fn open(environment: Environment) -> Result<Self> {
        let folder = &environment.data_dir;
        disk::create_private_folder(folder)
            .map_err(|cause| Error::io("create the data folder", folder, &cause))?;
        let (store, cache) = (Store::open(folder)?, Cache::new(folder));
        Ok(Self(Arc::new(Shared {
            environment,
            store,
            cache,
            memory: Memory::default(),
            project_memories: Mutex::default(),
        })))
    }

    pub fn environment(&self) -> &Environment {
        &self.0.environment
    }

    /// rolecall.db: what the user made.
    pub fn store(&self) -> &Store {
        &self.0.store
    }

    /// index.db: what can be read from the disk again.
    pub(crate) fn cache(&self) -> &Cache {
        &self.0.cache
    }

    /// What this process keeps for all projects.
    pub(crate) fn memory(&self) -> &Memory {
        &self.0.memory
    }

    pub(super) fn memory_for(&self, project_root: PathBuf) -> Arc<Memory> {
        self.0
            .project_memories
            .lock()
            .entry(project_root)
            .or_default()
            .clone()
    }
}

/// Milliseconds since 1970, the form in which every time is stored.
pub fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

//! The handle that everything hangs from.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::database::{Cache, Store};
use crate::rows::RowCache;
use crate::search::Meaning;
use crate::{Environment, Error, Result, disk};

/// Both databases. Clones share them, across threads too.
#[derive(Clone)]
pub struct Library(Arc<Shared>);

struct Shared {
    environment: Environment,
    store: Store,
    cache: Cache,
    meaning: Meaning,
    rows: Mutex<HashMap<PathBuf, Arc<RowCache>>>,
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
            meaning: Meaning::default(),
            rows: Mutex::default(),
        })))
    }

    pub fn environment(&self) -> &Environment {
        &self.0.environment
    }

    /// rolecall.db: what the user made.
    pub(crate) fn store(&self) -> &Store {
        &self.0.store
    }

    /// index.db: what can be read from the disk again.
    pub(crate) fn cache(&self) -> &Cache {
        &self.0.cache
    }

    pub(crate) fn meaning(&self) -> &Meaning {
        &self.0.meaning
    }

    pub(crate) fn row_cache(&self, project_root: PathBuf) -> Arc<RowCache> {
        self.0.rows.lock().entry(project_root).or_default().clone()
    }
}

/// Milliseconds since 1970, the form in which every time is stored.
pub fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

//! Which paths and names a checkout had when it was last scanned.
//!
//! A renamed file has a new one. Without this, an agent that was there all along could be taken for a
//! similar one that has gone. It is a file of its own, since a write to the store wakes every window.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::Project;
use crate::agents::rows::Row;
use crate::store::write;

type Key = [u8; 8];

pub(super) struct Census {
    path: PathBuf,
    /// `None` before the first scan with a tracked file.
    keys: Option<Vec<u8>>,
}

impl Census {
    pub fn read(project: &Project) -> Self {
        let name = xxh3_64(project.root().as_os_str().as_encoded_bytes());
        let folder = project.environment().data_dir.join("census");
        let path = folder.join(format!("{name:016x}"));
        let keys = fs::read(&path).ok();
        Self { path, keys }
    }

    pub fn members(&self) -> Option<HashSet<Key>> {
        let (keys, _) = self.keys.as_ref()?.as_chunks();
        Some(keys.iter().copied().collect())
    }

    pub fn update(&self, rows: &[Row]) {
        let keys: Vec<u8> = rows.iter().flat_map(key).collect();
        if self.keys.as_ref() != Some(&keys) {
            // An outdated census only makes more files count as new.
            let _ = write::replace_own_file(&self.path, &keys);
        }
    }
}

pub(super) fn key(row: &Row) -> Key {
    let name = xxh3_64(row.name.as_bytes());
    xxh3_64_with_seed(row.source_path.as_bytes(), name).to_le_bytes()
}

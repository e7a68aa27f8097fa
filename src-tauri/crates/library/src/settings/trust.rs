//! Ties trust to one folder rather than to its path.

use std::path::Path;
use std::time::UNIX_EPOCH;

use crate::{Error, Result};

/// Stays the same when the folder is renamed or its files change, and differs for another in its place.
pub(super) fn identity(folder: &Path) -> Result<String> {
    let id = file_id::get_file_id(folder).map_err(|cause| Error::io("identify", folder, &cause))?;
    // File systems hand a deleted folder's number to the next one, so its birth is part of it.
    let born = folder
        .metadata()
        .and_then(|metadata| metadata.created())
        .ok();
    let born = born
        .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
        .unwrap_or_default()
        .as_nanos();
    let number = match id {
        file_id::FileId::Inode { inode_number, .. } => u128::from(inode_number),
        file_id::FileId::LowRes { file_index, .. } => u128::from(file_index),
        file_id::FileId::HighRes { file_id, .. } => file_id,
    };
    Ok(format!("{number}@{born}"))
}

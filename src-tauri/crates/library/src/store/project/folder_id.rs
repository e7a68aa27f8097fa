//! Tells a project's folder from another that is later put at the same path.

use std::path::Path;
use std::time::UNIX_EPOCH;

use crate::{Error, Result};

/// Stays the same when the folder is renamed or its files change. It differs for another folder in its place,
/// and for another repository cloned into it.
pub(crate) fn of(folder: &Path) -> Result<String> {
    let (own, git) = (of_one(folder)?, folder.join(".git"));
    if git.is_dir() {
        Ok(format!("{own}/{}", of_one(&git)?))
    } else {
        Ok(own)
    }
}

/// The id that the same folder had before it held a repository.
pub(super) fn without_repository(id: &str) -> &str {
    id.split_once('/').map_or(id, |(own, _)| own)
}

fn of_one(folder: &Path) -> Result<String> {
    let id = file_id::get_file_id(folder).map_err(|cause| Error::io("identify", folder, &cause))?;
    let number = match id {
        file_id::FileId::Inode { inode_number, .. } => u128::from(inode_number),
        file_id::FileId::LowRes { file_index, .. } => u128::from(file_index),
        file_id::FileId::HighRes { file_id, .. } => file_id,
    };
    // File systems reuse a deleted folder's number, so the time of creation is part of the id.
    let created = folder.metadata().and_then(|metadata| metadata.created());
    let created = created
        .ok()
        .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
        .unwrap_or_default();
    Ok(format!("{number}@{}", created.as_nanos()))
}

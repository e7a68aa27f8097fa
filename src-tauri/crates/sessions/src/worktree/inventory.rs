//! A fingerprint of every file in a worktree, taken without git.
//!
//! Git overlooks too much to say whether work would be lost: ignored files, files in submodules and nested
//! repositories, and files that are marked as unchanged.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rolecall_formats::digest;
use rolecall_library::{Error, ErrorCode, Result};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::patch::{FileKind, FileState};

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Inventory {
    /// The git folder of the repository that the worktree belongs to.
    pub repository: PathBuf,
    files: BTreeMap<String, String>,
}

impl Inventory {
    pub fn take(top: &Path, repository: &Path) -> Result<Self> {
        let mut files = Vec::new();
        for entry in walkdir::WalkDir::new(top) {
            let entry = entry.map_err(|cause| Error::io("read", top, &cause.into()))?;
            // Even `git status` rewrites a nested repository's index. Staged content shows as a new object.
            if !entry.file_type().is_dir() && !entry.path().ends_with(".git/index") {
                files.push(entry);
            }
        }
        let fingerprint = |entry: &walkdir::DirEntry| {
            let path = entry.path();
            let fingerprint = fingerprint_file(path, entry.file_type())
                .map_err(|cause| Error::io("read", path, &cause))?;
            Ok((key(path.strip_prefix(top).unwrap_or(path)), fingerprint))
        };
        Ok(Self {
            repository: repository.to_owned(),
            files: files.par_iter().map(fingerprint).collect::<Result<_>>()?,
        })
    }

    /// Stores it beside the worktree, and returns its digest.
    pub fn save(&self, top: &Path) -> Result<String> {
        let (path, bytes) = (Self::path(top), serde_json::to_vec(self)?);
        fs::write(&path, &bytes).map_err(|cause| Error::io("write", &path, &cause))?;
        Ok(digest::of_bytes(bytes))
    }

    pub fn load(top: &Path, expected_digest: &str) -> Result<Self> {
        let path = Self::path(top);
        let bytes = fs::read(&path).map_err(|cause| Error::io("read", &path, &cause))?;
        if digest::of_bytes(&bytes) != expected_digest {
            let message = format!("{} has been changed", path.display());
            return Err(Error::new(ErrorCode::Conflict, message));
        }
        Ok(serde_json::from_slice(&bytes)?)
    }

    pub fn path(top: &Path) -> PathBuf {
        top.with_extension("files.json")
    }

    /// Takes over the entry for `path` from `now`, if that shows the file in the state `expected`.
    pub fn accept(&mut self, now: &Self, path: &Path, expected: Option<&FileState>) {
        let key = key(path);
        let expected = expected.map(|state| fingerprint(state.kind, xxh3_128(&state.bytes)));
        if now.files.get(&key) != expected.as_ref() {
            return;
        }
        match expected {
            Some(fingerprint) => self.files.insert(key, fingerprint),
            None => self.files.remove(&key),
        };
    }
}

/// A path as text, even if it is not UTF-8.
fn key(path: &Path) -> String {
    let escape = |part: &std::ffi::OsStr| part.as_encoded_bytes().escape_ascii().to_string();
    path.iter().map(escape).collect::<Vec<_>>().join("/")
}

fn fingerprint_file(path: &Path, file_type: walkdir::FileType) -> io::Result<String> {
    if file_type.is_symlink() {
        let target = fs::read_link(path)?;
        let hash = xxh3_128(target.as_os_str().as_encoded_bytes());
        return Ok(fingerprint(FileKind::Link, hash));
    }
    // Opening a pipe would wait for a writer.
    if !file_type.is_file() {
        return Ok("special".to_owned());
    }
    let (mut reader, mut hasher) = (BufReader::new(File::open(path)?), Xxh3::new());
    loop {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            return Ok(fingerprint(FileKind::of_file(path), hasher.digest128()));
        }
        hasher.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
}

fn fingerprint(kind: FileKind, hash: u128) -> String {
    format!("{kind} {hash:x}")
}

//! The agents of a collection at one commit, as plain files that the index and the previews read like any others.
//!
//! A snapshot is `collections/NAME/COMMIT/FORMAT/PATH` in the cache. It appears whole, by a rename, and never changes.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rolecall_formats::format::{Format, Scope};

use super::contents::{AgentFile, Contents, Skipped};
use crate::sources::discovery::{Layout, Owner, Source};
use crate::store::disk;
use crate::{Environment, Error, Result};

pub(super) struct Snapshot {
    collection: String,
    folder: PathBuf,
}

/// Holds the snapshots of every collection.
pub(crate) fn snapshots_folder(environment: &Environment) -> PathBuf {
    environment.cache_dir.join("collections")
}

impl Snapshot {
    pub fn new(environment: &Environment, collection: &str, commit: &str) -> Self {
        Self {
            collection: collection.to_owned(),
            folder: snapshots_folder(environment).join(collection).join(commit),
        }
    }

    pub fn exists(&self) -> bool {
        self.folder.is_dir()
    }

    /// Writes the agents. One whose name this system cannot store moves to the skipped files.
    pub fn write(&self, contents: &mut Contents) -> Result<()> {
        let staging = self.folder.with_file_name("partial");
        super::remove_folder(&staging)?;
        disk::create_private_folder(&staging)
            .map_err(|cause| Error::io("create", &staging, &cause))?;
        let place = |agent: &AgentFile| staging.join(agent.format.as_str()).join(&agent.path);
        let folders: HashSet<_> = contents
            .agents
            .iter()
            .map(|agent| place(agent).with_file_name(""))
            .collect();
        for folder in folders {
            // Writing its files reports the failure.
            let _ = fs::create_dir_all(folder);
        }
        let write = |agent: &AgentFile| File::create_new(place(agent))?.write_all(&agent.bytes);
        let outcomes: Vec<io::Result<()>> = contents.agents.par_iter().map(write).collect();

        for (agent, outcome) in std::mem::take(&mut contents.agents)
            .into_iter()
            .zip(outcomes)
        {
            match outcome {
                Ok(()) => contents.agents.push(agent),
                Err(cause) if is_about_the_name(&cause) => {
                    let reason = "its path is too long for this system, or clashes with another";
                    contents.skipped.push(Skipped::new(&agent.path, reason));
                }
                Err(cause) => return Err(Error::io("write", &place(&agent), &cause)),
            }
        }
        super::remove_folder(&self.folder)?;
        fs::rename(&staging, &self.folder)
            .map_err(|cause| Error::io("create", &self.folder, &cause))
    }

    /// Deletes the collection's snapshots of other commits.
    pub fn remove_others(&self) -> Result<()> {
        let siblings = fs::read_dir(self.folder.with_file_name(""))
            .into_iter()
            .flatten()
            .flatten();
        let mut others = siblings
            .map(|entry| entry.path())
            .filter(|path| *path != self.folder);
        others.try_for_each(|path| super::remove_folder(&path))
    }

    /// One for each format that it has agents in.
    pub fn sources(&self) -> Vec<Source> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut formats: Vec<Format> = entries
            .filter_map(|it| it.file_name().to_str()?.parse().ok())
            .collect();
        formats.sort();
        let source = |format: Format| self.source(format, &self.folder.join(format.as_str()));
        formats.into_iter().map(source).collect()
    }

    fn source(&self, format: Format, root: &Path) -> Source {
        let layout = Layout::Files {
            extensions: format.importer().profile().files.importable_extensions,
            subfolders: true,
        };
        Source::new(Scope::Collection, format, root.to_owned(), layout)
            .owned_by(Owner::Collection(self.collection.clone()))
    }
}

fn is_about_the_name(cause: &io::Error) -> bool {
    use io::ErrorKind::{AlreadyExists, InvalidFilename, IsADirectory, NotADirectory};

    matches!(
        cause.kind(),
        AlreadyExists | InvalidFilename | IsADirectory | NotADirectory
    )
}

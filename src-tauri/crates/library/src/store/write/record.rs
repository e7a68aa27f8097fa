//! What the store learns from a change, before the change is made: the old version, and the file's identity.

use std::fs;

use rusqlite::Connection;

use super::{Staged, Step, Writer};
use crate::store::disk;
use crate::store::history::{self, NewVersion};
use crate::store::identity::{self, FileId, Fingerprint, Identities, Presence, Sighting};
use crate::{Result, now};

impl Writer<'_> {
    /// `replaced` is what the file holds now, if it exists. Returns the file's identity, if it has one.
    pub(super) fn record(
        &self,
        db: &Connection,
        staged: &Staged,
        replaced: Option<&[u8]>,
        is_moving_away: bool,
    ) -> Result<Option<FileId>> {
        let Some(name) = &staged.name else {
            return Ok(None);
        };
        let identities = Identities::new(self.project, db);
        let file = match is_moving_away {
            true => staged.file,
            false => self.record_identity(identities, staged, name, replaced)?,
        };
        let (Some(file), Some(bytes)) = (file, replaced) else {
            return Ok(file);
        };
        let version = NewVersion {
            file,
            name,
            path: &staged.path,
            reason: self.reason,
            bytes,
            mode: disk::mode(&staged.target),
            link_target: fs::read_link(&staged.target).ok(),
        };
        history::record(self.project, db, &version).map(|()| Some(file))
    }

    /// Saves how the file can be recognised after the change. A new file usually needs no identity yet.
    fn record_identity(
        &self,
        identities: Identities<'_>,
        staged: &Staged,
        name: &str,
        replaced: Option<&[u8]>,
    ) -> Result<Option<FileId>> {
        let path = &staged.path;
        let known = match (staged.file, replaced) {
            (Some(id), _) => Some(identities.get(id)?),
            (None, Some(_)) => identities.at(path)?,
            // An identity of its own keeps it from inheriting from the file that had its path or name.
            (None, None) if identities.has_predecessor(path, name)? => None,
            (None, None) => return Ok(None),
        };
        // The name and the stamp are the old file's, so that it is still recognised if the change fails.
        let mut sighting = Sighting {
            path: path.clone(),
            name: (known.as_ref().map_or(name, |file| &file.latest.name)).to_owned(),
            presence: Presence::Deleted,
            seen_at: now(),
            inode: identity::inode(path),
            stamp: identity::stamp(path),
            fingerprint: staged.fingerprint.clone(),
        };
        match &staged.step {
            // A staged file keeps its inode when it is renamed into place.
            Step::Put(file) => {
                sighting.presence = Presence::Present;
                sighting.inode = identity::inode(file);
                let of_staged_file = || Some(Fingerprint::of_file(&fs::read(file).ok()?));
                sighting.fingerprint = sighting.fingerprint.or_else(of_staged_file);
            }
            Step::Link(_) => sighting.presence = Presence::Present,
            Step::Delete | Step::Keep => sighting.fingerprint = replaced.map(Fingerprint::of_file),
        }
        match known {
            Some(file) => identities.save(file.id, &sighting).map(|()| Some(file.id)),
            None => identities.create(&sighting).map(Some),
        }
    }
}

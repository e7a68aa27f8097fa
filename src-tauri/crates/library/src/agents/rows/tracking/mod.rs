//! Finds the row of each file that has an identity, and records where the file has gone.
//!
//! A tracked file that has not changed costs one `stat`. An untracked one is looked at only when it has just
//! appeared while a tracked one is unaccounted for.

mod census;
mod matching;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use rusqlite::Connection;

use self::census::Census;
use self::matching::Candidate;
use super::Row;
use crate::sources::discovery::{Layout, Source};
use crate::store::history;
use crate::store::identity::{
    self, FileId, Fingerprint, Identities, Presence, Sighting, TrackedFile,
};
use crate::{Project, Result};

/// The identity of each of a project's rows that has one.
pub(crate) struct Tracking<'a> {
    project: &'a Project,
    rows: &'a [Row],
    sources: Vec<Source>,
    /// By position among the rows.
    ids: HashMap<usize, FileId>,
}

impl<'a> Tracking<'a> {
    /// `rows` are all of the project's.
    pub fn of(project: &'a Project, rows: &'a [Row]) -> Result<Self> {
        let mut tracking = Self {
            project,
            rows,
            sources: Source::all(project),
            ids: HashMap::new(),
        };
        let store = project.store();
        let mut files = store.read(|db| Identities::new(project, db).all())?;
        if !files.is_empty() {
            tracking.add_sources_of_rows();
        }
        // Workflows and patched files have a history too, but never a row.
        files.retain(|file| tracking.source_of(&file.latest.path).is_some());
        if files.is_empty() {
            return Ok(tracking);
        }
        let changed = tracking.place_unchanged(files);
        let census = Census::read(project);
        let Some(sightings) = tracking.search(changed, &census)? else {
            return Ok(tracking);
        };
        // A full or read-only disk must not stop a list. The search is repeated until its result is saved.
        if tracking.save(&sightings).is_ok() {
            census.update(rows);
        }
        Ok(tracking)
    }

    /// Those of plugins and nested folders. Their files are left alone by a command that does not list them.
    fn add_sources_of_rows(&mut self) {
        let mut seen = HashSet::new();
        let sources = self.rows.iter().map(|row| &*row.source);
        let distinct = sources.filter(|source| seen.insert(std::ptr::from_ref(*source)));
        self.sources.extend(distinct.cloned());
    }

    pub fn id(&self, position: usize) -> Option<FileId> {
        self.ids.get(&position).copied()
    }

    pub fn row(&self, position: usize) -> &'a Row {
        &self.rows[position]
    }

    pub fn is_listed(&self, id: FileId) -> bool {
        self.ids.values().any(|listed| *listed == id)
    }

    pub fn source_of(&self, path: &Path) -> Option<&Source> {
        let mut sources = self.sources.iter();
        sources.find(|source| path.starts_with(&source.root))
    }

    /// The identity of the row at `position`, which is given one if it has none.
    pub fn identify(&mut self, db: &Connection, position: usize) -> Result<FileId> {
        if let Some(id) = self.id(position) {
            return Ok(id);
        }
        if self.ids.is_empty() {
            Census::read(self.project).update(self.rows);
        }
        let identities = Identities::new(self.project, db);
        let sighting = self.candidate(position, None).sighting();
        // Another process may have given it one since the rows were compared.
        let existing = identities.at(&sighting.path)?;
        let id = match existing.filter(|file| file.latest.name == sighting.name) {
            Some(file) => file.id,
            None => identities.create(&sighting)?,
        };
        self.ids.insert(position, id);
        Ok(id)
    }

    /// Gives each unchanged file its row, and returns the others.
    fn place_unchanged(&mut self, files: Vec<TrackedFile>) -> Vec<TrackedFile> {
        let mut changed = Vec::new();
        for file in files {
            let latest = &file.latest;
            // A deletion is recorded before it is made, so a deleted file may still be there.
            let is_unchanged = |position: &usize| {
                file.is_seen_here
                    && latest.presence != Presence::Missing
                    && !self.ids.contains_key(position)
                    && identity::stamp(&latest.path) == latest.stamp
            };
            let mut namesakes = super::positions_of(self.rows, &latest.name);
            let position =
                namesakes.find(|&at| Path::new(&self.rows[at].source_path) == latest.path);
            match position.filter(is_unchanged) {
                Some(position) => {
                    self.ids.insert(position, file.id);
                }
                None => changed.push(file),
            }
        }
        changed
    }

    /// Looks for `files` among the rows that are left, and returns the sightings that are news. It returns `None`
    /// if the disk has changed since the rows were read, since nothing can then be concluded.
    fn search(
        &mut self,
        mut files: Vec<TrackedFile>,
        census: &Census,
    ) -> Result<Option<Vec<(TrackedFile, Sighting)>>> {
        if files.is_empty() {
            return Ok(Some(Vec::new()));
        }
        let candidates = self.candidates(&files, census);
        if !candidates.is_empty() {
            self.fill_in_fingerprints(&mut files)?;
        }
        let tool_of = |path: &Path| self.source_of(path).and_then(|source| source.tool());
        let matches = matching::assign(&files, &candidates, &tool_of);
        let placed = self.ids.keys().copied();
        let listed: HashSet<&Path> = placed
            .chain(candidates.iter().map(|candidate| candidate.position))
            .map(|position| Path::new(&self.rows[position].source_path))
            .collect();

        let mut sightings = Vec::new();
        for (file, found) in files.into_iter().zip(matches) {
            let sighting = match found {
                Some(candidate) => {
                    self.ids.insert(candidate.position, file.id);
                    Some(candidate.sighting_of(&file))
                }
                None => Self::absence(&file, &listed),
            };
            sightings.extend(sighting.map(|sighting| (file, sighting)));
        }
        let is_outdated = candidates.iter().any(Candidate::has_vanished);
        Ok((!is_outdated).then_some(sightings))
    }

    /// The rows without an identity that are new, or lie where one of `files` once did.
    fn candidates(&self, files: &[TrackedFile], census: &Census) -> Vec<Candidate<'a>> {
        let sightings = files.iter().flat_map(TrackedFile::sightings);
        let paths: HashSet<&Path> = sightings.map(|it| it.path.as_path()).collect();
        let earlier = census.members();
        let mut candidates = Vec::new();
        for (position, row) in self.rows.iter().enumerate() {
            if self.ids.contains_key(&position) {
                continue;
            }
            let is_new = earlier.as_ref().map(|it| !it.contains(&census::key(row)));
            let may_be_new = row.claims_name && is_new != Some(false);
            if may_be_new || paths.contains(Path::new(&row.source_path)) {
                candidates.push(self.candidate(position, is_new));
            }
        }
        candidates
    }

    fn candidate(&self, position: usize, is_new: Option<bool>) -> Candidate<'a> {
        let row = &self.rows[position];
        let source = self.source_of(Path::new(&row.source_path));
        let shares_file = source.is_some_and(|it| it.layout == Layout::Configuration);
        Candidate::new(position, row, shares_file, is_new)
    }

    /// A file that was migrated from an older store is known only by its last version in history.
    fn fill_in_fingerprints(&self, files: &mut [TrackedFile]) -> Result<()> {
        self.project.store().read(|db| {
            for file in files.iter_mut() {
                if file.latest.fingerprint.is_none() {
                    let bytes = history::latest_content(db, file.id)?;
                    file.latest.fingerprint = bytes.as_deref().map(Fingerprint::of_file);
                }
            }
            Ok(())
        })
    }

    /// What to record of a file that was not found, unless that is known already.
    fn absence(file: &TrackedFile, listed: &HashSet<&Path>) -> Option<Sighting> {
        let latest = &file.latest;
        if !file.is_present() {
            return None;
        }
        // A file that is on disk and has no row was written after the scan, or is no definition.
        if latest.path.exists() && !listed.contains(latest.path.as_path()) {
            return None;
        }
        Some(Sighting {
            presence: Presence::Missing,
            ..latest.clone()
        })
    }

    fn save(&self, sightings: &[(TrackedFile, Sighting)]) -> Result<()> {
        if sightings.is_empty() {
            return Ok(());
        }
        self.project.store().write(|db| {
            let identities = Identities::new(self.project, db);
            for (file, sighting) in sightings {
                // Whoever saved a sighting meanwhile knows better.
                if identities.get(file.id)?.revision == file.revision {
                    identities.save(file.id, sighting)?;
                }
            }
            Ok(())
        })
    }
}

//! Decides which row a changed or vanished file has become. The strongest evidence is used first.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::Path;

use rolecall_formats::format::{Scope, Tool};

use crate::agents::rows::Row;
use crate::store::disk;
use crate::store::identity::{self, Fingerprint, Presence, Sighting, TrackedFile};

/// A file that the user deleted in Rolecall is back only if its text is.
const NEARLY_IDENTICAL: f32 = 0.9;

/// A row that a tracked file may have become.
pub(super) struct Candidate<'a> {
    pub position: usize,
    row: &'a Row,
    /// Whether it is one of several agents in a configuration file, whose inode and text say nothing of it.
    shares_file: bool,
    /// Whether it has appeared since the last scan, if that is known.
    is_new: Option<bool>,
    inode: Option<String>,
    fingerprint: OnceCell<Fingerprint>,
}

/// The candidate that each of `files` has become, if any. No two files get the same.
pub(super) fn assign<'c, 'a>(
    files: &[TrackedFile],
    candidates: &'c [Candidate<'a>],
    tool_of: &dyn Fn(&Path) -> Option<Tool>,
) -> Vec<Option<&'c Candidate<'a>>> {
    let mut assignment = Assignment {
        files,
        candidates,
        found: vec![None; files.len()],
        is_taken: vec![false; candidates.len()],
    };
    let related = related_candidates(files, candidates);
    assignment.apply(&related, is_edited_in_place);
    assignment.apply(&related, has_same_inode);
    assignment.apply(&related, is_saved_anew);
    assignment.apply(&related, is_at_known_place);
    assignment.apply(&related, |file, candidate| {
        tool_of(&file.latest.path) == candidate.row.tool && has_moved(file, candidate)
    });
    assignment.match_by_text(tool_of);
    assignment.apply(&related, is_rewritten);
    let found = assignment.found.into_iter();
    found.map(|index| Some(&candidates[index?])).collect()
}

fn is_edited_in_place(file: &TrackedFile, candidate: &Candidate<'_>) -> bool {
    has_same_inode(file, candidate) && file.latest.path == candidate.path()
}

/// After `mv`, of the file or of a folder above it.
fn has_same_inode(file: &TrackedFile, candidate: &Candidate<'_>) -> bool {
    candidate.inode.is_some() && file.latest.inode == candidate.inode
}

/// After an atomic save or a checkout, either of which may have changed the name too.
fn is_saved_anew(file: &TrackedFile, candidate: &Candidate<'_>) -> bool {
    let is_other_entry = candidate.shares_file
        && candidate.row.name != file.latest.name
        && candidate.is_new != Some(true);
    file.latest.path == candidate.path()
        && !is_other_entry
        && resembles(file, &file.latest, candidate)
}

/// In a branch or worktree where the file has the path and name that it once had.
fn is_at_known_place(file: &TrackedFile, candidate: &Candidate<'_>) -> bool {
    file.others.iter().any(|sighting| {
        sighting.path == candidate.path()
            && sighting.name == candidate.row.name
            && resembles(file, sighting, candidate)
    })
}

/// After a move that kept the name and not the inode, such as a checkout of a renamed file.
fn has_moved(file: &TrackedFile, candidate: &Candidate<'_>) -> bool {
    file.latest.name == candidate.row.name
        && candidate.row.claims_name
        && (!file.is_seen_here || candidate.has_appeared_since(&file.latest))
        && resembles(file, &file.latest, candidate)
}

/// A file that was never seen to be gone, and has kept its name or is too broken to tell. It could be another
/// agent, but to treat it as one might switch on an agent that was switched off.
fn is_rewritten(file: &TrackedFile, candidate: &Candidate<'_>) -> bool {
    let is_broken = !candidate.row.valid && !candidate.shares_file;
    file.is_present()
        && file.latest.path == candidate.path()
        && (file.latest.name == candidate.row.name || is_broken)
}

fn resembles(file: &TrackedFile, sighting: &Sighting, candidate: &Candidate<'_>) -> bool {
    let Some(known) = &sighting.fingerprint else {
        return false;
    };
    let found = candidate.fingerprint();
    if file.latest.presence == Presence::Deleted {
        return known.similarity(found) >= NEARLY_IDENTICAL;
    }
    known.has_same_description(found) || known.similarity(found) >= Fingerprint::SIMILAR
}

/// For each file, the candidates that share an inode, a path or a name with it.
fn related_candidates(files: &[TrackedFile], candidates: &[Candidate<'_>]) -> Vec<Vec<usize>> {
    #[derive(PartialEq, Eq, Hash)]
    enum Key<'a> {
        Inode(&'a str),
        Path(&'a Path),
        Name(&'a str),
    }

    let mut by_key: HashMap<Key<'_>, Vec<usize>> = HashMap::new();
    for (index, candidate) in candidates.iter().enumerate() {
        let inode = candidate.inode.as_deref().map(Key::Inode);
        let keys = [Key::Path(candidate.path()), Key::Name(&candidate.row.name)];
        for key in keys.into_iter().chain(inode) {
            by_key.entry(key).or_default().push(index);
        }
    }
    let related_to = |file: &TrackedFile| {
        let inode = file.latest.inode.as_deref().map(Key::Inode);
        let paths = file.sightings().map(|sighting| Key::Path(&sighting.path));
        let keys = [Key::Name(&file.latest.name)].into_iter();
        let keys = keys.chain(paths).chain(inode);
        let related = keys.filter_map(|key| by_key.get(&key).cloned());
        related.flatten().collect()
    };
    files.iter().map(related_to).collect()
}

struct Assignment<'c, 'a> {
    files: &'c [TrackedFile],
    candidates: &'c [Candidate<'a>],
    /// The index of each file's candidate.
    found: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Assignment<'_, '_> {
    fn apply(
        &mut self,
        related: &[Vec<usize>],
        rule: impl Fn(&TrackedFile, &Candidate<'_>) -> bool,
    ) {
        for (file, related) in related.iter().enumerate() {
            for &candidate in related {
                if self.are_free(file, candidate)
                    && rule(&self.files[file], &self.candidates[candidate])
                {
                    self.pair(file, candidate);
                }
            }
        }
    }

    /// Pairs files that have just vanished with similar ones that have just appeared, the most similar first.
    /// This finds a file whose path, name and inode have all changed.
    fn match_by_text(&mut self, tool_of: &dyn Fn(&Path) -> Option<Tool>) {
        let mut pairs = Vec::new();
        for (file_index, file) in self.files.iter().enumerate() {
            let has_just_vanished = file.is_present() && self.found[file_index].is_none();
            let Some(known) = (file.latest.fingerprint.as_ref()).filter(|_| has_just_vanished)
            else {
                continue;
            };
            let tool = tool_of(&file.latest.path);
            for (index, candidate) in self.candidates.iter().enumerate() {
                let is_eligible = !self.is_taken[index]
                    && candidate.row.claims_name
                    && candidate.row.tool == tool
                    && candidate.has_appeared_since(&file.latest);
                if !is_eligible {
                    continue;
                }
                let similarity = known.similarity(candidate.fingerprint());
                if similarity >= Fingerprint::SIMILAR {
                    pairs.push((similarity, file_index, index));
                }
            }
        }
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, file, candidate) in pairs {
            if self.are_free(file, candidate) {
                self.pair(file, candidate);
            }
        }
    }

    fn are_free(&self, file: usize, candidate: usize) -> bool {
        self.found[file].is_none() && !self.is_taken[candidate]
    }

    fn pair(&mut self, file: usize, candidate: usize) {
        self.found[file] = Some(candidate);
        self.is_taken[candidate] = true;
    }
}

impl<'a> Candidate<'a> {
    pub fn new(position: usize, row: &'a Row, shares_file: bool, is_new: Option<bool>) -> Self {
        Self {
            position,
            row,
            shares_file,
            is_new,
            inode: identity::inode(Path::new(&row.source_path)).filter(|_| !shares_file),
            fingerprint: OnceCell::new(),
        }
    }

    pub fn sighting(&self) -> Sighting {
        Sighting {
            inode: self.inode.clone(),
            ..Sighting::of(self.path(), &self.row.name, self.fingerprint().clone())
        }
    }

    /// A file that is half written keeps the fingerprint that it had when it was whole.
    pub fn sighting_of(&self, file: &TrackedFile) -> Sighting {
        let mut sighting = self.sighting();
        if self.row.description.is_empty() && !self.row.valid {
            sighting.fingerprint.clone_from(&file.latest.fingerprint);
        }
        sighting
    }

    pub fn has_vanished(&self) -> bool {
        let has_file = || self.inode.is_some() || self.path().symlink_metadata().is_ok();
        self.row.scope != Scope::BuiltIn && !has_file()
    }

    fn path(&self) -> &'a Path {
        Path::new(&self.row.source_path)
    }

    fn has_appeared_since(&self, sighting: &Sighting) -> bool {
        let is_younger = || identity::created_at(self.path()) >= Some(sighting.seen_at);
        self.is_new.unwrap_or_else(is_younger)
    }

    fn fingerprint(&self) -> &Fingerprint {
        self.fingerprint.get_or_init(|| {
            match disk::read_limited(self.path(), Fingerprint::MAX_BYTES) {
                Ok(bytes) if !self.shares_file => Fingerprint::of_file(&bytes),
                _ => Fingerprint::of(&self.row.description, ""),
            }
        })
    }
}

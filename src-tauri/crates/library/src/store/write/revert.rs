//! Takes back the changes that the journal holds.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rolecall_formats::digest;
use rolecall_formats::message::Message;

use super::journal::{Entry, Hash, LastWrite};
use super::{Change, Reason, Staged, Writer, read_entry};
use crate::{Error, ErrorCode, Result};

rolecall_formats::keywords! {
    /// What an undo does to a file.
    pub enum Reversal {
        /// The command deleted it.
        Recreated = "recreated",
        /// The command created it.
        Removed = "removed",
        /// The command changed it.
        Restored = "restored",
    }
}

/// What is at a path.
#[derive(Clone, PartialEq)]
enum Content {
    File(Vec<u8>),
    /// A link that is itself created or deleted. A write through a link changes a `File`.
    Link(PathBuf),
}

/// One file's way back.
struct Revert<'a> {
    /// The earliest change that is taken back.
    entry: &'a Entry,
    /// Of what the file holds now.
    digest: Option<String>,
    old: Option<Content>,
}

impl LastWrite {
    /// Each file that the command changed, with what an undo would do to it.
    pub fn reversals(&self) -> Vec<(&Path, Reversal)> {
        let mut reversals = Vec::new();
        for changes in self.changes_by_file() {
            let (before, after) = (changes[0].before, changes[changes.len() - 1].after);
            let reversal = match (before, after) {
                (None, None) => continue,
                (None, Some(_)) => Reversal::Removed,
                (Some(_), None) => Reversal::Recreated,
                (Some(_), Some(_)) => Reversal::Restored,
            };
            reversals.push((&*changes[0].path, reversal));
        }
        reversals
    }

    /// Fails if a file is no longer as the command left it.
    pub fn require_unchanged(&self) -> Result<()> {
        let files = self.changes_by_file();
        let is_changed = |changes: &Vec<&Entry>| Ok(Revert::of(changes)?.is_none());
        let verdicts: Vec<bool> = files.par_iter().map(is_changed).collect::<Result<_>>()?;
        let changed = files
            .iter()
            .zip(verdicts)
            .filter(|(_, is_changed)| *is_changed);
        let changed: Vec<_> = changed.map(|(changes, _)| &changes[0].path).collect();
        match changed.is_empty() {
            true => Ok(()),
            false => Err(changed_since(&changed)),
        }
    }

    fn changes_by_file(&self) -> Vec<Vec<&Entry>> {
        let mut files: Vec<Vec<&Entry>> = Vec::new();
        let mut positions = HashMap::new();
        for entry in &self.entries {
            let position = *positions.entry(&entry.path).or_insert(files.len());
            if position == files.len() {
                files.push(Vec::new());
            }
            files[position].push(entry);
        }
        files
    }
}

impl Writer<'_> {
    /// Puts every file of `last` back, or none if one has changed since.
    pub(crate) fn revert(&self, last: &LastWrite) -> Result<()> {
        last.require_unchanged()?;
        let stage = |changes: &Vec<&Entry>| match Revert::of(changes)? {
            Some(revert) => self.stage_revert(&revert, last.reason),
            None => Err(changed_since(&[&changes[0].path])),
        };
        let files = last.changes_by_file();
        let staged: Vec<_> = files.par_iter().map(stage).collect::<Result<_>>()?;
        let mut batch: Vec<_> = staged.into_iter().flatten().collect();
        // A renamed file is back before its new path goes, and a link is dealt with before what it leads to.
        batch.sort_by_key(|(reversal, _)| *reversal);
        let outcomes = self.commit(batch.into_iter().map(|(_, staged)| staged).collect())?;
        outcomes.into_iter().collect::<Result<()>>()?;
        for folder in last.folders.iter().rev() {
            // This fails when the folder holds anything else, which then stays.
            let _ = fs::remove_dir(folder);
        }
        Ok(())
    }

    /// `None` when the file is as it was before the command.
    fn stage_revert(
        &self,
        revert: &Revert<'_>,
        reason: Reason,
    ) -> Result<Option<(Reversal, Staged)>> {
        let entry = revert.entry;
        let is_generated = matches!(reason, Reason::Export | Reason::Sync);
        let change = Change {
            name: entry.name.as_deref().filter(|_| !is_generated),
            path: &entry.path,
            expected: revert.digest.as_deref(),
            content: None,
        };
        let (reversal, staged) = match (&revert.old, &revert.digest) {
            (None, None) => return Ok(None),
            (None, Some(_)) => (Reversal::Removed, self.stage(change)?),
            (Some(Content::Link(_)), Some(_)) => return Ok(None),
            (Some(Content::Link(target)), None) => {
                (Reversal::Recreated, self.stage_link(change, target)?)
            }
            (Some(Content::File(bytes)), current) => {
                let content = Some(&**bytes);
                let staged = self.stage_with_mode(Change { content, ..change }, entry.mode)?;
                match current {
                    Some(_) => (Reversal::Restored, staged),
                    None => (Reversal::Recreated, staged),
                }
            }
        };
        Ok(Some((reversal, staged.of_file(entry.file))))
    }
}

impl<'a> Revert<'a> {
    /// Walks back through one file's `changes`. `None` if someone has changed the file since.
    fn of(changes: &[&'a Entry]) -> Result<Option<Self>> {
        let latest = changes[changes.len() - 1];
        let bytes = read_entry(&latest.path)?;
        let digest = bytes.as_ref().map(digest::of_bytes);
        let is_known = |link: &PathBuf| {
            let hash = Some(Hash::of_link(link));
            changes
                .iter()
                .any(|it| [it.before, it.after].contains(&hash))
        };
        let link = fs::read_link(&latest.path).ok().filter(is_known);
        let mut content = link.map(Content::Link).or(bytes.map(Content::File));

        let mut earliest = None;
        for &entry in changes.iter().rev() {
            let hash = content.as_ref().map(Content::hash);
            if hash == entry.after {
                content = entry.content_before(content);
            } else if hash != entry.before {
                // Another program wrote between two of the command's changes, or after them all.
                break;
            }
            earliest = Some(entry);
        }
        Ok(earliest.map(|entry| Self {
            entry,
            digest,
            old: content,
        }))
    }
}

impl Entry {
    fn content_before(&self, after: Option<Content>) -> Option<Content> {
        self.before?;
        Some(match (&self.link_target, after) {
            (Some(target), _) => Content::Link(target.clone()),
            (None, Some(Content::File(new))) => Content::File(self.delta.old_content(&new)),
            (None, _) => Content::File(self.delta.old_content(&[])),
        })
    }
}

impl Content {
    fn hash(&self) -> Hash {
        match self {
            Self::File(bytes) => Hash::of_content(bytes),
            Self::Link(target) => Hash::of_link(target),
        }
    }
}

fn changed_since(paths: &[&PathBuf]) -> Error {
    const MOST_NAMED: usize = 5;

    let mut names: Vec<_> = (paths.iter().take(MOST_NAMED))
        .map(|path| path.display().to_string())
        .collect();
    if paths.len() > MOST_NAMED {
        names.push(format!("{} more", paths.len() - MOST_NAMED));
    }
    let verb = if paths.len() == 1 { "has" } else { "have" };
    let message = format!(
        "nothing was undone, because {} {verb} changed since",
        names.join(", ")
    );
    Error::new(ErrorCode::Conflict, message).with_hint(Message::either(
        "to bring back one agent's earlier text, see `rolecall agents history NAME`",
        "to bring back one agent's earlier text, open its History",
    ))
}

//! Keeps an installed agent's record with its file when the file is renamed.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use rolecall_formats::convert::export::target_name;
use rolecall_formats::foreign;
use rolecall_formats::format::Scope;

use super::Installer;
use super::planner::read_as_installed;
use super::upstream::Upstream;
use crate::Result;
use crate::sources::collections::pin::{Installed, Pin, Slot};
use crate::store::disk;
use crate::store::identity::Fingerprint;
use crate::store::lock::{LockFile, text_digest};
use crate::store::write::Writer;

impl Installer<'_> {
    /// What the lock files name, each in the slot where its file is now.
    pub(super) fn located(&self, scope: Option<Scope>) -> Result<Vec<Installed>> {
        let mut all = Installed::in_scopes(self.project, scope)?;
        let paths = all.iter().filter_map(|it| it.slot.path(self.project).ok());
        let mut claimed: HashSet<PathBuf> = paths.collect();
        for installed in &mut all {
            if let Some(slot) = self.find_renamed(installed, &claimed) {
                claimed.extend(slot.path(self.project));
                installed.slot = slot;
            }
        }
        Ok(all)
    }

    /// For a file that `writer` has moved within its folder.
    pub(crate) fn carry_rename(&self, writer: &Writer<'_>, old: &Path, new: &Path) -> Result<()> {
        let is_moved = |it: &&Installed| it.slot.path(self.project).is_ok_and(|path| path == old);
        let all = Installed::in_scopes(self.project, None)?;
        let Some(Installed { slot, .. }) = all.iter().find(is_moved) else {
            return Ok(());
        };
        let mut lock = LockFile::read(self.project, slot.scope)?;
        let mut pins = lock.section::<Pin>()?;
        renamed(slot, new).record_rename(&mut pins);
        lock.put(&pins)?;
        lock.save(writer)
    }

    /// If its file is missing, the file beside it that is the same agent.
    fn find_renamed(&self, installed: &Installed, claimed: &HashSet<PathBuf>) -> Option<Slot> {
        let missing = installed
            .slot
            .path(self.project)
            .ok()
            .filter(|it| !it.exists())?;
        let neighbours = fs::read_dir(missing.parent()?).ok()?.flatten();
        let mut unclaimed = neighbours
            .map(|it| it.path())
            .filter(|it| !claimed.contains(it));
        unclaimed.find_map(|path| {
            let slot = renamed(&installed.slot, &path);
            let has_usable_name = slot.path(self.project).is_ok_and(|it| it == path);
            (has_usable_name && self.is_same_agent(installed, &path)).then_some(slot)
        })
    }

    /// An edited file must have kept the agent's name, or it could be the user's own adaptation.
    fn is_same_agent(&self, Installed { slot, pin }: &Installed, path: &Path) -> bool {
        let Ok(text) = disk::read_text(path) else {
            return false;
        };
        if text_digest(&text) == pin.installed {
            return true;
        }
        let name = read_as_installed(slot, path, &text).summary.name;
        if target_name(&name, slot.tool).as_ref() != Some(&slot.name) {
            return false;
        }
        let original = Upstream::new(self.project, None).pinned(&pin.origin);
        original.is_ok_and(|original| {
            Fingerprint::of_file(&original.bytes).resembles(&Fingerprint::of_file(text.as_bytes()))
        })
    }
}

fn renamed(slot: &Slot, new_path: &Path) -> Slot {
    Slot {
        name: foreign::file_stem(&new_path.to_string_lossy()).to_owned(),
        former_name: Some(slot.name.clone()),
        ..*slot
    }
}

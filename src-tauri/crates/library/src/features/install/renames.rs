//! Keeps an installed agent's record with its file when the file is renamed.

use std::cell::LazyCell;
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
use crate::sources::catalog;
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

    /// Where the file at `path` is installed, if it is.
    pub(crate) fn slot_at(&self, path: &Path) -> Result<Option<Slot>> {
        let mut slots = self.located(None)?.into_iter().map(|it| it.slot);
        Ok(slots.find(|slot| slot.path(self.project).is_ok_and(|it| it == path)))
    }

    /// For an agent that `writer` has called `new_name`, and may have moved within its folder.
    pub(crate) fn carry_rename(
        &self,
        writer: &Writer<'_>,
        slot: &Slot,
        new: &Path,
        new_name: &str,
    ) -> Result<()> {
        let mut lock = LockFile::read(self.project, slot.scope)?;
        let mut pins = lock.section::<Pin>()?;
        let name = target_name(new_name, slot.tool).unwrap_or_else(|| slot.name.clone());
        renamed(slot, new, &name).record_rename(&mut pins);
        lock.put(&pins)?;
        lock.save(writer)
    }

    /// If its file is missing, the file beside it that is the same agent.
    fn find_renamed(&self, installed: &Installed, claimed: &HashSet<PathBuf>) -> Option<Slot> {
        let Installed { slot, pin } = installed;
        let missing = slot.path(self.project).ok().filter(|it| !it.exists())?;
        let original = LazyCell::new(|| self.unedited_text(installed));
        let is_same_agent = |text: String| {
            let is_edit = |original: &str| is_edit_of(original, &text, slot, &missing);
            text_digest(&text) == pin.installed || original.as_deref().is_some_and(is_edit)
        };
        let neighbours = fs::read_dir(missing.parent()?).ok()?.flatten();
        let mut unclaimed = (neighbours.map(|it| it.path())).filter(|it| !claimed.contains(it));
        unclaimed.find_map(|path| {
            let found = renamed(slot, &path, slot.name_of_agent());
            let has_usable_name = found.path(self.project).is_ok_and(|it| it == path);
            (has_usable_name && disk::read_text(&path).is_ok_and(is_same_agent)).then_some(found)
        })
    }

    /// `None` if its commit has not been fetched to this machine.
    fn unedited_text(&self, Installed { slot, pin }: &Installed) -> Option<String> {
        let version = Upstream::new(self.project, None).pinned(&pin.origin).ok()?;
        let rendered = version.render(slot, &catalog::bundled_models()).ok()?;
        Some(rendered.export.text)
    }
}

/// An edit must have kept the agent's name, or it could be the user's own adaptation.
fn is_edit_of(original: &str, text: &str, slot: &Slot, old_path: &Path) -> bool {
    // Some tools name an agent after its file, so both are read as if nothing had moved.
    let name = |text| read_as_installed(slot, old_path, text).summary.name;
    let fingerprint = |text: &str| Fingerprint::of_file(text.as_bytes());
    name(original) == name(text)
        && fingerprint(original).similarity(&fingerprint(text)) >= Fingerprint::SIMILAR
}

fn renamed(slot: &Slot, new_path: &Path, agent_name: &str) -> Slot {
    let name = foreign::file_stem(&new_path.to_string_lossy()).to_owned();
    Slot {
        agent_name: (agent_name != name).then(|| agent_name.to_owned()),
        name,
        former_name: slot.former_name.clone().or(Some(slot.name.clone())),
        ..*slot
    }
}

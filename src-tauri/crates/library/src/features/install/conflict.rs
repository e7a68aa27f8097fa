//! Settling an upgrade's conflict in the editor. The pin moves only when the settled text is saved.

use std::path::Path;

use super::item::Plan;
use super::{Installer, UpgradeRequest};
use crate::sources::collections::pin::{Installed, Pin};
use crate::store::database::Json;
use crate::store::disk::path_text;
use crate::store::lock::LockFile;
use crate::store::write::Writer;
use crate::{Error, ErrorCode, Result};

pub(crate) struct OpenConflict {
    pub path: String,
    /// Both sides, between conflict markers where they collide.
    pub text: String,
    upgraded: Installed,
}

impl Installer<'_> {
    /// The conflict of the one agent that `request` names, as of the last fetch.
    pub(crate) fn find_conflict(&self, request: &UpgradeRequest) -> Result<OpenConflict> {
        let plans = self.plan_upgrade(request, None)?;
        let Some(Plan {
            item,
            slot,
            conflict: Some((text, pin)),
            ..
        }) = plans.into_iter().find(|plan| plan.item.can_edit)
        else {
            return Err(
                Error::new(ErrorCode::Conflict, "that conflict cannot be opened now")
                    .with_hint("look at the upgrade again"),
            );
        };
        Ok(OpenConflict {
            path: item.destination_path,
            text,
            upgraded: Installed { slot, pin },
        })
    }

    /// Notes that the conflict's text is in the editor.
    pub(crate) fn await_settlement(&self, conflict: &OpenConflict) -> Result<()> {
        let pending = serde_json::to_string(&conflict.upgraded)?;
        let sql = "INSERT OR REPLACE INTO pending_upgrade (path, pin) VALUES (?, ?)";
        self.project
            .store()
            .execute(sql, (&conflict.path, pending))
            .map(drop)
    }

    /// Completes the upgrade of the file at `path`, if one was waiting for the text that `writer` has saved.
    pub(crate) fn settle_conflict(&self, writer: &Writer<'_>, path: &Path) -> Result<()> {
        let sql = "SELECT pin FROM pending_upgrade WHERE path = ?";
        let pending = self.project.store().query(sql, [path_text(path)], |row| {
            row.get::<_, Json<Installed>>(0)
        })?;
        let Some(Json(Installed { slot, pin })) = pending.into_iter().next() else {
            return Ok(());
        };
        let mut lock = LockFile::read(self.project, slot.scope)?;
        let mut pins = lock.section::<Pin>()?;
        slot.record_rename(&mut pins);
        // It may have been uninstalled or upgraded further while the editor was open.
        let is_older = |old: &Pin| {
            old.origin.url == pin.origin.url && old.origin.committed_at <= pin.origin.committed_at
        };
        if pins.get(&slot.tool, &slot.name).iter().any(is_older) {
            pins.set(slot.tool, &slot.name, pin);
        }
        lock.put(&pins)?;
        lock.save(writer)?;
        self.forget_conflict(path)
    }

    /// For when the text with the conflict was discarded.
    pub(crate) fn forget_conflict(&self, path: &Path) -> Result<()> {
        let sql = "DELETE FROM pending_upgrade WHERE path = ?";
        self.project
            .store()
            .execute(sql, [path_text(path)])
            .map(drop)
    }
}

//! Upgrading: from each pinned file to what its repository has now.

use std::collections::HashSet;

use rolecall_formats::format::Scope;
use rolecall_formats::message;
use rolecall_formats::message::RequestOption;
use serde::Deserialize;
use ts_rs::TS;

use super::item::{Item, Plan, Status};
use super::planner::Planner;
use super::upstream::{Successor, Upstream};
use super::{Consent, Installer, apply};
use crate::Result;
use crate::sources::collections::Attendant;
use crate::sources::collections::pin::Installed;
use crate::store::write::Reason;

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct UpgradeRequest {
    /// Each as `NAME`, `TOOL:NAME` or `COLLECTION/NAME`. With none, every installed agent.
    pub names: Vec<String>,
    /// Absent for both the project and the user.
    pub scope: Option<Scope>,
    pub replace: bool,
    /// Where both sides changed the same lines, the local ones stay.
    pub keep_mine: bool,
    pub allow_wider: bool,
    pub accept_risks: bool,
    pub dry_run: bool,
    /// The fingerprints of the changes that a person was shown. When given, no other change is made.
    #[ts(as = "Option<Vec<String>>")]
    pub reviewed: Option<HashSet<String>>,
}

impl Installer<'_> {
    /// One item for each installed file. Without an `attendant` nothing is fetched, and the last fetch counts.
    pub fn upgrade(
        &self,
        request: &UpgradeRequest,
        attendant: Option<Attendant<'_>>,
    ) -> Result<Vec<Item>> {
        let mut plans = self.plan_upgrade(request, attendant)?;
        apply::confirm(self.project, &mut plans, request.reviewed.as_ref())?;
        self.finish(Reason::Upgrade, plans, request.dry_run)
    }

    pub(super) fn plan_upgrade(
        &self,
        request: &UpgradeRequest,
        attendant: Option<Attendant<'_>>,
    ) -> Result<Vec<Plan>> {
        let installed = match request.names.as_slice() {
            [] => self.located(request.scope)?,
            names => self.named(names, request.scope)?,
        };
        let consent = Consent {
            replace: request.replace,
            keep_mine: request.keep_mine,
            reset: false,
            allow_wider: request.allow_wider,
            accept_risks: request.accept_risks,
        };
        let mut upstream = Upstream::new(self.project, attendant);
        let usable = installed
            .iter()
            .filter(|it| it.slot.path(self.project).is_ok());
        let pinned: Vec<_> = usable.map(|it| &it.pin.origin).collect();
        upstream.read_ahead(pinned.iter().copied());
        upstream.read_latest_ahead(&pinned);

        let mut planner = Planner::new(self.project, consent, upstream)?;
        let plan_one = |it: &Installed| {
            self.plan_one(&mut planner, it, request)
                .unwrap_or_else(|error| {
                    let mut plan = Plan::new(
                        self.project,
                        it.slot.clone(),
                        &it.pin.origin,
                        Status::Blocked,
                    );
                    plan.fail(&error);
                    plan
                })
        };
        Ok(installed.iter().map(plan_one).collect())
    }

    fn plan_one(
        &self,
        planner: &mut Planner<'_>,
        installed: &Installed,
        request: &UpgradeRequest,
    ) -> Result<Plan> {
        let Installed { slot, pin } = installed;
        let is_missing = !slot.path(self.project)?.exists();
        let Successor {
            version,
            is_rewritten,
        } = planner.upstream.successor(&pin.origin)?;
        let mut notes = Vec::new();
        if is_rewritten {
            let commit = pin.origin.short_commit();
            notes.push(format!(
                "upstream was force-pushed: its history no longer has the pinned commit {commit}"
            ));
        }

        let idle = |status| Plan::new(self.project, slot.clone(), &pin.origin, status);
        let mut plan = match version {
            None => {
                notes.push(format!(
                    "upstream has deleted {}. Your file stays until you uninstall it",
                    pin.origin.path
                ));
                idle(Status::Gone)
            }
            Some(_) if is_missing && !request.replace => {
                let mut plan = idle(Status::Blocked);
                let why = "its file is missing: `rolecall install` restores it, `rolecall uninstall` forgets it, and ";
                plan.stop(
                    Status::Blocked,
                    message![why, RequestOption::Replace, " writes the latest version"],
                );
                plan
            }
            Some(version) => {
                let (old, new) = (&pin.origin, &version.origin);
                if new.path != old.path {
                    notes.push(format!("upstream has renamed {} to {}", old.path, new.path));
                }
                let mut plan = planner.plan(slot.clone(), &version, Some(pin));
                // A new commit that leaves this file alone is no reason to change the lock file.
                if new.digest == old.digest
                    && new.path == old.path
                    && !is_rewritten
                    && plan.item.status == Status::UpToDate
                {
                    plan.pin = None;
                    plan.item.commit.clone_from(&old.commit);
                }
                plan
            }
        };
        plan.item.notes.splice(0..0, notes);
        Ok(plan)
    }
}

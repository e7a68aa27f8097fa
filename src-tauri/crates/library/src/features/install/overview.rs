//! What is installed, where it came from and whether it has an update. None of this uses the network.

use rolecall_formats::format::{Scope, Tool};
use rolecall_formats::risk::Risk;
use serde::Serialize;
use ts_rs::TS;

use super::Installer;
use super::upstream::Upstream;
use crate::Result;
use crate::agents::rows::CollectionRows;
use crate::sources::collections::pin::{Installed, Origin};
use crate::sources::collections::{Collection, Collections};
use crate::store::disk::path_text;

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct InstalledAgent {
    pub name: String,
    pub tool: Tool,
    pub scope: Scope,
    pub path: String,
    pub collection: String,
    pub url: String,
    /// In the repository.
    pub upstream_path: String,
    pub commit: String,
    pub missing: bool,
    pub edited: bool,
    /// Whether the last fetch found another version of it.
    pub update_available: bool,
}

/// Where the agent of a collection comes from, and what installing it would bring.
#[derive(Debug, Clone, Serialize, TS)]
pub struct AgentOrigin {
    pub collection: Collection,
    /// In the repository.
    pub path: String,
    /// Each in words.
    pub risks: Vec<String>,
    /// Where this very agent is installed.
    pub installed: Vec<InstalledAgent>,
}

impl Installer<'_> {
    /// The project's agents, then the user's.
    pub fn installed(&self) -> Result<Vec<InstalledAgent>> {
        Ok(self.describe(self.located(None)?))
    }

    /// The installed agents of which the last fetch found another version.
    pub fn available_updates(&self) -> Result<Vec<InstalledAgent>> {
        let mut installed = self.installed()?;
        installed.retain(|agent| agent.update_available && !agent.missing);
        Ok(installed)
    }

    pub fn origin(&self, reference: &str) -> Result<AgentOrigin> {
        let rows = CollectionRows::new(self.project.library()).find_all(&[reference.to_owned()])?;
        let row = &rows[0];
        let collection =
            Collections::new(self.project.library()).get(row.collection().unwrap_or_default())?;
        let path = CollectionRows::path_in_repository(row);
        let mut installed = self.located(None)?;
        installed.retain(|it| it.pin.origin.url == collection.url && it.pin.origin.path == path);
        let risks = Risk::among(&row.diagnostics).into_iter();
        Ok(AgentOrigin {
            collection,
            path,
            risks: risks.map(|risk| risk.summary().to_owned()).collect(),
            installed: self.describe(installed),
        })
    }

    fn describe(&self, installed: Vec<Installed>) -> Vec<InstalledAgent> {
        let mut upstream = Upstream::new(self.project, None);
        upstream.read_latest_ahead(&Vec::from_iter(installed.iter().map(|it| &it.pin.origin)));
        let describe = |it: Installed| {
            let path = it.slot.path(self.project).ok()?;
            let remote = it.pin.origin.remote().ok()?;
            Some(InstalledAgent {
                missing: !path.exists(),
                edited: it.is_edited(self.project),
                update_available: has_update(&mut upstream, &it.pin.origin),
                name: it.slot.name,
                tool: it.slot.tool,
                scope: it.slot.scope,
                path: path_text(&path),
                collection: it.pin.origin.collection,
                url: remote.to_string(),
                upstream_path: it.pin.origin.path,
                commit: it.pin.origin.commit,
            })
        };
        installed.into_iter().filter_map(describe).collect()
    }
}

fn has_update(upstream: &mut Upstream<'_>, pinned: &Origin) -> bool {
    // A teammate may have pinned a later commit than the last that was fetched here.
    let is_ahead = |latest: Origin| {
        latest.commit != pinned.commit && latest.committed_at >= pinned.committed_at
    };
    upstream.at_latest(pinned).is_ok_and(is_ahead)
        && upstream
            .latest_version(pinned)
            .is_ok_and(|latest| latest.is_some_and(|it| it.origin.digest != pinned.digest))
}

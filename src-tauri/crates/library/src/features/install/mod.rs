//! Installing single agents from collections into the tools' folders, and keeping them up to date.
//!
//! Each command fetches what it needs, plans every file, and only then takes the write lock.

mod apply;
mod checks;
mod conflict;
mod item;
mod overview;
mod planner;
mod reading;
mod renames;
mod upgrade;
mod upstream;
mod version;

use std::collections::{HashMap, HashSet};

use rolecall_formats::convert::export::target_name;
use rolecall_formats::convert::models::ModelMapping;
use rolecall_formats::format::{Scope, Tool};
use rolecall_formats::keyword::nearest;
use rolecall_formats::message::RequestOption;
use rolecall_formats::{digest, foreign, message};
use serde::Deserialize;
use ts_rs::TS;

pub use self::item::{Item, Status};
use self::item::{Plan, Write};
pub use self::overview::{AgentOrigin, InstalledAgent};
use self::planner::Planner;
pub use self::upgrade::UpgradeRequest;
use self::upstream::Upstream;
use crate::agents::rows::{CollectionRows, Row};
use crate::sources::collections::pin::{self, Installed, Origin, Slot};
use crate::sources::collections::{Attendant, Collections};
use crate::store::write::{self, Reason};
use crate::{Error, ErrorCode, Project, Result};

const WAS_MISSING: &str = "its file was missing, so only its record is removed";

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct InstallRequest {
    /// Each as `COLLECTION/NAME`. With none, what the lock file names is restored.
    pub references: Vec<String>,
    pub to: Vec<Tool>,
    /// Absent for the project.
    pub scope: Option<Scope>,
    /// Each as `FROM=TOOL:MODEL`.
    #[ts(skip)]
    pub model_map: Vec<String>,
    pub replace: bool,
    pub allow_wider: bool,
    pub accept_risks: bool,
    pub dry_run: bool,
    /// The fingerprints of the changes that a person was shown. When given, no other change is made.
    #[ts(as = "Option<Vec<String>>")]
    pub reviewed: Option<HashSet<String>>,
}

/// What a person has agreed to.
#[derive(Debug, Clone, Copy)]
struct Consent {
    /// To take upstream's side of a conflict.
    replace: bool,
    /// To keep the local side of a conflict.
    keep_mine: bool,
    /// To drop local edits although upstream has not changed.
    reset: bool,
    allow_wider: bool,
    accept_risks: bool,
}

/// Installs, upgrades and uninstalls the agents of collections.
#[derive(Clone, Copy)]
pub struct Installer<'a> {
    project: &'a Project,
}

impl<'a> Installer<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// One item for each agent and tool. It fetches only a pinned commit that is needed and not in the cache.
    pub fn install(&self, request: &InstallRequest, attendant: Attendant<'_>) -> Result<Vec<Item>> {
        let consent = Consent {
            replace: request.replace,
            keep_mine: false,
            reset: request.replace,
            allow_wider: request.allow_wider,
            accept_risks: request.accept_risks,
        };
        let scope = request.scope.unwrap_or(Scope::Project);
        require_scope(scope)?;
        let mut planner = Planner::new(
            self.project,
            consent,
            Upstream::new(self.project, Some(attendant)),
        )?;
        for mapping in &request.model_map {
            let parsed = mapping.parse::<ModelMapping>();
            planner
                .chosen_models
                .push(parsed.map_err(|cause| Error::new(ErrorCode::Usage, cause.to_string()))?);
        }
        let installed = self.located(Some(scope))?;
        let mut plans = if request.references.is_empty() {
            self.plan_restore(&mut planner, installed, request)
        } else {
            self.plan_install(&mut planner, &installed, scope, request)?
        };
        apply::confirm(self.project, &mut plans, request.reviewed.as_ref())?;
        self.finish(Reason::Install, plans, request.dry_run)
    }

    /// Deletes the files, which history keeps, and their records.
    pub fn uninstall(&self, names: &[String], scope: Option<Scope>) -> Result<Vec<Item>> {
        let plan_one = |Installed { slot, pin }| {
            let mut plan = Plan::new(self.project, slot, &pin.origin, Status::Removed);
            // A record with no usable path is only forgotten.
            let Ok(path) = plan.slot.path(self.project) else {
                return plan;
            };
            match write::read_entry(&path) {
                Ok(Some(bytes)) => {
                    plan.write = Some(Write {
                        expected: Some(digest::of_bytes(bytes)),
                        content: None,
                    })
                }
                Ok(None) => plan.item.notes.push(WAS_MISSING.to_owned()),
                Err(error) => plan.fail(&error),
            }
            plan
        };
        let mut plans: Vec<_> = self
            .named(names, scope)?
            .into_iter()
            .map(plan_one)
            .collect();
        apply::confirm(self.project, &mut plans, None)?;
        self.finish(Reason::Uninstall, plans, false)
    }

    fn finish(&self, reason: Reason, plans: Vec<Plan>, dry_run: bool) -> Result<Vec<Item>> {
        if dry_run {
            return Ok(plans.into_iter().map(|plan| plan.item).collect());
        }
        apply::apply(self.project, reason, plans)
    }

    fn plan_install(
        &self,
        planner: &mut Planner<'_>,
        installed: &[Installed],
        scope: Scope,
        request: &InstallRequest,
    ) -> Result<Vec<Plan>> {
        if request.to.is_empty() {
            let tools: Vec<_> = Tool::export_targets().map(Tool::as_str).collect();
            return Err(
                Error::new(ErrorCode::Usage, "no tool was chosen to install into").with_hint(
                    message![
                        "use ",
                        RequestOption::To,
                        " with one or more of ",
                        tools.join(", ")
                    ],
                ),
            );
        }
        request
            .to
            .iter()
            .try_for_each(|&tool| pin::require_target(tool))?;
        let rows = CollectionRows::new(self.project.library()).find_all(&request.references)?;
        let origins = self.origins_of(&rows)?;
        planner.upstream.read_ahead(&origins);

        let by_origin: HashMap<_, _> = installed
            .iter()
            .map(|it| ((it.slot.tool, &it.pin.origin.url, &it.pin.origin.path), it))
            .collect();
        let mut claims: HashMap<(Tool, String), &Row> = HashMap::new();
        let mut plans = Vec::new();
        for (row, origin) in rows.iter().zip(origins) {
            let version = planner.upstream.version(origin)?;
            for &tool in &request.to {
                let old = by_origin.get(&(tool, &version.origin.url, &version.origin.path));
                // Its file may have been renamed since.
                let slot = match old {
                    Some(installed) => installed.slot.clone(),
                    None => Slot::new(scope, tool, &file_name(row, tool)?),
                };
                let earlier = claims.get(&(tool, slot.name.clone())).copied();
                claims.entry((tool, slot.name.clone())).or_insert(row);
                match earlier {
                    None => plans.push(planner.plan(slot, &version, old.map(|it| &it.pin))),
                    Some(first) if first.reference == row.reference => {}
                    Some(first) => {
                        let mut plan =
                            Plan::new(self.project, slot, &version.origin, Status::Conflict);
                        let why = format!(
                            "{} and {} have the same name: install one of them",
                            first.reference, row.reference
                        );
                        plan.stop(Status::Conflict, why);
                        plans.push(plan);
                    }
                }
            }
        }
        Ok(plans)
    }

    /// Each without its digest, which reading the file gives.
    fn origins_of(&self, rows: &[Row]) -> Result<Vec<Origin>> {
        let mut origins = Vec::new();
        for row in rows {
            let collection = Collections::new(self.project.library())
                .get(row.collection().unwrap_or_default())?;
            origins.push(Origin {
                collection: collection.name,
                url: collection.url,
                git_ref: collection.git_ref,
                commit: collection.commit,
                committed_at: collection.committed_at,
                path: CollectionRows::path_in_repository(row),
                format: row.source.format,
                digest: String::new(),
            });
        }
        Ok(origins)
    }

    /// A file that is there is left alone, and needs no fetch.
    fn plan_restore(
        &self,
        planner: &mut Planner<'_>,
        mut installed: Vec<Installed>,
        request: &InstallRequest,
    ) -> Vec<Plan> {
        installed.retain(|it| request.to.is_empty() || request.to.contains(&it.slot.tool));
        let needs_file = |it: &Installed| {
            request.replace || !it.slot.path(self.project).is_ok_and(|path| path.exists())
        };
        let needed = installed
            .iter()
            .filter(|it| needs_file(it) && it.slot.path(self.project).is_ok());
        planner.upstream.read_ahead(needed.map(|it| &it.pin.origin));

        let restore = |it: Installed| {
            let mut plan = Plan::new(
                self.project,
                it.slot.clone(),
                &it.pin.origin,
                Status::UpToDate,
            );
            let version = it
                .slot
                .path(self.project)
                .and_then(|_| it.pin.origin.remote())
                .and_then(|_| {
                    needs_file(&it)
                        .then(|| planner.upstream.pinned(&it.pin.origin))
                        .transpose()
                });
            match version {
                Ok(Some(version)) => plan = planner.plan(it.slot, &version, Some(&it.pin)),
                Ok(None) if it.is_edited(self.project) => {
                    plan.item.notes.push(planner::HAS_EDITS.to_owned())
                }
                Ok(None) => {}
                Err(error) => plan.fail(&error),
            }
            plan
        };
        installed.into_iter().map(restore).collect()
    }

    /// The installed agents that `names` mean. A name that the project has does not reach the user's.
    fn named(&self, names: &[String], scope: Option<Scope>) -> Result<Vec<Installed>> {
        scope.map(require_scope).transpose()?;
        let all = self.located(scope)?;
        let mut chosen: Vec<Installed> = Vec::new();
        for name in names {
            let has_namesake = |it: &Installed| {
                let is_beside = |other: &&Installed| {
                    (other.slot.scope, other.slot.tool) == (it.slot.scope, it.slot.tool)
                };
                all.iter()
                    .filter(is_beside)
                    .any(|other| other.answers_to(name))
            };
            let is_meant = |it: &&Installed| {
                it.answers_to(name) || it.agent_answers_to(name) && !has_namesake(it)
            };
            let meant: Vec<_> = all.iter().filter(is_meant).collect();
            let first = meant.first().ok_or_else(|| not_installed(&all, name))?;
            for &it in meant.iter().filter(|it| it.slot.scope == first.slot.scope) {
                if chosen.iter().all(|other| other.slot != it.slot) {
                    chosen.push(it.clone());
                }
            }
        }
        Ok(chosen)
    }
}

/// From the agent's name, or else from its file's, as when the name is in another script.
fn file_name(row: &Row, tool: Tool) -> Result<String> {
    let name = target_name(&row.name, tool)
        .or_else(|| target_name(foreign::file_stem(&row.source_path), tool));
    name.ok_or_else(|| {
        Error::new(
            ErrorCode::Invalid,
            format!(
                "`{}` has no name that {} accepts",
                row.reference,
                tool.title()
            ),
        )
    })
}

fn require_scope(scope: Scope) -> Result<()> {
    match scope {
        Scope::Project | Scope::User => Ok(()),
        _ => Err(Error::new(
            ErrorCode::Usage,
            format!("agents are installed for the project or the user, not `{scope}`"),
        )),
    }
}

fn not_installed(all: &[Installed], name: &str) -> Error {
    let hint = match nearest(name, all.iter().map(|it| it.slot.name.as_str())) {
        Some(close) => format!("did you mean `{close}`?"),
        None => "`rolecall install --dry-run` lists what is installed".to_owned(),
    };
    Error::new(
        ErrorCode::NotFound,
        format!("no agent named `{name}` was installed from a collection"),
    )
    .with_hint(hint)
}

//! Turns agents on and off for one project: in Rolecall, and in each tool's own settings.
//!
//! No agent's file changes, and neither does any session.

mod own;
mod plan;
mod profiles;
mod settings_file;
mod wish;

use std::collections::BTreeSet;
use std::thread;
use std::time::{Duration, Instant};

use rolecall_formats::format::{Loader, Tool};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) use self::own::restore_own;
use self::plan::Plan;
pub use self::profiles::{AppliedProfile, Profile, Profiles};
pub(crate) use self::wish::Wish;
use crate::agents::rows::{Agents, Row};
use crate::sources::switches::SwitchedOff;
use crate::store::write::{Reason, Writer};
use crate::{ErrorCode, Project, Result};

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SwitchRequest {
    /// None stands for every agent, provided that there is an exception.
    pub selectors: Vec<String>,
    pub except: Vec<String>,
    pub enabled: bool,
    pub dry_run: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Switched {
    pub enabled: bool,
    pub names: Vec<String>,
    #[serde(flatten)]
    pub report: SwitchReport,
    /// The tools that go on loading one of these agents: for want of a switch, or from another tool's folder.
    pub still_loaded_by: Vec<Loader>,
}

/// What switching did, or in a dry run would do.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SwitchReport {
    pub dry_run: bool,
    pub items: Vec<SwitchItem>,
    pub files: Vec<SettingsChange>,
}

/// One name in one tool.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct SwitchItem {
    pub name: String,
    pub tool: Loader,
    /// What was asked for.
    pub enabled: bool,
    pub status: SwitchStatus,
    /// The settings file that was changed, or whose rule decides.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub path: Option<String>,
    /// Why it is `unsupported`, or why it needs no switch.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub message: Option<String>,
}

rolecall_formats::keywords! {
    pub enum SwitchStatus {
        Changed = "changed",
        Unchanged = "unchanged",
        /// The tool has no switch, or a rule that Rolecall may not change decides.
        Unsupported = "unsupported",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SettingsChange {
    pub path: String,
    /// The rules that come and go, as a diff's lines. It shows nothing else of the file, which may hold keys.
    pub diff: String,
    /// A personal file is kept out of git. Any other reaches the team if it is committed.
    pub is_personal: bool,
}

impl SwitchReport {
    /// False when something was asked for, and nothing could be switched.
    pub fn succeeded(&self) -> bool {
        let has = |status| self.items.iter().any(|item| item.status == status);
        let is_off_already = |it: &SwitchItem| !it.enabled && it.status == SwitchStatus::Unchanged;
        !has(SwitchStatus::Unsupported)
            || has(SwitchStatus::Changed)
            || self.items.iter().any(is_off_already)
    }
}

/// Why `row` cannot be switched, unless it can.
pub fn why_no_switch(row: &Row) -> Option<String> {
    if row.collection().is_some() {
        return Some("It is not installed, so no tool loads it".to_owned());
    }
    let tool = row.tool.filter(|tool| tool.adapter().switch().is_none())?;
    Some(plan::no_switch(tool))
}

/// Which of a project's agents are switched on.
#[derive(Clone, Copy)]
pub struct Switches<'a> {
    project: &'a Project,
}

impl<'a> Switches<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// [`switch`](Self::switch), without exceptions.
    pub fn set_enabled(&self, selectors: &[String], enabled: bool) -> Result<Switched> {
        self.switch(&SwitchRequest {
            selectors: selectors.to_vec(),
            enabled,
            ..SwitchRequest::default()
        })
    }

    /// An unknown name, or a settings file that cannot be changed, switches nothing.
    pub fn switch(&self, request: &SwitchRequest) -> Result<Switched> {
        let writer = self.writer(request.dry_run)?;
        let mut named = [&request.selectors[..], &request.except].concat();
        if request.enabled {
            named.extend(self.built_ins_that_are_off());
        }
        let rows = Agents::new(self.project).rows_for(&named)?;
        let (wishes, borrowers) = wish::of_request(self.project, &rows, request)?;
        let names: BTreeSet<_> = wishes.iter().map(|wish| wish.name.clone()).collect();
        let report = self.grant(writer.as_ref(), &rows, &wishes)?;
        let is_still_on = |it: &&SwitchItem| !it.enabled && it.status == SwitchStatus::Unsupported;
        let unswitched = report.items.iter().filter(is_still_on).map(|it| it.tool);
        let still_loaded_by: BTreeSet<_> = unswitched.chain(borrowers).collect();
        Ok(Switched {
            enabled: request.enabled,
            names: names.into_iter().collect(),
            report,
            still_loaded_by: still_loaded_by.into_iter().collect(),
        })
    }

    /// Their references. A tool's built-in agent has a row only when it is named, so a filter would miss these.
    pub fn built_ins_that_are_off(&self) -> Vec<String> {
        let switched_off = SwitchedOff::read(self.project);
        let mut references = Vec::new();
        for tool in Tool::all() {
            for built_in in tool.adapter().load_rules().built_ins {
                if switched_off.has_rule_against(tool, built_in.name) {
                    references.push(format!("{tool}:{}", built_in.name));
                }
            }
        }
        references
    }

    /// `None` for a dry run.
    fn writer(&self, dry_run: bool) -> Result<Option<Writer<'a>>> {
        if dry_run {
            return Ok(None);
        }
        let environment = self.project.environment();
        environment.require_person("change a switch")?;
        Writer::begin(self.project, Reason::Switch).map(Some)
    }

    /// Without a `writer`, it only says what would happen. `rows` are all of the project's.
    fn grant(
        &self,
        writer: Option<&Writer<'_>>,
        rows: &[Row],
        wishes: &[Wish],
    ) -> Result<SwitchReport> {
        let mut report = self.grant_in_tools(writer, wishes)?;
        let own = own::switch(self.project, writer, rows, wishes)?;
        report.items.extend(own);
        report
            .items
            .sort_by(|a, b| (&a.name, a.tool).cmp(&(&b.name, b.tool)));
        Ok(report)
    }

    /// Changes the tools' settings, and leaves Rolecall's own switches alone.
    pub(crate) fn grant_in_tools(
        &self,
        writer: Option<&Writer<'_>>,
        wishes: &[Wish],
    ) -> Result<SwitchReport> {
        /// How long a tool may keep rewriting its settings before Rolecall gives up.
        const PATIENCE: Duration = Duration::from_secs(5);
        /// A tool that read its settings just before the write saves them within this time, without the rule.
        const SETTLING: Duration = Duration::from_millis(50);

        let deadline = Instant::now() + PATIENCE;
        let mut plan = Plan::new(self.project, wishes)?;
        let report = plan.report(writer.is_none());
        let Some(writer) = writer else {
            return Ok(report);
        };
        while plan.changes_files() {
            match plan.write(writer) {
                Ok(()) => thread::sleep(SETTLING),
                Err(error) if error.code == ErrorCode::Conflict => {}
                Err(error) => return Err(error),
            }
            plan = Plan::new(self.project, wishes)?;
            if plan.changes_files() && Instant::now() > deadline {
                return Err(plan.kept_changing());
            }
        }
        Ok(report)
    }
}

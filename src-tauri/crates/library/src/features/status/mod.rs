//! What a project's agents cost, which of them are used, and what to do about the rest.

mod calls;
mod copies;
mod cost;
mod finding;
mod findings;
mod lookalikes;
mod remedy;
pub mod wording;

use serde::Serialize;
use ts_rs::TS;

pub use self::calls::{CallHistory, DayOfCalls};
pub use self::cost::{AgentCost, ToolCost};
pub use self::finding::{Finding, FindingCode};
pub use self::remedy::{Action, quote_for_shell};
use crate::agents::rows::{Agents, Row};
use crate::agents::usage::Usage;
use crate::sources::discovery::Sources;
use crate::sources::usage::{CallCounter, is_counting};
use crate::store::threads::in_parallel;
use crate::{Project, Result};

#[derive(Debug, Clone, Serialize, TS)]
pub struct StatusReport {
    /// The tools that load any of the user's agents, the costliest first.
    pub tools: Vec<ToolCost>,
    /// By code, and within a code the most pressing first.
    pub findings: Vec<Finding>,
    /// Why the use of some agents is unknown.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Status<'a> {
    project: &'a Project,
}

impl<'a> Status<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// Counts the new calls first. It uses no network, and writes nothing into the project.
    pub fn report(&self) -> Result<StatusReport> {
        let project = self.project;
        let (counted, rows) = in_parallel(
            || CallCounter::new(project).count(),
            || {
                Sources::new(project).find_packages();
                Agents::new(project).rows()
            },
        );
        let rows = counted.and(rows)?;
        let usage = Usage::new(project);
        let unused: Vec<&Row> = usage.unused_as_counted(&rows)?;
        let uses = usage.by_agent()?;

        let mut findings = findings::of_single_agents(project, &rows, &uses)?;
        findings.extend(findings::of_unused(&unused));
        findings.extend(copies::out_of_sync(project));
        findings.extend(copies::updates(project));
        findings.extend(lookalikes::findings(project, &rows, &uses)?);
        findings.sort_by_key(|finding| finding.code);

        let mut notes: Vec<_> = uses.unreadable.iter().map(wording::unreadable).collect();
        if !is_counting(project)? {
            notes.push(wording::COUNTING_IS_OFF.to_owned());
        }
        Ok(StatusReport {
            tools: cost::of_tools(project, &rows, &unused, &uses)?,
            findings,
            notes,
        })
    }

    /// The calls of each of the last 30 days, as they were last counted.
    pub fn call_history(&self) -> Result<CallHistory> {
        calls::history(self.project)
    }
}

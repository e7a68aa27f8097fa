//! Looking after the copies that agents already have, whether an export or a sync made them.

use std::collections::HashMap;

use rolecall_formats::format::{Scope, Tool};

use super::coverage::{Coverage, Purpose, is_agent};
use super::item::{ExportItem, Planned};
use super::{ExportMode, ExportRequest, Exporter, run};
use crate::Result;
use crate::agents::rows::{Agents, Row};
use crate::agents::select::Selector;
use crate::features::convert::lock::Lock;
use crate::store::write::{Reason, Writer};

/// Copies lie in the project's folders or in the user's, and each side has its own lock file.
const SIDES: [Scope; 2] = [Scope::Project, Scope::User];

impl Exporter<'_> {
    /// Brings the copies of the selected agents up to date, as far as that takes no decision.
    pub fn update_copies(&self, selectors: &[String]) -> Result<Vec<ExportItem>> {
        let writer = Writer::begin(self.project, Reason::Export)?;
        let rows = Agents::new(self.project).rows_for(selectors)?;
        let agents = Selector::new(self.project, &rows).many(selectors)?;
        self.write_copies(&writer, Purpose::Upkeep, &rows, &agents)
    }

    /// Gives the copies and the records of `old` its new name. Its own file must have that name already.
    pub(crate) fn follow_rename(
        &self,
        writer: &Writer<'_>,
        old: &Row,
        new_name: &str,
    ) -> Result<Vec<ExportItem>> {
        let rows = Agents::new(self.project).rows()?;
        let is_renamed = |row: &&Row| row.name == new_name && row.source.root == old.source.root;
        let agents = Vec::from_iter(rows.iter().find(is_renamed));
        self.write_copies(writer, Purpose::Rename(old), &rows, &agents)
    }

    /// What updating the copies of `agents` would do, each with the side that the copy is on.
    ///
    /// A lock file that cannot be read is for a sync or an export to report, and must not break a list.
    pub(in crate::features::convert) fn survey<'a>(
        &self,
        rows: &'a [Row],
        agents: &[&'a Row],
    ) -> Result<Vec<(Scope, Planned<'a>)>> {
        let mut found = Vec::new();
        for side in SIDES {
            let Ok(mut lock) = Lock::read(self.project, side) else {
                continue;
            };
            let coverage = coverage(
                Purpose::Upkeep,
                side,
                ExportMode::DryRun,
                &lock,
                rows,
                agents,
            );
            if !coverage.tools.is_empty() {
                let planned = run::run(self.project, &coverage, &mut lock, None)?;
                found.extend(planned.into_iter().map(|it| (side, it)));
            }
        }
        Ok(found)
    }

    fn write_copies(
        &self,
        writer: &Writer<'_>,
        purpose: Purpose<'_>,
        rows: &[Row],
        agents: &[&Row],
    ) -> Result<Vec<ExportItem>> {
        let mut items = Vec::new();
        for side in SIDES {
            let mut lock = Lock::read(self.project, side)?;
            if let (Purpose::Rename(old), [new]) = (purpose, agents)
                && old.tool.is_none()
            {
                lock.rename_import(old.scope, &old.name, &new.name);
            }
            let coverage = coverage(purpose, side, ExportMode::Write, &lock, rows, agents);
            if !coverage.tools.is_empty() {
                items.extend(run::items(run::run(
                    self.project,
                    &coverage,
                    &mut lock,
                    Some(writer),
                )?));
            }
            lock.save(writer)?;
        }
        Ok(items)
    }
}

fn coverage<'a>(
    purpose: Purpose<'a>,
    side: Scope,
    mode: ExportMode,
    lock: &Lock,
    rows: &'a [Row],
    agents: &[&'a Row],
) -> Coverage<'a> {
    let sync = lock.syncs().pop();
    let has_copies = |tool: &Tool| {
        lock.exports_to(*tool).next().is_some()
            || sync.as_ref().is_some_and(|it| it.targets.contains(tool))
    };
    Coverage {
        purpose,
        request: ExportRequest {
            is_brief: true,
            ..ExportRequest::new(side, mode)
        },
        rows,
        agents: agents.iter().copied().filter(|row| is_agent(row)).collect(),
        revised: HashMap::new(),
        tools: Tool::export_targets().filter(has_copies).collect(),
        sync,
    }
}

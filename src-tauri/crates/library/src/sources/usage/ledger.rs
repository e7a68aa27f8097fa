//! Answers questions from the stored calls. It reads no record.

use std::collections::BTreeMap;

use rolecall_formats::format::Loader;
use serde::Serialize;
use ts_rs::TS;

use super::projects::Here;
use super::{WINDOW_DAYS, days_ago};
use crate::store::database::Parsed;
use crate::{Project, Result};

/// Whose calls are meant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    ThisProject,
    /// Those too whose project cannot be told, and may be this one.
    PossiblyThisProject,
    AllProjects,
}

/// The calls of one name in one tool.
#[derive(Debug, Clone)]
pub struct Tally {
    pub tool: Loader,
    pub name: String,
    /// These two cover the period that was asked for.
    pub calls: u32,
    pub tokens: u64,
    /// Even if that was before the period.
    pub last_used: i64,
}

/// Records of one tool that could not be understood.
#[derive(Debug, Clone, Serialize, TS)]
pub struct UnreadableRecords {
    pub tool: Loader,
    pub count: u32,
    /// One of the files that hold them.
    pub path: String,
}

pub struct Ledger<'a> {
    project: &'a Project,
    reach: Reach,
    /// A JSON list, or `None` for every project.
    project_ids: Option<String>,
}

/// Whether a row's project is among `?1`.
const IS_IN_REACH: &str = "(?1 IS NULL OR project_id IN (SELECT value FROM json_each(?1)))";

impl<'a> Ledger<'a> {
    pub fn new(project: &'a Project, reach: Reach) -> Result<Self> {
        let project_ids = match reach {
            Reach::ThisProject => Some(Here::of(project)?.ids),
            Reach::PossiblyThisProject => Some(Here::of(project)?.possible_ids),
            Reach::AllProjects => None,
        };
        Ok(Self {
            project,
            reach,
            project_ids,
        })
    }

    /// Each name that was ever called, with its calls after `since`.
    pub fn tallies(&self, since: i64) -> Result<Vec<Tally>> {
        let sql = format!(
            "SELECT tool, agent, sum(time >= ?2), sum(iif(time >= ?2, tokens, 0)), max(time)
             FROM (SELECT *, ifnull(at, recorded_at) AS time FROM usage_call)
             WHERE agent IS NOT NULL AND ({IS_IN_REACH} OR ?3 AND project_id IS NULL)
             GROUP BY tool, agent"
        );
        let takes_unplaced = self.reach == Reach::PossiblyThisProject;
        let parameters = (&self.project_ids, since, takes_unplaced);
        self.project.store().query(&sql, parameters, |row| {
            Ok(Tally {
                tool: row.get::<_, Parsed<_>>(0)?.0,
                name: row.get(1)?,
                calls: row.get(2)?,
                tokens: row.get::<_, i64>(3)?.cast_unsigned(),
                last_used: row.get(4)?,
            })
        })
    }

    /// The tool and time of each call after `since`.
    pub fn times(&self, since: i64) -> Result<Vec<(Loader, i64)>> {
        let sql = format!(
            "SELECT tool, ifnull(at, recorded_at) AS time FROM usage_call
             WHERE agent IS NOT NULL AND {IS_IN_REACH} AND time >= ?2"
        );
        self.project
            .store()
            .query(&sql, (&self.project_ids, since), tool_and_time)
    }

    /// How far back each tool's records go without a gap. A tool that has left none is missing.
    pub fn starts(&self) -> Result<BTreeMap<Loader, i64>> {
        let sql = format!(
            "SELECT tool, max(min(at), (SELECT max(complete_since) FROM usage_source WHERE tool = start.tool))
             FROM usage_start AS start WHERE {IS_IN_REACH} GROUP BY tool"
        );
        let starts = self
            .project
            .store()
            .query(&sql, [&self.project_ids], tool_and_time)?;
        Ok(starts.into_iter().collect())
    }

    /// What may hide a recent call. A fault is let go once any call that it hides is too old to matter.
    pub fn unreadable(&self) -> Result<Vec<UnreadableRecords>> {
        let sql = format!(
            "SELECT tool, sum(unreadable), min(path)
             FROM usage_record INDEXED BY usage_record_unreadable
             JOIN usage_source ON usage_source.id = source_id
             WHERE unreadable_at >= ?2 AND ({IS_IN_REACH} OR project_id IS NULL) GROUP BY tool"
        );
        let parameters = (&self.project_ids, days_ago(WINDOW_DAYS));
        self.project.store().query(&sql, parameters, |row| {
            Ok(UnreadableRecords {
                tool: row.get::<_, Parsed<_>>(0)?.0,
                count: row.get(1)?,
                path: row.get(2)?,
            })
        })
    }
}

fn tool_and_time(row: &rusqlite::Row<'_>) -> rusqlite::Result<(Loader, i64)> {
    Ok((row.get::<_, Parsed<_>>(0)?.0, row.get(1)?))
}

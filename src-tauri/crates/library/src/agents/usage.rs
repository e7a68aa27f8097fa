//! How much each agent is used, and which ones are known not to be.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::sync::Arc;

use parking_lot::Mutex;
use rayon::prelude::*;
use rolecall_formats::format::Loader;
use serde::Serialize;
use ts_rs::TS;

use crate::agents::rows::{Agents, Row};
use crate::sources::usage::{
    CallCounter, Ledger, Reach, Tally, UnreadableRecords, WINDOW_DAYS, days_ago, is_counting,
    modified_at,
};
use crate::store::threads::in_parallel;
use crate::{Project, Result, now};

#[derive(Debug, Clone, Serialize)]
pub struct UsageReport {
    /// False while the `usage` setting is off.
    pub counting: bool,
    /// How far back each tool's records go. The use of a tool that is missing here is unknown.
    pub since: BTreeMap<Loader, i64>,
    /// Those that were called, the most called first.
    pub agents: Vec<CalledAgent>,
    pub unreadable: Vec<UnreadableRecords>,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CalledAgent {
    pub reference: String,
    pub name: String,
    /// The tool that called it.
    pub tool: Loader,
    pub calls: u32,
    #[ts(as = "f64")]
    pub last_used: i64,
    #[ts(as = "f64")]
    pub tokens: u64,
}

/// One agent's use in one project, by all the tools that load it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AgentUse {
    /// In the last 30 days.
    pub calls: u32,
    #[ts(as = "Option<f64>")]
    pub last_used: Option<i64>,
}

/// The stored counts, to be looked up by row.
pub struct UseByAgent {
    by_name: HashMap<(Loader, String), AgentUse>,
    /// How far back each tool's records go, for the tools whose records can all be understood.
    pub since: BTreeMap<Loader, i64>,
    pub unreadable: Vec<UnreadableRecords>,
}

type Revision = (i64, u64);

/// The last counts that were looked up, with the store's revision then.
#[derive(Default)]
struct Remembered(Mutex<Option<(Revision, Arc<UseByAgent>)>>);

#[derive(Clone, Copy)]
pub struct Usage<'a> {
    project: &'a Project,
}

impl<'a> Usage<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// Counts what is new, and lists the calls of the last `days`, or all of them.
    pub fn report(&self, days: Option<u32>, all_projects: bool) -> Result<UsageReport> {
        let (rows, counted) = in_parallel(
            || Agents::new(self.project).rows(),
            || CallCounter::new(self.project).count(),
        );
        let rows = counted.and(rows)?;
        self.arrivals(&rows)?;
        let reach = if all_projects {
            Reach::AllProjects
        } else {
            Reach::ThisProject
        };
        let ledger = Ledger::new(self.project, reach)?;
        let tallies = ledger.tallies(days.map_or(i64::MIN, days_ago))?;
        let (since, unreadable) = coverage(&ledger)?;
        Ok(UsageReport {
            counting: is_counting(self.project)?,
            since,
            agents: called_agents(tallies, &rows),
            unreadable,
        })
    }

    /// The agents that were called here in the last 30 days, as last counted.
    pub(crate) fn called_recently(&self) -> Result<Vec<CalledAgent>> {
        let ledger = Ledger::new(self.project, Reach::ThisProject)?;
        let rows = Agents::new(self.project).recent_rows()?;
        Ok(called_agents(ledger.tallies(days_ago(WINDOW_DAYS))?, &rows))
    }

    /// The counts as they were last stored. It reads no record, so a list can ask at every keystroke.
    pub fn by_agent(&self) -> Result<Arc<UseByAgent>> {
        let revision = self.project.store().revision()?;
        let remembered = self.project.memory().get_or_default::<Remembered>();
        if let Some((at, counts)) = &*remembered.0.lock()
            && *at == revision
        {
            return Ok(counts.clone());
        }
        let counts = Arc::new(UseByAgent::read(self.project, Reach::ThisProject)?);
        *remembered.0.lock() = Some((revision, counts.clone()));
        Ok(counts)
    }

    /// The rows that a tool loads, and is known not to have called here for 30 days. It counts what is new first.
    pub fn unused<'r>(&self, rows: &'r [Row]) -> Result<Vec<&'r Row>> {
        CallCounter::new(self.project).count()?;
        self.unused_as_counted(rows)
    }

    /// [`unused`](Self::unused), for a caller that has just counted.
    pub(crate) fn unused_as_counted<'r>(&self, rows: &'r [Row]) -> Result<Vec<&'r Row>> {
        let cutoff = days_ago(WINDOW_DAYS);
        let arrivals = self.arrivals(rows)?;
        let since = &self.by_agent()?.since;
        let could_have_been_called = |row: &&Row| {
            !row.loaded_by.is_empty()
                && since
                    .get(&Loader::of(row.tool))
                    .is_some_and(|&it| it <= cutoff)
                && arrivals
                    .get(&row.qualified_name())
                    .is_some_and(|&it| it <= cutoff)
                && last_changed(row).is_some_and(|it| it <= cutoff)
        };
        let mut unused: Vec<&Row> = rows
            .par_iter()
            .with_min_len(256)
            .filter(could_have_been_called)
            .collect();
        if unused.is_empty() {
            return Ok(unused);
        }
        CallCounter::new(self.project).count_thoroughly(cutoff)?;
        let counts = UseByAgent::read(self.project, Reach::PossiblyThisProject)?;
        let is_in_doubt = |tool| counts.unreadable.iter().any(|it| it.tool == tool);
        unused.retain(|row| {
            counts.of(row).is_some_and(|used| used.calls == 0) && !callers(row).any(is_in_doubt)
        });
        Ok(unused)
    }

    /// When each agent turned up in this project, after noting those that are new.
    fn arrivals(&self, rows: &[Row]) -> Result<HashMap<String, i64>> {
        let (store, project_id) = (self.project.store(), self.project.id());
        let sql = "SELECT name, at FROM usage_arrival WHERE project_id = ?";
        let known = store.query(sql, [project_id], |row| row.try_into())?;
        let mut arrivals: HashMap<String, i64> = known.into_iter().collect();
        let at = if arrivals.is_empty() { 0 } else { now() };
        // An agent that its tool could not load yet has had no chance to be called.
        let arrived = rows.iter().filter(|row| !row.loaded_by.is_empty());
        let names = arrived.map(Row::qualified_name);
        let new: HashSet<String> = names.filter(|it| !arrivals.contains_key(it)).collect();
        if new.is_empty() || !is_counting(self.project)? {
            return Ok(arrivals);
        }
        store.write(|db| {
            let mut insert = db.prepare("INSERT OR IGNORE INTO usage_arrival VALUES (?, ?, ?)")?;
            for name in &new {
                insert.execute((project_id, name, at))?;
            }
            Ok(())
        })?;
        arrivals.extend(new.into_iter().map(|name| (name, at)));
        Ok(arrivals)
    }
}

impl UseByAgent {
    /// `None` if the use of `row` is unknown.
    pub fn of(&self, row: &Row) -> Option<AgentUse> {
        if !answers_to_its_name(row) {
            return None;
        }
        let name = spelling(&row.name);
        let uses = callers(row).filter_map(|tool| self.by_name.get(&(tool, name.clone())));
        let total = uses.fold(AgentUse::default(), |sum, used| sum.plus(*used));
        (total.calls > 0 || self.since.contains_key(&Loader::of(row.tool))).then_some(total)
    }

    /// How often `tool` has called any agent. `None` if that is unknown.
    pub fn calls_by(&self, tool: Loader) -> Option<u32> {
        let own = self
            .by_name
            .iter()
            .filter(|((caller, _), _)| *caller == tool);
        self.since
            .contains_key(&tool)
            .then(|| own.map(|(_, used)| used.calls).sum())
    }

    fn read(project: &Project, reach: Reach) -> Result<Self> {
        let ledger = Ledger::new(project, reach)?;
        let mut by_name: HashMap<_, AgentUse> = HashMap::new();
        for tally in ledger.tallies(days_ago(WINDOW_DAYS))? {
            let sum = by_name
                .entry((tally.tool, spelling(&tally.name)))
                .or_default();
            *sum = sum.plus(AgentUse {
                calls: tally.calls,
                last_used: Some(tally.last_used),
            });
        }
        let (since, unreadable) = coverage(&ledger)?;
        Ok(Self {
            by_name,
            since,
            unreadable,
        })
    }
}

impl AgentUse {
    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            calls: self.calls + other.calls,
            last_used: self.last_used.max(other.last_used),
        }
    }
}

/// How far back the records go of each tool whose use is known, and what makes the use of others unknown.
fn coverage(ledger: &Ledger<'_>) -> Result<(BTreeMap<Loader, i64>, Vec<UnreadableRecords>)> {
    let (mut since, unreadable) = (ledger.starts()?, ledger.unreadable()?);
    since.retain(|tool, _| unreadable.iter().all(|it| it.tool != *tool));
    Ok((since, unreadable))
}

fn called_agents(tallies: Vec<Tally>, rows: &[Row]) -> Vec<CalledAgent> {
    // A tool's own file comes last, and so wins over another tool's that it also loads.
    let holders = || rows.iter().filter(|row| answers_to_its_name(row));
    let borrowed = holders().flat_map(|row| row.loaded_by.iter().map(move |&tool| (tool, row)));
    let own = holders().map(|row| (Loader::of(row.tool), row));
    let by_name: HashMap<_, &Row> = (borrowed.chain(own))
        .map(|(tool, row)| ((tool, spelling(&row.name)), row))
        .collect();

    let mut agents: BTreeMap<(Loader, String), CalledAgent> = BTreeMap::new();
    for tally in tallies.into_iter().filter(|tally| tally.calls > 0) {
        let key = (tally.tool, spelling(&tally.name));
        let (reference, name) = match by_name.get(&key) {
            Some(row) => (row.reference.clone(), row.name.clone()),
            None => (format!("{}:{}", tally.tool, tally.name), tally.name),
        };
        let agent = agents.entry(key).or_insert(CalledAgent {
            reference,
            name,
            tool: tally.tool,
            calls: 0,
            last_used: tally.last_used,
            tokens: 0,
        });
        agent.calls += tally.calls;
        agent.tokens += tally.tokens;
        agent.last_used = agent.last_used.max(tally.last_used);
    }
    let mut agents: Vec<_> = agents.into_values().collect();
    agents.sort_by_key(|agent| std::cmp::Reverse(agent.calls));
    agents
}

/// Its own tool, even while it is switched off there, and every other that loads it.
fn callers(row: &Row) -> impl Iterator<Item = Loader> {
    let own = Loader::of(row.tool);
    let others = row.loaded_by.iter().copied().filter(move |&it| it != own);
    [own].into_iter().chain(others)
}

/// Whether a call of its name is a call of this file.
fn answers_to_its_name(row: &Row) -> bool {
    row.holds_name || !row.loaded_by.is_empty()
}

/// Tools accept a name in any case, and may record the label `Code Reviewer` for `code-reviewer`.
fn spelling(name: &str) -> String {
    name.to_lowercase().replace(' ', "-")
}

/// When its file, or the link to it, was last written. `None` for an agent that has no file.
fn last_changed(row: &Row) -> Option<i64> {
    let entry = fs::symlink_metadata(&row.source_path).ok()?;
    if !entry.is_symlink() {
        return Some(modified_at(&entry));
    }
    let target = fs::metadata(&row.source_path).ok()?;
    Some(modified_at(&entry).max(modified_at(&target)))
}

//! Named sets of switched-on agents, to use in any project.

use std::collections::{BTreeSet, HashMap, HashSet};

use rolecall_formats::format::{Loader, Scope};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{SwitchReport, Switches, Wish, wish};
use crate::agents::rows::{Agents, Row};
use crate::store::database::Json;
use crate::{Error, ErrorCode, Project, Result};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Profile {
    pub name: String,
    /// The names that it switches on, apart from built-in agents.
    pub agents: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct AppliedProfile {
    pub name: String,
    #[serde(flatten)]
    pub report: SwitchReport,
    /// The profile's agents that this project does not have.
    pub missing: Vec<String>,
}

/// One switch as it was when the profile was saved.
#[derive(Serialize, Deserialize)]
struct Saved {
    tool: Loader,
    name: String,
    enabled: bool,
    /// Every project has it, so it says nothing about the profile.
    is_built_in: bool,
}

#[derive(Clone, Copy)]
pub struct Profiles<'a> {
    project: &'a Project,
}

impl<'a> Profiles<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    pub fn list(&self) -> Result<Vec<Profile>> {
        let sql = "SELECT name, switches FROM profile ORDER BY name";
        self.project.store().query(sql, [], |row| {
            let saved = row.get::<_, Json<Vec<Saved>>>(1)?.0;
            Ok(Profile::new(row.get(0)?, &saved))
        })
    }

    /// Keeps this project's switches under `name`, in place of any profile of that name.
    pub fn save(&self, name: &str) -> Result<Profile> {
        self.require_person()?;
        check_name(name)?;
        let rows = Agents::new(self.project).rows()?;
        let save = |row: &Row| Saved {
            tool: Loader::of(row.tool),
            name: row.name.clone(),
            enabled: row.enabled,
            is_built_in: row.scope == Scope::BuiltIn,
        };
        let saved: Vec<_> = self.candidates(&rows)?.into_iter().map(save).collect();
        let sql = "INSERT OR REPLACE INTO profile (name, switches) VALUES (?, ?)";
        let values = (name, serde_json::to_string(&saved)?);
        self.project.store().execute(sql, values)?;
        Ok(Profile::new(name.to_owned(), &saved))
    }

    /// Switches the profile's agents on, and all others off.
    ///
    /// An agent that the profile knows only from another tool follows its name.
    pub fn apply(&self, name: &str, dry_run: bool) -> Result<AppliedProfile> {
        let switches = Switches::new(self.project);
        let writer = switches.writer(dry_run)?;
        let saved = self.read(name)?;
        let profile = Profile::new(name.to_owned(), &saved);
        let by_tool: HashMap<_, _> = (saved.iter())
            .map(|it| ((it.tool, &*it.name), it.enabled))
            .collect();

        let rows = Agents::new(self.project).rows()?;
        let candidates = self.candidates(&rows)?;
        let (mut wishes, mut borrowed) = (Vec::new(), Vec::new());
        for row in &candidates {
            let known = by_tool.get(&(Loader::of(row.tool), &*row.name)).copied();
            let enabled = known.unwrap_or_else(|| profile.agents.binary_search(&row.name).is_ok());
            wishes.push(Wish::of_row(self.project, row, enabled));
            let in_borrower = |tool| Wish::of_name(self.project, tool, &row.name, enabled);
            borrowed.extend(wish::borrowers(row, enabled).map(in_borrower));
        }
        // These come last, so that a tool's own agent of the name decides.
        wishes.extend(borrowed);
        let present: HashSet<_> = candidates.iter().map(|row| &row.name).collect();
        let mut missing = profile.agents;
        missing.retain(|name| !present.contains(name));
        Ok(AppliedProfile {
            name: profile.name,
            report: switches.grant(writer.as_ref(), &rows, &wish::merged(wishes))?,
            missing,
        })
    }

    /// No switch changes.
    pub fn delete(&self, name: &str) -> Result<Profile> {
        self.require_person()?;
        let profile = Profile::new(name.to_owned(), &self.read(name)?);
        let store = self.project.store();
        store.execute("DELETE FROM profile WHERE name = ?", [name])?;
        Ok(profile)
    }

    fn candidates<'r>(&self, rows: &'r [Row]) -> Result<Vec<&'r Row>>
    where
        'a: 'r,
    {
        let mut candidates = wish::every_agent(self.project, rows)?;
        candidates.retain(|row| !wish::is_in_plugin_that_is_off(row));
        Ok(candidates)
    }

    fn read(&self, name: &str) -> Result<Vec<Saved>> {
        let sql = "SELECT switches FROM profile WHERE name = ?";
        let read = |row: &rusqlite::Row<'_>| row.get::<_, Json<Vec<Saved>>>(0);
        let found = self.project.store().query(sql, [name], read)?.pop();
        found.map(|it| it.0).ok_or_else(|| {
            Error::new(ErrorCode::NotFound, format!("no profile is named `{name}`"))
                .with_hint("`rolecall profiles list` shows them")
        })
    }

    fn require_person(&self) -> Result<()> {
        let environment = self.project.environment();
        environment.require_person("change a profile")
    }
}

impl Profile {
    fn new(name: String, saved: &[Saved]) -> Self {
        let chosen = saved.iter().filter(|it| it.enabled && !it.is_built_in);
        let agents: BTreeSet<_> = chosen.map(|it| it.name.clone()).collect();
        Self {
            name,
            agents: agents.into_iter().collect(),
        }
    }
}

fn check_name(name: &str) -> Result<()> {
    const LONGEST: usize = 64;

    let is_plain = name.trim() == name && !name.contains(char::is_control);
    if is_plain && (1..=LONGEST).contains(&name.chars().count()) {
        return Ok(());
    }
    let message = format!("a profile's name is one line of 1 to {LONGEST} characters");
    Err(Error::new(ErrorCode::Invalid, message).with_hint("try `frontend` or `review`"))
}

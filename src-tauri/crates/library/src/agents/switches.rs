//! Turns names on and off for one project. No file changes, and neither does any session.
//!
//! A switch is stored for every file that holds the name, so it follows each of them through a rename.

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;
use ts_rs::TS;

use crate::agents::query::Query;
use crate::agents::resolve;
use crate::agents::rows::{self, Agents, LabelWriter, Row, Tracking};
use crate::{Error, ErrorCode, Project, Result};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Switched {
    pub enabled: bool,
    pub names: Vec<String>,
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

    /// Switches each name among `targets`, and whatever its filters match together. An unknown name
    /// switches nothing.
    pub fn set_enabled(&self, targets: &[String], enabled: bool) -> Result<Switched> {
        self.project
            .environment()
            .require_person("change a switch")?;
        let rows = Agents::new(self.project).rows()?;
        let names = select(&rows, targets)?;
        let mut tracking = Tracking::of(self.project, &rows)?;
        self.project.store().write(|db| {
            let mut labels = LabelWriter::new(self.project, db, &mut tracking);
            for position in names
                .iter()
                .flat_map(|name| rows::positions_of(&rows, name))
            {
                let row = &rows[position];
                if row.tool.is_none() && (row.claims_name || enabled) {
                    labels.set_enabled(position, enabled)?;
                }
            }
            Ok(())
        })?;
        Ok(Switched {
            enabled,
            names: names.into_iter().map(Into::into).collect(),
        })
    }
}

fn select<'a>(rows: &'a [Row], targets: &[String]) -> Result<BTreeSet<&'a str>> {
    let effective = || rows.iter().filter(|row| row.effective);
    let known: HashSet<&str> = effective().map(|row| row.name.as_str()).collect();
    let mut names = BTreeSet::new();
    let mut filters = Vec::new();
    for target in targets {
        match known.get(target.as_str()) {
            Some(name) => names.extend([*name]),
            None if Query::of_filters(&[target]).is_ok() => filters.push(target),
            None => return Err(no_switch(rows, target)),
        }
    }
    if !filters.is_empty() {
        let query = Query::of_filters(&filters)?;
        names.extend(
            effective()
                .filter(|row| query.admits(row))
                .map(|row| row.name.as_str()),
        );
    }
    Ok(names)
}

fn no_switch(rows: &[Row], name: &str) -> Error {
    let owner = rows
        .iter()
        .find(|row| row.name == name || row.qualified_name() == name)
        .and_then(|row| row.tool);
    match owner {
        Some(tool) => {
            let message = format!(
                "`{name}` is {0}'s file, and has no switch: {0} would ignore it",
                tool.title()
            );
            Error::new(ErrorCode::Invalid, message)
                .with_hint("import it to get a definition that can be switched")
        }
        None => resolve::unknown(rows, name),
    }
}

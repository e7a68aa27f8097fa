//! One agent's line in a window: its row, and all that the page would otherwise have to decide.

use std::iter;
use std::sync::Arc;

use rolecall_formats::format::Loader;
use serde::Serialize;
use ts_rs::TS;

use super::Action;
use crate::agents::folds::Folds;
use crate::agents::rows::Row;
use crate::agents::switches::why_no_switch;
use crate::agents::usage::{AgentUse, Usage, UseByAgent};
use crate::{Project, Result};

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Row")]
pub struct Line {
    #[serde(flatten)]
    pub row: Row,
    /// Whether it exists only in this project.
    in_project: bool,
    actions: Vec<Action>,
    switch: Option<Switch>,
    /// `None` if it is unknown.
    usage: Option<AgentUse>,
}

/// The switch of an agent that holds its name, in one tool or in several.
#[derive(Serialize, TS)]
#[serde(tag = "state", rename_all = "camelCase")]
#[ts(rename = "RowSwitch")]
pub(super) enum Switch {
    /// It is on in at least one of the tools. `references` are its files in all that have a switch.
    On {
        references: Vec<String>,
    },
    Off {
        references: Vec<String>,
    },
    Unsupported {
        reason: String,
    },
}

/// What one tool does with an agent.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Loading {
    tool: Loader,
    /// The file that it has the agent from.
    source_path: String,
    name: String,
    /// Why it does not offer the agent to its model, unless it does.
    why_not: Option<String>,
    /// The other tool in whose folder it finds the file.
    borrowed_from: Option<Loader>,
    switch: Option<Switch>,
}

/// Describes the rows of a project as it is now.
pub struct Lines {
    folds: Arc<Folds>,
    uses: Arc<UseByAgent>,
}

impl Lines {
    pub fn of(project: &Project) -> Result<Self> {
        Ok(Self {
            folds: Folds::of(project)?,
            uses: Usage::new(project).by_agent()?,
        })
    }

    pub fn line(&self, row: &Row) -> Line {
        let switch = Switch::of(self.files(row));
        Line {
            in_project: row.scope.is_in_project(),
            actions: Action::all_for(row, switch.as_ref()),
            switch,
            usage: self.use_of(row),
            row: self.folds.line(row),
        }
    }

    /// Each tool that has a file of the agent, followed by the others that load that file.
    pub fn loadings(&self, row: &Row) -> Vec<Loading> {
        let mut loadings = Vec::new();
        for file in self.files(row) {
            let owner = Loader::of(file.tool);
            let of_tool = |tool| Loading {
                tool,
                source_path: file.source_path.clone(),
                name: file.name.clone(),
                why_not: None,
                borrowed_from: Some(owner),
                switch: None,
            };
            loadings.push(Loading {
                why_not: file.why_not_loaded(),
                borrowed_from: None,
                switch: Switch::of(iter::once(file)),
                ..of_tool(owner)
            });
            let borrowers = file.loaded_by.iter().copied().filter(|tool| *tool != owner);
            loadings.extend(borrowers.map(of_tool));
        }
        loadings
    }

    /// Its use in all the tools that have a file of it.
    pub(super) fn use_of(&self, row: &Row) -> Option<AgentUse> {
        let known = self.files(row).filter_map(|file| self.uses.of(file));
        known.reduce(AgentUse::plus)
    }

    fn files<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = &'a Row> {
        iter::once(row).chain(self.folds.followers_of(row))
    }
}

impl Switch {
    /// A switch belongs to a name, so a file that another has taken the name from has none.
    fn of<'a>(files: impl Iterator<Item = &'a Row>) -> Option<Self> {
        let (switchable, fixed): (Vec<&Row>, Vec<&Row>) = files
            .filter(|file| file.holds_name)
            .partition(|file| why_no_switch(file).is_none());
        if switchable.is_empty() {
            return why_no_switch(fixed.first()?).map(|reason| Self::Unsupported { reason });
        }
        let references = switchable
            .iter()
            .map(|file| file.reference.clone())
            .collect();
        if switchable.iter().any(|file| file.enabled) {
            Some(Self::On { references })
        } else {
            Some(Self::Off { references })
        }
    }
}

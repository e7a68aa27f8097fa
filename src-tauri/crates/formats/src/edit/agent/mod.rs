//! Gives an agent another name, model or set of tools, in its own format and by changing only those lines.

mod model;
mod tools;

use serde_json::Value;

pub use self::tools::ToolChoice;
use crate::convert::models::Models;
use crate::diagnostic::Diagnostic;
use crate::edit::{self, Edit};
use crate::foreign::vocabulary::Meaning;
use crate::foreign::{self, Origin, ParsedAgent};
use crate::format::{Format, Tool};
use crate::switch::json;

/// One agent in the text of its file.
#[derive(Debug, Clone)]
pub struct AgentText<'a> {
    pub format: Format,
    /// `None` when Rolecall reads the file itself.
    pub tool: Option<Tool>,
    /// The part of the file's path that its reader wants.
    pub path: &'a str,
    pub name: &'a str,
    pub text: String,
}

/// Why an agent stays as it is.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// Its format cannot say what was asked for.
    #[error("{0}")]
    Unsupported(String),
    #[error("{0}")]
    Unreadable(String),
}

impl From<Box<Diagnostic>> for Refusal {
    fn from(problem: Box<Diagnostic>) -> Self {
        Self::Unreadable(format!("{} (line {})", problem.message, problem.line))
    }
}

impl AgentText<'_> {
    /// `model` is spelled as in its tool or in Rolecall. `inherit` leaves the choice to the caller.
    pub fn set_model(&mut self, model: &str, models: &Models) -> Result<(), Refusal> {
        let written = model::spell(model, self.tool, models)?;
        self.set("model", written.map(Value::from).as_ref())
    }

    /// Changes the name that the file declares, or the key of its entry. False if it has neither, and so
    /// goes by its path.
    pub fn set_name(&mut self, name: &str) -> Result<bool, Refusal> {
        let Some(agent) = self.parsed()? else {
            return self.set("name", Some(&name.into())).map(|()| true);
        };
        if let Origin::Entry(key) = &agent.origin {
            let start = self.text[agent.start..]
                .find(key.as_str())
                .map(|at| agent.start + at);
            let start = start.filter(|start| *start <= agent.start + 1);
            let start =
                start.ok_or_else(|| Refusal::Unsupported("its key has escapes".to_owned()))?;
            let edit = Edit::new(start..start + key.len(), name);
            self.text = edit::apply(&self.text, [&edit]);
            return Ok(true);
        }
        let is_declared = agent.field(Meaning::Name).is_some();
        if is_declared {
            self.set("name", Some(&name.into()))?;
        }
        Ok(is_declared)
    }

    /// The agent as its tool reads it. `None` for one of Rolecall's own.
    pub fn parsed(&self) -> Result<Option<ParsedAgent<'_>>, Refusal> {
        let Some(tool) = self.tool else {
            return Ok(None);
        };
        let mut problem = None;
        for parsed in foreign::read(tool, self.path, &self.text) {
            match parsed {
                Ok(agent) if agent.name == self.name => return Ok(Some(agent)),
                Ok(_) => {}
                Err(unreadable) => problem = unreadable.diagnostics.into_iter().next(),
            }
        }
        let missing =
            || Refusal::Unreadable(format!("the file does not name `{}` itself", self.name));
        Err(problem.map_or_else(missing, |it| Box::new(it).into()))
    }

    fn set(&mut self, key: &str, value: Option<&Value>) -> Result<(), Refusal> {
        let agent = self.parsed()?;
        let old = agent
            .iter()
            .flat_map(|it| &it.fields)
            .find(|it| it.key == key);
        if agent.is_some() && old.map(|field| &field.value) == value {
            return Ok(());
        }
        self.text = match agent.as_ref().map(|it| (&it.origin, it.start)) {
            Some((Origin::Entry(_), start)) if !self.path.ends_with(".toml") => {
                json::set_in_entry(&self.text, start, key, value)?
            }
            Some((Origin::Entry(_), _)) => {
                let reason =
                    "a role that a configuration declares takes this from a file of its own";
                return Err(Refusal::Unsupported(reason.to_owned()));
            }
            _ => edit::set_field(self.format, &self.text, key, value)?,
        };
        Ok(())
    }
}

//! Writes an agent of any format as a tool's file, with the closest restriction that tool has.

mod authority;
mod merge;
mod selection;
mod settings;
mod stated;
mod writer;
pub mod yaml_file;

use std::borrow::Cow;
use std::path::Path;

pub use self::authority::{APPROVAL_KEY, SkillList};
pub use self::merge::{Change, Merge};
pub use self::selection::{Held, Selection};
pub use self::stated::without_stated_limits;
pub use self::writer::Writer;
use super::links::Links;
use super::models::Models;
use super::{Authority, Cause, Disposition, FieldFate, description};
use crate::agent::{Agent, Setting};
use crate::definition::Definition;
use crate::format::Tool;
use crate::{name, source};

#[derive(Debug, Clone)]
pub struct Export {
    pub text: String,
    pub fields: Vec<FieldFate>,
    /// What the agent could do in the target that its source does not allow.
    pub gains: Vec<String>,
}

/// Where a converted agent goes.
#[derive(Debug, Clone, Copy)]
pub struct Destination<'a> {
    pub tool: Tool,
    /// The agent's [`target_name`].
    pub name: &'a str,
    /// `None` when the files that the agent links to will be out of its reach.
    pub path: Option<&'a Path>,
}

/// What the target will call the agent, which is also safe as a file name. `None` when no such name is left.
pub fn target_name(name: &str, target: Tool) -> Option<String> {
    target.adapter().export_name(name::derive(name)?)
}

/// A definition as `target`'s file, with no catalog and no links. `name` is its [`target_name`].
pub fn export(definition: &Definition, name: &str, target: Tool) -> Export {
    let destination = Destination {
        tool: target,
        name,
        path: None,
    };
    Conversion::new(&Agent::from(definition)).write(&destination, &Models::default())
}

/// One agent, with all the work done that is the same for every target.
pub struct Conversion<'a> {
    agent: &'a Agent,
    authority: Authority,
    /// On one line.
    description: String,
    instructions: Cow<'a, str>,
    links: Links,
    /// What is lost whatever the target.
    fates: Vec<FieldFate>,
}

impl<'a> Conversion<'a> {
    pub fn new(agent: &'a Agent) -> Self {
        let mut fates = Vec::new();
        let authority = Authority::with_commands(agent, &mut fates);
        // The rest say how the limits became Rolecall's own, which is no concern of another tool.
        fates.retain(|fate| {
            fate.disposition == Disposition::Incompatible
                || fate.cause.is_some_and(|it| it != Cause::ApprovalMapped)
        });
        for fate in &mut fates {
            (fate.target_field, fate.mapped_value) = (None, None);
        }
        fates.splice(0..0, agent.notes.iter().cloned());

        let written = agent.instructions.as_ref().map_or("", |it| &it.value);
        let description = match &agent.description {
            Some(description) => description::on_one_line(&description.value),
            None => description::on_one_line(&description::from_instructions(agent)),
        };
        Self {
            agent,
            authority,
            description,
            instructions: source::normalize_newlines(written),
            links: Links::default(),
            fates,
        }
    }

    /// Finds the links that lead from the agent's file at `source` to a file that `exists`.
    pub fn with_links(self, source: &Path, exists: &dyn Fn(&Path) -> bool) -> Self {
        Self {
            links: Links::find(&self.instructions, source, exists),
            ..self
        }
    }

    /// Why no copy of the agent may be written.
    pub fn blockers(&self) -> Vec<String> {
        let mut blockers = self.agent.blockers.clone();
        let settings = &self.agent.settings;
        if settings.iter().any(|it| it.value == Setting::Remote) {
            blockers.push("it is a remote agent, which has no instructions to convert".to_owned());
        } else if self.instructions.is_empty() {
            blockers.push("it has no instructions".to_owned());
        }
        for fate in &self.fates {
            if fate.disposition == Disposition::Incompatible {
                let key = &fate.source_field;
                blockers.push(format!(
                    "`{key}` looks like a restriction, but it cannot be read"
                ));
            }
        }
        blockers
    }

    pub fn write(&self, destination: &Destination<'_>, models: &Models) -> Export {
        let held = Held::of(&self.authority, self.agent.format);
        Writer::new(self, &held, destination.tool).write(destination, models)
    }
}

//! Writes an agent as another tool's file, with the closest restriction that tool has.

mod authority;
mod merge;
mod selection;
mod settings;
pub mod yaml_file;

use std::borrow::Cow;

use serde_json::{Map, Value};

pub use self::authority::{APPROVAL_KEY, SkillList};
pub use self::merge::{Change, Merge};
pub use self::selection::{Held, Selection};
use super::{Authority, Disposition, Effect, FieldFate};
use crate::agent::Agent;
use crate::definition::Definition;
use crate::format::Tool;
use crate::name;

#[derive(Debug, Clone)]
pub struct Export {
    pub text: String,
    pub fields: Vec<FieldFate>,
    /// What the agent could do in the target that its source does not allow.
    pub gains: Vec<String>,
}

/// What the target will call the agent, which is also safe as a file name. `None` when no such name is left.
pub fn target_name(name: &str, target: Tool) -> Option<String> {
    target.adapter().export_name(name::derive(name)?)
}

/// `name` is the definition's [`target_name`].
pub fn export(definition: &Definition, name: &str, target: Tool) -> Export {
    write(&Agent::from(definition), name, target)
}

/// `name` is the agent's [`target_name`].
pub fn write(agent: &Agent, name: &str, target: Tool) -> Export {
    let mut fields = agent.notes.clone();
    let authority = Authority::of(agent, &mut fields);
    let mut writer = Writer {
        authority: &authority,
        held: &Held::of(&authority),
        agent,
        target,
        header: Map::new(),
        fields,
        gains: Vec::new(),
    };
    writer.write_name(name);
    // Restrictions stand above the description, so that a reader that stumbles on prose has them already.
    writer.write_authority();
    for setting in &agent.settings {
        writer.write_setting(setting);
    }
    writer.write_description();
    let instructions = writer.instructions();
    writer.fields.shrink_to_fit();
    Export {
        text: target.adapter().render(writer.header, &instructions),
        fields: writer.fields,
        gains: writer.gains,
    }
}

/// An export in the making. An adapter writes its keys through it, and records what they cannot say.
pub struct Writer<'a> {
    pub authority: &'a Authority,
    pub held: &'a Held<'a>,
    agent: &'a Agent,
    target: Tool,
    header: Map<String, Value>,
    fields: Vec<FieldFate>,
    gains: Vec<String>,
}

impl<'a> Writer<'a> {
    /// Writes one key of the header.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.header.insert(key.to_owned(), value.into());
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.header.get(key)
    }

    pub fn record(&mut self, fate: FieldFate) {
        self.fields.push(fate);
    }

    /// Records that the target cannot hold the agent to `source_field`.
    pub fn gain(&mut self, source_field: &'static str, gains: Vec<String>) {
        let detail = format!(
            "{} cannot enforce it: the agent gains {}",
            self.target.title(),
            gains.join(", ")
        );
        self.record(
            FieldFate::new(source_field, Disposition::Incompatible, detail).with(Effect::Loosened),
        );
        self.gains.extend(gains);
    }

    fn has_fate(&self, source_field: &str) -> bool {
        self.fields
            .iter()
            .any(|fate| fate.source_field == source_field)
    }

    fn write_name(&mut self, name: &str) {
        if self.target.adapter().can_declare_name(name) {
            self.set("name", name);
        }
        if self.target.profile().vocabulary.built_ins.contains(&name) {
            self.gain(
                "name",
                vec![format!("the place of the built-in agent {name}")],
            );
        } else if name == self.agent.name.value {
            self.record(FieldFate::kept("name", "name"));
        } else {
            let fate = FieldFate::mapped("name", "name", "made valid for the target");
            self.record(fate.now(name).with(Effect::Altered));
        }
    }

    fn write_description(&mut self) {
        const KEY: &str = "description";

        let Some(description) = &self.agent.description else {
            return;
        };
        let words = description
            .value
            .split(|c: char| c.is_whitespace() || c.is_control());
        let line = words
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ");
        let (line, fate) = match self.target.adapter().escape_description(&line) {
            Some((escaped, reason)) => (escaped, FieldFate::mapped(KEY, KEY, reason)),
            None => (line, FieldFate::kept(KEY, KEY)),
        };
        self.set(KEY, line);
        self.record(fate);
    }

    fn instructions(&mut self) -> Cow<'a, str> {
        let written = self.agent.instructions.as_ref().map_or("", |it| &it.value);
        let adapter = self.target.adapter();
        let (escaped, note) = adapter.escape_instructions(written);
        let note = note.or_else(|| {
            (escaped != written).then(|| {
                format!(
                    "spaces added to text that {} would expand",
                    self.target.title()
                )
            })
        });
        let key = adapter.instructions_key().unwrap_or("$body");
        self.record(match note {
            Some(note) => FieldFate::mapped("instructions", key, note).with(Effect::Altered),
            None => FieldFate::kept("instructions", key),
        });
        escaped
    }
}

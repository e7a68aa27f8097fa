//! One export in the making.

use serde_json::{Map, Value};

use super::authority::{APPROVAL_KEY, CAPABILITIES_KEY};
use super::{Conversion, Destination, Export, Held, stated};
use crate::agent::{Agent, Limit};
use crate::convert::models::Models;
use crate::convert::{Authority, Cause, Disposition, FieldFate};
use crate::format::Tool;

/// An adapter writes its keys through it, and records what they cannot say.
pub struct Writer<'a> {
    pub authority: &'a Authority,
    pub held: &'a Held<'a>,
    pub(super) agent: &'a Agent,
    pub(super) target: Tool,
    conversion: &'a Conversion<'a>,
    header: Map<String, Value>,
    fields: Vec<FieldFate>,
    gains: Vec<String>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(conversion: &'a Conversion<'a>, held: &'a Held<'a>, target: Tool) -> Self {
        Self {
            authority: &conversion.authority,
            held,
            agent: conversion.agent,
            target,
            conversion,
            header: Map::new(),
            fields: Vec::new(),
            gains: Vec::new(),
        }
    }

    pub(super) fn write(mut self, destination: &Destination<'_>, models: &Models) -> Export {
        // Restrictions stand above the description, so that a reader that stumbles on prose has them already.
        self.write_name(destination.name);
        let start = self.fields.len();
        self.write_authority();
        self.attribute_to_restrictions(start);
        self.write_settings(models);
        self.write_description();
        let instructions = self.instructions(destination);
        self.fields.shrink_to_fit();
        Export {
            text: self.target.adapter().render(self.header, &instructions),
            fields: self.fields,
            gains: self.gains,
        }
    }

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
        let fate = FieldFate::new(source_field, Disposition::Incompatible, detail);
        self.record(fate.because(Cause::NotEnforced));
        self.gains.extend(gains);
    }

    pub(super) fn has_fate(&self, source_field: &str) -> bool {
        self.fields
            .iter()
            .any(|fate| fate.source_field == source_field)
    }

    pub fn preloads_skills(&self) -> bool {
        !self.agent.preloaded_skills().is_empty()
    }

    pub(super) fn is_same_format(&self) -> bool {
        self.agent.format == self.target.format()
    }

    /// Authority is accounted for under Rolecall's own keys. For another tool's agent, this puts the fates
    /// from `start` on under the keys that its file has.
    fn attribute_to_restrictions(&mut self, start: usize) {
        let agent = self.agent;
        let restrictions = &agent.restrictions;
        let mut own = self.fields.split_off(start);
        if agent.format.tool().is_some() {
            own.retain(|fate| fate.cause.is_some() || fate.source_field == "tools");
            for fate in own.iter_mut().filter(|it| it.source_field != "$default") {
                let states_it = |limit: &Limit| match limit {
                    Limit::Asks | Limit::NeverAsks => fate.source_field == APPROVAL_KEY,
                    Limit::Skills(_) => fate.source_field == "skills",
                    Limit::Servers(_) | Limit::NoServers => fate.source_field == "mcpServers",
                    Limit::Capabilities(_) | Limit::NoSpawning => {
                        fate.source_field == CAPABILITIES_KEY
                    }
                    _ => fate.source_field != APPROVAL_KEY,
                };
                let stating = restrictions.iter().find(|it| states_it(&it.limit));
                let key = stating.or(restrictions.first()).map(|it| it.key.clone());
                fate.source_field = key.map_or("$default".into(), Into::into);
            }
        }
        self.fields.extend(self.conversion.fates.iter().cloned());
        self.fields.extend(own);
        for restriction in restrictions {
            if !self.has_fate(&restriction.key) {
                let key = restriction.key.clone();
                self.record(FieldFate::new(key, Disposition::Mapped, "kept"));
            }
        }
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
            self.record(fate.now(name).because(Cause::NameChanged));
        }
    }

    fn write_description(&mut self) {
        const KEY: &str = "description";

        let line = &self.conversion.description;
        let escaped = self.target.adapter().escape_description(line);
        self.record(match &escaped {
            _ if self.agent.description.is_none() => FieldFate::default_description(line),
            Some((_, reason)) => {
                FieldFate::mapped(KEY, KEY, *reason).because(Cause::DescriptionChanged)
            }
            None => FieldFate::kept(KEY, KEY),
        });
        self.set(KEY, escaped.map_or_else(|| line.clone(), |(text, _)| text));
    }

    fn instructions(&mut self, destination: &Destination<'_>) -> String {
        let Conversion {
            instructions,
            links,
            ..
        } = self.conversion;
        let (adapter, title) = (self.target.adapter(), self.target.title());
        let key = adapter.instructions_key().unwrap_or("$body");
        let changed =
            |detail: String, cause| FieldFate::mapped("instructions", key, detail).because(cause);
        let fates_before = self.fields.len();

        let (mut text, fate) = links.rewrite(instructions, destination.path);
        self.fields.extend(fate);
        if let Some(limits) = stated::section(&self.gains, self.held) {
            text = [stated::without_stated_limits(&text), &limits]
                .concat()
                .into();
            let detail = format!("the limits that {title} cannot enforce are stated at their end");
            self.record(changed(detail, Cause::LimitsStated));
        }
        // What the tool expands in its own agent was meant to be expanded.
        let escaped = (!self.is_same_format()).then(|| adapter.escape_instructions(&text));
        if let Some((escaped, reason)) = escaped.flatten() {
            text = escaped.into();
            self.record(changed(reason, Cause::InstructionsChanged));
        }
        if let Some(limit) = self.target.profile().behavior.exceeded_size_limit(&text) {
            let detail = format!("over the {limit} characters that {title} accepts");
            self.record(changed(detail, Cause::TooLong));
        }
        if self.fields.len() == fates_before {
            self.record(FieldFate::kept("instructions", key));
        }
        text.into_owned()
    }
}

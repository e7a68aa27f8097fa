//! Writes an agent as an OpenWaggle v1 definition that can do no more than its author meant.

mod amend;
mod prose;
mod settings;

use std::collections::HashMap;

use super::{Authority, Cause, Disposition, FieldFate};
use crate::agent::Agent;
use crate::authority::ToolId;
use crate::definition::Definition;
use crate::format::Format;
use crate::message;
use crate::message::Message;
use crate::name;
use crate::native::openwaggle::V1_KEYS;

/// A converted definition, before it has provenance or has met a catalog.
#[derive(Debug, Clone)]
pub struct Draft {
    /// Its name is empty when no portable one could be made.
    pub definition: Definition,
    pub fields: Vec<FieldFate>,
    /// Why it cannot be imported as it is.
    pub blockers: Vec<Message>,
}

impl Draft {
    pub fn from_agent(agent: &Agent) -> Self {
        Self::new(agent, Authority::of)
    }

    /// The agent for one session. It is never stored as v1, so it keeps its budgets and its whole description.
    pub fn for_session(agent: &Agent) -> Self {
        let mut draft = Self::new(agent, Authority::for_session);
        draft.keep_what_a_session_can(agent);
        draft
    }

    fn new(agent: &Agent, authority_of: fn(&Agent, &mut Vec<FieldFate>) -> Authority) -> Self {
        let mut draft = Self {
            definition: Definition::new("", "", ""),
            fields: agent.notes.clone(),
            blockers: Vec::new(),
        };
        draft.take_name(agent);
        draft.take_instructions(agent);
        draft.take_description(agent);
        let authority = authority_of(agent, &mut draft.fields);
        draft.take_authority(authority);
        draft
            .blockers
            .extend(agent.blockers.iter().map(Message::from));
        for setting in &agent.settings {
            let fate = draft.take_setting(agent, setting);
            draft.fields.push(fate);
        }
        draft.sort_fields(&agent.keys);
        draft
    }

    /// An OpenWaggle v1 definition, which needs no conversion. `keys` are those of its frontmatter.
    pub fn from_v1<'a>(definition: Definition, keys: impl Iterator<Item = &'a str>) -> Self {
        let fate = |key: &str| match V1_KEYS.iter().find(|known| **known == key) {
            Some(&known) if known != "import" => FieldFate::kept(known, known),
            _ => FieldFate::dropped(key.to_owned(), "replaced by the record of this import"),
        };
        Self {
            definition: Definition {
                import: None,
                ..definition
            },
            fields: keys
                .map(fate)
                .chain([FieldFate::kept("$body", "instructions")])
                .collect(),
            blockers: Vec::new(),
        }
    }

    /// The blockers, and each restriction that could not be read and was not settled by a choice of tools.
    pub fn problems(&self) -> impl Iterator<Item = Message> {
        let undecided = self
            .fields
            .iter()
            .filter(|fate| fate.disposition == Disposition::Incompatible);
        let undecided =
            undecided.map(|fate| message![format!("`{}` ", fate.source_field), &fate.detail]);
        self.blockers.iter().cloned().chain(undecided)
    }

    /// What OpenWaggle itself would refuse about the definition, once its provenance names `source`.
    pub fn openwaggle_warnings(&self, source: Format) -> Vec<String> {
        let mut lacks = Vec::new();
        let is_web =
            |tool: &String| matches!(ToolId::parse(tool), ToolId::WebFetch | ToolId::WebSearch);
        if self.definition.tools.iter().flatten().any(is_web) {
            lacks.push("web_fetch or web_search".to_owned());
        }
        if !source.importer().profile().behavior.is_known_to_openwaggle {
            lacks.push(format!("`sourceTool` for {}", source.title()));
        }
        let warning = |what| format!("OpenWaggle has no {what}, and would refuse this agent");
        lacks.into_iter().map(warning).collect()
    }

    fn take_name(&mut self, agent: &Agent) {
        let (key, written) = (agent.name.key.clone(), agent.name.value.as_str());
        let portable = name::derive(written).unwrap_or_default();
        self.fields.push(if portable == written {
            FieldFate::kept(key, "name")
        } else {
            let fate = FieldFate::mapped(key, "name", "changed to a valid name")
                .because(Cause::NameChanged);
            fate.was(written).now(&*portable)
        });
        self.definition.name = portable;
    }

    fn take_authority(&mut self, authority: Authority) {
        self.definition.tools = authority.tools;
        self.definition.skills = authority.skills;
        self.definition.mcp_servers = authority.mcp_servers;
        self.definition.session_capabilities = authority.session_capabilities;
        self.definition.authorization_mode = authority.authorization_mode;
    }

    /// Puts the fates in the order of the source's keys, and those that have no key last.
    fn sort_fields(&mut self, keys: &[String]) {
        let places: HashMap<&str, usize> = keys
            .iter()
            .enumerate()
            .rev()
            .map(|(index, key)| (&**key, index))
            .collect();
        let place = |fate: &FieldFate| *places.get(&*fate.source_field).unwrap_or(&usize::MAX);
        self.fields.sort_by_cached_key(place);
    }
}

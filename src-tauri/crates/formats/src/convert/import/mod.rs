//! Turns another tool's agent into a definition that can do no more than its author meant.

mod amend;
mod authority;
mod other;
mod prose;
mod remaining;
mod settings;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;

pub use prose::prompt_files;
pub use settings::Settings;

use super::{Disposition, Effect, FieldFate};
use crate::authority::split_mcp_name;
use crate::definition::Definition;
use crate::foreign::dialect::{Meaning, Power};
use crate::foreign::{Agent, Field, Origin};
use crate::format::Tool;
use crate::name;

/// A converted definition, before it has provenance or has met a catalog.
#[derive(Debug, Clone)]
pub struct Draft {
    /// Its name is empty when no portable one could be made.
    pub definition: Definition,
    pub fields: Vec<FieldFate>,
    /// Why it cannot be imported as it is.
    pub blockers: Vec<String>,
}

impl Draft {
    /// `prompt_files` holds the text of each file that [`prompt_files`] named, in that order.
    pub fn from_agent(agent: &Agent<'_>, prompt_files: &[&str]) -> Self {
        let agent = &*with_common_keys(agent);
        let mut draft = Self {
            definition: Definition::new("", "", ""),
            fields: Vec::new(),
            blockers: Vec::new(),
        };
        draft.take_name(agent);
        draft.take_instructions(agent, prompt_files);
        draft.take_description(agent);
        draft.take_authority(agent);
        draft.notice_misplaced_header(agent);
        let mut accounted: HashSet<_> = draft
            .fields
            .iter()
            .map(|fate| fate.source_field.to_string())
            .collect();
        for field in &agent.fields {
            if accounted.insert(field.key.clone()) {
                let fate = draft.take_other(agent, field);
                draft.fields.push(fate);
            }
        }
        let has_both_budgets = [Meaning::TurnBudget, Meaning::TimeBudget]
            .iter()
            .all(|&it| agent.field(it).is_some());
        if agent.tool == Tool::GeminiCli && !has_both_budgets {
            let detail = "Gemini CLI's default budget of 30 turns and 10 minutes is lost";
            draft
                .fields
                .push(FieldFate::dropped("$default", detail).with(Effect::Loosened));
        }
        let places = agent.fields.iter().enumerate().rev();
        let places: HashMap<_, _> = places.map(|(index, field)| (&*field.key, index)).collect();
        let place = |fate: &FieldFate| *places.get(&*fate.source_field).unwrap_or(&usize::MAX);
        draft.fields.sort_by_cached_key(place);
        draft
    }

    /// An OpenWaggle v1 definition, which needs no conversion. `keys` are those of its frontmatter.
    pub fn from_v1<'a>(definition: Definition, keys: impl Iterator<Item = &'a str>) -> Self {
        let fate = |key: &str| match crate::native::openwaggle::V1_KEYS
            .iter()
            .find(|known| **known == key)
        {
            Some(&known) if known != "import" => FieldFate::kept(known, known),
            _ => FieldFate::dropped(key.to_owned(), "replaced by this import's provenance"),
        };
        let fields = keys
            .map(fate)
            .chain([FieldFate::kept("$body", "instructions")])
            .collect();
        Self {
            definition: Definition {
                import: None,
                ..definition
            },
            fields,
            blockers: Vec::new(),
        }
    }

    /// The blockers, and each restriction that could not be read and was not settled by a choice of tools.
    pub fn problems(&self) -> impl Iterator<Item = String> {
        let undecided = self
            .fields
            .iter()
            .filter(|fate| fate.disposition == Disposition::Incompatible);
        let undecided = undecided.map(|fate| format!("`{}` {}", fate.source_field, fate.detail));
        self.blockers.iter().cloned().chain(undecided)
    }

    /// What OpenWaggle itself would refuse about the definition, though its schema allows it.
    pub fn openwaggle_warning(&self) -> Option<String> {
        let is_web =
            |tool: &String| matches!(Power::of(tool), Some(Power::WebFetch | Power::WebSearch));
        let has_web = self.definition.tools.iter().flatten().any(is_web);
        has_web.then(|| {
            "OpenWaggle has no web_fetch or web_search, and would refuse this definition".to_owned()
        })
    }

    fn take_name(&mut self, agent: &Agent<'_>) {
        let declared = agent.field(Meaning::Name).and_then(Field::text);
        let display = declared.unwrap_or(&agent.name);
        let source_field = match (&agent.origin, declared) {
            (_, Some(_)) => "name".to_owned(),
            (Origin::Entry(key), None) => format!("agents.{key}"),
            (_, None) => "$filename".to_owned(),
        };
        self.definition.name = name::derive(display).unwrap_or_default();
        self.fields.push(if self.definition.name == display {
            FieldFate::kept(source_field, "name")
        } else {
            let fate =
                FieldFate::mapped(source_field, "name", "made portable").with(Effect::Altered);
            fate.was(display).now(&*self.definition.name)
        });
    }
}

/// Gives keys such as `systemPrompt` their usual meaning, where the agent has no key of its own for it.
fn with_common_keys<'a, 'text>(agent: &'a Agent<'text>) -> Cow<'a, Agent<'text>> {
    let mut completed = Cow::Borrowed(agent);
    let present: HashSet<_> = agent.fields.iter().map(|field| field.meaning).collect();
    for (index, field) in agent
        .fields
        .iter()
        .enumerate()
        .filter(|(_, it)| it.meaning == Meaning::Other)
    {
        if let Some(meaning) = Meaning::of_common_key(&field.key).filter(|it| !present.contains(it))
        {
            completed.to_mut().fields[index].meaning = meaning;
        }
    }
    completed
}

/// The servers that these tools belong to.
fn servers_of(tools: &[String]) -> impl Iterator<Item = String> {
    tools
        .iter()
        .filter_map(|tool| Some(split_mcp_name(tool)?.0.to_owned()))
}

fn extend_unique<T: Clone + Eq + Hash>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
    let mut present: HashSet<T> = list.iter().cloned().collect();
    list.extend(
        items
            .into_iter()
            .filter(|item| present.insert(item.clone())),
    );
}

/// Keeps the items of `list` that `allowed` has. A list that is not there yet becomes `allowed`.
fn intersect(list: &mut Option<Vec<String>>, allowed: &[String]) {
    let set: HashSet<_> = allowed.iter().collect();
    list.get_or_insert_with(|| allowed.to_vec())
        .retain(|item| set.contains(item));
}

//! Turns another tool's agent into a definition that can do no more than its author meant.

mod authority;
mod prose;

pub use prose::prompt_files;

use super::{Disposition, Effect, FieldFate};
use crate::definition::{Capability, Definition, Reasoning, Workspace};
use crate::foreign::dialect::{Meaning, Power};
use crate::foreign::{Agent, Field, Origin};
use crate::format::Tool;
use crate::name;
use crate::semantics::Resource;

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
        let mut draft =
            Self { definition: Definition::new("", "", ""), fields: Vec::new(), blockers: Vec::new() };
        draft.take_name(agent);
        draft.take_instructions(agent, prompt_files);
        draft.take_description(agent);
        draft.take_authority(agent);
        for field in &agent.fields {
            if draft.fields.iter().all(|fate| fate.source_field != field.key) {
                let fate = draft.take_other(agent, field);
                draft.fields.push(fate);
            }
        }
        let has_both_budgets =
            [Meaning::TurnBudget, Meaning::TimeBudget].iter().all(|&it| agent.field(it).is_some());
        if agent.tool == Tool::GeminiCli && !has_both_budgets {
            let detail = "Gemini CLI's default budget of 30 turns and 10 minutes is lost";
            draft.fields.push(FieldFate::dropped("$default", detail).with(Effect::Loosened));
        }
        let place = |fate: &FieldFate| agent.fields.iter().position(|field| field.key == fate.source_field);
        draft.fields.sort_by_cached_key(|fate| place(fate).unwrap_or(usize::MAX));
        draft
    }

    /// An OpenWaggle v1 definition, which needs no conversion. `keys` are those of its frontmatter.
    pub fn from_v1<'a>(definition: Definition, keys: impl Iterator<Item = &'a str>) -> Self {
        let fate = |key: &str| match crate::native::openwaggle::V1_KEYS.iter().find(|known| **known == key) {
            Some(&known) if known != "import" => FieldFate::kept(known, known),
            _ => FieldFate::dropped(key.to_owned(), "replaced by this import's provenance"),
        };
        let fields = keys.map(fate).chain([FieldFate::kept("$body", "instructions")]).collect();
        Self { definition: Definition { import: None, ..definition }, fields, blockers: Vec::new() }
    }

    pub fn rename(&mut self, name: &str, why: &'static str) {
        name.clone_into(&mut self.definition.name);
        self.replace_fate("name", |fate| {
            FieldFate { disposition: Disposition::UserChoice, detail: why.into(), ..fate }.now(name)
        });
    }

    /// Gives the definition exactly these tools, which also settles any restriction that could not be read.
    pub fn choose_tools(&mut self, chosen: &[String]) {
        let definition = &mut self.definition;
        definition.tools = Some(chosen.to_vec());
        if let Some(servers) = &mut definition.mcp_servers {
            extend_unique(servers, authority::servers_of(chosen));
        }
        if let Some(capabilities) = &mut definition.session_capabilities {
            let spawns = chosen.iter().any(|tool| Power::of(tool) == Some(Power::Spawn));
            extend_unique(capabilities, spawns.then_some(Capability::Spawn));
        }
        for fate in self.fields.iter_mut().filter(|fate| fate.target_field == Some("tools")) {
            *fate = FieldFate::new(fate.source_field.clone(), Disposition::UserChoice, "replaced by --tools")
                .to("tools");
        }
        let fate = FieldFate::new("--tools", Disposition::UserChoice, "your choice").to("tools");
        self.fields.push(fate.now(chosen).with(Effect::Altered));
    }

    /// Takes out something that the catalog does not know. A list stays a list, however short it gets.
    pub fn drop_reference(&mut self, resource: Resource, value: &str) {
        let definition = &mut self.definition;
        let (key, list) = match resource {
            Resource::Tool => ("tools", &mut definition.tools),
            Resource::Skill => ("skills", &mut definition.skills),
            Resource::McpServer => ("mcpServers", &mut definition.mcp_servers),
            Resource::Model => {
                definition.model = None;
                return self.drop_default(
                    "model",
                    format!("{value} is not in the catalog, so the model is inherited"),
                );
            }
        };
        list.iter_mut().for_each(|list| list.retain(|item| item != value));
        let left = list.clone();
        self.replace_fate(key, |fate| {
            let detail = format!("{}; {value} is not in the catalog", fate.detail).into();
            FieldFate { detail, ..fate }.now(left).with(Effect::Narrowed)
        });
    }

    pub fn drop_reasoning(&mut self) {
        if let Some(level) = self.definition.reasoning.take() {
            self.drop_default(
                "reasoning",
                format!("the model has no level `{level}`, so reasoning is inherited"),
            );
        }
    }

    /// The blockers, and each restriction that could not be read and was not settled by a choice of tools.
    pub fn problems(&self) -> impl Iterator<Item = String> {
        let undecided = self.fields.iter().filter(|fate| fate.disposition == Disposition::Incompatible);
        let undecided = undecided.map(|fate| format!("`{}` {}", fate.source_field, fate.detail));
        self.blockers.iter().cloned().chain(undecided)
    }

    /// What OpenWaggle itself would refuse about the definition, though its schema allows it.
    pub fn openwaggle_warning(&self) -> Option<String> {
        let is_web = |tool: &&String| matches!(Power::of(tool), Some(Power::WebFetch | Power::WebSearch));
        let web: Vec<_> = self.definition.tools.iter().flatten().filter(is_web).map(String::as_str).collect();
        (!web.is_empty())
            .then(|| format!("OpenWaggle has no {}, and would refuse this definition", web.join(" or ")))
    }

    fn drop_default(&mut self, key: &'static str, detail: String) {
        self.replace_fate(key, |fate| FieldFate::dropped(fate.source_field, detail).with(Effect::Altered));
    }

    fn replace_fate(&mut self, target_field: &str, change: impl FnOnce(FieldFate) -> FieldFate) {
        if let Some(fate) = self.fields.iter_mut().find(|fate| fate.target_field == Some(target_field)) {
            *fate = change(fate.clone());
        }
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
            let fate = FieldFate::mapped(source_field, "name", "made portable").with(Effect::Altered);
            fate.was(display).now(&*self.definition.name)
        });
    }

    /// A field that holds no text for the definition and sets no limit that a definition can hold.
    fn take_other(&mut self, agent: &Agent<'_>, field: &Field) -> FieldFate {
        let key = field.key.clone();
        let lost = |detail| FieldFate::dropped(key.clone(), detail).with(Effect::Loosened);
        let withheld = |detail| FieldFate::dropped(key.clone(), detail).with(Effect::Narrowed);
        match field.meaning {
            Meaning::Model => self.take_model(agent, field),
            Meaning::Effort if self.definition.reasoning.is_none() => self.take_effort(field),
            Meaning::Isolation if field.value == "worktree" => {
                self.definition.workspace = Some(Workspace::NewWorktree);
                FieldFate::mapped(key, "workspace", "works in a new worktree")
                    .now(Workspace::NewWorktree.as_str())
            }
            Meaning::Remote => {
                self.blockers.push("it is a remote agent, which has no instructions to convert".to_owned());
                FieldFate::dropped(key, "a definition cannot point at a remote agent")
            }
            Meaning::RoleFile => FieldFate::new(key, Disposition::Mapped, "read, and its keys win"),
            Meaning::Allowlist => {
                FieldFate::mapped(key, "tools", "allows every tool, so the list is omitted")
            }
            Meaning::TurnBudget | Meaning::TimeBudget => lost("this budget is lost: v1 has no field for one"),
            Meaning::Isolation | Meaning::Guard => lost("this limit is lost: v1 has no field for it"),
            Meaning::Mode if field.value != "all" => {
                lost("a definition can run both on its own and as a Worker")
            }
            Meaning::Hooks => withheld("hooks run commands, and are never carried across"),
            Meaning::Memory => withheld("it adds file tools, so it is not carried across"),
            Meaning::AddedServers => {
                withheld("it adds servers, so it is not carried across: configure them yourself")
            }
            Meaning::PreloadedSkills => {
                withheld("it preloads skills, where a definition's list would limit them")
            }
            Meaning::Grant | Meaning::PermissionMode | Meaning::Sandbox | Meaning::ApprovalPolicy => {
                withheld("it grants authority, so it is not carried across")
            }
            Meaning::Other | Meaning::Effort | Meaning::Instructions => {
                FieldFate::dropped(key, "v1 has no such field")
            }
            _ => FieldFate::dropped(key, "it changes nothing here"),
        }
    }

    fn take_model(&mut self, agent: &Agent<'_>, field: &Field) -> FieldFate {
        let key = field.key.clone();
        // Copilot tries a list in order.
        let written = field.text().or_else(|| field.value.get(0)?.as_str()).unwrap_or("inherit");
        if written.eq_ignore_ascii_case("inherit") {
            return FieldFate::mapped(key, "model", "inherited");
        }
        let label = written.trim_end_matches("(copilot)").trim();
        let model = match agent.dialect().providers.first() {
            _ if written.contains('/') => written.to_owned(),
            // Every model id has a version in it. A bare `sonnet` or `pro` means what its own tool says.
            Some(provider) if label.contains(|c: char| c.is_ascii_digit()) => {
                format!("{provider}/{}", label.to_lowercase().replace(' ', "-"))
            }
            _ => {
                let detail = format!("{written} is not in the catalog, so the model is inherited");
                return FieldFate::dropped(key, detail).with(Effect::Altered);
            }
        };
        let fate = FieldFate::mapped(key, "model", "named as provider/id").was(written).now(&*model);
        self.definition.model = Some(model);
        fate
    }

    fn take_effort(&mut self, field: &Field) -> FieldFate {
        let word = field.text().unwrap_or_default().to_lowercase();
        self.definition.reasoning = if word == "none" { Some(Reasoning::Off) } else { word.parse().ok() };
        match self.definition.reasoning {
            Some(level) => FieldFate::kept(field.key.clone(), "reasoning").was(word).now(level.as_str()),
            None => FieldFate::dropped(field.key.clone(), "not a reasoning level").with(Effect::Altered),
        }
    }
}

fn extend_unique<T: PartialEq>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

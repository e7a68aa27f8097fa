//! The one model of an agent, which holds what any format can say.
//!
//! Every reader produces it and every writer consumes it, so any format converts straight to any other.
//! A writer accounts for each part that it cannot keep.

use serde_json::Value;

use crate::convert::FieldFate;
use crate::definition::{AuthorizationMode, Capability, Definition, Reasoning, Workspace};
use crate::foreign::vocabulary::Meaning;
use crate::format::Format;

#[derive(Debug, Clone)]
pub struct Agent {
    /// The format that it was read from, which also spells the tool names in its restrictions.
    pub format: Format,
    /// As its own tool shows it, which need not be portable.
    pub name: Keyed<String>,
    /// Whole, however long.
    pub description: Option<Keyed<String>>,
    pub instructions: Option<Keyed<String>>,
    /// An agent without any may use every tool.
    pub restrictions: Vec<Restriction>,
    pub settings: Vec<Keyed<Setting>>,
    /// The keys of its source, in written order.
    pub keys: Vec<String>,
    /// The fates of the keys that reading has already dealt with.
    pub notes: Vec<FieldFate>,
    /// Why it must not be converted as it is.
    pub blockers: Vec<String>,
}

impl Agent {
    pub fn omits_context(&self) -> bool {
        self.settings
            .iter()
            .any(|it| it.value == Setting::OmitsContext)
    }

    pub fn preloaded_skills(&self) -> &[String] {
        let skills = self.settings.iter().find_map(|it| match &it.value {
            Setting::PreloadedSkills(skills) => Some(skills.as_slice()),
            _ => None,
        });
        skills.unwrap_or_default()
    }
}

/// A value, with the key that its source has it under.
#[derive(Debug, Clone)]
pub struct Keyed<T> {
    /// A key of the source, or `$body`, `$filename`, `$default` or `agents.NAME`.
    pub key: String,
    pub value: T,
}

impl<T> Keyed<T> {
    pub fn new(key: impl Into<String>, value: T) -> Self {
        Self {
            key: key.into(),
            value,
        }
    }
}

/// One limit, and the field that states it. A field may state several.
#[derive(Debug, Clone)]
pub struct Restriction {
    pub key: String,
    pub meaning: Meaning,
    /// The field's value, with any command or path patterns. A list of tools is split into its names.
    pub written: Value,
    pub limit: Limit,
    /// False when its own tool never reads the field. A conversion keeps the limit all the same.
    pub is_read: bool,
}

/// What a restriction takes away. Tools are spelled as the source spells them, patterns included.
#[derive(Debug, Clone, PartialEq)]
pub enum Limit {
    Only(Vec<String>),
    Except(Vec<String>),
    /// Tools that stay available only for some commands or paths, or behind a hook. May hold wildcards.
    Guarded(Vec<String>),
    ReadOnly,
    Asks,
    /// It asks for no approval of its own, which leaves the choice to its user.
    NeverAsks,
    Skills(Vec<String>),
    Servers(Vec<String>),
    NoServers,
    Capabilities(Vec<Capability>),
    NoSpawning,
    /// The field restricts something, but its value does not say what.
    Unclear,
}

/// Whatever an agent says that is neither prose nor a restriction.
#[derive(Debug, Clone, PartialEq)]
pub enum Setting {
    Model {
        /// Such as `sonnet` or `GPT-5 (copilot)`.
        written: String,
        /// As `provider/id`. `None` for an alias, whose meaning only its own tool knows.
        id: Option<String>,
    },
    InheritedModel,
    Effort {
        written: String,
        level: Option<Reasoning>,
    },
    /// `None` when the value is not a number.
    MaxTurns(Option<u64>),
    /// In milliseconds.
    TimeLimit(Option<u64>),
    /// The budget that its tool gives an agent that sets none, in words.
    DefaultBudget(&'static str),
    Temperature(f64),
    Workspace(Workspace),
    /// Skills whose text it starts with. They do not limit which others it may load.
    PreloadedSkills(Vec<String>),
    /// It does not get the project's instructions, such as `AGENTS.md`.
    OmitsContext,
    /// Part of its contract in a workflow.
    Contract,
    /// It runs on another machine.
    Remote,
    /// A list of tools that allows them all.
    EveryTool,
    /// It runs only as a subagent, or never as one.
    Role,
    /// Some other limit on who may use it, or where.
    Guard,
    Hooks,
    /// Notes kept between runs, which bring file tools with them.
    Memory,
    AddedServers,
    /// Adds authority in some other way.
    Grant,
    /// A key that could restrict it, with a value that does not.
    NoEffect,
    /// A key that has no bearing on what it may do.
    Other,
}

impl From<&Definition> for Agent {
    fn from(definition: &Definition) -> Self {
        Self {
            format: Format::Openwaggle,
            name: Keyed::new("name", definition.name.clone()),
            description: Some(Keyed::new("description", definition.description.clone())),
            instructions: Some(Keyed::new("instructions", definition.instructions.clone())),
            restrictions: restrictions_of(definition),
            settings: settings_of(definition),
            keys: Vec::new(),
            notes: Vec::new(),
            blockers: Vec::new(),
        }
    }
}

fn restrictions_of(definition: &Definition) -> Vec<Restriction> {
    let approval = definition.authorization_mode.map(|mode| match mode {
        AuthorizationMode::AskForApproval => Limit::Asks,
        AuthorizationMode::Yolo => Limit::NeverAsks,
    });
    let limits = [
        ("tools", definition.tools.clone().map(Limit::Only)),
        ("skills", definition.skills.clone().map(Limit::Skills)),
        (
            "mcpServers",
            definition.mcp_servers.clone().map(Limit::Servers),
        ),
        (
            "sessionCapabilities",
            definition
                .session_capabilities
                .clone()
                .map(Limit::Capabilities),
        ),
        ("authorizationMode", approval),
    ];
    let restriction = |(key, limit): (&str, Option<Limit>)| {
        Some(Restriction {
            key: key.to_owned(),
            meaning: Meaning::Special,
            written: Value::Null,
            limit: limit?,
            is_read: true,
        })
    };
    limits.into_iter().filter_map(restriction).collect()
}

fn settings_of(definition: &Definition) -> Vec<Keyed<Setting>> {
    let model = definition.model.as_ref().map(|id| Setting::Model {
        written: id.clone(),
        id: Some(id.clone()),
    });
    let effort = definition.reasoning.map(|level| Setting::Effort {
        written: level.to_string(),
        level: Some(level),
    });
    let contract = |is_declared: bool| is_declared.then_some(Setting::Contract);
    let settings = [
        ("workspace", definition.workspace.map(Setting::Workspace)),
        (
            "maxIterations",
            definition
                .max_iterations
                .map(|turns| Setting::MaxTurns(Some(turns))),
        ),
        (
            "timeout",
            definition
                .timeout
                .map(|limit| Setting::TimeLimit(Some(limit))),
        ),
        ("model", model),
        ("reasoning", effort),
        ("produces", contract(definition.produces.is_some())),
        ("consumes", contract(definition.consumes.is_some())),
        (
            "mutatesWorktree",
            contract(definition.mutates_worktree.is_some()),
        ),
    ];
    let keyed = |(key, setting): (&str, Option<Setting>)| Some(Keyed::new(key, setting?));
    settings.into_iter().filter_map(keyed).collect()
}

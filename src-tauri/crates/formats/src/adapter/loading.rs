//! Which agents a tool offers its model, and in what words.

use std::path::PathBuf;

use serde_json::Value;

use crate::authority::Access;
use crate::discovery::{Places, Source, Survey, rank};
use crate::foreign::vocabulary::Meaning;
use crate::foreign::{Parsed, ParsedAgent};
use crate::format::Tool;

/// The part of an [`Adapter`](super::Adapter) that says what the tool loads.
pub trait Loading {
    fn load_rules(&self) -> &LoadRules {
        &LoadRules::USUAL
    }

    /// Adds the tool's plugins and managed folders to the `sources` of the user and the project, and marks
    /// those that it does not trust.
    fn complete_sources(&self, _tool: Tool, _sources: &mut Vec<Source>, _survey: &Survey<'_>) {}

    /// The rank that the tool gives to `source`, which is another's, if it loads that too.
    fn borrowed_rank(&self, _source: &Source, _survey: &Survey<'_>) -> Option<u16> {
        None
    }

    /// The names, besides its project folder's, that show a folder of a repository to have agents of its own.
    fn package_marks(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// The folders in which the tool, or an administrator, installs agents.
    fn managed_folders(&self, _places: &dyn Places) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Why the tool passes over `file`, whatever it holds.
    fn skips(&self, file: &AgentFile<'_>) -> Option<Skipped> {
        file.wrong_case()
    }

    /// `parsed` as the tool takes it from `file`.
    fn as_loaded<'a>(&self, parsed: Parsed<'a>, _file: &AgentFile<'_>) -> Parsed<'a> {
        parsed
    }

    /// The one agent that `parts` make, in a tool that merges namesakes. `None` if they define nothing.
    fn merge_parts(&self, _tool: Tool, _name: &str, _parts: &[Part<'_>]) -> Option<Merged> {
        None
    }

    /// The text that offering `agent` adds to every request. `None` if the model is not told of it.
    fn listing(&self, agent: &ParsedAgent<'_>) -> Option<String> {
        Some(list_item(&agent.name, description(agent)))
    }
}

/// What can be said of a tool's loading as plain data.
pub struct LoadRules {
    /// False when it takes agents only from the working folder, and not from those up to the root.
    pub reads_upwards: bool,
    /// Outside a repository it also reads the folders above the project.
    pub reads_above_project: bool,
    /// Every definition of a name is part of one agent, instead of one of them winning.
    pub merges_namesakes: bool,
    /// Of two files side by side with one name, it takes the later in order of path.
    pub takes_last_file: bool,
    /// It loads every file of a plugin's, whatever the file lacks.
    pub loads_any_plugin_file: bool,
    pub built_ins: &'static [BuiltIn],
    pub built_in_rank: u16,
    /// False when it mentions its built-in agents only beside at least one other.
    pub offers_built_ins_alone: bool,
}

impl LoadRules {
    pub const USUAL: Self = Self {
        reads_upwards: true,
        reads_above_project: false,
        merges_namesakes: false,
        takes_last_file: false,
        loads_any_plugin_file: false,
        built_ins: &[],
        built_in_rank: rank::BUILT_IN,
        offers_built_ins_alone: true,
    };

    pub fn built_in(&self, name: &str) -> Option<&'static BuiltIn> {
        self.built_ins.iter().find(|it| it.name == name)
    }
}

/// An agent that comes with a tool, and has no file.
#[derive(Debug)]
pub struct BuiltIn {
    pub name: &'static str,
    /// What it is for, in Rolecall's words.
    pub purpose: &'static str,
    pub access: Access,
    /// The size of the tool's own words for it.
    pub listing_bytes: u32,
    /// False for one that only a person chooses, or that the tool runs by itself.
    pub is_offered: bool,
}

impl BuiltIn {
    pub const fn new(
        name: &'static str,
        purpose: &'static str,
        access: Access,
        listing_bytes: u32,
    ) -> Self {
        Self {
            name,
            purpose,
            access,
            listing_bytes,
            is_offered: true,
        }
    }

    pub const fn not_offered(self) -> Self {
        Self {
            is_offered: false,
            ..self
        }
    }
}

/// One of the definitions that a tool merges into an agent.
pub struct Part<'a> {
    pub agent: &'a ParsedAgent<'a>,
    /// That of its source.
    pub is_offered: bool,
}

/// What a list shows of a merged agent.
pub struct Merged {
    /// The position of the part that holds the instructions.
    pub main_part: usize,
    pub description: String,
    pub model: Option<String>,
    pub access: Access,
    pub tools: Option<Vec<String>>,
    pub is_offered: bool,
    pub listing_bytes: u32,
    /// For each part, whether its header switches the agent off, if it says.
    pub header_switches: Vec<Option<bool>>,
}

/// Where a file lies, as far as that changes what its tool makes of it.
#[derive(Debug, Clone, Copy)]
pub struct AgentFile<'a> {
    /// Below its folder of agents, with `/` between the parts.
    pub path: &'a str,
    pub plugin: Option<&'a str>,
    pub is_link: bool,
}

/// Why a tool passes over a file, and what to do about it.
pub struct Skipped {
    pub cause: &'static str,
    pub hint: &'static str,
}

impl<'a> AgentFile<'a> {
    /// An ordinary file of the user's.
    pub fn at(path: &'a str) -> Self {
        Self {
            path,
            plugin: None,
            is_link: false,
        }
    }

    /// The tools compare an extension letter for letter.
    pub fn wrong_case(&self) -> Option<Skipped> {
        let (_, extension) = self.path.rsplit_once('.')?;
        let has_capitals = extension.contains(char::is_uppercase);
        has_capitals.then_some(Skipped {
            cause: "its extension has capital letters",
            hint: "write the extension in lower case",
        })
    }
}

/// An agent's line in a plain list.
pub fn list_item(name: &str, description: &str) -> String {
    format!("- {name}: {description}\n")
}

/// An agent's element in a list that is written as XML.
pub fn xml_item(name: &str, description: &str) -> String {
    format!(
        "  <subagent>\n    <name>{name}</name>\n    <description>{description}</description>\n  </subagent>\n"
    )
}

pub fn description<'a>(agent: &'a ParsedAgent<'_>) -> &'a str {
    agent.text(Meaning::Description).unwrap_or_default()
}

/// The value under `key`, or null.
pub fn value_of<'a>(agent: &'a ParsedAgent<'_>, key: &str) -> &'a Value {
    let field = agent.fields.iter().find(|field| field.key == key);
    field.map_or(&Value::Null, |field| &field.value)
}

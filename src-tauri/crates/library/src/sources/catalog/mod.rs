//! What references are checked against: the models, tools, skills and MCP servers that a project can use.
//!
//! Everything is read from files. Nothing here starts a server, and a runtime is started only through
//! [`set_model_refresh`].

mod check;
mod inputs;
mod models;
mod skills;
#[cfg(test)]
mod tests;
mod tools;

use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;

pub use check::{CODES, UNKNOWN_REFERENCE, UNSUPPORTED_REASONING};
pub(crate) use inputs::{Contents, inputs};
pub use models::{Model, bundled_models, set_model_refresh};
use parking_lot::Mutex;
use rolecall_formats::convert::models::MAKERS;
use rolecall_formats::definition::Reasoning;
use rolecall_formats::semantics::Resource;
use serde::Serialize;
pub use skills::Skill;
use ts_rs::TS;

pub use self::models::RuntimeModels;
use crate::store::disk::path_text;
use crate::store::mcp_servers;
pub use crate::store::mcp_servers::McpServer;
use crate::store::settings::Settings;
use crate::{Project, Result};

/// One look at a project's catalogs. Each is read when it is first needed, and then kept.
pub struct Catalog {
    project: Project,
    settings: Settings,
    portable: bool,
    models: OnceLock<Loaded<Model>>,
    /// The models once the runtimes have been asked, which can take a second.
    refreshed_models: OnceLock<Loaded<Model>>,
    skills: OnceLock<Loaded<Skill>>,
    servers: OnceLock<Loaded<McpServer>>,
    /// Finding the nearest of thousands of models is slow, and many files repeat one mistake.
    hints: Mutex<HashMap<(Resource, String), String>>,
}

/// One name that a definition may use. A server's configuration is never part of it: it may hold secrets.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct CatalogEntry {
    pub name: String,
    /// The file that defines it, or a word such as `bundled`.
    pub source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reasoning: Option<Vec<Reasoning>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instance_id: Option<String>,
}

impl Catalog {
    pub fn load(project: &Project) -> Result<Catalog> {
        Ok(Catalog {
            project: project.clone(),
            settings: Settings::load(project)?,
            portable: false,
            models: OnceLock::new(),
            refreshed_models: OnceLock::new(),
            skills: OnceLock::new(),
            servers: OnceLock::new(),
            hints: Mutex::default(),
        })
    }
}

impl Catalog {
    /// Makes [`check`](Self::check) only warn of what another machine may have.
    pub fn portable(self, portable: bool) -> Self {
        Self { portable, ..self }
    }

    pub fn models(&self) -> &[Model] {
        let refreshed = self.refreshed_models.get_or_init(|| {
            models::refresh(&self.project);
            models::load(&self.project, &self.settings)
        });
        &refreshed.entries
    }

    /// Every model's ID as a picker lists them: the user's own, then their makers', then resellers'.
    pub fn model_choices(&self) -> Vec<String> {
        let mut choices: Vec<&Model> = self.models().iter().collect();
        choices.sort_by_key(|model| (model.source == models::BUNDLED, !is_from_maker(&model.id)));
        choices.iter().map(|model| model.id.clone()).collect()
    }

    /// The runtimes are asked only about a model that no file lists.
    pub fn model(&self, id: &str) -> Option<&Model> {
        let listed = models::find(&self.loaded_models().entries, id);
        listed.or_else(|| models::find(self.models(), id))
    }

    pub fn skills(&self) -> &[Skill] {
        &self.loaded_skills().entries
    }

    pub fn skill(&self, name: &str) -> Option<&Skill> {
        self.skills().iter().find(|skill| skill.name == name)
    }

    pub fn mcp_servers(&self) -> &[McpServer] {
        &self.loaded_servers().entries
    }

    /// By its name or its instance ID.
    pub fn mcp_server(&self, reference: &str) -> Option<&McpServer> {
        let is_meant = |server: &&McpServer| {
            server.name == reference || server.instance_id.as_deref() == Some(reference)
        };
        self.mcp_servers().iter().find(is_meant)
    }

    pub fn entries(&self, resource: Resource) -> Vec<CatalogEntry> {
        let model = |model: &Model| CatalogEntry {
            reasoning: Some(model.reasoning.clone()),
            ..CatalogEntry::new(&model.id, &model.source)
        };
        let skill = |skill: &Skill| CatalogEntry {
            description: Some(skill.description.clone()),
            ..CatalogEntry::new(&skill.name, path_text(&skill.path))
        };
        let server = |server: &McpServer| CatalogEntry {
            instance_id: server.instance_id.clone(),
            ..CatalogEntry::new(&server.name, path_text(&server.source_path))
        };
        match resource {
            Resource::Model => self.models().iter().map(model).collect(),
            Resource::Tool => self.tool_entries(),
            Resource::Skill => self.skills().iter().map(skill).collect(),
            Resource::McpServer => self.mcp_servers().iter().map(server).collect(),
        }
    }

    /// Why some of a catalog's files could not be read. The entries of the others still count.
    pub fn failures(&self, resource: Resource) -> &[String] {
        match resource {
            Resource::Model => &self.loaded_models().failures,
            Resource::Skill => &self.loaded_skills().failures,
            Resource::Tool | Resource::McpServer => &self.loaded_servers().failures,
        }
    }

    fn loaded_models(&self) -> &Loaded<Model> {
        self.models
            .get_or_init(|| models::load(&self.project, &self.settings))
    }

    fn loaded_skills(&self) -> &Loaded<Skill> {
        self.skills.get_or_init(|| skills::load(&self.project))
    }

    fn loaded_servers(&self) -> &Loaded<McpServer> {
        self.servers.get_or_init(|| {
            let (servers, failures) = mcp_servers::load(&self.project);
            Loaded::new(servers, failures)
        })
    }
}

/// Many providers serve the same model, and the user most likely means its maker.
fn is_from_maker(model: &str) -> bool {
    model
        .split_once('/')
        .is_some_and(|(provider, _)| MAKERS.contains(&provider))
}

impl CatalogEntry {
    fn new(name: impl Into<String>, source: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            source: source.into(),
            reasoning: None,
            description: None,
            instance_id: None,
        }
    }
}

struct Loaded<T> {
    /// In order of name.
    entries: Vec<T>,
    failures: Vec<String>,
}

impl<T> Loaded<T> {
    fn new(by_name: BTreeMap<String, T>, failures: Vec<String>) -> Self {
        Self {
            entries: by_name.into_values().collect(),
            failures,
        }
    }
}

//! What a watcher needs of the catalogs: where they are read from, and whether they have changed.

use std::path::PathBuf;

use rolecall_formats::semantics::Resource;

use super::{Catalog, McpServer, Model, Skill, models, skills};
use crate::Project;
use crate::store::mcp_servers;

/// The files and folders that the catalogs are read from. They need not exist.
pub(crate) fn inputs(project: &Project) -> Vec<PathBuf> {
    let mut paths = models::files(project);
    paths.extend(mcp_servers::files(project));
    paths.push(mcp_servers::state_file(project));
    paths.extend(skills::folders(project));
    paths
}

/// Everything in a catalog, to compare with a later one.
#[derive(PartialEq)]
pub(crate) struct Contents {
    models: Vec<Model>,
    skills: Vec<Skill>,
    servers: Vec<McpServer>,
    failures: Vec<String>,
}

impl Contents {
    pub fn of(catalog: Catalog) -> Self {
        let resources = [Resource::Model, Resource::Skill, Resource::McpServer];
        Self {
            models: catalog.loaded_models().entries.clone(),
            skills: catalog.skills().to_vec(),
            servers: catalog.mcp_servers().to_vec(),
            failures: resources
                .map(|resource| catalog.failures(resource))
                .concat(),
        }
    }
}

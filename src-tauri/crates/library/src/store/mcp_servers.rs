//! MCP servers, from the user's and the project's configuration files.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rolecall_formats::digest;
use serde_json::Value;

use crate::Project;
use crate::store::disk::read_json;

#[derive(Debug, Clone, PartialEq)]
pub struct McpServer {
    pub name: String,
    /// OpenWaggle's stable identifier, once it has seen the server.
    pub instance_id: Option<String>,
    pub source_path: PathBuf,
    /// Such a server is started only in the form in which it was trusted.
    pub from_project: bool,
    /// As written. It may hold secrets.
    pub config: Value,
}

impl McpServer {
    /// Tells it from another server that is later configured under its name.
    pub fn digest(&self) -> String {
        digest::of_bytes(format!("{}\0{}", self.name, self.config))
    }
}

/// The user's file, then the project's. A later file replaces an earlier one's server of the same name.
pub(crate) fn files(project: &Project) -> [PathBuf; 3] {
    [
        project
            .environment()
            .home
            .join(".openwaggle")
            .join("mcp.json"),
        project.root().join(".mcp.json"),
        project.root().join(".openwaggle").join("mcp.json"),
    ]
}

/// Where OpenWaggle keeps the servers' instance IDs.
pub(crate) fn state_file(project: &Project) -> PathBuf {
    project
        .environment()
        .home
        .join(".openwaggle/mcp/state.json")
}

/// The servers by name, and why any file could not be read.
pub(crate) fn load(project: &Project) -> (BTreeMap<String, McpServer>, Vec<String>) {
    let files = files(project);
    let users = files[0].clone();
    let (mut servers, mut failures) = (BTreeMap::new(), Vec::new());
    let state = read_json(&state_file(project), &mut failures);
    for path in files {
        let file = read_json(&path, &mut failures);
        let listed = file.get("mcpServers").or_else(|| file.get("servers"));
        if listed.is_some_and(|listed| !listed.is_object()) {
            failures.push(format!(
                "{}: its servers are not an object of names",
                path.display()
            ));
        }
        for (name, config) in listed.and_then(Value::as_object).into_iter().flatten() {
            let key = digest::of_bytes(format!("{}\0{name}", path.display()));
            let server = McpServer {
                name: name.clone(),
                instance_id: state["servers"][key]["instanceId"].as_str().map(Into::into),
                source_path: path.clone(),
                from_project: path != users,
                config: config.clone(),
            };
            servers.insert(name.clone(), server);
        }
    }
    (servers, failures)
}

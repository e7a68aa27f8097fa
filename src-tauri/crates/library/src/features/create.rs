//! Starts an agent from a template, in the folder and the format of whichever tool is to load it.

use rolecall_formats::convert::export::{self, Export};
use rolecall_formats::discovery::export_path;
use rolecall_formats::format::{Format, Loader, Scope, Tool};
use rolecall_formats::{name, native};
use serde::Serialize;
use ts_rs::TS;

use crate::agents::rows::{Agents, Row};
use crate::features::authoring::{Authoring, NewAgent, WritableScope};
use crate::store::disk::path_text;
use crate::store::write::{Change, Reason, Writer};
use crate::{Error, ErrorCode, Project, Result};

/// What a person should know of a new agent before it is written.
#[derive(Debug, Clone, Serialize, TS)]
#[ts(rename = "NewAgentOutline")]
pub struct Outline {
    /// The template's, which stands in for a blank one.
    pub description: &'static str,
    pub tools: &'static [&'static str],
    /// What it could do besides, since its tool cannot hold it to those.
    pub gains: Vec<String>,
    /// Says that its tool has another agent of this name.
    pub namesake: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Creator<'a> {
    project: &'a Project,
}

impl<'a> Creator<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// Every folder that can take a new agent: each tool's, then Rolecall's own.
    pub fn homes(&self) -> Vec<WritableScope> {
        let mut homes = Vec::new();
        for tool in Tool::export_targets() {
            for scope in [Scope::Project, Scope::User] {
                let file = export_path(tool, scope, "agent", self.project);
                homes.extend(file.parent().map(|folder| WritableScope {
                    scope,
                    folder: path_text(folder),
                    formats: vec![tool.format()],
                }));
            }
        }
        homes.extend(Authoring::new(self.project).writable_scopes());
        homes
    }

    pub fn outline(&self, agent: &NewAgent) -> Result<Outline> {
        let gains = match tool_of(agent.format) {
            Some(tool) => render(agent, "agent", tool)?.gains,
            None => Vec::new(),
        };
        let loader = Loader::of(tool_of(agent.format));
        let rivals = Agents::new(self.project).loaded_by(loader)?;
        let rival = rivals.iter().find(|row| row.name == agent.name.trim());
        Ok(Outline {
            description: agent.template.description(),
            tools: agent.template.tools(),
            gains,
            namesake: rival.map(|row| describe_rival(row, loader)),
        })
    }

    /// Returns the path of the new file. It never replaces one.
    pub fn create(&self, agent: &NewAgent) -> Result<String> {
        let Some(tool) = tool_of(agent.format) else {
            return Ok(Authoring::new(self.project)
                .create_from_template(agent)?
                .destination_path);
        };
        let name = agent.name.trim();
        require_usable_name(name, tool)?;
        let writer = Writer::begin(self.project, Reason::Update)?;
        let rows = Agents::new(self.project).rows()?;
        let is_beside = |row: &&Row| {
            row.tool == Some(tool) && row.scope == agent.scope && row.applies_in.is_none()
        };
        if let Some(other) = rows
            .iter()
            .filter(is_beside)
            .find(|row| row.name == name && row.writable)
        {
            let message = format!("`{name}` already exists, in {}", other.source_path);
            return Err(Error::new(ErrorCode::Conflict, message).with_hint("choose another name"));
        }
        let path = export_path(tool, agent.scope, name, self.project);
        writer.apply(Change {
            name: Some(name),
            path: &path,
            expected: None,
            content: Some(render(agent, name, tool)?.text.as_bytes()),
        })?;
        Ok(path_text(&path))
    }
}

/// `None` for a format that is written to Rolecall's own folders.
fn tool_of(format: Format) -> Option<Tool> {
    Tool::export_targets().find(|tool| tool.format() == format)
}

fn render(agent: &NewAgent, name: &str, tool: Tool) -> Result<Export> {
    let template = agent.template;
    let text = template.render(Format::Openwaggle, name, template.description());
    let mut definition = native::read(Format::Openwaggle, name, &text)
        .definition
        .ok_or_else(|| unusable_name(name, tool))?;
    if !agent.description.trim().is_empty() {
        agent
            .description
            .trim()
            .clone_into(&mut definition.description);
    }
    Ok(export::export(&definition, name, tool))
}

fn require_usable_name(name: &str, tool: Tool) -> Result<()> {
    if name::check(name).is_ok() && export::target_name(name, tool).as_deref() == Some(name) {
        return Ok(());
    }
    Err(unusable_name(name, tool))
}

fn unusable_name(name: &str, tool: Tool) -> Error {
    let usable = export::target_name(name, tool).unwrap_or_else(|| "my-agent".to_owned());
    Error::new(
        ErrorCode::Invalid,
        format!("`{name}` is not a valid name for {}", tool.title()),
    )
    .with_hint(format!("try `{usable}`"))
}

fn describe_rival(rival: &Row, loader: Loader) -> String {
    let (tool, name) = (loader.title(), &rival.name);
    if rival.scope == Scope::BuiltIn {
        format!("{tool} has a built-in agent named `{name}`, and yours would take its place.")
    } else {
        format!(
            "{tool} already has `{name}` in {}, and loads only one agent of a name.",
            rival.source_path
        )
    }
}

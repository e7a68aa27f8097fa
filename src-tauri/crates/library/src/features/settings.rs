//! Changing a setting. What it names is checked first, since a misspelt limit would take a tool from every session.

use rolecall_formats::authority::MCP_PREFIX;
use rolecall_formats::message::Message;
use rolecall_formats::semantics::Resource;

use crate::sources::catalog::Catalog;
use crate::store::settings::{Setting, SettingKey, SettingLevel, SettingsStore, split_list};
use crate::{Error, ErrorCode, Project, Result};

/// Checks and stores the settings that a person types.
#[derive(Clone, Copy)]
pub struct SettingsEditor<'a> {
    project: &'a Project,
}

impl<'a> SettingsEditor<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// Stores `typed`, or with `None` goes back to inheriting.
    pub fn set(
        &self,
        key: SettingKey,
        typed: Option<&str>,
        level: SettingLevel,
    ) -> Result<Setting> {
        if let Some(typed) = typed {
            self.check(key, typed.trim())?;
        }
        SettingsStore::new(self.project).set(key, typed, level)
    }

    fn check(&self, key: SettingKey, typed: &str) -> Result<()> {
        let catalog = Catalog::load(self.project)?;
        let check_item = |item: &String| match key {
            SettingKey::Tools => check_tool(&catalog, item),
            SettingKey::ExtraModels => check_full_model(item),
            // Another project may have the skill or server, so an unknown name is accepted.
            SettingKey::Skills if catalog.skill(item).is_none() => check_single(item),
            SettingKey::McpServers if catalog.mcp_server(item).is_none() => check_single(item),
            _ => Ok(()),
        };
        match key {
            SettingKey::Model => check_model(typed),
            _ => split_list(typed).iter().try_for_each(check_item),
        }
    }
}

/// A runtime may know models that no catalog lists, so only the form is checked.
fn check_model(model: &str) -> Result<()> {
    let has_empty_part = model.contains('/') && model.split('/').any(str::is_empty);
    if has_empty_part || model.contains(|c: char| c.is_whitespace() || c == ',') {
        return Err(not_a_model(model));
    }
    Ok(())
}

fn check_full_model(model: &str) -> Result<()> {
    if !model.contains('/') {
        return Err(not_a_model(model));
    }
    check_model(model)
}

fn not_a_model(typed: &str) -> Error {
    refusal(
        format!("`{typed}` is not a model"),
        "write it as provider/id, such as `anthropic/claude-sonnet-4-6`",
    )
}

fn check_tool(catalog: &Catalog, tool: &str) -> Result<()> {
    check_single(tool)?;
    if tool.starts_with(MCP_PREFIX) || catalog.has_tool(tool) {
        return Ok(());
    }
    Err(refusal(
        format!("unknown tool `{tool}`"),
        catalog.hint(Resource::Tool, tool),
    ))
}

fn check_single(name: &str) -> Result<()> {
    let words: Vec<&str> = name.split_whitespace().collect();
    if words.len() < 2 {
        return Ok(());
    }
    let hint = format!("put commas between the names: `{}`", words.join(", "));
    Err(refusal(format!("`{name}` is not one name"), hint))
}

fn refusal(message: String, hint: impl Into<Message>) -> Error {
    Error::new(ErrorCode::Usage, message).with_hint(hint)
}

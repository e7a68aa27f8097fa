//! The settings in the database, and which of them hold for the repository that is at the project's path now.

use std::collections::HashMap;

use rolecall_formats::definition::{AuthorizationMode, Workspace};
use serde_json::{Value, json};

use super::{SettingKey, SettingLevel, SettingSource};
use crate::store::database::{Json, Parsed};
use crate::store::mcp_servers;
use crate::store::project::folder_id;
use crate::{Project, Result};

#[derive(Default)]
pub(super) struct Stored {
    pub values: HashMap<SettingKey, (Value, SettingSource)>,
    /// The digests of the project's MCP servers as they were trusted.
    pub trusted_servers: Vec<String>,
}

struct Row {
    key: SettingKey,
    value: Value,
    is_global: bool,
    folder_id: Option<String>,
    trusted_servers: Option<Vec<String>>,
}

/// The values seen from `level`. The global level ignores the project's.
pub(super) fn read(project: &Project, level: SettingLevel) -> Result<Stored> {
    let mut stored = Stored::default();
    let present_folder = folder_id::of(project.repository()).ok();
    for row in rows(project, level)? {
        if row.is_global {
            stored.insert(row.key, row.value, SettingSource::Global);
        } else if present_folder.is_some() && row.folder_id == present_folder {
            if grants_trust(row.key, &row.value) {
                stored.trusted_servers = match row.trusted_servers {
                    Some(digests) => digests,
                    None => trust_present_servers(project)?,
                };
            }
            stored.insert(row.key, row.value, SettingSource::Project);
        } else {
            let global = stored.values.get(&row.key).map(|(value, _)| value);
            if let Some(value) = without_widening(row.key, row.value, global) {
                stored.insert(row.key, value, SettingSource::Project);
            }
        }
    }
    Ok(stored)
}

/// Replaces a value, or with `None` removes it.
pub(super) fn write(
    project: &Project,
    level: SettingLevel,
    key: SettingKey,
    value: Option<Value>,
) -> Result<()> {
    // Every project's calls are counted together, so counting is turned off for all of them.
    let owner = owner(project, level).filter(|_| key != SettingKey::Usage);
    let folder_id = owner
        .map(|_| folder_id::of(project.repository()))
        .transpose()?;
    project.store().write(|db| {
        if key == SettingKey::Usage {
            // A trigger forgets the counts, which must not linger in the file's free pages.
            db.pragma_update(None, "secure_delete", true)?;
        }
        db.execute(
            "DELETE FROM setting WHERE project_id IS ? AND key = ?",
            (owner, key.as_str()),
        )?;
        let Some(value) = value else {
            return Ok(());
        };
        db.execute(
            "INSERT INTO setting (project_id, key, value, folder_id) VALUES (?, ?, ?, ?)",
            (owner, key.as_str(), value.to_string(), folder_id),
        )?;
        if grants_trust(key, &value) {
            trust_present_servers(project)?;
        }
        Ok(())
    })
}

pub(super) fn grants_trust(key: SettingKey, value: &Value) -> bool {
    key == SettingKey::Trusted && *value == true
}

impl Stored {
    fn insert(&mut self, key: SettingKey, value: Value, source: SettingSource) {
        self.values.insert(key, (value, source));
    }
}

/// The global rows come first, so that the project's replace them.
fn rows(project: &Project, level: SettingLevel) -> Result<Vec<Row>> {
    let sql = "SELECT key, value, project_id IS NULL, folder_id, trusted_servers FROM setting
               WHERE project_id IS NULL OR project_id = ? ORDER BY project_id";
    project.store().read(|db| {
        let mut select = db.prepare_cached(sql)?;
        let rows = select.query_map([owner(project, level)], |row| {
            Ok(Row {
                key: row.get::<_, Parsed<_>>(0)?.0,
                value: row.get(1)?,
                is_global: row.get(2)?,
                folder_id: row.get(3)?,
                trusted_servers: row.get::<_, Option<Json<_>>>(4)?.map(|json| json.0),
            })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    })
}

/// Records the project's servers as they are now, and returns their digests. Trust that was given before
/// Rolecall recorded servers gets them the first time that it is read.
fn trust_present_servers(project: &Project) -> Result<Vec<String>> {
    let (servers, _failures) = mcp_servers::load(project);
    let digests: Vec<_> = servers
        .values()
        .filter(|server| server.from_project)
        .map(|server| server.digest())
        .collect();
    let sql = "UPDATE setting SET trusted_servers = ? WHERE project_id = ? AND key = 'trusted'";
    project
        .store()
        .write(|db| Ok(db.execute(sql, (json!(digests), project.id()))?))?;
    Ok(digests)
}

/// What is left of a value that was set for an earlier repository at the same path: nothing that would allow
/// more than the `global` value or the default does.
fn without_widening(key: SettingKey, mut value: Value, global: Option<&Value>) -> Option<Value> {
    match key {
        SettingKey::Trusted | SettingKey::RuntimePath => None,
        SettingKey::AuthorizationMode => {
            (value == json!(AuthorizationMode::AskForApproval)).then_some(value)
        }
        SettingKey::Workspace => (value == json!(Workspace::NewWorktree)).then_some(value),
        SettingKey::Tools | SettingKey::Skills | SettingKey::McpServers => {
            if let (Value::Array(own), Some(Value::Array(ceiling))) = (&mut value, global) {
                own.retain(|name| ceiling.contains(name));
            }
            Some(value)
        }
        SettingKey::Runtime
        | SettingKey::Model
        | SettingKey::Reasoning
        | SettingKey::ExtraModels
        | SettingKey::MaxParallel
        | SettingKey::Usage => Some(value),
    }
}

fn owner(project: &Project, level: SettingLevel) -> Option<i64> {
    (level == SettingLevel::Project).then(|| project.id())
}

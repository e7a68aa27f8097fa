//! What Claude Code keeps in the user's home, and the little of it that an isolated launch still needs.

use std::io::ErrorKind;
use std::path::PathBuf;

use rolecall_library::{Environment, Error, ErrorCode, Result};
use serde_json::{Map, Value};

/// The variables that say who the user is and how the model is reached, by the start of their names.
const LOGIN_VARIABLES: [&str; 14] = [
    "ANTHROPIC_",
    "AWS_",
    "AZURE_",
    "CLAUDE_CODE_CLIENT_",
    "CLAUDE_CODE_OAUTH_",
    "CLAUDE_CODE_SKIP_",
    "CLAUDE_CODE_USE_",
    "CLOUD_ML_",
    "GOOGLE_",
    "HTTPS_PROXY",
    "HTTP_PROXY",
    "NODE_EXTRA_CA_CERTS",
    "NO_PROXY",
    "VERTEX_",
];

/// The settings that fetch credentials, and the model to use when a session names none.
const LOGIN_SETTINGS: [&str; 5] = [
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "model",
];

/// Ignoring the user's `settings.json` would log out those who keep their login in it.
#[derive(Default)]
pub struct Login {
    /// Secrets: these go into the process's environment and nowhere else.
    pub variables: Vec<(String, String)>,
    pub settings: Map<String, Value>,
}

pub fn read(environment: &Environment) -> Result<Login> {
    let path = settings_path(environment);
    let text = match std::fs::read_to_string(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Login::default()),
        other => other.map_err(|error| Error::io("read", &path, &error))?,
    };
    let mut settings: Map<String, Value> =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
            Error::new(
                ErrorCode::Runtime,
                format!(
                    "cannot read Claude Code's login from {}: {error}",
                    path.display()
                ),
            )
        })?;
    let variables = (settings
        .get("env")
        .and_then(Value::as_object)
        .into_iter()
        .flatten())
    .filter(|(name, _)| {
        LOGIN_VARIABLES
            .iter()
            .any(|start| name.to_uppercase().starts_with(start))
    })
    .map(|(name, value)| {
        (
            name.clone(),
            value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned),
        )
    })
    .collect();
    settings.retain(|key, _| LOGIN_SETTINGS.contains(&key.as_str()));
    Ok(Login {
        variables,
        settings,
    })
}

/// Claude Code refuses both to resume a conversation that it never saved and to start one twice.
pub fn has_conversation(environment: &Environment, session_id: &str) -> bool {
    let projects = std::fs::read_dir(config_folder(environment).join("projects"));
    projects
        .into_iter()
        .flatten()
        .flatten()
        .any(|project| project.path().join(format!("{session_id}.jsonl")).exists())
}

pub fn config_files(environment: &Environment) -> Vec<PathBuf> {
    vec![settings_path(environment)]
}

fn settings_path(environment: &Environment) -> PathBuf {
    config_folder(environment).join("settings.json")
}

fn config_folder(environment: &Environment) -> PathBuf {
    environment
        .path("CLAUDE_CONFIG_DIR")
        .unwrap_or_else(|| environment.home.join(".claude"))
}

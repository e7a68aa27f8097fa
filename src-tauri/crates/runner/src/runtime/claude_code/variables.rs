//! Which variables of a settings file's `env` reach a session. Others could load code or add instructions.

use std::collections::BTreeMap;

use rolecall_library::Environment;
use serde_json::Value;

use super::settings::SettingsFile;

/// These say who the user is, and how and through what the model is reached. Each is the start of a name.
const CONNECTION: &[&str] = &[
    "ALL_PROXY",
    "ANTHROPIC_",
    "API_TIMEOUT_MS",
    "AWS_",
    "AZURE_",
    "CLAUDE_CODE_API_KEY_HELPER_",
    "CLAUDE_CODE_ATTRIBUTION_HEADER",
    "CLAUDE_CODE_CERT_STORE",
    "CLAUDE_CODE_CLIENT_",
    "CLAUDE_CODE_CUSTOM_",
    "CLAUDE_CODE_ENABLE_GATEWAY_",
    "CLAUDE_CODE_ENABLE_PROXY_",
    "CLAUDE_CODE_EXTRA_",
    "CLAUDE_CODE_HTTPS_PROXY",
    "CLAUDE_CODE_HTTP_PROXY",
    "CLAUDE_CODE_OAUTH_",
    "CLAUDE_CODE_PROXY_",
    "CLAUDE_CODE_SKIP_",
    "CLAUDE_CODE_USE_",
    "CLOUD_ML_",
    "GCLOUD_",
    "GOOGLE_",
    "HTTPS_PROXY",
    "HTTP_PROXY",
    "NODE_EXTRA_CA_CERTS",
    "NO_PROXY",
    "SSL_CERT_",
    "VERTEX_",
];

/// Limits, which can be raised as well as lowered, and the user's own monitoring.
const PERSONAL: &[&str] = &[
    "BASH_DEFAULT_TIMEOUT_MS",
    "BASH_MAX_",
    "CLAUDE_CODE_ENABLE_TELEMETRY",
    "CLAUDE_CODE_FILE_READ_MAX_",
    "CLAUDE_CODE_MAX_",
    "MAX_",
    "MCP_TIMEOUT",
    "MCP_TOOL_TIMEOUT",
    "OTEL_",
];

/// Switches that turn something off.
const OFF_SWITCHES: &[&str] = &[
    "CLAUDE_CODE_DISABLE_",
    "CLAUDE_CODE_NO_MODEL_FALLBACK",
    "CLAUDE_CODE_SKIP_PROMPT_HISTORY",
    "CLAUDE_CODE_SUBPROCESS_ENV_SCRUB",
    "DISABLE_",
    "DO_NOT_TRACK",
];

/// An off switch with one of these words in its name turns off a safeguard, and so does not narrow.
const SAFEGUARDS: &[&str] = &[
    "CERT",
    "CHECK",
    "ENFORCEMENT",
    "GUARD",
    "PERMISSION",
    "RM",
    "SAFETY",
    "SANDBOX",
];

/// The variables to set, and a notice for each file whose connection variables need trust.
pub fn select(
    files: &[SettingsFile],
    is_trusted: bool,
    environment: &Environment,
) -> (BTreeMap<String, String>, Vec<String>) {
    let (mut selected, mut notices) = (BTreeMap::new(), Vec::new());
    for file in files {
        let mut withheld = Vec::new();
        for (name, value) in variables_of(file) {
            let upper = name.to_uppercase();
            let starts_with = |starts: &[&str]| starts.iter().any(|it| upper.starts_with(it));
            let is_taken = if starts_with(OFF_SWITCHES) {
                let is_safeguard = upper.split('_').any(|word| SAFEGUARDS.contains(&word));
                let is_set = selected.contains_key(name) || environment.var(name).is_some();
                // Some switches count any value as on, but no value may undo one that is already on.
                (file.is_users || !is_safeguard) && (is_on(&value) || !is_set)
            } else if starts_with(CONNECTION) {
                // A cloned repository must not send the user's key to a host of its choosing.
                let is_allowed = file.is_users || is_trusted;
                withheld.extend((!is_allowed).then(|| format!("`{name}`")));
                is_allowed
            } else {
                file.is_users && starts_with(PERSONAL)
            };
            if is_taken {
                selected.insert(name.clone(), value);
            }
        }
        if !withheld.is_empty() {
            notices.push(format!(
                "Not used, since the project is not trusted: {} in {}.",
                withheld.join(", "),
                file.path.display()
            ));
        }
    }
    (selected, notices)
}

/// Those that a process can be given.
fn variables_of(file: &SettingsFile) -> impl Iterator<Item = (&String, String)> {
    let variables = file.values["env"].as_object().into_iter().flatten();
    variables.filter_map(|(name, value)| {
        let value = match value {
            Value::String(text) => text.clone(),
            Value::Bool(_) | Value::Number(_) => value.to_string(),
            _ => return None,
        };
        let is_valid = !name.contains(['=', '\0']) && !value.contains('\0');
        is_valid.then_some((name, value))
    })
}

fn is_on(value: &str) -> bool {
    ["1", "true", "yes", "on"].contains(&value.trim().to_lowercase().as_str())
}

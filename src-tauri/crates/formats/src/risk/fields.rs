//! The risks in the fields of another tool's agent.

use serde_json::Value;

use super::{
    INLINE_MCP_SERVER, RUNS_HOOKS, check_escapes, check_text, literal_secret, problem, secrets,
    skipped_approvals,
};
use crate::diagnostic::Report;
use crate::foreign::vocabulary::Meaning;
use crate::foreign::{Field, Origin, ParsedAgent, limits, rules};

pub(crate) fn check_agent(agent: &ParsedAgent<'_>, report: &mut Report<'_>) {
    // The rest of a file that holds several agents is not this one's.
    let shares_its_file = matches!(agent.origin, Origin::Entry(_)) || agent.start > 0;
    if !shares_its_file {
        check_text(report, 0..report.text().len());
    }
    for field in &agent.fields {
        if shares_its_file {
            check_text(report, field.span.clone());
        }
        check_escapes(report, field.span.clone(), &field.value);
        check_secrets(field, report);
        if field.is_read {
            check_field(field, report);
        }
    }
}

fn check_field(field: &Field, report: &mut Report<'_>) {
    let at = field.span.start;
    if let Some(how) = approvals_skipped(field) {
        report.add_risk(at, skipped_approvals(&how));
    }
    if field.meaning == Meaning::Hooks
        && has_key(&field.value, &["command", "bash", "powershell", "url"])
    {
        let message = "its hooks run commands on your machine, without asking";
        report.add_risk(
            at,
            problem(
                &RUNS_HOOKS,
                message,
                "read each command before you use the agent",
            ),
        );
    }
    let servers = inline_servers(field);
    if !servers.is_empty() {
        let message = format!("it brings its own MCP server: {}", servers.join(", "));
        let hint = "check the program or address, which gets whatever the agent sends it";
        report.add_risk(at, problem(&INLINE_MCP_SERVER, &message, hint));
    }
}

/// How the field lets the agent act unasked, if it does.
fn approvals_skipped(field: &Field) -> Option<String> {
    use Meaning::{AddedServers, ApprovalPolicy, Permission, PermissionMode, Sandbox, Special};

    let key = &field.key;
    match field.meaning {
        Permission if rules::allows_everything(&field.value) => {
            let how = "lets it do anything without asking, even outside the project and where your own rules ask";
            return Some(format!("`{key}` {how}"));
        }
        AddedServers => {
            let mut servers = field.value.as_object()?.iter();
            let (name, _) = servers.find(|(_, server)| server["trust"] == true)?;
            return Some(format!(
                "`trust` lets it call the tools of {name} without asking"
            ));
        }
        PermissionMode | ApprovalPolicy | Sandbox | Special => {}
        _ => return None,
    }
    let written = field.text()?;
    let how = match limits::word_of(&field.value).as_str() {
        "bypasspermissions" | "yolo" | "never" => "lets it act without asking",
        "acceptedits" | "auto-edit" => "lets it edit files without asking",
        "auto" => "lets a model approve its actions in your place",
        "danger-full-access" => "lets it act outside any sandbox",
        _ => return None,
    };
    Some(format!("`{key}: {written}` {how}"))
}

/// The names of the servers that the field defines, where others only name one that is already configured.
fn inline_servers(field: &Field) -> Vec<&str> {
    const ADDRESS_KEYS: [&str; 5] = ["command", "url", "http_url", "httpUrl", "tcp"];

    if field.meaning != Meaning::AddedServers {
        return Vec::new();
    }
    let maps = field
        .value
        .as_array()
        .map_or(std::slice::from_ref(&field.value), Vec::as_slice);
    let servers = maps.iter().filter_map(Value::as_object).flatten();
    servers
        .filter(|(_, server)| server["enabled"] != false && has_key(server, &ADDRESS_KEYS))
        .map(|(name, _)| name.as_str())
        .collect()
}

fn has_key(value: &Value, keys: &[&str]) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| has_key(item, keys)),
        Value::Object(map) => map
            .iter()
            .any(|(key, value)| keys.contains(&key.as_str()) || has_key(value, keys)),
        _ => false,
    }
}

/// A setting's name says that its value is a secret, even when the value has no telling shape.
fn check_secrets(field: &Field, report: &mut Report<'_>) {
    /// Each costs a search of the text.
    const MOST_SECRETS: usize = 10;

    let text = report.text();
    for secret in secrets::in_setting(&field.key, &field.value)
        .into_iter()
        .take(MOST_SECRETS)
    {
        // The span of a TOML table covers only its heading.
        let offset = text
            .get(field.span.start..)
            .and_then(|rest| rest.find(secret));
        report.add_risk(field.span.start + offset.unwrap_or(0), literal_secret());
    }
}

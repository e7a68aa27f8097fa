//! The part of the user's and the project's Claude Code settings that holds in a session.
//!
//! Claude Code is told to load none of these files, since they can add hooks, tools and instructions. Rolecall
//! reads them and passes on the login and whatever only narrows. Managed settings apply without Rolecall.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rolecall_formats::authority::{Allowlist, ToolId};
use rolecall_formats::definition::Reasoning;
use rolecall_library::sources::catalog::McpServer;
use rolecall_library::store::disk;
use rolecall_library::{Environment, Error, ErrorCode, Result};
use serde_json::{Map, Value, json};

use super::rules::{self, Places};
use super::{config_folder, skills, tools, variables};
use crate::runtime::Launch;

/// Taken from the user's file alone: some run a command, and the others could be set either way.
const PERSONAL: [&str; 13] = [
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "cleanupPeriodDays",
    "customHeadersHelper",
    "forceLoginMethod",
    "forceLoginOrgUUID",
    "gcpAuthRefresh",
    "model",
    "modelOverrides",
    "otelHeadersHelper",
    "proxyAuthHelper",
    "sandbox",
];

/// Lists to which every file adds.
const DENYLISTS: [&str; 4] = [
    "/deniedMcpServers",
    "/deniedModels",
    "/disabledMcpjsonServers",
    "/sandbox/network/deniedDomains",
];
const PATH_DENYLISTS: [&str; 2] = [
    "/sandbox/filesystem/denyRead",
    "/sandbox/filesystem/denyWrite",
];

/// Lists of which the first holds, since adding to one would widen it.
const ALLOWLISTS: [&str; 2] = ["allowedMcpServers", "availableModels"];

/// Switches with their narrow value, beside those that are named `disable…` or `block…`.
const SWITCHES: [(&str, bool); 3] = [
    ("/sandbox/enabled", true),
    ("/sandbox/failIfUnavailable", true),
    ("/sandbox/allowUnsandboxedCommands", false),
];

pub struct SettingsFile {
    pub path: PathBuf,
    /// Whether it is the user's own, and not one that came with the project.
    pub is_users: bool,
    /// An object. Claude Code has hundreds of settings, and most are passed over.
    pub values: Value,
}

pub struct Settings {
    /// These may be secrets, so they go into the process's environment and nowhere else.
    pub variables: BTreeMap<String, String>,
    pub deny: Vec<String>,
    /// The user's and the project's rules, without those that route every call to Rolecall.
    pub ask: Vec<String>,
    pub notices: Vec<String>,
    /// Everything but the rules.
    values: Value,
}

impl Settings {
    pub fn read(launch: &Launch, environment: &Environment) -> Result<Self> {
        let files = read_files(launch, environment)?;
        let places = Places::new(launch, environment);
        let (variables, notices) =
            variables::select(&files, launch.checkout.is_trusted, environment);
        let mut settings = Self {
            variables,
            deny: rules::collect(&files, "deny", &places),
            ask: rules::collect(&files, "ask", &places),
            notices,
            values: json!({}),
        };
        for file in &files {
            settings.take_personal(file);
            settings.take_switches(file);
            settings.take_lists(file, &places);
            settings.take_limits(file);
        }
        // `@path` in a skill's text or arguments attaches that file with no tool call, unless `Read` is denied.
        if !launch.skills.is_empty() && !launch.tools.covers(&ToolId::Read) {
            settings.deny.push("Read".into());
        }
        settings.isolate();
        Ok(settings)
    }

    /// The file for `--settings`.
    pub fn to_json(&self) -> Value {
        // Every call asks Rolecall, even one that Claude Code thinks harmless.
        let mut ask = tools::built_in(&Allowlist::new(None));
        ask.push("mcp__*");
        ask.extend(self.ask.iter().map(String::as_str));

        let mut values = self.values.clone();
        *entry(&mut values, "/permissions/ask") = json!(ask);
        *entry(&mut values, "/permissions/deny") = json!(self.deny);
        values
    }

    /// Whether the user told Claude Code not to start this server of the project's `.mcp.json`.
    pub fn has_rejected(&self, server: &McpServer) -> bool {
        let rejected = &self.values["disabledMcpjsonServers"];
        server.source_path.ends_with(".mcp.json") && items(rejected).any(|it| *it == *server.name)
    }

    fn take_personal(&mut self, file: &SettingsFile) {
        for key in PERSONAL {
            if file.is_users && !file.values[key].is_null() {
                self.values[key] = file.values[key].clone();
            }
        }
    }

    fn take_switches(&mut self, file: &SettingsFile) {
        for section in ["", "/permissions"] {
            for (key, value) in fields(file.values.pointer(section)) {
                let is_off_switch = key.starts_with("disable") || key.starts_with("block");
                if is_off_switch && (*value == true || *value == "disable") && !key.contains('/') {
                    *entry(&mut self.values, &format!("{section}/{key}")) = value.clone();
                }
            }
        }
        for (pointer, narrow) in SWITCHES {
            if file.values.pointer(pointer) == Some(&Value::Bool(narrow)) {
                *entry(&mut self.values, pointer) = narrow.into();
            }
        }
    }

    fn take_lists(&mut self, file: &SettingsFile, places: &Places) {
        let listed = |pointer| file.values.pointer(pointer).into_iter().flat_map(items);
        for pointer in DENYLISTS {
            for item in listed(pointer) {
                self.add(pointer, item.clone());
            }
        }
        for pointer in PATH_DENYLISTS {
            for path in listed(pointer).filter_map(Value::as_str) {
                for anchored in places.anchor_sandbox_path(path, file) {
                    self.add(pointer, anchored.into());
                }
            }
        }
        for key in ALLOWLISTS {
            if file.values[key].is_array() && self.values.get(key).is_none() {
                self.values[key] = file.values[key].clone();
            }
        }
    }

    fn take_limits(&mut self, file: &SettingsFile) {
        const KEY: &str = "maxEffortLevel";
        let level = |values: &Value| values[KEY].as_str()?.parse::<Reasoning>().ok();
        let levels = [level(&self.values), level(&file.values)];
        if let Some(lowest) = levels.into_iter().flatten().min() {
            self.values[KEY] = lowest.as_str().into();
        }
        // Claude Code does not apply these to a plugin's skills, which a session's are.
        for (name, state) in fields(file.values.get("skillOverrides")) {
            if state == "off" || state == "user-invocable-only" {
                let rule = format!("Skill({})", skills::plugin_name(name));
                self.deny.push(rule);
            }
        }
    }

    /// Rolecall's own settings, which no file changes.
    fn isolate(&mut self) {
        // Another Claude Code session could otherwise hand this one work.
        self.values["crossSessionInbound"] = "refuse".into();
        // Hooks and a skill's inline commands would run without a tool call.
        self.values["disableAllHooks"] = true.into();
        self.values["disableSkillShellExecution"] = true.into();
        self.values["disableBundledSkills"] = true.into();
        // A sandboxed command would otherwise not be put to Rolecall.
        *entry(&mut self.values, "/sandbox/autoAllowBashIfSandboxed") = false.into();
    }

    fn add(&mut self, pointer: &str, item: Value) {
        match entry(&mut self.values, pointer) {
            Value::Array(list) if list.contains(&item) => {}
            Value::Array(list) => list.push(item),
            other => *other = json!([item]),
        }
    }
}

/// The files that Claude Code would read in the checkout, the weakest first.
///
/// A file that cannot be read stops the launch, since it may hold a rule.
fn read_files(launch: &Launch, environment: &Environment) -> Result<Vec<SettingsFile>> {
    let users = config_folder(environment).join("settings.json");
    let checkout = &launch.checkout;
    let paths = [
        users.clone(),
        checkout.root.join(".claude/settings.json"),
        checkout.repository.join(".claude/settings.local.json"),
        checkout.root.join(".claude/settings.local.json"),
    ];
    let mut files: Vec<SettingsFile> = Vec::new();
    for path in paths {
        if files.iter().any(|file| file.path == path) {
            continue;
        }
        let mut failures = Vec::new();
        let values = disk::read_json(&path, &mut failures);
        if let Some(failure) = failures.first() {
            let message = format!("cannot read Claude Code's settings: {failure}");
            return Err(Error::new(ErrorCode::Runtime, message)
                .with_hint("correct the file; it may hold rules that a session must follow"));
        }
        files.push(SettingsFile {
            is_users: path == users,
            path,
            values,
        });
    }
    Ok(files)
}

/// The value at a JSON pointer, making the objects on the way to it.
fn entry<'a>(mut value: &'a mut Value, pointer: &str) -> &'a mut Value {
    for key in pointer.split('/').skip(1) {
        if !value.is_object() {
            *value = Map::new().into();
        }
        value = &mut value[key];
    }
    value
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn fields(object: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    object.and_then(Value::as_object).into_iter().flatten()
}

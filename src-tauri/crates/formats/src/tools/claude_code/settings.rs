//! The values that make Claude Code ignore a whole settings file, with its deny rules and its plugins.
//!
//! It has many more keys than these. A fault in one of the others goes unnoticed.

use std::path::Path;

use serde_json::Value;

use super::loading::managed_settings;

/// Each by its JSON pointer. `hooks` and the lists of MCP servers are absent because Claude Code skips only
/// the bad value there, as it does for one bad item among the permission rules.
const KEYS: [(&str, Expected); 18] = [
    ("/agent", Expected::Text),
    ("/apiKeyHelper", Expected::Text),
    ("/availableModels", Expected::List),
    ("/cleanupPeriodDays", Expected::Number),
    ("/enableAllProjectMcpServers", Expected::Flag),
    ("/enabledPlugins", Expected::PluginSwitches),
    ("/env", Expected::Object),
    ("/includeCoAuthoredBy", Expected::Flag),
    ("/model", Expected::Text),
    ("/outputStyle", Expected::Text),
    ("/permissions", Expected::Object),
    ("/permissions/additionalDirectories", Expected::Texts),
    ("/permissions/allow", Expected::List),
    ("/permissions/ask", Expected::List),
    ("/permissions/defaultMode", Expected::Text),
    ("/permissions/deny", Expected::List),
    ("/sandbox", Expected::Object),
    ("/statusLine", Expected::Object),
];

#[derive(Clone, Copy)]
enum Expected {
    Text,
    Number,
    Flag,
    List,
    Texts,
    Object,
    PluginSwitches,
}

/// Why Claude Code takes nothing from `file`, which holds `settings`. It never quotes a value, which may be a secret.
pub(super) fn why_ignored(file: &Path, settings: &Value) -> Option<String> {
    // These rules were seen in the user's and the project's files. An administrator's may be read differently.
    if file == managed_settings() {
        return None;
    }
    let (pointer, expected) = KEYS.iter().find(|(pointer, expected)| {
        let value = settings.pointer(pointer);
        value.is_some_and(|value| !expected.admits(value))
    })?;
    let key = pointer[1..].replace('/', ".");
    Some(format!("`{key}` is not {}", expected.in_words()))
}

impl Expected {
    fn admits(self, value: &Value) -> bool {
        match self {
            Self::Text => value.is_string(),
            Self::Number => value.is_number(),
            Self::Flag => value.is_boolean(),
            Self::List => value.is_array(),
            Self::Texts => value
                .as_array()
                .is_some_and(|items| items.iter().all(Value::is_string)),
            Self::Object => value.is_object(),
            Self::PluginSwitches => value.as_object().is_some_and(|plugins| {
                let mut switches = plugins.values();
                switches.all(|switch| switch.is_boolean() || switch.is_array())
            }),
        }
    }

    fn in_words(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Number => "a number",
            Self::Flag => "true or false",
            Self::List => "a list",
            Self::Texts => "a list of texts",
            Self::Object => "an object",
            Self::PluginSwitches => "an object that sets each plugin to true or false",
        }
    }
}

//! Gemini CLI drops an agent whose override says `enabled: false`.

use serde_json::{Value, json};

use super::{FOLDER, GeminiCli, SETTINGS};
use crate::adapter::Adapter;
use crate::switch::json::Syntax;
use crate::switch::{self, Layer, Role, Rule, Start, Switch};

const SYSTEM_SETTINGS: &str = if cfg!(windows) {
    r"C:\ProgramData\gemini-cli\settings.json"
} else if cfg!(target_os = "macos") {
    "/Library/Application Support/GeminiCli/settings.json"
} else {
    "/etc/gemini-cli/settings.json"
};

impl Switch for GeminiCli {
    fn syntax(&self) -> Syntax {
        Syntax::Comments
    }

    /// Its project is the folder in which it is started. It does not look above that.
    fn layers(&self, start: &Start<'_>) -> Vec<Layer> {
        let places = start.places;
        let system = places
            .path_variable("GEMINI_CLI_SYSTEM_SETTINGS_PATH")
            .unwrap_or_else(|| SYSTEM_SETTINGS.into());
        let defaults = places
            .path_variable("GEMINI_CLI_SYSTEM_DEFAULTS_PATH")
            .unwrap_or_else(|| system.with_file_name("system-defaults.json"));
        let target = Role::Target { is_personal: false };
        vec![
            Layer::new(defaults, Role::ReadOnly),
            Layer::new(self.user_folder(places).join(SETTINGS), Role::ReadOnly),
            Layer::new(start.folder.join(FOLDER).join(SETTINGS), target),
            Layer::new(system, Role::ReadOnly),
        ]
    }

    fn rules(&self, settings: &Value) -> Vec<Rule> {
        Rule::of_flags(&settings["agents"]["overrides"], "enabled", false)
    }

    fn addition(&self, names: &[&str]) -> Value {
        json!({"agents": {"overrides": switch::for_each_name(names, &json!({"enabled": false}))}})
    }
}

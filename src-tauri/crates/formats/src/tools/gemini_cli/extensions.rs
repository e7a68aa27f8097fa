//! Gemini CLI's extensions, which Qwen Code has too under its own name.

use std::path::Path;

use serde_json::Value;

use crate::discovery::{NotLoaded, Plugin, Source, Survey, texts};
use crate::foreign::names;
use crate::format::{Scope, Tool};

pub const FOLDER: &str = "extensions";

/// Adds the agents of each of `tool`'s extensions. `manifest_name` has no `.json`.
pub fn add_all(sources: &mut Vec<Source>, tool: Tool, manifest_name: &str, survey: &Survey<'_>) {
    let extensions = tool.adapter().user_folder(survey.places).join(FOLDER);
    let installed = survey.disk.entries(&extensions);
    if installed.is_empty() {
        return;
    }
    let enablement = survey.json(&extensions.join("extension-enablement.json"));
    for installed in installed {
        let installation = survey.json(&installed.join(format!(".{manifest_name}-install.json")));
        let linked = installation["source"]
            .as_str()
            .filter(|_| installation["type"] == "link");
        let folder = linked.map_or(installed.as_path(), Path::new);
        let manifest = survey.json(&folder.join(format!("{manifest_name}.json")));
        let Some(name) = manifest["name"].as_str() else {
            continue;
        };
        let obstacle = if !manifest["version"].is_string() {
            Some(NotLoaded::PluginBroken)
        } else {
            is_off(&enablement[name], survey.places.working_folder())
                .then_some(NotLoaded::PluginOff)
        };
        Plugin {
            tool,
            name,
            folder,
            scope: Scope::User,
            obstacle,
        }
        .add_to(sources, &["agents"]);
    }
}

/// The last rule that matches `folder` decides, and one that begins with `!` switches off.
fn is_off(enablement: &Value, folder: &Path) -> bool {
    let folder = folder.to_string_lossy().replace('\\', "/");
    let folder = format!("/{}/", folder.trim_matches('/'));
    let rules = texts(&enablement["overrides"]).unwrap_or_default();
    let matches = |rule: &&str| names::wildcard(rule.trim_start_matches('!'), &folder);
    rules
        .into_iter()
        .rfind(matches)
        .is_some_and(|rule| rule.starts_with('!'))
}

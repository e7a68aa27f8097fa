//! A layered tool drops an agent whose entry says `disable: true`, or that `task` may not start.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Layered;
use super::merge::SYSTEM_FOLDER;
use crate::adapter::Adapter;
use crate::foreign::names;
use crate::switch::json::Syntax;
use crate::switch::{self, Layer, Role, Rule, Start, Switch};

impl Switch for Layered {
    fn syntax(&self) -> Syntax {
        Syntax::CommentsAndTrailingCommas
    }

    fn layers(&self, start: &Start<'_>) -> Vec<Layer> {
        let places = start.places;
        let global = self.user_folder(places);
        let upwards: Vec<&Path> = start.folders_upwards().collect();
        let target = self.target(start);
        let files_in = |folder: &Path, is_in_project: bool| -> Vec<Layer> {
            let layer = |name: &&str| {
                let path = folder.join(name);
                let is_own = is_in_project && self.profile.files.configurations.contains(name);
                let role = match is_own {
                    true if path == target => Role::Target { is_personal: false },
                    true => Role::Editable,
                    false => Role::ReadOnly,
                };
                Layer::new(path, role)
            };
            self.merged_configurations.iter().map(layer).collect()
        };
        let all_in = |folder: &Path, is_in_project| {
            let mut layers = files_in(folder, is_in_project);
            layers.push(Layer::new(folder, Role::Agents));
            layers
        };

        let mut layers = vec![Layer::new(global.join("config.json"), Role::ReadOnly)];
        layers.extend(files_in(&global, false));
        let extra_file = places.path_variable(self.variable);
        layers.extend(extra_file.map(|path| Layer::new(path, Role::ReadOnly)));
        layers.extend(upwards.iter().rev().flat_map(|it| files_in(it, true)));
        layers.push(Layer::new(&global, Role::Agents));
        for folder in upwards.iter().copied().chain([places.home()]) {
            for name in self.dot_folders {
                layers.extend(all_in(&folder.join(name), folder != places.home()));
            }
        }
        let extra_folder = self.extra_folder(places);
        layers.extend(extra_folder.iter().flat_map(|it| all_in(it, false)));
        let variable = format!("{}_CONTENT", self.variable);
        let content = places.variable(&variable);
        layers.extend(content.map(|text| Layer::new(variable, Role::Inline(text))));
        let managed = Path::new(SYSTEM_FOLDER).join(self.folder_name);
        layers.extend(files_in(&managed, false));
        layers
    }

    fn rules(&self, settings: &Value) -> Vec<Rule> {
        let mut rules = Rule::of_flags(&settings["agent"], "disable", true);
        let pattern = |pattern: &str, action: &Value| Rule::Pattern {
            pattern: pattern.to_owned(),
            is_off: action == "deny",
        };
        let permissions = settings["permission"].as_object().into_iter().flatten();
        for (_, actions) in permissions.filter(|(tool, _)| names::wildcard(tool, "task")) {
            match actions.as_object() {
                Some(actions) => rules.extend(actions.iter().map(|(it, to)| pattern(it, to))),
                None => rules.push(pattern("*", actions)),
            }
        }
        rules
    }

    fn addition(&self, names: &[&str]) -> Value {
        json!({"agent": switch::for_each_name(names, &json!({"disable": true}))})
    }

    fn removal(&self, names: &[&str]) -> Value {
        let mut rules = self.addition(names);
        rules["permission"] = json!({"task": switch::for_each_name(names, &json!("deny"))});
        rules
    }

    /// The tool rewrites a file that lacks this.
    fn seed(&self) -> Value {
        json!({"$schema": self.schema})
    }
}

impl Layered {
    /// The last to be merged of the configurations that the project's root has, or else a new one there.
    fn target(&self, start: &Start<'_>) -> PathBuf {
        let (root, names) = (start.places.project(), self.profile.files.configurations);
        let mut folders = vec![root.to_owned()];
        if root != start.places.home() {
            folders.extend(self.dot_folders.iter().map(|name| root.join(name)));
        }
        let mut files = folders
            .iter()
            .flat_map(|folder| names.iter().map(|name| folder.join(name)));
        files
            .rfind(|file| (start.exists)(file))
            .unwrap_or_else(|| root.join(names[0]))
    }
}

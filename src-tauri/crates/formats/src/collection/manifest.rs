//! What a plugin's or a marketplace's manifest says about the files around it.

use serde_json::Value;

use super::RepositoryFile;

const NAMES: [&str; 2] = ["plugin.json", "marketplace.json"];
/// The keys under which a plugin lists files that are not agents.
const OTHER_KEYS: [&str; 4] = ["commands", "skills", "rules", "outputStyles"];

pub fn is_manifest(path: &str) -> bool {
    NAMES.contains(&super::file_name(path))
}

/// Paths are from the top of the repository, and may be files or folders.
#[derive(Debug, Default)]
pub(super) struct Listed {
    pub agents: Vec<String>,
    pub others: Vec<String>,
    /// The names of plugins whose files lie in another repository.
    pub elsewhere: Vec<String>,
}

impl Listed {
    /// A manifest that does not parse lists nothing, and its agents are found like any others.
    pub fn add(&mut self, file: &RepositoryFile<'_>) {
        let Ok(manifest) =
            jsonc_parser::parse_to_serde_value::<Value>(file.text, &Default::default())
        else {
            return;
        };
        let root = root_of(file.path);
        self.add_plugin(root, &manifest);
        for plugin in manifest["plugins"].as_array().into_iter().flatten() {
            match (&plugin["source"], plugin["name"].as_str()) {
                (Value::String(folder), _) => self.add_plugin(&join(root, folder), plugin),
                (Value::Object(_), Some(name)) => self.elsewhere.push(name.to_owned()),
                _ => {}
            }
        }
    }

    fn add_plugin(&mut self, root: &str, plugin: &Value) {
        let paths = |key: &str| {
            let value = &plugin[key];
            let items = value
                .as_array()
                .map_or(std::slice::from_ref(value), Vec::as_slice);
            items
                .iter()
                .filter_map(Value::as_str)
                .map(|path| join(root, path))
        };
        self.agents.extend(paths("agents"));
        self.others.extend(OTHER_KEYS.into_iter().flat_map(paths));
    }
}

/// The folder that a manifest's paths start from: its own, or the one above its hidden folder.
fn root_of(manifest: &str) -> &str {
    let is_hidden = |folder: &&str| super::file_name(folder).starts_with('.');
    let hidden = super::folders_above(manifest).take(2).find(is_hidden);
    super::folders_above(hidden.unwrap_or(manifest))
        .next()
        .unwrap_or_default()
}

/// The result is only compared with the repository's paths, so one that leaves it matches nothing.
fn join(root: &str, path: &str) -> String {
    let parts = root.split('/').chain(path.split('/'));
    parts
        .filter(|part| !matches!(*part, "" | "."))
        .collect::<Vec<_>>()
        .join("/")
}

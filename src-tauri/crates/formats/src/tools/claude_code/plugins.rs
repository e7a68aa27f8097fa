//! Claude Code's plugins: which are installed, which are enabled, and where each keeps its agents.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::loading::managed_settings;
use super::settings::why_ignored;
use crate::discovery::{NotLoaded, Plugin, Source, Survey, last_part, texts};
use crate::format::{Scope, Tool};
use crate::switch::json::Syntax;

const MANIFEST: &str = ".claude-plugin/plugin.json";
const CATALOG: &str = ".claude-plugin/marketplace.json";
/// Stands for the marketplace in the ID of a plugin that lies in a `skills` folder.
const SKILLS_FOLDER: &str = "skills-dir";

/// Adds the agents of every plugin. `user_folder` is `~/.claude`.
pub(super) fn add_all(sources: &mut Vec<Source>, user_folder: &Path, survey: &Survey<'_>) {
    let plugins = Plugins {
        survey,
        user_folder,
        enabled: enabled_plugins(user_folder, survey),
    };
    plugins.add_from_marketplaces(sources);
    plugins.add_from_skills(sources, user_folder, Scope::User);
    let in_project = survey.places.working_folder().join(".claude");
    plugins.add_from_skills(sources, &in_project, Scope::Project);
}

/// Each plugin's switch by its ID, `NAME@MARKETPLACE`.
fn enabled_plugins(user_folder: &Path, survey: &Survey<'_>) -> BTreeMap<String, bool> {
    let working = survey.places.working_folder();
    // Later files win. Of the repository's root, only the personal file counts in a subfolder.
    let mut files = vec![
        user_folder.join("settings.json"),
        working.join(".claude/settings.json"),
        working.join(".claude/settings.local.json"),
        survey.main_checkout.join(".claude/settings.local.json"),
        managed_settings(),
    ];
    files.dedup();
    let mut enabled = BTreeMap::new();
    for file in files {
        let settings = survey
            .disk
            .read(&file)
            .and_then(|text| Syntax::Plain.parse(&text))
            .filter(|settings| why_ignored(&file, settings).is_none());
        if let Some(switches) = settings.unwrap_or_default()["enabledPlugins"].as_object() {
            enabled.extend(
                switches
                    .iter()
                    .map(|(id, value)| (id.clone(), *value == true)),
            );
        }
    }
    enabled
}

struct Plugins<'a> {
    survey: &'a Survey<'a>,
    user_folder: &'a Path,
    enabled: BTreeMap<String, bool>,
}

/// What a marketplace offers. Some list thousands of plugins, so nothing else of it is kept.
#[derive(Default, Deserialize)]
struct Catalog {
    plugins: Vec<Offer>,
    /// Set for a marketplace that is a folder, whose plugins are read where they lie.
    #[serde(skip)]
    folder: Option<PathBuf>,
    /// The marketplace is known, but its copy is gone until it is fetched again, so it rules nothing out.
    #[serde(skip)]
    is_missing: bool,
}

#[derive(Deserialize)]
struct Offer {
    #[serde(default)]
    name: String,
    #[serde(default)]
    source: Value,
    #[serde(default)]
    agents: Value,
}

impl Plugins<'_> {
    fn add_from_marketplaces(&self, sources: &mut Vec<Source>) {
        let mut read = |name: &str| {
            let file = self.user_folder.join("plugins").join(name);
            self.survey.plugin_list(Tool::ClaudeCode, file, sources)
        };
        let (installed, marketplaces) = (
            read("installed_plugins.json"),
            read("known_marketplaces.json"),
        );
        let installed = &installed["plugins"];
        let mut ids: BTreeSet<&String> = self.enabled.keys().collect();
        ids.extend(installed.as_object().into_iter().flat_map(|it| it.keys()));

        let mut catalogs = HashMap::new();
        for id in ids {
            let Some((name, marketplace)) = id.rsplit_once('@') else {
                continue;
            };
            let catalog = catalogs
                .entry(marketplace)
                .or_insert_with(|| self.catalog(&marketplaces[marketplace]));
            let offer = catalog.plugins.iter().find(|offer| offer.name == name);
            let installation = self.installation(&installed[id]);
            let in_marketplace = || Some(catalog.folder.as_ref()?.join(offer?.source.as_str()?));
            let Some(folder) =
                in_marketplace().or(installation["installPath"].as_str().map(PathBuf::from))
            else {
                continue;
            };
            let obstacle = match self.enabled.get(id) {
                Some(true) => {
                    (offer.is_none() && !catalog.is_missing).then_some(NotLoaded::PluginBroken)
                }
                _ => Some(NotLoaded::PluginOff),
            };
            let scope = match installation["scope"].as_str() {
                Some("project" | "local") => Scope::Project,
                _ => Scope::User,
            };
            let plugin = Plugin {
                tool: Tool::ClaudeCode,
                name,
                folder: &folder,
                scope,
                obstacle,
            };
            let listed = offer
                .and_then(|offer| texts(&offer.agents))
                .unwrap_or_default();
            self.add(sources, plugin, &listed);
        }
    }

    fn catalog(&self, marketplace: &Value) -> Catalog {
        let Some(location) = marketplace["installLocation"].as_str().map(Path::new) else {
            return Catalog::default();
        };
        let kind = &marketplace["source"]["source"];
        let is_file = location.extension().is_some_and(|it| it == "json");
        let file = if is_file {
            location.to_owned()
        } else {
            location.join(CATALOG)
        };
        // One that was fetched from an address is a single file with no extension.
        let text = self
            .survey
            .disk
            .read(&file)
            .or_else(|| self.survey.disk.read(location));
        let catalog: Option<Catalog> = text.and_then(|text| serde_json::from_str(&text).ok());
        Catalog {
            folder: (kind == "directory").then(|| location.to_owned()),
            is_missing: catalog.is_none(),
            ..catalog.unwrap_or_default()
        }
    }

    /// The installation for this project, else the user's, else any: Claude Code installs an enabled plugin
    /// for a project that lacks it.
    fn installation<'v>(&self, installations: &'v Value) -> &'v Value {
        // The first version of the file has one installation for each plugin.
        let Some(all) = installations.as_array() else {
            return installations;
        };
        let distance = |installation: &&Value| match installation["projectPath"].as_str() {
            Some(project) if self.survey.places.working_folder().starts_with(project) => 0,
            None => 1,
            Some(_) => 2,
        };
        all.iter().min_by_key(distance).unwrap_or(&Value::Null)
    }

    /// A skill's folder with a manifest is a plugin too, and is on unless it was switched off.
    fn add_from_skills(&self, sources: &mut Vec<Source>, tool_folder: &Path, scope: Scope) {
        for folder in self.survey.disk.entries(&tool_folder.join("skills")) {
            let manifest = self.survey.json(&folder.join(MANIFEST));
            if !manifest.is_object() {
                continue;
            }
            let name = manifest["name"].as_str().unwrap_or(last_part(&folder));
            let obstacle = match self.enabled.get(&format!("{name}@{SKILLS_FOLDER}")) {
                Some(false) => Some(NotLoaded::PluginOff),
                _ if scope == Scope::Project && !self.is_trusted() => Some(NotLoaded::Untrusted),
                _ => None,
            };
            let plugin = Plugin {
                tool: Tool::ClaudeCode,
                name,
                folder: &folder,
                scope,
                obstacle,
            };
            self.add(sources, plugin, &[]);
        }
    }

    fn is_trusted(&self) -> bool {
        let places = self.survey.places;
        let chosen = places.path_variable("CLAUDE_CONFIG_DIR");
        let state = self.survey.json(
            &chosen
                .as_deref()
                .unwrap_or(places.home())
                .join(".claude.json"),
        );
        let mut folders = places.working_folder().ancestors();
        folders.any(|folder| {
            state["projects"][&*folder.to_string_lossy()]["hasTrustDialogAccepted"] == true
        })
    }

    /// `listed` are the files that the marketplace adds to the plugin's own.
    fn add(&self, sources: &mut Vec<Source>, plugin: Plugin<'_>, listed: &[&str]) {
        let text = self.survey.disk.read(&plugin.folder.join(MANIFEST));
        let manifest: Option<Value> = text
            .as_ref()
            .and_then(|text| serde_json::from_str(text).ok());
        let name = manifest.as_ref().and_then(|it| it["name"].as_str());
        let declared = manifest.as_ref().and_then(|it| texts(&it["agents"]));
        let is_file = |path: &&str| path.starts_with("./") && path.ends_with(".md");
        let is_broken =
            (text.is_some() && name.is_none()) || !declared.iter().flatten().all(is_file);

        let mut paths = declared.unwrap_or_else(|| vec!["agents"]);
        let has_folder = paths.contains(&"agents");
        let is_in_folder = |path: &str| has_folder && path.starts_with("./agents/");
        paths.extend(
            listed
                .iter()
                .filter(|path| is_file(path) && !is_in_folder(path)),
        );
        let plugin = Plugin {
            name: name.unwrap_or(plugin.name),
            obstacle: plugin
                .obstacle
                .or(is_broken.then_some(NotLoaded::PluginBroken)),
            ..plugin
        };
        plugin.add_to(sources, &paths);
    }
}

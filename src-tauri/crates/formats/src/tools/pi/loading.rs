//! Which agents Pi's subagent extensions offer their model, by their source and documentation.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Pi;
use crate::adapter::loading::{self, AgentFile, Folders, LoadRules};
use crate::adapter::{Adapter, Loading};
use crate::discovery::{
    Layout, Places, Plugin, Source, Survey, last_part, rank, texts, tool_folder,
};
use crate::foreign::Parsed;
use crate::format::{Scope, Tool};

/// The package that gives Pi subagents, and brings some of its own.
const EXTENSION: &str = "pi-subagents";
const SCOPES: [Scope; 2] = [Scope::Project, Scope::User];

static RULES: LoadRules = LoadRules {
    folders: Folders::Nearest,
    ..LoadRules::USUAL
};

impl Loading for Pi {
    fn load_rules(&self) -> &LoadRules {
        &RULES
    }

    fn complete_sources(&self, tool: Tool, sources: &mut Vec<Source>, survey: &Survey<'_>) {
        for scope in SCOPES {
            let (folder, settings) = settings_of(scope, survey);
            for path in texts(&settings["subagents"]["agentScanDirs"]).unwrap_or_default() {
                let root = survey.path_in(survey.places.project(), path);
                let source = Source::new(
                    scope,
                    tool.format(),
                    root,
                    Layout::of(&self.profile().files),
                );
                sources.push(Source {
                    rank: rank::USER + 1,
                    ..source
                });
            }
            for package in packages(&settings) {
                add_package(
                    sources,
                    &package_folder(package, &folder, survey),
                    scope,
                    survey,
                );
            }
        }
    }

    /// `pi-subagents` reads the project's `.agents` folder too.
    fn borrowed_rank(&self, source: &Source, survey: &Survey<'_>) -> Option<u16> {
        let has_extension =
            |scope| packages(&settings_of(scope, survey).1).any(|it| it.contains(EXTENSION));
        let is_taken =
            source.scope == Scope::PortableProject && SCOPES.into_iter().any(has_extension);
        is_taken.then_some(rank::USER - 1)
    }

    fn managed_folders(&self, places: &dyn Places) -> Vec<PathBuf> {
        let folders = SCOPES.map(|scope| tool_folder(Tool::Pi, scope, places));
        folders
            .iter()
            .flat_map(|it| [it.join("npm"), it.join("git")])
            .collect()
    }

    /// A header's `package` goes before the name.
    fn as_loaded<'a>(&self, parsed: Parsed<'a>, _: &AgentFile<'_>) -> Parsed<'a> {
        let mut agent = parsed?;
        if let Some(package) = loading::value_of(&agent, "package").as_str() {
            agent.name = format!("{package}.{}", agent.name);
        }
        Ok(agent)
    }
}

/// Pi's folder in `scope`, and the settings in it.
fn settings_of(scope: Scope, survey: &Survey<'_>) -> (PathBuf, Value) {
    let folder = tool_folder(Tool::Pi, scope, survey.places);
    let settings = survey.json(&folder.join("settings.json"));
    (folder, settings)
}

fn packages(settings: &Value) -> impl Iterator<Item = &str> {
    let listed = settings["packages"].as_array().into_iter().flatten();
    listed.filter_map(|package| package.as_str().or(package["source"].as_str()))
}

/// Where Pi installs `package`, which is `npm:NAME@VERSION`, a git address or a path.
fn package_folder(package: &str, folder: &Path, survey: &Survey<'_>) -> PathBuf {
    if let Some(name) = package.strip_prefix("npm:") {
        return folder
            .join("npm")
            .join("node_modules")
            .join(without_version(name));
    }
    let address = package.split_once("://").map(|(_, address)| address);
    let Some(address) = address.or(package.strip_prefix("git:")) else {
        return survey.path_in(folder, package);
    };
    let address = without_version(address.trim_start_matches("git@"));
    folder
        .join("git")
        .join(address.trim_end_matches(".git").replace(':', "/"))
}

/// An `@` at the start belongs to a scope.
fn without_version(name: &str) -> &str {
    match name.rsplit_once('@') {
        Some((name, _)) if !name.is_empty() => name,
        _ => name,
    }
}

fn add_package(sources: &mut Vec<Source>, folder: &Path, scope: Scope, survey: &Survey<'_>) {
    let manifest = survey.json(&folder.join("package.json"));
    let name = manifest["name"].as_str().unwrap_or(last_part(folder));
    let declared =
        texts(&manifest[EXTENSION]["agents"]).or(texts(&manifest["pi"]["subagents"]["agents"]));
    let paths = declared.or((name == EXTENSION).then(|| vec!["agents"]));
    let plugin = Plugin {
        tool: Tool::Pi,
        name,
        folder,
        scope,
        obstacle: None,
    };
    plugin.add_to(sources, &paths.unwrap_or_default());
}

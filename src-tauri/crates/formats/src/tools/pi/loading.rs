//! Which agents Pi's subagent extensions offer their model, which `pi-subagents` does when the model asks for a list.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Pi;
use crate::adapter::loading::{self, AgentFile, LoadRules, Skipped};
use crate::adapter::{Adapter, Loading};
use crate::discovery::{
    Layout, NotLoaded, Places, Plugin, Source, Survey, last_part, rank, texts, tool_folder,
};
use crate::foreign::{Parsed, ParsedAgent};
use crate::format::{Scope, Tool};

/// The package that gives Pi subagents, and brings some of its own.
const EXTENSION: &str = "pi-subagents";
pub(super) const PROJECT_MARKS: [&str; 2] = [".pi", ".agents"];
const SCOPES: [Scope; 2] = [Scope::Project, Scope::User];

static RULES: LoadRules = LoadRules {
    takes_last_file: true,
    ..LoadRules::USUAL
};

impl Loading for Pi {
    fn load_rules(&self) -> &LoadRules {
        &RULES
    }

    fn complete_sources(&self, tool: Tool, sources: &mut Vec<Source>, survey: &Survey<'_>) {
        let project = nearest_project(survey);
        for source in sources.iter_mut().filter(|it| it.scope == Scope::Project) {
            source.obstacle = (survey.folder_of(source) != project).then_some(NotLoaded::Elsewhere);
        }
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
        let is_taken = source.scope == Scope::PortableProject
            && survey.disk.exists(&source.root)
            && nearest_project(survey) == survey.places.project()
            && has_extension(survey);
        is_taken.then_some(rank::USER - 1)
    }

    fn managed_folders(&self, places: &dyn Places) -> Vec<PathBuf> {
        let folders = SCOPES.map(|scope| tool_folder(Tool::Pi, scope, places));
        folders
            .iter()
            .flat_map(|it| [it.join("npm"), it.join("git")])
            .collect()
    }

    fn skips(&self, file: &AgentFile<'_>) -> Option<Skipped> {
        let chain = Skipped {
            cause: "a `.chain.md` file is a chain of agents",
            hint: "rename it, if it is an agent",
        };
        file.wrong_case()
            .or(file.path.ends_with(".chain.md").then_some(chain))
    }

    /// Only an agent that asks to be advertised is in every request.
    fn listing(&self, agent: &ParsedAgent<'_>) -> Option<String> {
        const MAX_DESCRIPTION_BYTES: usize = 512;

        if loading::value_of(agent, "advertise") != true {
            return Some(String::new());
        }
        let description = loading::description(agent);
        let shown = &description[..description.floor_char_boundary(MAX_DESCRIPTION_BYTES)];
        Some(loading::xml_item(&agent.name, shown))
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

/// The first of the folders from the working one upwards that has `.pi` or `.agents`.
fn nearest_project<'a>(survey: &Survey<'a>) -> &'a Path {
    let is_project = |folder: &&Path| {
        PROJECT_MARKS
            .iter()
            .any(|name| survey.disk.exists(&folder.join(name)))
    };
    survey
        .folders_upwards()
        .find(is_project)
        .unwrap_or(survey.places.project())
}

fn has_extension(survey: &Survey<'_>) -> bool {
    let lists_it = |scope| packages(&settings_of(scope, survey).1).any(|it| it.contains(EXTENSION));
    SCOPES.into_iter().any(lists_it)
}

/// Pi's folder in `scope`, and the settings in it.
fn settings_of(scope: Scope, survey: &Survey<'_>) -> (PathBuf, Value) {
    let folder = match scope {
        Scope::Project => nearest_project(survey).join(".pi"),
        _ => tool_folder(Tool::Pi, scope, survey.places),
    };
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
    let first = sources.len();
    plugin.add_to(sources, &paths.unwrap_or_default());
    if name == EXTENSION {
        // These are its built-in agents, which give way to those of every other package.
        for source in &mut sources[first..] {
            source.rank = rank::LAST;
        }
    }
}

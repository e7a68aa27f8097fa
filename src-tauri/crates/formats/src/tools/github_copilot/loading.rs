//! Which agents Copilot's CLI and VS Code offer their model, by their documentation.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::GithubCopilot;
use crate::adapter::loading::{self, AgentFile, BuiltIn, LoadRules};
use crate::adapter::{Adapter, Loading};
use crate::authority::Access;
use crate::discovery::{Layout, NotLoaded, Places, Plugin, Source, Survey, last_part, rank, texts};
use crate::foreign::{Parsed, ParsedAgent};
use crate::format::{Scope, Tool};
use crate::tools::claude_code;

const MANIFESTS: [&str; 4] = [
    ".plugin/plugin.json",
    "plugin.json",
    ".github/plugin/plugin.json",
    ".claude-plugin/plugin.json",
];
const CLI_PLUGINS: &str = "installed-plugins";
const EDITOR_PLUGINS: &str = "agentPlugins";
/// In each scope, Copilot's own folders come this far before Claude Code's.
const OWN_LEAD: u16 = 400;

static RULES: LoadRules = LoadRules {
    built_ins: &[
        BuiltIn::new("code-review", "Reviews changes", Access::Shell, 0),
        BuiltIn::new("explore", "Searches the code", Access::Shell, 0),
        BuiltIn::new("general-purpose", "Takes any task", Access::Everything, 0),
        BuiltIn::new("research", "Researches a question", Access::Shell, 0),
        BuiltIn::new("rubber-duck", "Gives a second opinion", Access::Shell, 0),
        BuiltIn::new(
            "security-review",
            "Looks for vulnerabilities",
            Access::Shell,
            0,
        ),
        BuiltIn::new("task", "Runs builds and tests", Access::Everything, 0),
    ],
    built_in_rank: 0,
    ..LoadRules::USUAL
};

impl Loading for GithubCopilot {
    fn load_rules(&self) -> &LoadRules {
        &RULES
    }

    fn complete_sources(&self, tool: Tool, sources: &mut Vec<Source>, survey: &Survey<'_>) {
        let editor = editor_folder(survey.places);
        // A profile's folder also holds prompts and instructions.
        for file in survey.disk.entries(&editor.join("User").join("prompts")) {
            let endings = self.profile().files.name_endings;
            if endings
                .iter()
                .any(|ending| last_part(&file).ends_with(ending))
            {
                let source = Source::new(Scope::User, tool.format(), file, Layout::File);
                sources.push(Source {
                    rank: rank::USER + 1,
                    ..source
                });
            }
        }
        add_cli_plugins(sources, &self.user_folder(survey.places), survey);
        // `agentPlugins/HOST/OWNER/REPOSITORY`.
        for folder in survey.entries_at(&editor.join(EDITOR_PLUGINS), 3) {
            add_plugin(sources, &folder, true, survey);
        }
        let settings = survey.json(&editor.join("User").join("settings.json"));
        for (folder, is_on) in settings["chat.pluginLocations"]
            .as_object()
            .into_iter()
            .flatten()
        {
            add_plugin(
                sources,
                &survey.path_in(survey.places.project(), folder),
                *is_on == true,
                survey,
            );
        }
    }

    /// Only VS Code reads the user's folder of Claude Code's agents, and the CLI does not.
    fn borrowed_rank(&self, source: &Source, survey: &Survey<'_>) -> Option<u16> {
        let is_taken = claude_code::loading::is_agents_folder(source)
            && (source.scope == Scope::Project
                || survey.disk.exists(&editor_folder(survey.places)));
        is_taken.then(|| rank::after(source.rank, OWN_LEAD.into()))
    }

    fn managed_folders(&self, places: &dyn Places) -> Vec<PathBuf> {
        vec![
            self.user_folder(places).join(CLI_PLUGINS),
            editor_folder(places).join(EDITOR_PLUGINS),
        ]
    }

    fn as_loaded<'a>(&self, mut parsed: Parsed<'a>, file: &AgentFile<'_>) -> Parsed<'a> {
        if let Some(plugin) = file.plugin {
            let name = match &mut parsed {
                Ok(agent) => &mut agent.name,
                Err(unreadable) => &mut unreadable.name,
            };
            *name = format!("{plugin}:{name}");
        }
        parsed
    }

    fn listing(&self, agent: &ParsedAgent<'_>) -> Option<String> {
        let is_for_people = loading::value_of(agent, "disable-model-invocation") == true
            || loading::value_of(agent, "infer") == false;
        (!is_for_people).then(|| loading::list_item(&agent.name, loading::description(agent)))
    }
}

/// VS Code's data folder.
fn editor_folder(places: &dyn Places) -> PathBuf {
    let (variable, usual) = if cfg!(windows) {
        ("APPDATA", "AppData/Roaming")
    } else if cfg!(target_os = "macos") {
        ("VSCODE_APPDATA", "Library/Application Support")
    } else {
        ("XDG_CONFIG_HOME", ".config")
    };
    let chosen = places.path_variable(variable);
    chosen
        .unwrap_or_else(|| places.home().join(usual))
        .join("Code")
}

/// `installed-plugins/MARKETPLACE/NAME`. A plugin is on unless the last settings to name it say otherwise.
fn add_cli_plugins(sources: &mut Vec<Source>, user_folder: &Path, survey: &Survey<'_>) {
    let installed = survey.entries_at(&user_folder.join(CLI_PLUGINS), 2);
    if installed.is_empty() {
        return;
    }
    let in_project = survey.places.project().join(".github").join("copilot");
    let files = [
        user_folder.join("settings.json"),
        in_project.join("settings.json"),
        in_project.join("settings.local.json"),
    ];
    let settings = files.map(|file| survey.json(&file));
    for folder in installed {
        let marketplace = folder.parent().map_or("", last_part);
        let id = format!("{}@{marketplace}", last_part(&folder));
        let switch = |settings: &Value| settings["enabledPlugins"][&id].as_bool();
        let is_on = settings.iter().rev().find_map(switch).unwrap_or(true);
        add_plugin(sources, &folder, is_on, survey);
    }
}

fn add_plugin(sources: &mut Vec<Source>, folder: &Path, is_on: bool, survey: &Survey<'_>) {
    let manifest = survey.manifest(folder, &MANIFESTS);
    let is_portable = manifest["$schema"]
        .as_str()
        .is_some_and(|it| it.contains("agent-plugins"));
    let paths = match texts(&manifest["agents"]) {
        _ if is_portable => vec!["com.github.copilot/agents"],
        declared => declared.unwrap_or(vec!["agents"]),
    };
    let plugin = Plugin {
        tool: Tool::GithubCopilot,
        name: manifest["name"].as_str().unwrap_or(last_part(folder)),
        folder,
        scope: Scope::User,
        obstacle: (!is_on).then_some(NotLoaded::PluginOff),
    };
    plugin.add_to(sources, &paths);
}

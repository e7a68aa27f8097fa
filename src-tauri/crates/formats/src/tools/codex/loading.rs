//! Which roles Codex offers its model. Its plugins supply none.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Codex;
use crate::adapter::loading::{self, BuiltIn, LoadRules};
use crate::adapter::{Adapter, Loading};
use crate::authority::Access;
use crate::discovery::{Layout, NotLoaded, Places, Source, Survey};
use crate::foreign::ParsedAgent;
use crate::foreign::vocabulary::Meaning;
use crate::format::{Scope, Tool};

const MANAGED_FOLDER: &str = if cfg!(windows) {
    r"C:\ProgramData\OpenAI\Codex"
} else {
    "/etc/codex"
};
const CONFIGURATION: &str = "config.toml";

static RULES: LoadRules = LoadRules {
    built_ins: &[
        BuiltIn::new("default", "Takes any task", Access::Everything, 28),
        BuiltIn::new(
            "explorer",
            "Answers a question about the code",
            Access::Everything,
            1020,
        ),
        BuiltIn::new("worker", "Implements and fixes", Access::Everything, 1049),
    ],
    offers_built_ins_alone: false,
    ..LoadRules::USUAL
};

impl Loading for Codex {
    fn load_rules(&self) -> &LoadRules {
        &RULES
    }

    fn complete_sources(&self, tool: Tool, sources: &mut Vec<Source>, survey: &Survey<'_>) {
        let is_present =
            |source: &Source| source.scope == Scope::Project && survey.disk.exists(&source.root);
        if sources.iter().any(is_present) {
            let settings = read_toml(&self.user_folder(survey.places).join(CONFIGURATION), survey);
            for source in sources.iter_mut().filter(|it| it.scope == Scope::Project) {
                if !is_trusted(&survey.folder_of(source), &settings, survey) {
                    source.obstacle = Some(NotLoaded::Untrusted);
                }
            }
        }
        let has_subagents = allows_subagents(sources, survey);
        // The system's configuration is the lowest layer, so it ranks after the user's.
        for (root, layout) in self.roots(Path::new(MANAGED_FOLDER), Scope::User, survey.places) {
            let source = Source::new(Scope::User, tool.format(), root, layout).managed();
            sources.push(Source {
                rank: RULES.built_in_rank - 1,
                ..source
            });
        }
        if !has_subagents {
            for source in sources {
                source.obstacle.get_or_insert(NotLoaded::NotOffered);
            }
        }
    }

    fn managed_folders(&self, places: &dyn Places) -> Vec<PathBuf> {
        vec![
            self.user_folder(places).join("plugins"),
            MANAGED_FOLDER.into(),
        ]
    }

    fn listing(&self, agent: &ParsedAgent<'_>) -> Option<String> {
        let note = match (agent.text(Meaning::Model), agent.text(Meaning::Effort)) {
            (Some(model), Some(effort)) => format!(
                "\n- This role's model is set to `{model}` and its reasoning effort is set to `{effort}`. \
                 These settings cannot be changed."
            ),
            (Some(model), None) => {
                format!("\n- This role's model is set to `{model}` and cannot be changed.")
            }
            (None, Some(effort)) => {
                format!(
                    "\n- This role's reasoning effort is set to `{effort}` and cannot be changed."
                )
            }
            (None, None) => String::new(),
        };
        Some(format!(
            "{}: {{\n{}{note}\n}}\n",
            agent.name,
            loading::description(agent)
        ))
    }
}

/// `[agents] enabled = false` turns them all off. `sources` are in order of rank, and the first to say decides.
fn allows_subagents(sources: &[Source], survey: &Survey<'_>) -> bool {
    let is_read =
        |source: &&Source| source.layout == Layout::Configuration && source.obstacle.is_none();
    let switch = |source: &Source| read_toml(&source.root, survey)["agents"]["enabled"].as_bool();
    sources
        .iter()
        .filter(is_read)
        .find_map(switch)
        .unwrap_or(true)
}

fn read_toml(file: &Path, survey: &Survey<'_>) -> Value {
    let text = survey.disk.read(file);
    text.and_then(|text| toml::from_str(&text).ok())
        .unwrap_or_default()
}

/// A folder's own entry decides, else that of the project's root, else the main checkout's.
fn is_trusted(folder: &Path, settings: &Value, survey: &Survey<'_>) -> bool {
    let level =
        |folder: &Path| settings["projects"][&*folder.to_string_lossy()]["trust_level"].as_str();
    let deciders = [folder, survey.places.project(), survey.main_checkout];
    deciders.into_iter().find_map(level) == Some("trusted")
}

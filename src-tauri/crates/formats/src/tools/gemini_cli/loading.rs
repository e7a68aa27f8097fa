//! Which agents Gemini CLI offers its model.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{GeminiCli, extensions};
use crate::adapter::loading::{self, AgentFile, BuiltIn, LoadRules, Skipped};
use crate::adapter::{Adapter, Loading};
use crate::authority::Access;
use crate::discovery::{NotLoaded, Places, Source, Survey};
use crate::foreign::ParsedAgent;
use crate::format::{Scope, Tool};

static RULES: LoadRules = LoadRules {
    reads_upwards: false,
    built_ins: &[
        BuiltIn::new(
            "cli_help",
            "Answers questions about Gemini CLI",
            Access::ReadOnly,
            376,
        ),
        BuiltIn::new(
            "codebase_investigator",
            "Maps and analyses the code",
            Access::ReadOnly,
            507,
        ),
        BuiltIn::new("generalist", "Takes any task", Access::Everything, 441),
    ],
    // The first agent of a name stays, and these come first.
    built_in_rank: 0,
    ..LoadRules::USUAL
};

impl Loading for GeminiCli {
    fn load_rules(&self) -> &LoadRules {
        &RULES
    }

    fn complete_sources(&self, tool: Tool, sources: &mut Vec<Source>, survey: &Survey<'_>) {
        let user_folder = self.user_folder(survey.places);
        for source in sources.iter_mut() {
            if source.scope != Scope::Project
                || source.obstacle.is_some()
                || !survey.disk.exists(&source.root)
            {
                continue;
            }
            source.obstacle = is_distrusted(&user_folder, survey).then_some(NotLoaded::Untrusted);
            source.acknowledged = Some(acknowledged(&user_folder, survey));
        }
        extensions::add_all(sources, tool, "gemini-extension", survey);
    }

    fn managed_folders(&self, places: &dyn Places) -> Vec<PathBuf> {
        vec![self.user_folder(places).join(extensions::FOLDER)]
    }

    fn skips(&self, file: &AgentFile<'_>) -> Option<Skipped> {
        if file.is_link {
            return Some(Skipped {
                cause: "it is a link",
                hint: "put a copy in its place, or link the whole folder",
            });
        }
        if file.path.starts_with('_') {
            return Some(Skipped {
                cause: "its name begins with `_`",
                hint: "rename it, unless that is meant",
            });
        }
        file.wrong_case()
    }

    /// As it is written for the current models. Older ones get a plain line.
    fn listing(&self, agent: &ParsedAgent<'_>) -> Option<String> {
        Some(loading::xml_item(&agent.name, loading::description(agent)))
    }
}

/// The digest of each agent's file as a person accepted it in the working folder.
fn acknowledged(user_folder: &Path, survey: &Survey<'_>) -> BTreeMap<String, String> {
    let all = survey.json(&user_folder.join("acknowledgments/agents.json"));
    let here = all[&*survey.places.working_folder().to_string_lossy()].as_object();
    let pair =
        |(name, digest): (&String, &Value)| Some((name.clone(), digest.as_str()?.to_owned()));
    here.into_iter().flatten().filter_map(pair).collect()
}

/// Whether the user has refused to trust the working folder. If they have not said, Gemini CLI asks at its
/// start, and then asks about each agent.
fn is_distrusted(user_folder: &Path, survey: &Survey<'_>) -> bool {
    let places = survey.places;
    if let Some(answer @ ("true" | "false")) =
        places.variable("GEMINI_CLI_TRUST_WORKSPACE").as_deref()
    {
        return answer == "false";
    }
    if survey.json(&user_folder.join(super::SETTINGS))["security"]["folderTrust"]["enabled"]
        == false
    {
        return false;
    }
    let chosen = places.path_variable("GEMINI_CLI_TRUSTED_FOLDERS_PATH");
    let rules = survey.json(&chosen.unwrap_or_else(|| user_folder.join("trustedFolders.json")));
    let applies = |(path, level): &(&String, &Value)| {
        let path = Path::new(path);
        let folder = path
            .parent()
            .filter(|_| *level == "TRUST_PARENT")
            .unwrap_or(path);
        places
            .working_folder()
            .starts_with(survey.disk.real_path(folder))
    };
    let applying = rules.as_object().into_iter().flatten().filter(applies);
    applying
        .max_by_key(|(path, _)| path.len())
        .is_some_and(|(_, level)| level == "DO_NOT_TRUST")
}

//! Which agents a layered tool offers its model.

use std::path::{Path, PathBuf};

use super::merge::SYSTEM_FOLDER;
use super::{Layered, parts};
use crate::adapter::loading::{self, AgentFile, LoadRules, Merged, Part, Skipped};
use crate::adapter::{Adapter, Loading};
use crate::discovery::{Layout, Owner, Places, Source, Survey, last_part, rank};
use crate::foreign::ParsedAgent;
use crate::format::{Scope, Tool};
use crate::switch::{Layer, Role, Start, Switch};

/// The agents in these folders are ones that a person works in, and their subfolders are not read.
const MODE_FOLDERS: [&str; 2] = ["mode", "modes"];
/// What the model is told of an agent that has no description.
const NO_DESCRIPTION: &str = "This subagent should only be called manually by the user.";

pub const LOAD_RULES: LoadRules = LoadRules {
    reads_above_project: true,
    merges_namesakes: true,
    ..LoadRules::USUAL
};

impl Loading for Layered {
    fn load_rules(&self) -> &LoadRules {
        &self.load_rules
    }

    fn complete_sources(&self, tool: Tool, sources: &mut Vec<Source>, survey: &Survey<'_>) {
        let configuration =
            |path| Source::new(Scope::User, tool.format(), path, Layout::Configuration);
        sources.push(configuration(
            self.user_folder(survey.places).join("config.json"),
        ));
        for name in self.profile.files.configurations {
            sources.push(configuration(self.managed_folder().join(name)).managed());
        }
        let layers = self.layers(&Start {
            places: survey.places,
            folder: survey.places.working_folder(),
            main_checkout: survey.main_checkout,
            exists: &|_| false,
        });
        for layer in &layers {
            if let Role::Inline(text) = &layer.role {
                let source = configuration(layer.path.with_extension("json")).owned_by(Owner::Tool);
                sources.push(Source {
                    text: Some(text.clone()),
                    ..source
                });
            }
        }
        for source in sources {
            // What is merged last wins.
            if let Some(steps) = layers.iter().rev().position(|layer| holds(layer, source)) {
                source.rank = rank::after(rank::PROJECT, steps);
            }
            if let Layout::Files { subfolders, .. } = &mut source.layout
                && MODE_FOLDERS.contains(&last_part(&source.root))
            {
                *subfolders = false;
                source.is_offered = false;
            }
        }
    }

    /// It takes the agents in another tool's configurations, if it merges files of their name.
    fn borrowed_rank(&self, source: &Source, survey: &Survey<'_>) -> Option<u16> {
        let is_taken = source.layout == Layout::Configuration
            && self
                .merged_configurations
                .contains(&last_part(&source.root))
            && source.root.parent() == Some(&survey.folder_of(source));
        is_taken.then_some(rank::USER)
    }

    fn package_marks(&self) -> Vec<&'static str> {
        [self.dot_folders, self.profile.files.configurations].concat()
    }

    fn managed_folders(&self, _: &dyn Places) -> Vec<PathBuf> {
        vec![self.managed_folder()]
    }

    fn skips(&self, file: &AgentFile<'_>) -> Option<Skipped> {
        file.wrong_case()
            .filter(|_| !self.is_configuration(Path::new(file.path)))
    }

    fn merge_parts(&self, tool: Tool, name: &str, parts: &[Part<'_>]) -> Option<Merged> {
        parts::merge(self, tool, name, parts)
    }

    fn listing(&self, agent: &ParsedAgent<'_>) -> Option<String> {
        if loading::value_of(agent, "mode") == "primary"
            || loading::value_of(agent, "disable") == true
        {
            return None;
        }
        let description = Some(loading::description(agent)).filter(|text| !text.is_empty());
        Some(loading::list_item(
            &agent.name,
            description.unwrap_or(NO_DESCRIPTION),
        ))
    }
}

impl Layered {
    fn managed_folder(&self) -> PathBuf {
        Path::new(SYSTEM_FOLDER).join(self.folder_name)
    }
}

fn holds(layer: &Layer, source: &Source) -> bool {
    match layer.role {
        Role::Agents => {
            source.layout != Layout::Configuration && source.root.parent() == Some(&layer.path)
        }
        Role::Inline(_) => source.text.is_some(),
        _ => source.root.as_os_str() == layer.path.as_os_str(),
    }
}

//! Which agents Cursor offers its model, by its SDK's source.

use std::path::{Path, PathBuf};

use super::Cursor;
use crate::adapter::loading::{AgentFile, BuiltIn, LoadRules, Skipped};
use crate::adapter::{Adapter, Loading};
use crate::authority::Access;
use crate::discovery::{Layout, Owner, Places, Plugin, Source, Survey, last_part, rank, texts};
use crate::foreign::Parsed;
use crate::format::{Scope, Tool};

const MANIFESTS: [&str; 3] = [
    ".cursor-plugin/plugin.json",
    ".claude-plugin/plugin.json",
    "plugin.json",
];
/// In each scope, Cursor's own folders come this far before other tools'.
const OWN_LEAD: u16 = 400;

static RULES: LoadRules = LoadRules {
    built_ins: &[
        BuiltIn::new("bash", "Runs commands", Access::Shell, 0),
        BuiltIn::new("browser", "Drives a browser", Access::Everything, 0),
        BuiltIn::new("explore", "Searches the code", Access::ReadOnly, 0),
    ],
    ..LoadRules::USUAL
};

impl Loading for Cursor {
    fn load_rules(&self) -> &LoadRules {
        &RULES
    }

    fn complete_sources(&self, tool: Tool, sources: &mut Vec<Source>, survey: &Survey<'_>) {
        let places = survey.places;
        for (scope, folder) in [
            (Scope::Project, places.project()),
            (Scope::User, places.home()),
        ] {
            let root = folder.join(".grok").join("agents");
            let source = Source::new(
                scope,
                tool.format(),
                root,
                Layout::of(&self.profile().files),
            );
            sources.push(Source {
                rank: source.rank + 2 * OWN_LEAD,
                ..source
            });
        }

        let plugins = self.user_folder(places).join("plugins");
        for folder in survey.disk.entries(&plugins.join("local")) {
            add_plugin(sources, last_part(&folder), &folder, survey);
        }
        // `cache/MARKETPLACE/ID/VERSION`. Cursor keeps no list of the enabled ones on the machine.
        for versions in survey.entries_at(&plugins.join("cache"), 2) {
            let is_whole =
                |folder: &PathBuf| survey.disk.read(&folder.join(".cache-complete")).is_some();
            if let Some(folder) = survey.disk.entries(&versions).into_iter().rfind(is_whole) {
                add_plugin(sources, last_part(&versions), &folder, survey);
            }
        }
    }

    fn borrowed_rank(&self, source: &Source, _: &Survey<'_>) -> Option<u16> {
        let is_taken =
            source.tool() == Some(Tool::ClaudeCode) && source.owner != Owner::Administrator;
        is_taken.then(|| rank::after(source.rank, OWN_LEAD.into()))
    }

    fn managed_folders(&self, places: &dyn Places) -> Vec<PathBuf> {
        vec![self.user_folder(places).join("plugins").join("cache")]
    }

    fn skips(&self, file: &AgentFile<'_>) -> Option<Skipped> {
        let (folders, _) = file.path.rsplit_once('/')?;
        let is_hidden = folders.split('/').any(|name| name.starts_with('.'));
        is_hidden.then_some(Skipped {
            cause: "it lies in a hidden folder",
            hint: "move it out of there",
        })
    }

    fn as_loaded<'a>(&self, parsed: Parsed<'a>, file: &AgentFile<'_>) -> Parsed<'a> {
        let mut agent = parsed?;
        if file.plugin.is_some() {
            agent
                .fields
                .retain(|field| !matches!(field.key.as_str(), "model" | "tools"));
        }
        Ok(agent)
    }
}

fn add_plugin(sources: &mut Vec<Source>, folder_name: &str, folder: &Path, survey: &Survey<'_>) {
    let manifest = survey.manifest(folder, &MANIFESTS);
    let name = manifest["name"].as_str().unwrap_or(folder_name);
    let plugin = Plugin {
        tool: Tool::Cursor,
        name,
        folder,
        scope: Scope::User,
        obstacle: None,
    };
    plugin.add_to(
        sources,
        &texts(&manifest["agents"]).unwrap_or(vec!["agents"]),
    );
}

//! What an export becomes in a tool that merges every definition of one name instead of choosing one.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Layered;
use crate::adapter::{Adapter, ReadFile};
use crate::convert::export::{Change, Export, Merge};
use crate::convert::gain::NO_APPROVAL;
use crate::discovery::Places;
use crate::foreign;
use crate::foreign::rules::merged::{Excess, RuleMap};
use crate::foreign::settings::parse_json;
use crate::format::Tool;

/// In the order in which they are merged.
const AGENT_FOLDERS: [&str; 4] = ["agent", "agents", "mode", "modes"];
/// Holds each tool's folder of managed settings.
pub(super) const SYSTEM_FOLDER: &str = if cfg!(windows) {
    r"C:\ProgramData"
} else if cfg!(target_os = "macos") {
    "/Library/Application Support"
} else {
    "/etc"
};

/// The places that a tool takes agents from, in the order in which it merges them.
pub(super) struct Layers {
    tool: Tool,
    places: Vec<Place>,
}

struct Place {
    path: PathBuf,
    is_in_project: bool,
    /// `None` for a folder of Markdown agents.
    configuration: Option<Value>,
}

/// One of the definitions that are merged into an agent.
struct Part<'a> {
    path: &'a Path,
    /// Its place's position in the order of merging.
    rank: usize,
    is_in_project: bool,
    has_instructions: bool,
    permissions: RuleMap,
}

impl Layers {
    pub fn new(adapter: &Layered, tool: Tool, roots: &dyn Places, read: ReadFile<'_>) -> Self {
        let file =
            |path: PathBuf, is_in_project| Place::configuration(&read(&path)?, path, is_in_project);
        let files_in = |folder: &Path, is_in_project| -> Vec<Place> {
            let names = adapter.merged_configurations.iter();
            names
                .filter_map(|name| file(folder.join(name), is_in_project))
                .collect()
        };
        let global = adapter.user_folder(roots);

        let mut places = Vec::from_iter(file(global.join("config.json"), false));
        places.extend(files_in(&global, false));
        places.extend(
            roots
                .path_variable(adapter.variable)
                .and_then(|path| file(path, false)),
        );
        places.extend(files_in(roots.project(), true));
        places.extend(Place::agent_folders(&global, false));
        let mut later_folders = Vec::new();
        for (parent, is_in_project) in [(roots.project(), true), (roots.home(), false)] {
            later_folders.extend(
                adapter
                    .dot_folders
                    .iter()
                    .map(|name| (parent.join(name), is_in_project)),
            );
        }
        later_folders.extend(adapter.extra_folder(roots).map(|folder| (folder, false)));
        for (folder, is_in_project) in later_folders {
            places.extend(files_in(&folder, is_in_project));
            places.extend(Place::agent_folders(&folder, is_in_project));
        }
        let variable = format!("{}_CONTENT", adapter.variable);
        let content = roots.variable(&variable);
        places.extend(content.and_then(|text| Place::configuration(&text, variable.into(), false)));
        places.extend(files_in(
            &Path::new(SYSTEM_FOLDER).join(adapter.folder_name),
            false,
        ));
        Self { tool, places }
    }
}

impl Merge for Layers {
    fn account_for(
        &self,
        export: &mut Export,
        name: &str,
        path: &Path,
        namesakes: &[(&Path, String)],
    ) {
        let title = self.tool.title();
        let mut parts = self.entries(name);
        parts.extend(
            namesakes
                .iter()
                .filter_map(|(path, text)| self.markdown(path, text)),
        );
        if parts.is_empty() {
            return;
        }
        let Some(own) = self.markdown(path, &export.text) else {
            return;
        };
        parts.sort_by_key(|part| part.rank);
        let others: Vec<_> = parts.iter().collect();
        let mut all = others.clone();
        all.insert(others.partition_point(|part| part.rank <= own.rank), &own);

        // A project that has its own agent of this name does not run the user's, but takes on its rules.
        let project_agent = parts.iter().rfind(|part| {
            !own.is_in_project
                && part.is_in_project
                && part.has_instructions
                && part.rank > own.rank
        });
        if let Some(project_agent) = project_agent {
            let change = self.change(&merged(&others), &merged(&all));
            let cause = format!("{title} merges it into {}", project_agent.path.display());
            change.report(export, &cause, " for the project's agent of that name");
            all.retain(|part| !part.is_in_project);
        }
        let sources: Vec<_> = all
            .iter()
            .filter(|part| part.path != path)
            .map(|part| part.path.to_string_lossy())
            .collect();
        let cause = format!("{title} merges it with {}", sources.join(", "));
        self.change(&own.permissions, &merged(&all))
            .report(export, &cause, "");
    }
}

impl Layers {
    /// The entries called `name` in the configurations.
    fn entries(&self, name: &str) -> Vec<Part<'_>> {
        let mut parts = Vec::new();
        for (rank, place) in self.places.iter().enumerate() {
            let Some(root) = &place.configuration else {
                continue;
            };
            // The entries under the legacy key are merged after everything else.
            for (key, rank) in [("agents", rank), ("agent", rank), ("mode", usize::MAX)] {
                parts.extend(root[key].get(name).map(|entry| Part {
                    path: &place.path,
                    rank,
                    is_in_project: place.is_in_project,
                    has_instructions: entry.get("prompt").is_some(),
                    permissions: RuleMap::of(entry),
                }));
            }
        }
        parts
    }

    fn markdown<'a>(&self, path: &'a Path, text: &str) -> Option<Part<'a>> {
        let holds_it =
            |place: &Place| place.configuration.is_none() && path.starts_with(&place.path);
        let rank = self.places.iter().position(holds_it)?;
        let agent = foreign::read(self.tool, "agent.md", text).pop()?.ok()?;
        let header: Value = agent
            .fields
            .into_iter()
            .map(|field| (field.key, field.value))
            .collect();
        Some(Part {
            path,
            rank,
            is_in_project: self.places[rank].is_in_project,
            has_instructions: true,
            permissions: RuleMap::of(&header),
        })
    }

    fn change(&self, before: &RuleMap, after: &RuleMap) -> Change {
        let mut shared = RuleMap::default();
        for root in self
            .places
            .iter()
            .filter_map(|it| it.configuration.as_ref())
        {
            shared.merge(&RuleMap::of(root));
        }
        let in_words = |excess| match excess {
            Excess::Offered(what) => what,
            Excess::Unasked => NO_APPROVAL.to_owned(),
        };
        let excess = |wide: &RuleMap, narrow| {
            let found = wide.excess_over(narrow, &shared);
            found.into_iter().map(in_words).collect()
        };
        Change {
            gained: excess(after, before),
            lost: excess(before, after),
        }
    }
}

impl Place {
    /// `None` when the text does not parse, since the tool then takes nothing from it.
    fn configuration(text: &str, path: PathBuf, is_in_project: bool) -> Option<Self> {
        let root = parse_json(text)?;
        Some(Self {
            path,
            is_in_project,
            configuration: Some(root),
        })
    }

    fn agent_folders(parent: &Path, is_in_project: bool) -> [Self; 4] {
        AGENT_FOLDERS.map(|name| Self {
            path: parent.join(name),
            is_in_project,
            configuration: None,
        })
    }
}

fn merged(parts: &[&Part<'_>]) -> RuleMap {
    let mut permissions = RuleMap::default();
    for part in parts {
        permissions.merge(&part.permissions);
    }
    permissions
}

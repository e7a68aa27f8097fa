//! What an export becomes in OpenCode, which merges every definition of one name instead of choosing one.

use std::path::{Path, PathBuf};

use jsonc_parser::ParseOptions;
use serde_json::Value;

use super::Export;
use super::merge::Change;
use crate::convert::gain::NO_APPROVAL;
use crate::foreign;
use crate::foreign::permission::merged::{Excess, Permissions};
use crate::format::Tool;

const CONFIGURATIONS: [&str; 2] = ["opencode.json", "opencode.jsonc"];
const AGENT_FOLDERS: [&str; 4] = ["agent", "agents", "mode", "modes"];
const CONTENT_VARIABLE: &str = "OPENCODE_CONFIG_CONTENT";
const MANAGED_FOLDER: &str = if cfg!(windows) {
    r"C:\ProgramData\opencode"
} else if cfg!(target_os = "macos") {
    "/Library/Application Support/opencode"
} else {
    "/etc/opencode"
};

/// The folders from which OpenCode's places follow.
pub struct Folders<'a> {
    pub project: &'a Path,
    /// Usually `~/.config/opencode`.
    pub global: &'a Path,
    pub home: &'a Path,
}

/// The places that OpenCode takes agents from, in the order in which it merges them.
pub struct Places(Vec<Place>);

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
    permissions: Permissions,
}

impl Places {
    /// `read_file` gives a file's text if it exists, and `variable` the value of an environment variable.
    pub fn new(
        folders: &Folders<'_>,
        read_file: impl Fn(&Path) -> Option<String>,
        variable: impl Fn(&str) -> Option<String>,
    ) -> Self {
        let file = |path: PathBuf, is_in_project| {
            Place::configuration(&read_file(&path)?, path, is_in_project)
        };
        let files_in = |folder: &Path, is_in_project| {
            let files = CONFIGURATIONS.map(|name| file(folder.join(name), is_in_project));
            files.into_iter().flatten()
        };

        let mut places = Vec::from_iter(file(folders.global.join("config.json"), false));
        places.extend(files_in(folders.global, false));
        places.extend(variable("OPENCODE_CONFIG").and_then(|path| file(path.into(), false)));
        places.extend(files_in(folders.project, true));
        places.extend(Place::agent_folders(folders.global, false));
        let mut later_folders = vec![
            (folders.project.join(".opencode"), true),
            (folders.home.join(".opencode"), false),
        ];
        later_folders.extend(variable("OPENCODE_CONFIG_DIR").map(|path| (path.into(), false)));
        for (folder, is_in_project) in later_folders {
            places.extend(files_in(&folder, is_in_project));
            places.extend(Place::agent_folders(&folder, is_in_project));
        }
        let content = variable(CONTENT_VARIABLE);
        places.extend(
            content.and_then(|text| Place::configuration(&text, CONTENT_VARIABLE.into(), false)),
        );
        places.extend(files_in(Path::new(MANAGED_FOLDER), false));
        Self(places)
    }

    /// Adds to `export` what is gained and lost once it lies at `path` and is merged with its namesakes.
    /// `namesakes` are the other Markdown agents called `name`, with their text.
    pub fn account_for_merge(
        &self,
        export: &mut Export,
        name: &str,
        path: &Path,
        namesakes: &[(&Path, String)],
    ) {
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
            let cause = format!("OpenCode merges it into {}", project_agent.path.display());
            change.report(export, &cause, " for the project's agent of that name");
            all.retain(|part| !part.is_in_project);
        }
        let sources: Vec<_> = all
            .iter()
            .filter(|part| part.path != path)
            .map(|part| part.path.to_string_lossy())
            .collect();
        let cause = format!("OpenCode merges it with {}", sources.join(", "));
        self.change(&own.permissions, &merged(&all))
            .report(export, &cause, "");
    }

    /// The entries called `name` in the configurations.
    fn entries(&self, name: &str) -> Vec<Part<'_>> {
        let mut parts = Vec::new();
        for (rank, place) in self.0.iter().enumerate() {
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
                    permissions: Permissions::of(entry),
                }));
            }
        }
        parts
    }

    fn markdown<'a>(&self, path: &'a Path, text: &str) -> Option<Part<'a>> {
        let holds_it =
            |place: &Place| place.configuration.is_none() && path.starts_with(&place.path);
        let rank = self.0.iter().position(holds_it)?;
        let agent = foreign::read(Tool::Opencode, "agent.md", text)
            .pop()?
            .ok()?;
        let header: Value = agent
            .fields
            .into_iter()
            .map(|field| (field.key, field.value))
            .collect();
        Some(Part {
            path,
            rank,
            is_in_project: self.0[rank].is_in_project,
            has_instructions: true,
            permissions: Permissions::of(&header),
        })
    }

    fn change(&self, before: &Permissions, after: &Permissions) -> Change {
        let mut shared = Permissions::default();
        for root in self.0.iter().filter_map(|it| it.configuration.as_ref()) {
            shared.merge(&Permissions::of(root));
        }
        let in_words = |excess| match excess {
            Excess::Offered(what) => what,
            Excess::Unasked => NO_APPROVAL.to_owned(),
        };
        let excess = |wide: &Permissions, narrow| {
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
    /// `None` when the text does not parse, since OpenCode then takes nothing from it.
    fn configuration(text: &str, path: PathBuf, is_in_project: bool) -> Option<Self> {
        let root: Value =
            jsonc_parser::parse_to_serde_value(text, &ParseOptions::default()).ok()?;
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

fn merged(parts: &[&Part<'_>]) -> Permissions {
    let mut permissions = Permissions::default();
    for part in parts {
        permissions.merge(&part.permissions);
    }
    permissions
}

//! An adapter for tools with a layered configuration.
//!
//! Such a tool takes agents from Markdown files and from JSON configurations, in several folders, and
//! merges all those of one name. An agent's tools are set by ordered [rules](crate::foreign::rules).

mod configuration;
mod lint;
mod loading;
mod merge;
mod overrides;
mod parts;
mod switch;
mod usage;
mod write;

use std::path::{Path, PathBuf};

use serde_json::Value;

pub use self::loading::LOAD_RULES;
use super::loading::LoadRules;
use super::{Adapter, Behavior, CommandPatterns, Files, Profile, ReadFile};
use crate::agent::Limit;
use crate::convert::export::{Merge, Writer};
use crate::diagnostic::Diagnostic;
use crate::discovery::{self, Layout, Places};
use crate::foreign::lint::Lint;
use crate::foreign::settings::Override;
use crate::foreign::vocabulary::{Meaning, Models, Vocabulary};
use crate::foreign::{Field, Parsed, ParsedAgent, limits, markdown, rules};
use crate::format::{Scope, Tool};
use crate::switch::Switch;
use crate::usage::RecordFolder;
use crate::yaml;

/// One such tool.
pub struct Layered {
    pub profile: Profile,
    pub load_rules: LoadRules,
    /// Its folder below `~/.config`, and below the system's folder of managed settings.
    pub folder_name: &'static str,
    /// Its folders in a project's root and at home, in the order in which it merges them.
    pub dot_folders: &'static [&'static str],
    /// Every configuration file that it reads in a folder, in the order in which it merges them.
    pub merged_configurations: &'static [&'static str],
    /// Names one more configuration. With `_DIR` it names a folder, and with `_CONTENT` it holds one.
    pub variable: &'static str,
    /// The address of its configuration's JSON Schema.
    pub schema: &'static str,
}

pub const FILES: Files = Files {
    agent_folders: &["agents", "agent", "modes", "mode"],
    entries_are: Some("under \"agent\""),
    importable_extensions: &["md", "json", "jsonc"],
    context_files: &[&["AGENTS.md", "CLAUDE.md"]],
    ..Files::MARKDOWN
};

pub const VOCABULARY: Vocabulary = Vocabulary {
    keys: &[
        ("name", Meaning::Name),
        ("description", Meaning::Description),
        ("prompt", Meaning::Instructions),
        ("system", Meaning::Instructions),
        ("permission", Meaning::Permission),
        ("tools", Meaning::ToolSwitches),
        ("model", Meaning::Model),
        ("variant", Meaning::Effort),
        ("reasoningEffort", Meaning::Effort),
        ("temperature", Meaning::Temperature),
        ("top_p", Meaning::Other),
        ("hidden", Meaning::Other),
        ("steps", Meaning::TurnBudget),
        ("maxSteps", Meaning::TurnBudget),
        ("mode", Meaning::Mode),
        ("disable", Meaning::Guard),
        ("disabled", Meaning::Guard),
    ],
    tools: rules::TOOLS,
    ignores_case: true,
    // `server_tool` cannot be taken apart again, and `git_*` also matches a server called `git_hub`.
    mcp: None,
    models: Models::Qualified,
    efforts: &["none", "minimal", "low", "medium", "high", "xhigh", "max"],
    ..Vocabulary::EMPTY
};

pub const BEHAVIOR: Behavior = Behavior {
    loads_bare_files: true,
    loads_broken_files: true,
    tolerated_errors: &[
        yaml::DUPLICATE_KEY.id,
        yaml::YAML_SYNTAX.id,
        yaml::YAML_TAG.id,
    ],
    needs_fence_first: true,
    has_extension_tools: true,
    command_patterns: CommandPatterns::Enforced,
    ..Behavior::USUAL
};

impl Layered {
    /// The folder of agents that `file` lies below, if that is inside one of this tool's folders.
    fn agent_folder<'a>(&self, file: &'a Path) -> Option<&'a Path> {
        let names = [self.dot_folders, &[self.folder_name]].concat();
        discovery::enclosing_agent_folder(&self.profile.files, &names, file)
    }

    /// The folders whose files are merged with `file`: a project's root and its dot folders.
    fn folders_around(&self, file: &Path) -> Vec<PathBuf> {
        let inside = if self.is_configuration(file) {
            Some(file)
        } else {
            self.agent_folder(file)
        };
        let Some(folder) = inside.and_then(Path::parent) else {
            return Vec::new();
        };
        let is_dot_folder = self.dot_folders.iter().any(|name| folder.ends_with(name));
        let root = folder.parent().filter(|_| is_dot_folder).unwrap_or(folder);
        let dot_folders = self.dot_folders.iter().map(|name| root.join(name));
        let others = dot_folders
            .chain([root.to_owned()])
            .filter(|it| it != folder);
        [folder.to_owned()].into_iter().chain(others).collect()
    }

    fn extra_folder(&self, places: &dyn Places) -> Option<PathBuf> {
        places.path_variable(&format!("{}_DIR", self.variable))
    }
}

impl Adapter for Layered {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn switch(&self) -> Option<&dyn Switch> {
        Some(self)
    }

    fn user_folder(&self, places: &dyn Places) -> PathBuf {
        let base = places.path_variable("XDG_CONFIG_HOME");
        base.unwrap_or_else(|| places.home().join(".config"))
            .join(self.folder_name)
    }

    fn records(&self, places: &dyn Places) -> Vec<RecordFolder> {
        self.record_folders(places)
    }

    fn roots(&self, folder: &Path, scope: Scope, places: &dyn Places) -> Vec<(PathBuf, Layout)> {
        let files = &self.profile.files;
        let mut roots = Vec::new();
        let mut folders = Vec::new();
        if scope.is_in_project() {
            roots.extend(discovery::configuration_roots(files, places.project()));
            folders.extend(
                self.dot_folders
                    .iter()
                    .map(|name| places.project().join(name)),
            );
        } else {
            let extra_file = places.path_variable(self.variable);
            roots.extend(extra_file.map(|file| (file, Layout::Configuration)));
            folders.push(folder.to_owned());
            folders.extend(self.dot_folders.iter().map(|name| places.home().join(name)));
            folders.extend(self.extra_folder(places));
        }
        for folder in &folders {
            roots.extend(discovery::agent_roots(files, folder));
            roots.extend(discovery::configuration_roots(files, folder));
        }
        roots
    }

    fn parse<'a>(&self, tool: Tool, path: &str, text: &'a str) -> Vec<Parsed<'a>> {
        if self.is_configuration(Path::new(path)) {
            configuration::parse(tool, path, text)
        } else {
            markdown::parse(tool, path, text)
        }
    }

    /// Without a declared name, an agent is called by its whole path below the agents folder.
    fn agent_name(&self, path: &str, declared: Option<&str>) -> String {
        let of_path = || path.strip_suffix(".md").unwrap_or(path).replace('\\', "/");
        declared.map_or_else(of_path, str::to_owned)
    }

    fn relative_path<'a>(&self, file: &'a Path) -> &'a Path {
        let folder = self.agent_folder(file).or(file.parent());
        folder
            .and_then(|folder| file.strip_prefix(folder).ok())
            .unwrap_or(file)
    }

    fn is_configuration(&self, file: &Path) -> bool {
        let extension = file.extension().unwrap_or_default();
        extension.eq_ignore_ascii_case("json") || extension.eq_ignore_ascii_case("jsonc")
    }

    /// `tools` and `permission` form one list of rules, which is put down to `permission` when both are there.
    fn limits(&self, agent: &ParsedAgent<'_>, field: &Field) -> Vec<(Limit, bool)> {
        let value = &field.value;
        let value_of = |meaning| agent.read_field(meaning).map(|field| &field.value);
        match field.meaning {
            Meaning::Permission if field.is_read => {
                rules::limits(value_of(Meaning::ToolSwitches), Some(value))
                    .unwrap_or_else(limits::unclear)
            }
            // A list, as other tools write it, says what was meant though this tool refuses it.
            Meaning::ToolSwitches if !value.is_object() => {
                limits::unenforced(limits::allowlist(agent, field))
            }
            Meaning::ToolSwitches if value_of(Meaning::Permission).is_some() => Vec::new(),
            Meaning::ToolSwitches => {
                rules::limits(Some(value), None).unwrap_or_else(limits::unclear)
            }
            // A subagent loses the tool that starts others, unless a rule names it.
            Meaning::Mode if value == "subagent" => {
                let mut maps = [Meaning::Permission, Meaning::ToolSwitches]
                    .into_iter()
                    .filter_map(value_of);
                let names_task = maps.any(|map| map.get("task").is_some());
                limits::enforced((!names_task).then_some(Limit::NoSpawning))
            }
            _ => limits::usual(agent, field),
        }
    }

    fn check_field(&self, lint: &mut Lint<'_, '_>, field: &Field) {
        lint::check_field(lint, field);
    }

    fn report_unenforced(&self, lint: &mut Lint<'_, '_>, field: &Field) {
        // Rules that undo each other are reported one by one.
        if !lint::holds_rules(field) {
            lint.unenforced_field(
                field,
                "write rules under `permission`, beginning with `\"*\": deny`",
            );
        }
    }

    fn includes(&self, agent: &ParsedAgent<'_>) -> Vec<String> {
        configuration::prompt_files(agent)
    }

    fn include(&self, agent: &mut ParsedAgent<'_>, texts: &[&str]) -> Result<(), Box<Diagnostic>> {
        configuration::expand_prompt(agent, texts);
        Ok(())
    }

    fn settings_files(&self, file: &Path) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for folder in self.folders_around(file) {
            files.extend(
                self.merged_configurations
                    .iter()
                    .map(|name| folder.join(name)),
            );
        }
        if self.is_configuration(file) && !files.iter().any(|it| it == file) {
            files.push(file.to_owned());
        }
        files
    }

    fn overrides(
        &self,
        agent: &ParsedAgent<'_>,
        settings: &Value,
        is_own_file: bool,
    ) -> Vec<Override> {
        overrides::of_configuration(agent, settings, is_own_file)
    }

    fn namesake_files(&self, agent: &ParsedAgent<'_>, file: &Path) -> Vec<PathBuf> {
        let Some(name) = overrides::namesake_file(agent) else {
            return Vec::new();
        };
        let mut files = Vec::new();
        for folder in self.folders_around(file) {
            files.extend(
                FILES
                    .agent_folders
                    .iter()
                    .map(|agents| folder.join(agents).join(&name)),
            );
        }
        files
    }

    fn namesake_overrides(&self, agent: &ParsedAgent<'_>, text: &str) -> Vec<Override> {
        overrides::of_namesake(agent, text)
    }

    fn can_declare_name(&self, _name: &str) -> bool {
        false
    }

    fn write_authority(&self, writer: &mut Writer<'_>) {
        write::authority(writer);
    }

    fn merge(&self, tool: Tool, places: &dyn Places, read: ReadFile<'_>) -> Option<Box<dyn Merge>> {
        Some(Box::new(merge::Layers::new(self, tool, places, read)))
    }
}

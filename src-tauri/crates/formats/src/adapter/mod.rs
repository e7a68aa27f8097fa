//! The trait behind which each tool's knowledge sits, and the parts that adapters share.

pub mod layered;
pub mod loading;
mod profile;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

pub use self::loading::Loading;
pub use self::profile::{Behavior, Children, CommandPatterns, Files, Profile};
use crate::agent::Limit;
use crate::convert::export::{Merge, Writer, yaml_file};
use crate::diagnostic::Diagnostic;
use crate::discovery::{self, Layout, Places};
use crate::foreign::lint::Lint;
use crate::foreign::markdown::{self, Header, Mapping};
use crate::foreign::settings::Override;
use crate::foreign::vocabulary::Meaning;
use crate::foreign::{self, Field, Parsed, ParsedAgent, limits};
use crate::format::{Scope, Tool};
use crate::repair::Repair;
use crate::switch::Switch;
use crate::usage::RecordFolder;

/// Gives the text of a file, if it exists and can be read.
pub type ReadFile<'a> = &'a dyn Fn(&Path) -> Option<String>;

/// Everything that Rolecall knows about one agent tool. It is handed paths and text, and touches no disk.
///
/// Only the first two methods are required. The defaults suit a tool whose agents are Markdown files
/// with a list of tools in their frontmatter.
pub trait Adapter: Loading + Sync {
    fn profile(&self) -> &Profile;

    // Finding files.

    /// The folder that holds the user's configuration and agents.
    fn user_folder(&self, places: &dyn Places) -> PathBuf;

    /// Each folder and file that the tool takes agents from. `folder` is its folder in `scope`.
    fn roots(&self, folder: &Path, _scope: Scope, _places: &dyn Places) -> Vec<(PathBuf, Layout)> {
        let files = &self.profile().files;
        let configurations = discovery::configuration_roots(files, folder);
        configurations
            .chain(discovery::agent_roots(files, folder))
            .collect()
    }

    // Switching.

    /// How an agent is kept from the model in one project. `None` if the tool has no way.
    fn switch(&self) -> Option<&dyn Switch> {
        None
    }

    // Reading.

    /// Each agent in a file. `path` lies below the agents folder, or is a configuration's name.
    fn parse<'a>(&self, tool: Tool, path: &str, text: &'a str) -> Vec<Parsed<'a>> {
        markdown::parse(tool, path, text)
    }

    /// The fields of each agent in a Markdown file's frontmatter.
    fn parse_header(&self, header: &Header<'_>) -> Result<Vec<Mapping>, Box<Diagnostic>> {
        Ok(vec![header.mapping()?])
    }

    /// Whether the tool reads a header with this entry, which is not valid YAML but which Rolecall repairs.
    fn tolerates(&self, _entry: &str, _repair: &Repair) -> bool {
        true
    }

    /// What the tool calls the agent of a Markdown file, whose header may have `declared` a name.
    fn agent_name(&self, path: &str, declared: Option<&str>) -> String {
        declared.unwrap_or(foreign::file_stem(path)).to_owned()
    }

    /// The part of `file` that [`parse`](Self::parse) wants as its path.
    fn relative_path<'a>(&self, file: &'a Path) -> &'a Path {
        file.file_name().map_or(file, Path::new)
    }

    /// Whether `file` holds its agents as named entries.
    fn is_configuration(&self, _file: &Path) -> bool {
        false
    }

    /// A description as the tool shows it.
    fn read_description<'a>(&self, written: &'a str) -> Cow<'a, str> {
        written.into()
    }

    /// Whether a model is named as only this tool, or few others, would name it.
    fn is_own_model(&self, written: &str) -> bool {
        let vocabulary = &self.profile().vocabulary;
        match vocabulary.aliases {
            [] => vocabulary.models.is_qualified() && written.contains('/'),
            aliases => {
                let is_of_family = |(_, family): &(&str, &str)| {
                    written.split('-').next() == family.split('-').next()
                };
                written == "inherit"
                    || vocabulary.alias(written).is_some()
                    || aliases.iter().any(is_of_family)
            }
        }
    }

    /// Whether a description is written as this tool writes those that it generates.
    fn is_own_description(&self, _written: &str) -> bool {
        false
    }

    // Authority.

    /// What `field` restricts, each with whether the tool enforces it.
    fn limits(&self, agent: &ParsedAgent<'_>, field: &Field) -> Vec<(Limit, bool)> {
        limits::usual(agent, field)
    }

    /// The tools that an agent gets besides those on its list, in the tool's own names.
    fn unlisted_tools(&self, _agent: &ParsedAgent<'_>) -> &'static [&'static str] {
        &[]
    }

    // Validating.

    /// Reports what the tool would refuse about the agent as a whole.
    fn check(&self, _lint: &mut Lint<'_, '_>) {}

    /// Reports what the tool would refuse or ignore in one field.
    fn check_field(&self, _lint: &mut Lint<'_, '_>, _field: &Field) {}

    /// The paths, below the tool's folder or the agent's, of which any may provide the skill called `name`.
    fn skill_places(&self, _name: &str) -> Vec<String> {
        Vec::new()
    }

    /// Reports that the tool does not apply a limit that `field` states.
    fn report_unenforced(&self, lint: &mut Lint<'_, '_>, field: &Field) {
        lint.unenforced_field(field, &lint.usual_hint(field));
    }

    // Importing an agent that is spread over several files.

    /// The files that `agent` names as part of itself, relative to its own.
    fn includes(&self, _agent: &ParsedAgent<'_>) -> Vec<String> {
        Vec::new()
    }

    /// Completes `agent` from the text of each file that [`includes`](Self::includes) named.
    fn include(
        &self,
        _agent: &mut ParsedAgent<'_>,
        _texts: &[&str],
    ) -> Result<(), Box<Diagnostic>> {
        Ok(())
    }

    /// The settings, in JSON, that may restrict the agents of `file`. They need not exist.
    fn settings_files(&self, _file: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// What `settings` restrict of `agent`. `is_own_file` says that the agent was read from them.
    fn overrides(
        &self,
        _agent: &ParsedAgent<'_>,
        _settings: &Value,
        _is_own_file: bool,
    ) -> Vec<Override> {
        Vec::new()
    }

    /// The agent files that the tool merges with `agent`, which was read from `file`. They need not exist.
    fn namesake_files(&self, _agent: &ParsedAgent<'_>, _file: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// What the text of one of the [`namesake_files`](Self::namesake_files) restricts of `agent`.
    fn namesake_overrides(&self, _agent: &ParsedAgent<'_>, _text: &str) -> Vec<Override> {
        Vec::new()
    }

    // Counting calls.

    /// Where the tool keeps its records of sessions. Without any, its use of agents is unknown.
    fn records(&self, _places: &dyn Places) -> Vec<RecordFolder> {
        Vec::new()
    }

    // Exporting.

    /// What the tool can call an agent whose name is already portable. `None` when it would refuse it.
    fn export_name(&self, portable: String) -> Option<String> {
        Some(portable)
    }

    /// False when the file's name has to say it.
    fn can_declare_name(&self, _name: &str) -> bool {
        true
    }

    /// Writes the closest restriction that the tool has, and records whatever the agent gains.
    fn write_authority(&self, writer: &mut Writer<'_>) {
        writer.write_tool_list("names translated");
    }

    /// A one-line description that the tool would misread, rewritten, with the reason.
    fn escape_description(&self, _line: &str) -> Option<(String, &'static str)> {
        None
    }

    /// Instructions that the tool would expand or refuse, rewritten, with what was done.
    fn escape_instructions(&self, _text: &str) -> Option<(String, String)> {
        None
    }

    /// Writes one of the vocabulary's efforts, after the model. Returns the key that holds it.
    fn write_effort(&self, writer: &mut Writer<'_>, effort: &str) -> Option<&'static str> {
        writer.set_by_meaning(Meaning::Effort, effort)
    }

    /// The key that holds the instructions, where they are not the file's body.
    fn instructions_key(&self) -> Option<&'static str> {
        None
    }

    /// The text of an exported file.
    fn render(&self, header: Map<String, Value>, instructions: &str) -> String {
        yaml_file::render(&header, instructions)
    }

    /// The other files that the tool would merge into an export.
    fn merge(
        &self,
        _tool: Tool,
        _places: &dyn Places,
        _read: ReadFile<'_>,
    ) -> Option<Box<dyn Merge>> {
        None
    }
}

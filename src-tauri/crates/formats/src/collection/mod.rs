//! Which files of a repository are agents, whatever its layout.
//!
//! [`discovery::require_agent`] judges one file. This adds what only the whole repository shows: its manifests, the
//! folders of its skills, where it keeps most of its agents, and whose format most of them have.
//!
//! A manifest can settle a file, but none is needed, and an agent that it forgets to list is still found.

mod manifest;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use self::manifest::Listed;
pub use self::manifest::is_manifest;
use crate::discovery::{self, NotAnAgent};
use crate::format::{Format, Tool};
use crate::frontmatter;

const AGENT_FOLDERS: [&str; 4] = ["agents", "agent", "subagents", "sub-agents"];
/// Nothing below these is meant for use, not even a folder of agents.
const SAMPLE_FOLDERS: [&str; 7] = [
    "templates",
    "template",
    "examples",
    "example",
    "fixtures",
    "testdata",
    "node_modules",
];
/// These usually hold prose, but can also be a topic that agents are filed under.
const PROSE_FOLDERS: [&str; 5] = ["docs", "doc", "guides", "tests", "test"];
/// Its children are named freely, so `plugins/docs` says nothing about what it holds.
const PLUGINS_FOLDER: &str = "plugins";

/// Keys that prose has no use for.
const AGENT_KEYS: [&str; 4] = ["tools", "model", "mode", "permission"];

#[derive(Debug, Clone, Copy)]
pub struct RepositoryFile<'a> {
    /// From the top of the repository, with `/` between its parts.
    pub path: &'a str,
    pub text: &'a str,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    Agent(Format),
    /// It could be taken for an agent, so a person is told why it is not one.
    Skipped(String),
    /// Nobody would take it for an agent.
    Other,
}

/// What a file's path says about it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Place {
    /// In a folder of agents, named like one, or listed as one by a manifest.
    Agents,
    Unknown,
    Prose,
    Sample,
    Other,
}

/// What is known of a repository as a whole.
#[derive(Default)]
pub struct Layout {
    skill_folders: HashSet<String>,
    listed_agents: HashSet<String>,
    listed_others: HashSet<String>,
    /// Whether nearly all its agents lie in folders for them, so that other folders are for other things.
    has_agent_folders: bool,
    usual_tool: Option<Tool>,
}

impl Layout {
    pub fn of<'a>(paths: impl Iterator<Item = &'a str>) -> Self {
        let skill_folders = paths.filter_map(|path| path.strip_suffix("/SKILL.md"));
        Self {
            skill_folders: skill_folders.map(Into::into).collect(),
            ..Self::default()
        }
    }

    /// Whether the file is worth reading.
    pub fn may_be_agent(&self, path: &str) -> bool {
        let extension = file_name(path)
            .rsplit_once('.')
            .map_or("", |(_, extension)| extension);
        let is_read = |tool: Tool| {
            let files = &tool.profile().files;
            files.extensions.contains(&extension)
                && !tool.adapter().is_configuration(Path::new(path))
        };
        let is_readme = file_name(path).starts_with("README.");
        Tool::all().any(is_read) && !is_readme && self.place(path) != Place::Other
    }

    /// Takes in the manifests among `files`. Returns the plugins that they place in other repositories.
    pub fn read_manifests(&mut self, files: &[RepositoryFile<'_>]) -> Vec<String> {
        let mut listed = Listed::default();
        for file in files.iter().filter(|file| is_manifest(file.path)) {
            listed.add(file);
        }
        self.listed_agents.extend(listed.agents);
        self.listed_others.extend(listed.others);
        listed.elsewhere.sort();
        listed.elsewhere.dedup();
        listed.elsewhere
    }

    /// Learns the repository's habits from its agents. Call it after the manifests are read.
    pub fn survey(&mut self, files: &[RepositoryFile<'_>]) {
        /// Enough to find the usual format, at a cost that does not grow with the repository.
        const SAMPLE_SIZE: usize = 32;

        let agents: Vec<_> = files
            .iter()
            .filter_map(|file| Some((file, self.admit(file).ok()?)))
            .collect();
        let in_agent_folders = agents
            .iter()
            .filter(|(_, place)| *place == Place::Agents)
            .count();
        self.has_agent_folders = in_agent_folders * 10 >= agents.len() * 9;

        let unmarked = agents
            .iter()
            .filter(|(file, _)| discovery::format_of_path(Path::new(file.path)).is_none());
        let mut votes = BTreeMap::<Format, usize>::new();
        for (file, _) in unmarked.step_by(agents.len() / SAMPLE_SIZE + 1) {
            // A file with only a name and a description could be anyone's, so it counts only among its like.
            let weight = if has_agent_keys(file) { SAMPLE_SIZE } else { 1 };
            *votes.entry(discovery::guess_format(file.text)).or_default() += weight;
        }
        let winner = votes.into_iter().rev().max_by_key(|&(_, count)| count);
        self.usual_tool = winner.and_then(|(format, _)| format.tool());
    }

    pub fn judge(&self, file: &RepositoryFile<'_>) -> Verdict {
        if let Err(verdict) = self.admit(file) {
            return verdict;
        }
        let of_path = discovery::format_of_path(Path::new(file.path));
        Verdict::Agent(
            of_path
                .unwrap_or_else(|| discovery::guess_format_preferring(self.usual_tool, file.text)),
        )
    }

    /// The place of an agent, or the verdict on any other file.
    fn admit(&self, file: &RepositoryFile<'_>) -> Result<Place, Verdict> {
        if !self.may_be_agent(file.path) {
            return Err(Verdict::Other);
        }
        let place = self.place(file.path);
        let path = match self.listed_agents.contains(file.path) {
            true => Path::new(AGENT_FOLDERS[0]).join(file_name(file.path)),
            false => file.path.into(),
        };
        match discovery::require_agent(&path, file.text) {
            Ok(()) => {}
            Err(reason @ NotAnAgent::NoFrontmatter)
                if place == Place::Agents && !is_capitalized(file.path) =>
            {
                return Err(Verdict::Skipped(reason.to_string()));
            }
            Err(_) => return Err(Verdict::Other),
        }
        let reason = match place {
            Place::Sample => "it is a template or an example",
            Place::Prose if !has_agent_keys(file) => {
                "it lies among documents, and names no tools or model"
            }
            Place::Unknown if self.has_agent_folders && !has_agent_keys(file) => {
                "it lies outside the repository's folders of agents, and names no tools or model"
            }
            _ => return Ok(place),
        };
        Err(Verdict::Skipped(reason.to_owned()))
    }

    fn place(&self, path: &str) -> Place {
        if self.listed_agents.contains(path) {
            return Place::Agents;
        }
        let places: Vec<Place> = folders_above(path)
            .map(|folder| self.place_of_folder(folder))
            .collect();
        let nearest = places
            .iter()
            .find(|place| matches!(place, Place::Agents | Place::Other));
        let is_in_skill = folders_above(path).any(|folder| self.skill_folders.contains(folder));
        match nearest {
            _ if is_in_skill || self.listed_others.contains(path) => Place::Other,
            Some(Place::Other) => Place::Other,
            // A topic below a folder of agents may have any name but that of a sample.
            _ if places.contains(&Place::Sample) => Place::Sample,
            Some(_) => Place::Agents,
            None if is_named_as_agent(path) => Place::Agents,
            None if places.contains(&Place::Prose) => Place::Prose,
            None => Place::Unknown,
        }
    }

    fn place_of_folder(&self, folder: &str) -> Place {
        let name = file_name(folder).to_lowercase();
        let name = name.trim_start_matches(['.', '_']);
        let is_plugin = folders_above(folder)
            .next()
            .is_some_and(|it| file_name(it) == PLUGINS_FOLDER);
        match name {
            _ if self.listed_agents.contains(folder) || AGENT_FOLDERS.contains(&name) => {
                Place::Agents
            }
            _ if is_plugin => Place::Unknown,
            _ if self.listed_others.contains(folder) => Place::Other,
            _ if SAMPLE_FOLDERS.contains(&name) => Place::Sample,
            _ if PROSE_FOLDERS.contains(&name) => Place::Prose,
            _ => Place::Unknown,
        }
    }
}

pub fn is_license(path: &str) -> bool {
    let stem = path
        .strip_suffix(".md")
        .or(path.strip_suffix(".txt"))
        .unwrap_or(path);
    ["license", "licence", "copying"]
        .iter()
        .any(|name| stem.eq_ignore_ascii_case(name))
}

/// The first line of a licence, such as `MIT License`, or where to look if that is no title.
pub fn license_title(file: &RepositoryFile<'_>) -> String {
    const MAX_TITLE_BYTES: usize = 60;

    let mut lines = file
        .text
        .lines()
        .map(|line| line.trim_matches(['#', ' ', '\t', '\r']));
    let is_title = |line: &&str| line.len() <= MAX_TITLE_BYTES && !line.starts_with("Copyright");
    let title = lines.find(|line| !line.is_empty()).filter(is_title);
    title.map_or_else(|| format!("see {}", file.path), Into::into)
}

/// Such as `reviewer.agent.md`, or a TOML file, which is an agent only if it has instructions.
fn is_named_as_agent(path: &str) -> bool {
    let mut endings = Tool::all().flat_map(|tool| tool.profile().files.name_endings);
    endings.any(|ending| path.ends_with(ending))
}

/// Such as `AGENTS.md` or `CLAUDE.md`, which is how documents are named.
fn is_capitalized(path: &str) -> bool {
    let first_word = file_name(path).split('.').next().unwrap_or_default();
    !first_word.contains(char::is_lowercase)
}

fn has_agent_keys(file: &RepositoryFile<'_>) -> bool {
    let header = frontmatter::split(file.text).map_or("", |parts| &file.text[parts.header]);
    let mut keys = header
        .lines()
        .filter_map(|line| Some(line.split_once(':')?.0));
    keys.any(|key| AGENT_KEYS.contains(&key))
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folders that hold `path`, the nearest first. The top of the repository is not one.
fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..at])
}

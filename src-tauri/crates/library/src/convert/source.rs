//! Reads a source file and converts the agents in it. Import, refresh and `TOOL:NAME` all come through here.

use std::path::{Component, Path, PathBuf};

use rolecall_formats::convert::import::{self, Draft};
use rolecall_formats::definition::SourceTool;
use rolecall_formats::foreign::dialect::Meaning;
use rolecall_formats::foreign::{self, Agent, Origin};
use rolecall_formats::format::{Scope, Tool};
use rolecall_formats::native::{self, Dialect};
use rolecall_formats::source::{self, MAX_FILE_BYTES};
use rolecall_formats::summary::Summary;

use super::Reach;
use super::detect::{tool_of_path, tool_of_text};
use super::files::{described, errors, read_text};
use crate::{Error, Project, Result, disk};

/// A file to import from. OpenWaggle's files count as Pi's.
pub(super) struct SourceFile {
    /// With links resolved.
    pub path: PathBuf,
    pub tool: Tool,
    text: String,
}

/// One agent of a source file.
pub(super) struct Candidate {
    /// What its own tool calls it.
    pub name: String,
    pub origin: Origin,
    /// False for notes and other files that a folder import leaves out.
    pub is_definition: bool,
    /// v1 is not converted, so what the catalog lacks is the author's to fix rather than ours to drop.
    pub is_v1: bool,
    pub reach: Option<Reach>,
    /// The other files that it was read from, with their text.
    pub included: Vec<(PathBuf, String)>,
    pub draft: Result<Draft, Vec<String>>,
}

impl SourceFile {
    /// Without a `tool`, the path says whose file it is, or else the text does.
    pub fn open(path: &Path, tool: Option<Tool>) -> Result<Self> {
        let real = dunce::canonicalize(path).map_err(|cause| Error::io("read", path, &cause))?;
        let text = read_text(&real)?;
        let tool = tool.or_else(|| tool_of_path(path)).or_else(|| tool_of_path(&real));
        Ok(Self { tool: tool.unwrap_or_else(|| tool_of_text(&text)), path: real, text })
    }

    /// Converts each agent in the file, or only the entry of a configuration that is called `wanted`.
    pub fn candidates(&self, wanted: Option<&str>) -> Vec<Candidate> {
        if self.tool == Tool::Pi
            && native::salvage::value(&self.text, native::openwaggle::VERSION_KEY).is_some()
        {
            return vec![self.read_v1()];
        }
        let is_wanted = |agent: &Result<Agent<'_>, Box<Summary>>| match agent {
            Ok(Agent { origin: Origin::Entry(key), .. }) => wanted.is_none_or(|wanted| wanted == key),
            Err(entry) if entry.claims_name && self.tool == Tool::Opencode && self.is_configuration() => {
                wanted.is_none_or(|wanted| wanted == entry.name)
            }
            _ => true,
        };
        let agents =
            foreign::read(self.tool, &self.name_in_its_tool(), &self.text).into_iter().filter(is_wanted);
        agents
            .map(|agent| {
                agent.map_or_else(|unread| Candidate::unreadable(*unread), |agent| self.convert(agent))
            })
            .collect()
    }

    /// Whether it is TOML or JSON rather than Markdown.
    pub fn is_configuration(&self) -> bool {
        self.path
            .extension()
            .is_some_and(|found| ["toml", "json", "jsonc"].iter().any(|it| found.eq_ignore_ascii_case(it)))
    }

    /// The digest that provenance stores, with each text passed through `respell`.
    pub fn digest(
        &self,
        candidate: &Candidate,
        stored: impl Fn(&Path) -> String,
        respell: fn(&str) -> String,
    ) -> String {
        let included = candidate.included.iter().map(|(path, text)| (path, text));
        let files: Vec<_> = [(&self.path, &self.text)]
            .into_iter()
            .chain(included)
            .map(|(path, text)| (stored(path), respell(text)))
            .collect();
        rolecall_formats::digest::of_sources(files.iter().map(|(path, text)| (path.as_str(), text.as_str())))
    }

    fn convert(&self, mut agent: Agent<'_>) -> Candidate {
        let mut included = Vec::new();
        let draft =
            self.read_included(&mut agent, &mut included).map_err(|problem| vec![problem]).map(|()| {
                let prompts =
                    included.iter().filter(|_| self.tool == Tool::Opencode).map(|(_, text)| text.as_str());
                Draft::from_agent(&agent, &prompts.collect::<Vec<_>>())
            });
        Candidate {
            reach: Some(Reach::of_agent(&agent)),
            is_definition: agent.origin != Origin::BareFile,
            is_v1: false,
            name: agent.name,
            origin: agent.origin,
            included,
            draft,
        }
    }

    fn read_included(
        &self,
        agent: &mut Agent<'_>,
        included: &mut Vec<(PathBuf, String)>,
    ) -> Result<(), String> {
        if let Some(reference) = agent.text(Meaning::RoleFile) {
            let (path, text) = self.read_beside(reference)?;
            agent
                .merge_role_file(&text)
                .map_err(|problem| format!("{}: {}", path.display(), described(&problem)))?;
            included.push((path, text));
        }
        let mut size = 0;
        for reference in import::prompt_files(agent) {
            let (path, text) = self.read_beside(reference)?;
            size += text.len();
            if size > MAX_FILE_BYTES {
                return Err(source::too_large("the prompt", MAX_FILE_BYTES).message);
            }
            included.push((path, text));
        }
        Ok(())
    }

    /// A source may come from anyone, so it can name only ordinary files in its own folder.
    fn read_beside(&self, reference: &str) -> Result<(PathBuf, String), String> {
        let folder = self.path.parent().unwrap_or(&self.path);
        let outside = || {
            format!("it includes {reference}, which is outside its own folder: copy the text into the agent")
        };
        let path = match dunce::canonicalize(folder.join(reference)) {
            _ if reference.starts_with('~') => return Err(outside()),
            Ok(path) => path,
            Err(cause) => return Err(format!("it includes {reference}, which cannot be read: {cause}")),
        };
        let below = path.strip_prefix(folder).map_err(|_| outside())?;
        let is_hidden = |part: Component<'_>| part.as_os_str().as_encoded_bytes().starts_with(b".");
        let mut parts = below.components().filter(|part| part.as_os_str() != ".opencode");
        if parts.any(is_hidden) {
            return Err(format!(
                "it includes {reference}, a hidden file that may hold secrets: copy the text into the agent"
            ));
        }
        let text = read_text(&path).map_err(|error| error.message)?;
        Ok((path, text))
    }

    fn read_v1(&self) -> Candidate {
        let reading =
            native::read(Dialect::Openwaggle, foreign::file_stem(&self.name_in_its_tool()), &self.text);
        let keys = reading.header.iter().flat_map(|header| header.as_map().unwrap_or_default());
        Candidate {
            name: reading.name,
            origin: Origin::File,
            is_definition: true,
            is_v1: true,
            reach: reading.definition.as_ref().map(Reach::of),
            included: Vec::new(),
            draft: match reading.definition {
                Some(definition) => Ok(Draft::from_v1(definition, keys.map(|entry| entry.key.as_str()))),
                None => Err(errors(&reading.diagnostics)),
            },
        }
    }

    /// OpenCode names an agent after its whole path below the agents folder.
    fn name_in_its_tool(&self) -> String {
        let is_agents_folder = |folder: &&Path| {
            ["agents", "agent"].iter().any(|name| folder.ends_with(name))
                && folder
                    .parent()
                    .is_some_and(|parent| parent.ends_with(".opencode") || parent.ends_with("opencode"))
        };
        let folder = self.path.ancestors().find(is_agents_folder).or(self.path.parent());
        slashed(folder.and_then(|folder| self.path.strip_prefix(folder).ok()).unwrap_or(&self.path))
    }
}

impl Candidate {
    fn unreadable(summary: Summary) -> Self {
        Self {
            draft: Err(errors(&summary.diagnostics)),
            name: summary.name,
            origin: Origin::File,
            is_definition: summary.claims_name,
            is_v1: false,
            reach: None,
            included: Vec::new(),
        }
    }

    /// Its key, when it is an entry of a configuration.
    pub fn entry(&self) -> Option<&str> {
        if let Origin::Entry(key) = &self.origin { Some(key) } else { None }
    }
}

impl Project {
    /// A source's path as provenance stores it: relative when teammates will have both files.
    pub(super) fn stored_path(&self, path: &Path, scope: Scope) -> String {
        match path.strip_prefix(self.root()) {
            Ok(below) if scope.is_in_project() => slashed(below),
            _ => disk::path_text(path),
        }
    }
}

/// Provenance has no name for Pi, whose files OpenWaggle reads as its own.
pub(super) fn source_tool(tool: Tool) -> SourceTool {
    tool.as_str().parse().unwrap_or(SourceTool::Openwaggle)
}

pub(super) fn tool_of(source_tool: SourceTool) -> Tool {
    source_tool.as_str().parse().unwrap_or(Tool::Pi)
}

fn slashed(relative: &Path) -> String {
    relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

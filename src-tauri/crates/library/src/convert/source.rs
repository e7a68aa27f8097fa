//! Reads a source file and converts the agents in it. Import, refresh and `TOOL:NAME` all come through here.

use std::path::{Path, PathBuf};

use rolecall_formats::convert::import::Draft;
use rolecall_formats::foreign::{self, Agent, Origin};
use rolecall_formats::format::Tool;
use rolecall_formats::native::{self, Dialect};
use rolecall_formats::summary::Summary;

use super::files::{errors, read_text};
use super::included::Neighbour;
use super::{Reach, codex, detect};
use crate::validate::Reader;
use crate::{Error, Result};

/// A file to import from. OpenWaggle's files count as Pi's.
pub(super) struct SourceFile {
    /// With links resolved.
    pub path: PathBuf,
    pub tool: Tool,
    pub text: String,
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
        let tool = tool.map_or_else(|| detect::tool([path, &real], &text), Ok)?;
        Ok(Self {
            tool,
            path: real,
            text,
        })
    }

    /// [`open`](Self::open), but for a Codex role that `config.toml` declares, that file with the role's key.
    pub fn open_declared(path: &Path, tool: Option<Tool>) -> Result<(Self, Option<String>)> {
        let file = Self::open(path, tool)?;
        match (file.tool == Tool::Codex)
            .then(|| codex::declaration_of(&file.path))
            .flatten()
        {
            Some(declared) => Ok((
                Self::open(&declared.configuration, Some(Tool::Codex))?,
                Some(declared.key),
            )),
            None => Ok((file, None)),
        }
    }

    /// Converts each agent in the file, or only the entry of a configuration that is called `wanted`.
    pub fn candidates(&self, wanted: Option<&str>) -> Vec<Candidate> {
        if self.tool == Tool::Pi
            && native::salvage::value(&self.text, native::openwaggle::VERSION_KEY).is_some()
        {
            return vec![self.read_v1()];
        }
        let is_wanted = |agent: &Result<Agent<'_>, Box<Summary>>| match agent {
            Ok(Agent {
                origin: Origin::Entry(key),
                ..
            }) => wanted.is_none_or(|wanted| wanted == key),
            Err(entry)
                if entry.claims_name && self.tool == Tool::Opencode && self.is_configuration() =>
            {
                wanted.is_none_or(|wanted| wanted == entry.name)
            }
            _ => true,
        };
        let neighbours = self.neighbours();
        let agents = foreign::read(self.tool, &self.name_in_its_tool(), &self.text)
            .into_iter()
            .filter(is_wanted);
        agents
            .map(|agent| {
                agent.map_or_else(
                    |unread| Candidate::unreadable(*unread),
                    |agent| self.convert(agent, &neighbours),
                )
            })
            .collect()
    }

    /// Whether it is TOML or JSON rather than Markdown.
    pub fn is_configuration(&self) -> bool {
        self.path.extension().is_some_and(|found| {
            ["toml", "json", "jsonc"]
                .iter()
                .any(|it| found.eq_ignore_ascii_case(it))
        })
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
        rolecall_formats::digest::of_sources(
            files
                .iter()
                .map(|(path, text)| (path.as_str(), text.as_str())),
        )
    }

    fn convert(&self, mut agent: Agent<'_>, neighbours: &[Neighbour]) -> Candidate {
        // In OpenWaggle's own folders an empty list inherits.
        if self.tool == Tool::Pi && matches!(Reader::of_path(&self.path), Some(Reader::Native(_))) {
            agent.inherit_if_no_tools_are_listed();
        }
        let mut included = Vec::new();
        let draft = self
            .read_included(&mut agent, &mut included)
            .map_err(|problem| vec![problem])
            .map(|()| {
                let restricting = self.restrict(&mut agent, neighbours);
                let prompts = included
                    .iter()
                    .filter(|_| self.tool == Tool::Opencode)
                    .map(|(_, text)| text.as_str());
                let draft = Draft::from_agent(&agent, &prompts.collect::<Vec<_>>());
                included.extend(restricting);
                draft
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

    fn read_v1(&self) -> Candidate {
        let reading = native::read(
            Dialect::Openwaggle,
            foreign::file_stem(&self.name_in_its_tool()),
            &self.text,
        );
        let keys = reading
            .header
            .iter()
            .flat_map(|header| header.as_map().unwrap_or_default());
        Candidate {
            name: reading.name,
            origin: Origin::File,
            is_definition: true,
            is_v1: true,
            reach: reading.definition.as_ref().map(Reach::of),
            included: Vec::new(),
            draft: match reading.definition {
                Some(definition) => Ok(Draft::from_v1(
                    definition,
                    keys.map(|entry| entry.key.as_str()),
                )),
                None => Err(errors(&reading.diagnostics)),
            },
        }
    }

    /// OpenCode names an agent after its whole path below the agents folder.
    fn name_in_its_tool(&self) -> String {
        let folder = self
            .agents_folder()
            .filter(|_| self.tool == Tool::Opencode)
            .or(self.path.parent());
        slashed(
            folder
                .and_then(|folder| self.path.strip_prefix(folder).ok())
                .unwrap_or(&self.path),
        )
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
        if let Origin::Entry(key) = &self.origin {
            Some(key)
        } else {
            None
        }
    }
}

pub(super) fn slashed(relative: &Path) -> String {
    relative
        .iter()
        .map(|part| part.to_string_lossy())
        .collect::<Vec<_>>()
        .join("/")
}

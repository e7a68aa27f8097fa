//! Reads a source file and converts the agents in it. Import, refresh and `TOOL:NAME` all come through here.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rolecall_formats::agent::Agent;
use rolecall_formats::convert::import::Draft;
use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::discovery::{format_of_path, guess_importer};
use rolecall_formats::foreign::{self, Origin, Parsed, ParsedAgent};
use rolecall_formats::format::{Format, Tool};
use rolecall_formats::message::{Message, RequestOption};
use rolecall_formats::summary::Summary;
use rolecall_formats::{digest, message, native};

use super::included::SettingsFile;
use super::{Reach, evident_tool};
use crate::agents::rows::declared;
use crate::store::disk::{describe_problem, read_text, with_forward_slashes};
use crate::{Error, ErrorCode, Result};

/// A file to import from.
pub(crate) struct SourceFile {
    /// With links resolved.
    pub path: PathBuf,
    /// Whose adapter reads it.
    pub tool: Tool,
    pub text: String,
    /// The start of the digest that all of its agents share.
    own_digest: OnceLock<digest::Sources>,
}

/// One agent of a source file.
pub(crate) struct Candidate {
    /// What its own tool calls it.
    pub name: String,
    pub origin: Origin,
    /// v1 is not converted, so what the catalog lacks is the author's to fix rather than ours to drop.
    pub is_v1: bool,
    pub reach: Option<Reach>,
    /// The other files that it was read from, with their text.
    pub included: Vec<(PathBuf, String)>,
    pub draft: Result<Draft, Vec<Message>>,
}

impl SourceFile {
    /// Without a `tool`, the path says whose file it is, or else the text does.
    pub fn open(path: &Path, tool: Option<Tool>) -> Result<Self> {
        let real = dunce::canonicalize(path).map_err(|cause| Error::io("read", path, &cause))?;
        let text = read_text(&real)?;
        let tool = tool.or_else(|| {
            let of_path = format_of_path(path).or_else(|| format_of_path(&real));
            guess_importer(
                of_path.or_else(|| evident_tool(&real, &text).map(Tool::format)),
                &text,
            )
        });
        Ok(Self {
            tool: tool.ok_or_else(|| needs_no_import(path))?,
            path: real,
            text,
            own_digest: OnceLock::new(),
        })
    }

    /// [`open`](Self::open), but for a role that a configuration declares, that file with the role's key.
    pub fn open_declared(path: &Path, tool: Option<Tool>) -> Result<(Self, Option<String>)> {
        let file = Self::open(path, tool)?;
        match declared::declaration_of(file.tool, &file.path) {
            Some(found) => Ok((
                Self::open(&found.configuration, Some(file.tool))?,
                Some(found.key),
            )),
            None => Ok((file, None)),
        }
    }

    /// Converts each agent in the file, or only the entry of a configuration that is called `wanted`.
    pub fn candidates(&self, wanted: Option<&str>) -> Vec<Candidate> {
        if self.is_v1() {
            return vec![self.read_v1()];
        }
        let settings = self.settings_files();
        let candidate = |parsed: Parsed<'_>| match parsed {
            Ok(agent) => self.convert(agent, &settings),
            Err(unreadable) => Candidate::unreadable(*unreadable),
        };
        self.parse(wanted).into_iter().map(candidate).collect()
    }

    /// The file's agent, or of a configuration the entry that is called `wanted`.
    pub(super) fn agent(&self, wanted: &str) -> Result<Agent, Vec<Message>> {
        if self.is_v1() {
            return Ok(Agent::from(&self.read_v1().draft?.definition));
        }
        let parsed = self.parse(Some(wanted)).into_iter().next();
        let parsed = parsed.ok_or_else(|| vec!["it is no longer in its file".into()])?;
        let mut agent = parsed.map_err(|unreadable| errors(&unreadable.diagnostics))?;
        self.complete(&mut agent, &self.settings_files(), &mut Vec::new())?;
        Ok(agent.into())
    }

    fn is_v1(&self) -> bool {
        self.tool == Tool::IMPORTS_OPENWAGGLE
            && native::salvage::value(&self.text, native::openwaggle::VERSION_KEY).is_some()
    }

    fn parse(&self, wanted: Option<&str>) -> Vec<Parsed<'_>> {
        let holds_entries = self.tool.adapter().is_configuration(&self.path);
        let mut agents = foreign::read(self.tool, &self.name_in_its_tool(), &self.text);
        agents.retain(|parsed| match (parsed, wanted) {
            (
                Ok(ParsedAgent {
                    origin: Origin::Entry(key),
                    ..
                }),
                Some(wanted),
            ) => key == wanted,
            (Err(entry), Some(wanted)) if entry.claims_name && holds_entries => {
                entry.name == wanted
            }
            _ => true,
        });
        agents
    }

    /// The digest that provenance stores. `stored` must spell a path the same way each time.
    pub fn digest(&self, candidate: &Candidate, stored: impl Fn(&Path) -> String) -> String {
        let own = self
            .own_digest
            .get_or_init(|| digest::Sources::new(&stored(&self.path), &self.text));
        candidate.finish_digest(own.clone(), stored, str::to_owned)
    }

    /// The digest that the files would have with each text passed through `respell`.
    pub fn respelled_digest(
        &self,
        candidate: &Candidate,
        stored: impl Fn(&Path) -> String,
        respell: fn(&str) -> String,
    ) -> String {
        let own = digest::Sources::new(&stored(&self.path), &respell(&self.text));
        candidate.finish_digest(own, stored, respell)
    }

    /// Adds to `agent` what other files say of it, and those files to `included`.
    fn complete(
        &self,
        agent: &mut ParsedAgent<'_>,
        settings: &[SettingsFile],
        included: &mut Vec<(PathBuf, String)>,
    ) -> Result<(), Vec<Message>> {
        // In OpenWaggle's own folders an empty list inherits.
        if self.tool == Tool::IMPORTS_OPENWAGGLE
            && format_of_path(&self.path) == Some(Format::Openwaggle)
        {
            agent.inherit_if_no_tools_are_listed();
        }
        self.read_included(agent, included)
            .map_err(|problem| vec![problem.into()])?;
        included.extend(self.restrict(agent, settings));
        Ok(())
    }

    fn convert(&self, mut agent: ParsedAgent<'_>, settings: &[SettingsFile]) -> Candidate {
        let mut included = Vec::new();
        let outcome = self.complete(&mut agent, settings, &mut included);
        Candidate {
            name: agent.name.clone(),
            origin: agent.origin.clone(),
            is_v1: false,
            reach: Some(Reach::of_agent(&agent)),
            included,
            draft: outcome.map(|()| Draft::from_agent(&agent.into())),
        }
    }

    fn read_v1(&self) -> Candidate {
        let reading = native::read(
            Format::Openwaggle,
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

    fn name_in_its_tool(&self) -> String {
        with_forward_slashes(self.tool.adapter().relative_path(&self.path))
    }
}

fn needs_no_import(path: &Path) -> Error {
    let message = format!(
        "{} is an Amplify agent, which Rolecall runs without an import",
        path.display()
    );
    Error::new(ErrorCode::Blocked, message).with_hint(message![
        "add it with `rolecall agents create FILE --scope amplify-project`, or name its tool with ",
        RequestOption::From
    ])
}

impl Candidate {
    fn unreadable(summary: Summary) -> Self {
        Self {
            draft: Err(errors(&summary.diagnostics)),
            name: summary.name,
            origin: Origin::File,
            is_v1: false,
            reach: None,
            included: Vec::new(),
        }
    }

    fn finish_digest(
        &self,
        mut digest: digest::Sources,
        stored: impl Fn(&Path) -> String,
        respell: fn(&str) -> String,
    ) -> String {
        for (path, text) in &self.included {
            digest = digest.and(&stored(path), &respell(text));
        }
        digest.finish()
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

fn errors(diagnostics: &[Diagnostic]) -> Vec<Message> {
    diagnostics
        .iter()
        .filter(|problem| problem.is_error())
        .map(|problem| describe_problem(problem).into())
        .collect()
}

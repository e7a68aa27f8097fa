//! The other files that make up a source's agent: those that it names, and the settings that restrict it.

use std::path::{Component, Path, PathBuf};

use rolecall_formats::convert::import::{self, Settings};
use rolecall_formats::foreign::dialect::Meaning;
use rolecall_formats::foreign::{self, Agent, Origin};
use rolecall_formats::format::Tool;
use rolecall_formats::name;
use rolecall_formats::source::{self, MAX_FILE_BYTES};

use super::files::{described, read_text};
use super::source::SourceFile;

const OPENCODE_AGENT_FOLDERS: [&str; 4] = ["agents", "agent", "modes", "mode"];

/// A file near the source that may restrict its agents.
pub(super) struct Neighbour {
    path: PathBuf,
    text: String,
    settings: Settings,
}

impl SourceFile {
    /// Reads a Codex role's file into `agent`, and the files that an OpenCode prompt names.
    pub fn read_included(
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
            format!(
                "it includes {reference}, which is outside its own folder: copy the text into the agent"
            )
        };
        let path = match dunce::canonicalize(folder.join(reference)) {
            _ if reference.starts_with('~') => return Err(outside()),
            Ok(path) => path,
            Err(cause) => {
                return Err(format!(
                    "it includes {reference}, which cannot be read: {cause}"
                ));
            }
        };
        let below = path.strip_prefix(folder).map_err(|_| outside())?;
        let is_hidden = |part: Component<'_>| part.as_os_str().as_encoded_bytes().starts_with(b".");
        let mut parts = below
            .components()
            .filter(|part| part.as_os_str() != ".opencode");
        if parts.any(is_hidden) {
            return Err(format!(
                "it includes {reference}, a hidden file that may hold secrets: copy the text into the agent"
            ));
        }
        let text = read_text(&path).map_err(|error| error.message)?;
        Ok((path, text))
    }

    /// Only settings of the source's own project or home folder count, so that every clone converts alike.
    pub fn neighbours(&self) -> Vec<Neighbour> {
        let names: &[&str] = match self.tool {
            Tool::Opencode => &["opencode.json", "opencode.jsonc"],
            Tool::GeminiCli | Tool::Pi => &["settings.json"],
            _ => return Vec::new(),
        };
        let folders = self.settings_folders();
        let mut paths: Vec<_> = folders
            .iter()
            .flat_map(|it| names.iter().map(|name| it.join(name)))
            .collect();
        paths.extend(
            (self.is_configuration() && !paths.contains(&self.path)).then(|| self.path.clone()),
        );
        let read = |path: PathBuf| {
            // One that cannot be read may hide a restriction, just as one that does not parse.
            let text = read_text(&path).unwrap_or_else(|_| "{".to_owned());
            Neighbour {
                settings: Settings::parse(label(&path), &text),
                path,
                text,
            }
        };
        paths
            .into_iter()
            .filter(|path| path.exists())
            .map(read)
            .collect()
    }

    /// Adds what other files restrict to `agent`, and returns those files with their text.
    pub fn restrict(
        &self,
        agent: &mut Agent<'_>,
        neighbours: &[Neighbour],
    ) -> Vec<(PathBuf, String)> {
        let namesakes = self.namesakes(agent);
        let restricts = |it: &&Neighbour| it.settings.restrict(agent, it.path == self.path);
        let restricting = neighbours.iter().chain(&namesakes).filter(restricts);
        restricting
            .filter(|it| it.path != self.path)
            .map(|it| (it.path.clone(), it.text.clone()))
            .collect()
    }

    /// The folder of agents that the source lies below, if it is in its tool's own folder.
    pub fn agents_folder(&self) -> Option<&Path> {
        let is_a_tools = |folder: &Path| {
            [".opencode", "opencode", ".gemini", ".pi", ".pi/agent"]
                .iter()
                .any(|it| folder.ends_with(it))
        };
        self.path.ancestors().find(|folder| {
            OPENCODE_AGENT_FOLDERS
                .iter()
                .any(|name| folder.ends_with(name))
                && folder.parent().is_some_and(is_a_tools)
        })
    }

    /// OpenCode merges a project's settings with those of its `.opencode`.
    fn settings_folders(&self) -> Vec<PathBuf> {
        let inside = if self.is_configuration() {
            Some(&*self.path)
        } else {
            self.agents_folder()
        };
        match inside.and_then(Path::parent) {
            Some(folder) if folder.ends_with(".opencode") => {
                folder.ancestors().take(2).map(Into::into).collect()
            }
            Some(folder) => vec![folder.into(), folder.join(".opencode")],
            None => Vec::new(),
        }
    }

    /// The Markdown files that OpenCode merges with an entry of its configuration.
    fn namesakes(&self, agent: &Agent<'_>) -> Vec<Neighbour> {
        let is_entry = self.tool == Tool::Opencode && matches!(agent.origin, Origin::Entry(_));
        if !is_entry
            || agent
                .name
                .split('/')
                .any(|part| name::check(&part.to_lowercase()).is_err())
        {
            return Vec::new();
        }
        let file = format!("{}.md", agent.name);
        let read = |path: PathBuf| {
            let text = read_text(&path).ok()?;
            let namesake = foreign::read(Tool::Opencode, &file, &text).pop()?.ok()?;
            Some(Neighbour {
                settings: Settings::of_agent(label(&path), &namesake),
                path,
                text,
            })
        };
        let in_folder =
            |folder: PathBuf| OPENCODE_AGENT_FOLDERS.map(|name| folder.join(name).join(&file));
        self.settings_folders()
            .into_iter()
            .flat_map(in_folder)
            .filter_map(read)
            .collect()
    }
}

fn label(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

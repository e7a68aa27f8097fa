//! Which reader a file gets: the one asked for, else its location's, else the one that it looks made for.

use std::path::Path;

use rolecall_formats::format::{Format, Scope, Tool};
use rolecall_formats::keyword::Keyword;
use rolecall_formats::native::openwaggle::V1_KEYS;
use rolecall_formats::native::{Dialect, amplify, salvage};
use rolecall_formats::source;

use crate::Project;
use crate::discovery::{Layout, Location};
use crate::disk::path_text;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reader {
    Native(Dialect),
    Foreign(Tool),
}

impl Reader {
    pub fn of(location: &Location) -> Self {
        location
            .tool
            .map_or(Self::Native(Dialect::of(location.scope)), Self::Foreign)
    }

    pub(super) fn of_format(format: Format) -> Self {
        let dialect = if format == Format::Amplify {
            Dialect::Amplify
        } else {
            Dialect::Openwaggle
        };
        Tool::ALL
            .iter()
            .find(|tool| tool.format() == format)
            .map_or(Self::Native(dialect), |&tool| Self::Foreign(tool))
    }

    /// By the ending of a file's name, or else by the nearest folder that belongs to a tool.
    pub fn of_path(path: &Path) -> Option<Self> {
        const OPENWAGGLE: Reader = Reader::Native(Dialect::Openwaggle);
        const ENDINGS: [(&str, Tool); 6] = [
            (".toml/", Tool::Codex),
            (".json/", Tool::Opencode),
            (".jsonc/", Tool::Opencode),
            (".agent.md/", Tool::GithubCopilot),
            (".chatmode.md/", Tool::GithubCopilot),
            (".mdc/", Tool::Cursor),
        ];
        const FOLDERS: [(&str, Reader); 11] = [
            ("/.claude/", Reader::Foreign(Tool::ClaudeCode)),
            ("/.codex/agents/", Reader::Foreign(Tool::Codex)),
            ("/.cursor/", Reader::Foreign(Tool::Cursor)),
            ("/.gemini/", Reader::Foreign(Tool::GeminiCli)),
            ("/.github/agents/", Reader::Foreign(Tool::GithubCopilot)),
            ("/.copilot/", Reader::Foreign(Tool::GithubCopilot)),
            ("/.opencode/", Reader::Foreign(Tool::Opencode)),
            ("/.config/opencode/", Reader::Foreign(Tool::Opencode)),
            ("/.pi/", Reader::Foreign(Tool::Pi)),
            ("/.openwaggle/", OPENWAGGLE),
            ("/.agents/agents/", OPENWAGGLE),
        ];

        let text = format!("/{}/", path_text(path).to_lowercase().replace('\\', "/"));
        // Several tools keep whole checkouts in a `worktrees` folder of theirs.
        let text = text
            .rfind("/worktrees/")
            .map_or(&*text, |start| &text[start..]);
        let by_ending = ENDINGS.iter().find(|(ending, _)| text.ends_with(ending));
        let by_folder = FOLDERS
            .iter()
            .filter_map(|&(folder, reader)| Some((text.rfind(folder)?, reader)));
        by_ending
            .map(|&(_, tool)| Self::Foreign(tool))
            .or_else(|| {
                by_folder
                    .max_by_key(|&(start, _)| start)
                    .map(|(_, reader)| reader)
            })
            .or_else(|| {
                path.ends_with("AGENT.md")
                    .then_some(Self::Native(Dialect::Amplify))
            })
    }

    pub fn tool(self) -> Option<Tool> {
        if let Self::Foreign(tool) = self {
            Some(tool)
        } else {
            None
        }
    }

    /// For a file whose path tells nothing. Only Amplify's own keys make it anything but OpenWaggle's.
    pub fn of_content(bytes: &[u8]) -> Self {
        let text = source::decode(bytes).text;
        let has = |key: &str| {
            source::lines(&text).any(|line| {
                line.text
                    .strip_prefix(key)
                    .is_some_and(|it| it.starts_with(':'))
            })
        };
        let is_amplify = amplify::KEYS
            .iter()
            .any(|key| !V1_KEYS.contains(key) && has(key))
            && !has("tools")
            && salvage::value(&text, "schemaVersion").is_none();
        Self::Native(if is_amplify {
            Dialect::Amplify
        } else {
            Dialect::Openwaggle
        })
    }

    /// `folder` as a place where this reader's files are kept, at any depth.
    pub(super) fn location(self, folder: &Path) -> Location {
        let files = |extensions| Layout::Files {
            extensions,
            subfolders: true,
        };
        let (scope, tool, layout) = match self {
            Self::Native(Dialect::Amplify) => (Scope::AmplifyProject, None, Layout::AgentFolders),
            Self::Native(Dialect::Openwaggle) => (Scope::Project, None, files(&["md"])),
            Self::Foreign(Tool::Codex) => (Scope::Project, Some(Tool::Codex), files(&["toml"])),
            Self::Foreign(Tool::Cursor) => (
                Scope::Project,
                Some(Tool::Cursor),
                files(&["md", "mdc", "markdown"]),
            ),
            Self::Foreign(tool) => (Scope::Project, Some(tool), files(&["md"])),
        };
        Location {
            scope,
            tool,
            root: folder.to_owned(),
            layout,
        }
    }
}

impl Project {
    /// The location that `path` lies in.
    pub(crate) fn location_of(&self, path: &Path) -> Option<Location> {
        self.locations()
            .into_iter()
            .find(|location| path.starts_with(&location.root))
    }

    pub(super) fn reader_for_path(&self, path: &Path) -> Option<Reader> {
        self.location_of(path)
            .map(|location| Reader::of(&location))
            .or_else(|| Reader::of_path(path))
    }
}

impl Location {
    /// `path` as its tool's reader wants it: below the root, or for a configuration file its name.
    pub(crate) fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        let below = path
            .strip_prefix(&self.root)
            .ok()
            .filter(|below| !below.as_os_str().is_empty());
        below.unwrap_or_else(|| path.file_name().map_or(path, Path::new))
    }
}

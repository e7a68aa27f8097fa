//! Where definitions come from, as data. Walking the folders is the caller's job.

mod detect;
mod identify;
pub mod rank;
mod survey;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub use self::detect::{
    format_of_content, format_of_extensions, format_of_path, guess_format, guess_format_preferring,
    guess_importer, tool_of_content,
};
pub use self::identify::{NotAnAgent, identify, require_agent};
pub use self::survey::{Disk, Plugin, Survey, last_part, texts};
use crate::adapter::Files;
use crate::diagnostic::Diagnostic;
use crate::format::{Format, Scope, Tool};
use crate::keyword::Keyword;
use crate::source::MAX_FILE_BYTES;

/// Stands for a folder in the paths of the built-in definitions.
pub const BUILT_IN_ROOT: &str = "<built-in>";

/// The folders and variables from which every source follows.
pub trait Places {
    fn project(&self) -> &Path;
    /// Where a tool would be started: the project's root, or a folder below it.
    fn working_folder(&self) -> &Path;
    fn home(&self) -> &Path;
    /// The value of an environment variable, unless it is empty.
    fn variable(&self, name: &str) -> Option<String>;
    /// The same as an absolute path.
    fn path_variable(&self, name: &str) -> Option<PathBuf>;
}

/// One place that definitions come from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    pub scope: Scope,
    /// Who reads its files.
    pub format: Format,
    /// A folder, or for a tool's configuration the file itself. It need not exist.
    pub root: PathBuf,
    pub layout: Layout,
    /// Of the files that one tool has under one name, the one from the lowest rank wins.
    pub rank: u16,
    /// Whether its files can be changed.
    pub is_writable: bool,
    pub owner: Owner,
    /// The folder below the project's root in which, and below which, its agents apply.
    pub applies_in: Option<PathBuf>,
    /// Why its tool loads nothing from it at present.
    pub obstacle: Option<NotLoaded>,
    /// Where its tool loads only what a person has accepted: each agent's name, and its file's digest then.
    pub acknowledged: Option<BTreeMap<String, String>>,
    /// False where the agents are for a person to choose, and the model is not told of them.
    pub is_offered: bool,
    /// The other tools that load it too.
    pub borrowers: Vec<Borrower>,
    /// The text of a configuration that a variable holds. Its root is then only a name.
    pub text: Option<String>,
    /// Set when its root is a tool's list of plugins that does not parse, which hides the agents in them.
    pub problem: Option<Box<Diagnostic>>,
}

/// A tool that loads another's source.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Borrower {
    pub tool: Tool,
    /// Among that tool's own sources.
    pub rank: u16,
    /// False when nothing here or at home shows that anybody uses the tool.
    pub is_in_use: bool,
}

/// Who put a source's files there.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Owner {
    /// The user or their team.
    Person,
    /// A plugin, extension or package, by name.
    Plugin(String),
    /// Whoever manages the machine.
    Administrator,
    /// A collection, by name. No tool loads its files.
    Collection(String),
    /// The program that has them built in.
    Tool,
}

crate::keywords! {
    /// Why nobody offers an agent to a model.
    pub enum NotLoaded {
        Off = "off",
        Shadowed = "shadowed",
        /// Its tool refuses or skips the file.
        Refused = "refused",
        PluginOff = "plugin-off",
        /// Its plugin's manifest is invalid, or its marketplace does not list the plugin.
        PluginBroken = "plugin-broken",
        /// Its tool has not been told to trust the project.
        Untrusted = "untrusted",
        /// Its tool waits for a person to accept the file as it is now.
        Unacknowledged = "unacknowledged",
        /// It applies in another folder of the repository.
        Elsewhere = "elsewhere",
        /// A person can choose it, but the model is not told of it.
        NotOffered = "not-offered",
        /// It lies in a collection.
        NotInstalled = "not-installed",
    }
}

impl NotLoaded {
    /// Whether the user probably expects the agent to load.
    pub fn needs_attention(self) -> bool {
        matches!(
            self,
            Self::Refused | Self::PluginBroken | Self::Untrusted | Self::Unacknowledged
        )
    }
}

/// How a source holds its definitions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// One definition a file.
    Files {
        extensions: &'static [&'static str],
        subfolders: bool,
    },
    /// `<name>/AGENT.md`.
    AgentFolders,
    /// One configuration file that holds any number.
    Configuration,
    /// One definition's file.
    File,
    BuiltIn,
}

impl Layout {
    /// That of a tool's folder of agents.
    pub fn of(files: &Files) -> Self {
        Self::Files {
            extensions: files.extensions,
            subfolders: files.loads_subfolders,
        }
    }
}

impl Source {
    /// A writable source, ranked by its scope.
    pub fn new(scope: Scope, format: Format, root: PathBuf, layout: Layout) -> Self {
        Self {
            scope,
            format,
            root,
            layout,
            rank: match format.tool() {
                None => scope as u16,
                Some(_) if scope.is_in_project() => rank::PROJECT,
                Some(_) => rank::USER,
            },
            is_writable: true,
            owner: Owner::Person,
            applies_in: None,
            obstacle: None,
            acknowledged: None,
            is_offered: true,
            borrowers: Vec::new(),
            text: None,
            problem: None,
        }
    }

    /// The same place in the hands of `owner`. Only a person's files can be written.
    pub fn owned_by(self, owner: Owner) -> Self {
        Self {
            is_writable: owner == Owner::Person,
            owner,
            ..self
        }
    }

    /// The same place as an administrator's, whose agents beat all others.
    pub fn managed(self) -> Self {
        Self {
            scope: Scope::User,
            rank: rank::MANAGED,
            applies_in: None,
            ..self.owned_by(Owner::Administrator)
        }
    }

    /// The plugin that it belongs to.
    pub fn plugin(&self) -> Option<&str> {
        match &self.owner {
            Owner::Plugin(name) => Some(name),
            _ => None,
        }
    }

    /// The sources in the project's root and in the home folder. A [`Survey`] finds the rest.
    pub fn all(places: &dyn Places) -> Vec<Self> {
        let native = Scope::ALL
            .iter()
            .filter_map(|&scope| Self::native(scope, places));
        let mut all: Vec<_> = native.collect();
        for tool in Tool::all() {
            all.extend(Self::of_tool(tool, Scope::Project, places));
            all.extend(Self::of_tool(tool, Scope::User, places));
        }
        survey::without_repeats(all)
    }

    /// Rolecall's own source for `scope`. `None` for the project's Amplify folder while
    /// `AMPLIFY_AGENTS_DIR` replaces it.
    pub fn native(scope: Scope, places: &dyn Places) -> Option<Self> {
        let (project, home) = (places.project(), places.home());
        let replacement = places.path_variable("AMPLIFY_AGENTS_DIR");
        let root = match scope {
            Scope::Project => project.join(".openwaggle").join("agents"),
            Scope::PortableProject => project.join(".agents").join("agents"),
            Scope::AmplifyProject if replacement.is_some() => return None,
            Scope::AmplifyProject => project.join("agents"),
            Scope::User => home.join(".openwaggle").join("agents"),
            Scope::AmplifyUser => {
                replacement.unwrap_or_else(|| home.join(".amplify").join("agents"))
            }
            Scope::BuiltIn => BUILT_IN_ROOT.into(),
            Scope::Collection => return None,
        };
        let format = native_format(scope);
        let layout = match format {
            _ if scope == Scope::BuiltIn => Layout::BuiltIn,
            Format::Amplify => Layout::AgentFolders,
            _ => Layout::Files {
                extensions: &["md"],
                subfolders: false,
            },
        };
        let owner = match layout {
            Layout::BuiltIn => Owner::Tool,
            _ => Owner::Person,
        };
        Some(Self::new(scope, format, root, layout).owned_by(owner))
    }

    pub fn of_tool(tool: Tool, scope: Scope, places: &dyn Places) -> Vec<Self> {
        let folder = tool_folder(tool, scope, places);
        let roots = tool.adapter().roots(&folder, scope, places).into_iter();
        roots
            .map(|(root, layout)| Self::new(scope, tool.format(), root, layout))
            .collect()
    }

    /// A folder that a person names, which holds files of `format` at any depth.
    pub fn of_folder(format: Format, folder: &Path) -> Self {
        if format == Format::Amplify {
            return Self::new(
                Scope::AmplifyProject,
                format,
                folder.to_owned(),
                Layout::AgentFolders,
            );
        }
        let files = format
            .tool()
            .map_or(&Files::MARKDOWN, |tool| &tool.profile().files);
        let layout = Layout::Files {
            extensions: files.extensions,
            subfolders: true,
        };
        Self::new(Scope::Project, format, folder.to_owned(), layout)
    }

    /// A folder to import from, which holds the files of `tool`, or else of any tool.
    pub fn to_import(tool: Option<Tool>, folder: &Path) -> Self {
        static OF_ANY_TOOL: LazyLock<Vec<&str>> = LazyLock::new(|| {
            let mut all = Vec::new();
            for &extension in
                Tool::all().flat_map(|tool| tool.profile().files.importable_extensions)
            {
                if !all.contains(&extension) {
                    all.push(extension);
                }
            }
            all
        });

        let layout = Layout::Files {
            extensions: tool.map_or(OF_ANY_TOOL.as_slice(), |tool| {
                tool.profile().files.importable_extensions
            }),
            subfolders: true,
        };
        let format = tool.map_or(Format::Openwaggle, Tool::format);
        Self::new(Scope::Project, format, folder.to_owned(), layout)
    }

    /// The other tool whose place this is, if any.
    pub fn tool(&self) -> Option<Tool> {
        self.format.tool()
    }

    pub fn max_file_bytes(&self) -> usize {
        match self.tool() {
            Some(_) => MAX_FILE_BYTES,
            None => crate::native::max_file_bytes(self.format),
        }
    }

    /// The `sourcePath` of the file at `relative`.
    pub fn source_path(&self, relative: &Path) -> PathBuf {
        match self.layout {
            _ if relative.as_os_str().is_empty() => self.root.clone(),
            Layout::BuiltIn => format!("{BUILT_IN_ROOT}/{}", relative.display()).into(),
            _ => self.root.join(relative),
        }
    }

    /// `path` as its reader wants it: below the root, or for a configuration file its name.
    pub fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        match path.strip_prefix(&self.root) {
            Ok(below) if !below.as_os_str().is_empty() => below,
            _ => path.file_name().map_or(path, Path::new),
        }
    }
}

/// The format of Rolecall's own source for `scope`.
pub const fn native_format(scope: Scope) -> Format {
    match scope {
        Scope::Project | Scope::PortableProject | Scope::User | Scope::Collection => {
            Format::Openwaggle
        }
        Scope::AmplifyProject | Scope::AmplifyUser | Scope::BuiltIn => Format::Amplify,
    }
}

/// The folder that holds `tool`'s configuration and its agents, in the project or at home.
pub fn tool_folder(tool: Tool, scope: Scope, places: &dyn Places) -> PathBuf {
    if scope.is_in_project() {
        places.project().join(tool.profile().files.project_folder)
    } else {
        tool.adapter().user_folder(places)
    }
}

/// The tool that installed the file at `path` and would replace it, or whose administrator did.
pub fn manager_of(path: &Path, places: &dyn Places) -> Option<Tool> {
    Tool::all().find(|tool| {
        let folders = tool.adapter().managed_folders(places);
        folders.iter().any(|folder| path.starts_with(folder))
    })
}

/// Where an export called `name` goes.
pub fn export_path(tool: Tool, scope: Scope, name: &str, places: &dyn Places) -> PathBuf {
    let files = &tool.profile().files;
    let file = format!("{name}{}", files.export_ending.unwrap_or(".md"));
    tool_folder(tool, scope, places)
        .join(files.agent_folders[0])
        .join(file)
}

/// The folders of agents inside one of a tool's folders.
pub(crate) fn agent_roots(files: &Files, folder: &Path) -> impl Iterator<Item = (PathBuf, Layout)> {
    let layout = Layout::of(files);
    files
        .agent_folders
        .iter()
        .map(move |name| (folder.join(name), layout))
}

/// The configuration files inside one of a tool's folders.
pub(crate) fn configuration_roots(
    files: &Files,
    folder: &Path,
) -> impl Iterator<Item = (PathBuf, Layout)> {
    files
        .configurations
        .iter()
        .map(move |name| (folder.join(name), Layout::Configuration))
}

/// The folder of agents that `file` lies below, if that is inside a folder with one of these `names`.
pub(crate) fn enclosing_agent_folder<'a>(
    files: &Files,
    names: &[&str],
    file: &'a Path,
) -> Option<&'a Path> {
    let has_name = |folder: &Path, names: &[&str]| names.iter().any(|name| folder.ends_with(name));
    file.ancestors().find(|folder| {
        has_name(folder, files.agent_folders)
            && folder
                .parent()
                .is_some_and(|parent| has_name(parent, names))
    })
}

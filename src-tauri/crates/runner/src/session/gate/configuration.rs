//! Finds the files in a workspace that configure git, Rolecall or an agent tool.
//!
//! Most are known by their names. The rest are what such a file links to, includes or runs.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use rolecall_formats::format::{Scope, Tool};
use rolecall_formats::keyword::Keyword;
use rolecall_formats::source::MAX_FILE_BYTES;
use rolecall_library::Project;
use rolecall_library::sources::catalog::McpServer;
use rolecall_library::sources::discovery::Sources;
use rolecall_library::store::disk;
use rolecall_library::store::settings::Settings;
use serde_json::Value;
use walkdir::WalkDir;

use super::git;
use super::names::{self, Kind, folded, kind_of};
use super::paths::follow_links;
use super::scripts::Finder;

/// Variables that name a file or a folder of configuration.
const VARIABLES: &[&str] = &[
    "GEMINI_CLI_SYSTEM_DEFAULTS_PATH",
    "GEMINI_CLI_SYSTEM_SETTINGS_PATH",
    "GIT_CONFIG_GLOBAL",
    "GIT_CONFIG_SYSTEM",
    "GIT_DIR",
    "GIT_TEMPLATE_DIR",
    "OPENCODE_CONFIG",
];

/// The programs that a launch looks for on `PATH`.
const PROGRAMS: &[&str] = &["claude", "git", "node", "pi", "rolecall"];

/// Large folders of generated files or of other checkouts, which are not searched for links.
const UNSEARCHED: &[&str] = &[".cache", ".venv", "node_modules", "target", "worktrees"];

/// How deep a tool's folder outside the workspace is searched: enough for `skills/NAME/scripts/FILE`.
const OUTSIDE_DEPTH: usize = 5;

pub struct Configuration {
    workspace: PathBuf,
    home: PathBuf,
    places: HashSet<Place>,
    searched: HashSet<PathBuf>,
    /// The tops of the git checkouts in and around the workspace.
    checkouts: HashSet<PathBuf>,
}

/// A file or a folder that holds configuration, though its own name may not say so.
#[derive(PartialEq, Eq, Hash)]
struct Place {
    /// The folded names of its real path.
    names: Vec<String>,
    /// The names under which a tool reads it, which tell its definitions from the rest. With `None`, all of it
    /// is configuration.
    read_as: Option<Vec<String>>,
}

impl Configuration {
    /// Blocks: it walks the workspace and asks git.
    pub fn find(project: &Project, workspace: &Path, servers: &[McpServer]) -> Self {
        let environment = project.environment();
        let mut found = Self {
            workspace: workspace.to_owned(),
            home: environment.home.clone(),
            places: HashSet::new(),
            searched: HashSet::new(),
            checkouts: HashSet::from([workspace.to_owned()]),
        };
        found.search(workspace, &[], usize::MAX);
        found.add_surroundings();
        found.add_user_folders(project);
        found.add_programs(project);
        for server in servers {
            found.add_scripts(&server.config, &[workspace]);
        }
        for top in found.checkouts.clone() {
            for path in git::configuration_files(&top, environment) {
                found.add_whole(&path);
            }
        }
        found
    }

    /// Whether the file at `path`, in the workspace, is configuration.
    pub fn holds(&self, path: &Path) -> bool {
        let names = folded(path);
        let own_names = folded(path.strip_prefix(&self.workspace).unwrap_or(path));
        let kinds = self.places.iter().filter_map(|place| place.kind_of(&names));
        match kinds.fold(kind_of(&own_names), Kind::max) {
            Kind::Configuration => true,
            Kind::Definition => false,
            Kind::Ordinary => self.is_hidden_in_home(path) || self.is_in_git_folder(path),
        }
    }

    /// In a workspace that holds the home folder, every program's settings are within reach, the shell's too.
    fn is_hidden_in_home(&self, path: &Path) -> bool {
        let Ok(below_home) = path.strip_prefix(&self.home) else {
            return false;
        };
        let is_settings =
            |name: &String| name.starts_with('.') || name == "library" || name == "appdata";
        self.home.starts_with(&self.workspace)
            && folded(below_home).first().is_some_and(is_settings)
    }

    /// Git takes any folder with a `HEAD` for a repository's own, and obeys the `config` in it.
    fn is_in_git_folder(&self, path: &Path) -> bool {
        let is_git_folder = |folder: &Path| {
            let has_history = folder.join("objects").is_dir() || folder.join("commondir").is_file();
            has_history && folder.join("HEAD").is_file()
        };
        let mut folders = path
            .ancestors()
            .take_while(|it| it.starts_with(&self.workspace));
        folded(path).last().is_some_and(|name| name == "head") || folders.any(is_git_folder)
    }

    /// The folders above the workspace, and the home folder, have configuration that may lead into it.
    fn add_surroundings(&mut self) {
        let (workspace, home) = (self.workspace.clone(), self.home.clone());
        for folder in workspace.ancestors().skip(1).chain([home.as_path()]) {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let names = folded(entry.file_name().as_ref());
                if kind_of(&names) == Kind::Configuration {
                    self.add_read_as(&entry.path(), names);
                }
            }
            if workspace.starts_with(folder) && folder.join(".git").exists() {
                self.checkouts.insert(folder.to_owned());
            }
        }
    }

    fn add_user_folders(&mut self, project: &Project) {
        let environment = project.environment();
        for &tool in Tool::ALL {
            let usual_name = match tool {
                Tool::Pi => ".pi/agent",
                // The others lay their folders out alike.
                _ => ".agents",
            };
            self.add_read_as(
                &Sources::new(project).tool_folder(tool, Scope::User),
                folded(usual_name.as_ref()),
            );
        }
        if let Some(folder) = environment.path("OPENCODE_CONFIG_DIR") {
            self.add_read_as(&folder, vec![".opencode".into()]);
        }
        let settings = environment.path("XDG_CONFIG_HOME");
        let settings = settings.unwrap_or_else(|| self.home.join(".config"));
        self.add_read_as(&settings.join("git"), vec![".git".into()]);

        let named = VARIABLES.iter().filter_map(|name| environment.path(name));
        for path in named.chain([environment.data_dir.clone(), environment.cache_dir.clone()]) {
            self.add_whole(&path);
        }
    }

    fn add_programs(&mut self, project: &Project) {
        if let Some(program) = Settings::load(project).ok().and_then(|it| it.runtime_path) {
            self.add_whole(&self.workspace.join(program));
        }
        let folders = project.environment().var("PATH").unwrap_or_default();
        for folder in std::env::split_paths(folders) {
            for program in PROGRAMS {
                let path = self.workspace.join(&folder).join(program);
                if path.is_file() {
                    self.add_whole(&path);
                }
            }
        }
    }

    /// Looks below `root`, which tools read under the names `read_as`, for links, settings and repositories.
    fn search(&mut self, root: &Path, read_as: &[String], depth: usize) {
        let mut walk = WalkDir::new(root).max_depth(depth).into_iter();
        while let Some(entry) = walk.next() {
            let Ok(entry) = entry else {
                continue;
            };
            let (path, file_type) = (entry.path(), entry.file_type());
            let name = entry.file_name().to_string_lossy();
            let may_be_settings = matches!(names::extension(&name), "json" | "jsonc" | "toml");
            if name == ".git" && path.starts_with(&self.workspace) {
                self.checkouts.extend(path.parent().map(Path::to_owned));
            }
            if file_type.is_dir() {
                let is_history = name == "objects" && path.with_file_name("HEAD").exists();
                if entry.depth() > 0 && (is_history || UNSEARCHED.contains(&&*name)) {
                    walk.skip_current_dir();
                }
            } else if file_type.is_symlink() || may_be_settings || entry.depth() == 0 {
                let below = folded(path.strip_prefix(root).unwrap_or(path));
                self.inspect(path, file_type.is_symlink(), [read_as, &below].concat());
            }
        }
    }

    fn inspect(&mut self, path: &Path, is_link: bool, read_as: Vec<String>) {
        let is_configuration = kind_of(&read_as) == Kind::Configuration;
        let name = read_as.last().cloned().unwrap_or_default();
        if is_link && (is_configuration || name.starts_with('.')) {
            self.add_read_as(path, read_as);
        }
        if is_configuration && let Some(settings) = read_settings(path, &name) {
            // A command starts in the workspace, beside its file, or beside the tool's folder.
            let workspace = self.workspace.clone();
            let near = path.ancestors().skip(1).take(2);
            let bases: Vec<_> = near.chain([workspace.as_path()]).collect();
            self.add_scripts(&settings, &bases);
        }
    }

    fn add_scripts(&mut self, settings: &Value, bases: &[&Path]) {
        let finder = Finder {
            bases,
            home: &self.home,
        };
        for path in finder.in_settings(settings) {
            self.add_whole(&path);
        }
    }

    fn add_read_as(&mut self, path: &Path, read_as: Vec<String>) {
        let Some(real) = self.add_place(path, Some(read_as.clone())) else {
            return;
        };
        if self.searched.insert(real.clone()) {
            self.search(&real, &read_as, OUTSIDE_DEPTH);
        }
    }

    /// A folder of hooks often holds links to scripts elsewhere, so those are added too.
    fn add_whole(&mut self, path: &Path) {
        self.add_place(path, None);
        for entry in fs::read_dir(path).into_iter().flatten().flatten() {
            if entry.path().is_symlink() {
                self.add_place(&entry.path(), None);
            }
        }
    }

    /// Returns the place's real path, if it counts.
    fn add_place(&mut self, path: &Path, read_as: Option<Vec<String>>) -> Option<PathBuf> {
        let real = follow_links(path)?;
        // Rolecall and other tools keep worktrees in their own folders, and those are ordinary workspaces.
        let is_worktree = |below: &Path| below.iter().any(|name| name == "worktrees");
        if self.workspace.strip_prefix(&real).is_ok_and(is_worktree) {
            return None;
        }
        let names = folded(&real);
        self.places.insert(Place { names, read_as });
        Some(real)
    }
}

impl Place {
    /// What it makes of the file whose path has these names, if that is in it.
    fn kind_of(&self, names: &[String]) -> Option<Kind> {
        let below = names.strip_prefix(self.names.as_slice())?;
        Some(match &self.read_as {
            Some(read_as) => kind_of(&[read_as, below].concat()),
            None => Kind::Configuration,
        })
    }
}

/// A tool's settings, if `name` is that of a file that can hold commands.
fn read_settings(path: &Path, name: &str) -> Option<Value> {
    let topics = [
        "claude",
        "config.toml",
        "hook",
        "mcp",
        "opencode",
        "settings",
    ];
    if !topics.iter().any(|topic| name.contains(topic)) {
        return None;
    }
    match names::extension(name) {
        "json" | "jsonc" => Some(disk::read_json(path, &mut Vec::new())),
        "toml" => toml::from_slice(&disk::read_limited(path, MAX_FILE_BYTES).ok()?).ok(),
        _ => None,
    }
}

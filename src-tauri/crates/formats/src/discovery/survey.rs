//! Every source that the tools have here: beyond their main folders, those of nested folders, plugins and
//! administrators, each with whether its tool loads it.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use serde_json::Value;

use super::{Borrower, Layout, NotLoaded, Owner, Places, Source, rank, tool_folder};
use crate::diagnostic::Diagnostic;
use crate::foreign::JSON_SYNTAX;
use crate::foreign::settings::parse_json;
use crate::format::{Scope, Tool};
use crate::keyword::Keyword;

/// What a survey may ask of the disk.
pub trait Disk {
    /// The text of a file, if it exists and can be read.
    fn read(&self, file: &Path) -> Option<String>;
    /// What a folder holds, in order of name.
    fn entries(&self, folder: &Path) -> Vec<PathBuf>;
    fn exists(&self, path: &Path) -> bool;
    /// `path` with links resolved, or as it is if it does not exist.
    fn real_path(&self, path: &Path) -> PathBuf;
}

pub struct Survey<'a> {
    pub places: &'a dyn Places,
    /// The repository's main checkout, which is the project's root unless that is a git worktree.
    pub main_checkout: &'a Path,
    pub disk: &'a dyn Disk,
}

impl<'a> Survey<'a> {
    /// Rolecall's own sources by rank, then each tool's. `packages` are other folders of the repository.
    pub fn sources(&self, packages: &[PathBuf]) -> Vec<Source> {
        let native = |&scope: &Scope| Source::native(scope, self.places);
        let mut sources: Vec<_> = Scope::ALL.iter().filter_map(native).collect();
        for tool in Tool::all() {
            let mut of_tool = self.of_folders_upwards(tool);
            of_tool.extend(Source::of_tool(tool, Scope::User, self.places));
            tool.adapter().complete_sources(tool, &mut of_tool, self);
            of_tool.extend(self.of_packages(tool, packages));
            sources.extend(of_tool);
        }
        let mut sources = without_repeats(sources);
        for tool in Tool::all() {
            self.lend(tool, &mut sources);
        }
        sources
    }

    /// The settings in `file`, or null if it is missing or does not parse.
    pub fn json(&self, file: &Path) -> Value {
        let text = self.disk.read(file);
        text.and_then(|text| parse_json(&text)).unwrap_or_default()
    }

    /// [`json`](Self::json) for a file in which `tool` lists its plugins. If it does not parse, it joins
    /// `sources` in order to be reported.
    pub fn plugin_list(&self, tool: Tool, file: PathBuf, sources: &mut Vec<Source>) -> Value {
        let Some(text) = self.disk.read(&file) else {
            return Value::Null;
        };
        serde_json::from_str(&text).unwrap_or_else(|cause| {
            let message = format!(
                "invalid JSON, so {} finds no plugins in it: {cause}",
                tool.title()
            );
            let problem = Diagnostic::new(&JSON_SYNTAX, message)
                .with_hint("restore it, or install the plugins again");
            let source = Source::new(Scope::User, tool.format(), file, Layout::Configuration);
            sources.push(Source {
                problem: Some(problem.into()),
                ..source.owned_by(Owner::Tool)
            });
            Value::Null
        })
    }

    /// The first of the manifests at `names` that a plugin's `folder` has.
    pub fn manifest(&self, folder: &Path, names: &[&str]) -> Value {
        let mut manifests = names.iter().map(|name| self.json(&folder.join(name)));
        manifests.find(Value::is_object).unwrap_or_default()
    }

    /// Whatever lies exactly `depth` levels below `folder`.
    pub fn entries_at(&self, folder: &Path, depth: usize) -> Vec<PathBuf> {
        let mut found = vec![folder.to_owned()];
        for _ in 0..depth {
            found = found.iter().flat_map(|it| self.disk.entries(it)).collect();
        }
        found
    }

    /// The folders from the working one up to the project's root.
    pub fn folders_upwards(&self) -> impl Iterator<Item = &'a Path> + use<'a> {
        let root = self.places.project();
        let ancestors = self.places.working_folder().ancestors();
        ancestors.take_while(move |folder| folder.starts_with(root))
    }

    /// A path that someone wrote in settings: below the home folder if it begins with `~/`, else from `base`.
    pub fn path_in(&self, base: &Path, written: &str) -> PathBuf {
        let path = match written.strip_prefix("~/") {
            Some(below) => self.places.home().join(below),
            None => base.join(written),
        };
        self.disk.real_path(&path)
    }

    /// The folder of the project in which, and below which, `source` applies.
    pub fn folder_of(&self, source: &Source) -> PathBuf {
        let root = self.places.project();
        let below = source.applies_in.as_ref();
        below.map_or_else(|| root.to_owned(), |below| root.join(below))
    }

    fn of_folders_upwards(&self, tool: Tool) -> Vec<Source> {
        let rules = tool.adapter().load_rules();
        let mut folders: Vec<_> = self.folders_upwards().collect();
        if rules.reads_above_project {
            folders.extend(self.folders_above_project());
        }
        let mut sources = Vec::new();
        for (distance, folder) in folders.into_iter().enumerate() {
            let mut found = self.of_folder(tool, folder);
            if !folder.starts_with(self.places.project()) {
                found.retain(|source| self.disk.exists(&source.root));
            }
            let is_reached = rules.reads_upwards || distance == 0;
            for source in &mut found {
                source.rank = rank::after(rank::PROJECT, distance);
                source.obstacle = (!is_reached).then_some(NotLoaded::Elsewhere);
            }
            sources.extend(found);
        }
        sources
    }

    /// Up to the root of a repository, and short of the home folder.
    fn folders_above_project(&self) -> Vec<&'a Path> {
        let mut above = Vec::new();
        let mut folder = self.places.project();
        while folder != self.places.home() && !self.disk.exists(&folder.join(".git")) {
            match folder.parent().filter(|it| *it != self.places.home()) {
                Some(parent) => folder = parent,
                None => break,
            }
            above.push(folder);
        }
        above
    }

    fn of_packages(&self, tool: Tool, packages: &[PathBuf]) -> Vec<Source> {
        let is_elsewhere = |folder: &&PathBuf| !self.places.working_folder().starts_with(folder);
        let mut sources = Vec::new();
        for folder in packages.iter().filter(is_elsewhere) {
            sources.extend(self.of_folder(tool, folder));
        }
        sources.retain(|source| self.disk.exists(&source.root));
        for source in &mut sources {
            source.obstacle = Some(NotLoaded::Elsewhere);
        }
        sources
    }

    /// The sources that `tool` would have if `folder` were the project.
    pub fn of_folder(&self, tool: Tool, folder: &Path) -> Vec<Source> {
        let places = Rooted {
            places: self.places,
            root: folder,
        };
        let below = folder.strip_prefix(self.places.project()).ok();
        let below = below.filter(|below| !below.as_os_str().is_empty());
        let mut sources = Source::of_tool(tool, Scope::Project, &places);
        for source in &mut sources {
            source.applies_in = below.map(Path::to_owned);
        }
        sources
    }

    /// Notes `tool` on each source of another's that it loads too.
    fn lend(&self, tool: Tool, sources: &mut [Source]) {
        let mut is_in_use = None;
        for source in sources.iter_mut().filter(|it| it.tool() != Some(tool)) {
            if let Some(rank) = tool.adapter().borrowed_rank(source, self) {
                let is_in_use = *is_in_use.get_or_insert_with(|| self.is_in_use(tool));
                source.borrowers.push(Borrower {
                    tool,
                    rank,
                    is_in_use,
                });
            }
        }
    }

    /// Whether there is any sign that the user or their team works with `tool`.
    fn is_in_use(&self, tool: Tool) -> bool {
        let agents = tool.profile().files.agent_folders[0];
        self.disk
            .exists(&tool_folder(tool, Scope::User, self.places))
            || self
                .disk
                .exists(&tool_folder(tool, Scope::Project, self.places).join(agents))
    }
}

/// A plugin, extension or package, as its tool has it installed.
pub struct Plugin<'a> {
    pub tool: Tool,
    pub name: &'a str,
    pub folder: &'a Path,
    pub scope: Scope,
    pub obstacle: Option<NotLoaded>,
}

impl Plugin<'_> {
    /// Adds a source for each of the files and folders at `paths`, after every source so far. A path that
    /// leads out of the plugin is left out, as the tools do.
    pub fn add_to(&self, sources: &mut Vec<Source>, paths: &[&str]) {
        let files = &self.tool.profile().files;
        let rank = rank::after(rank::PLUGIN, sources.len());
        for path in paths.iter().map(Path::new) {
            let is_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
            if !path.components().all(is_inside) {
                continue;
            }
            let is_file = path
                .extension()
                .is_some_and(|found| files.extensions.iter().any(|it| found == *it));
            let layout = if is_file {
                Layout::File
            } else {
                Layout::of(files)
            };
            let root = self.folder.join(path).components().collect();
            let source = Source::new(self.scope, self.tool.format(), root, layout);
            sources.push(Source {
                rank,
                obstacle: self.obstacle,
                ..source.owned_by(Owner::Plugin(self.name.to_owned()))
            });
        }
    }
}

/// What a manifest gives as one text or a list of them. `None` if it gives neither.
pub fn texts(value: &Value) -> Option<Vec<&str>> {
    match value {
        Value::String(text) => Some(vec![text]),
        Value::Array(items) => Some(items.iter().filter_map(Value::as_str).collect()),
        _ => None,
    }
}

/// The last part of `path`, or nothing if that is not text.
pub fn last_part(path: &Path) -> &str {
    path.file_name()
        .and_then(|name| name.to_str())
        .unwrap_or_default()
}

/// When the project is the home folder a place comes up twice, and it is the user's.
pub(super) fn without_repeats(mut sources: Vec<Source>) -> Vec<Source> {
    let mut by_priority: Vec<usize> = (0..sources.len()).collect();
    by_priority.sort_by_key(|&at| {
        (
            sources[at].owner != Owner::Person,
            sources[at].scope.is_in_project(),
        )
    });
    let mut seen = HashSet::new();
    let mut is_kept = vec![false; sources.len()];
    for at in by_priority {
        is_kept[at] = seen.insert((sources[at].root.as_os_str(), sources[at].format));
    }
    let mut is_kept = is_kept.into_iter();
    sources.retain(|_| is_kept.next() == Some(true));
    sources
}

/// `places`, with another folder as the project.
struct Rooted<'a> {
    places: &'a dyn Places,
    root: &'a Path,
}

impl Places for Rooted<'_> {
    fn project(&self) -> &Path {
        self.root
    }

    fn working_folder(&self) -> &Path {
        self.root
    }

    fn home(&self) -> &Path {
        self.places.home()
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.places.variable(name)
    }

    fn path_variable(&self, name: &str) -> Option<PathBuf> {
        self.places.path_variable(name)
    }
}

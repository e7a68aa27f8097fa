//! Keeps a system watch on every folder where a change could alter a project's rows, workflows or catalog.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;
use rolecall_formats::format::Scope;

use crate::Project;
use crate::sources::catalog;
use crate::sources::discovery::{self, Layout, Sources};
use crate::sources::switches::SwitchedOff;

/// macOS allows a process about 21 watches, and each can cover a whole tree at no extra cost. On Linux a
/// recursive watch would take one for every folder below it, `node_modules` included.
const MODE: RecursiveMode = if cfg!(target_os = "macos") {
    RecursiveMode::Recursive
} else {
    RecursiveMode::NonRecursive
};

pub(crate) struct FolderWatch {
    project: Project,
    /// `None` when the system has no watcher to give.
    watcher: Option<RecommendedWatcher>,
    watched: HashSet<PathBuf>,
    interest: Arc<Mutex<RelevantPaths>>,
}

impl FolderWatch {
    /// Calls `on_touched` from another thread with each path that may have changed.
    pub fn new(project: Project, on_touched: impl Fn(Vec<PathBuf>) + Send + 'static) -> Self {
        let interest = Arc::new(Mutex::new(RelevantPaths::default()));
        let (filter, root) = (interest.clone(), project.root().to_owned());
        let on_event = move |event: notify::Result<Event>| {
            let paths = match event {
                Ok(event) if !event.need_rescan() => event
                    .paths
                    .into_iter()
                    .filter(|path| filter.lock().covers(path))
                    .collect(),
                // Events were lost, so anything may have changed.
                _ => vec![root.clone()],
            };
            if !paths.is_empty() {
                on_touched(paths);
            }
        };
        let watcher = RecommendedWatcher::new(
            on_event,
            Config::default().with_event_kinds(EventKindMask::CORE),
        )
        .ok();
        Self {
            project,
            watcher,
            watched: HashSet::new(),
            interest,
        }
    }

    /// Moves the watches to the folders that exist now. Returns whether all of them are watched.
    pub fn follow(&mut self, touched: &[PathBuf]) -> bool {
        let (wanted, interest) = folders_to_watch(&self.project, MODE);
        *self.interest.lock() = interest;
        let Some(watcher) = &mut self.watcher else {
            return false;
        };

        // A folder at or below a touched path may be a new one under the old name.
        let touched: HashSet<&Path> = touched.iter().map(PathBuf::as_path).collect();
        let is_stale = |folder: &PathBuf| {
            !wanted.contains(folder) || folder.ancestors().any(|up| touched.contains(up))
        };
        for folder in self.watched.extract_if(is_stale) {
            // The system has already dropped the watch of a deleted folder.
            let _ = watcher.unwatch(&folder);
        }
        wanted.into_iter().all(|folder| {
            self.watched.contains(&folder)
                || (watcher.watch(&folder, MODE).is_ok() && self.watched.insert(folder))
        })
    }
}

/// The paths that matter, since a watched home or project folder also reports everything else in it.
#[derive(Default)]
struct RelevantPaths {
    targets: HashSet<PathBuf>,
    /// The folders above them, whose coming or going matters too.
    ancestors: HashSet<PathBuf>,
}

impl RelevantPaths {
    fn covers(&self, path: &Path) -> bool {
        self.ancestors.contains(path) || path.ancestors().any(|up| self.targets.contains(up))
    }
}

/// The folders to watch in `mode`, and the paths in them that matter.
fn folders_to_watch(project: &Project, mode: RecursiveMode) -> (HashSet<PathBuf>, RelevantPaths) {
    let mut targets = HashSet::from([project.workflows_folder()]);
    targets.insert(project.lock_file(Scope::Project));
    let (sources, mut inputs) = Sources::new(project).survey();
    inputs.extend(catalog::inputs(project));
    inputs.extend(SwitchedOff::files(project));
    for input in inputs {
        // A link's target changes where it lies, such as in a folder of dotfiles.
        targets.extend(dunce::canonicalize(&input));
        targets.insert(input);
    }
    let mut folders: HashSet<_> = targets
        .iter()
        .filter(|folder| folder.is_dir())
        .cloned()
        .collect();
    for source in sources
        .into_iter()
        .filter(|source| source.layout != Layout::BuiltIn && source.text.is_none())
    {
        let walk = discovery::walk_folders(&source);
        folders.extend(walk.folders);
        targets.extend(
            walk.links
                .iter()
                .chain([&source.root])
                .filter_map(|path| dunce::canonicalize(path).ok()),
        );
        targets.insert(source.root);
    }
    let environment = project.environment();
    let bases = [project.root(), &environment.home, &environment.data_dir];
    // An administrator's folder seldom appears, so that is left to the periodic scan and `/etc` is not watched.
    targets.retain(|target| target.exists() || bases.iter().any(|base| target.starts_with(base)));
    for target in &targets {
        // Watch the nearest existing parent, to see the target appear, and the folders above it, to see a rename.
        let mut existing = target.ancestors().skip(1).filter(|folder| folder.is_dir());
        folders.extend(existing.next().map(Path::to_owned));
        folders.extend(
            existing
                .filter(|folder| bases.iter().any(|base| folder.starts_with(base)))
                .map(Path::to_owned),
        );
    }
    if mode == RecursiveMode::Recursive {
        folders = outermost(&folders);
        // The project may be on a volume of its own, which a watch further up does not cross into.
        folders.insert(project.root().to_owned());
    }
    let ancestors = targets
        .iter()
        .flat_map(|target| target.ancestors())
        .map(Path::to_owned)
        .collect();
    (folders, RelevantPaths { targets, ancestors })
}

fn outermost(folders: &HashSet<PathBuf>) -> HashSet<PathBuf> {
    let is_inside_another =
        |folder: &PathBuf| folder.ancestors().skip(1).any(|up| folders.contains(up));
    folders
        .iter()
        .filter(|folder| !is_inside_another(folder))
        .cloned()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Scratch, agent};

    #[test]
    fn a_few_recursive_watches_cover_any_number_of_folders() {
        let scratch = Scratch::new();
        for number in 0..30 {
            let path = format!(".claude/agents/team-{number}/a.md");
            scratch.write(&path, &agent("a", "Any"));
            scratch.write(&format!("~/{path}"), &agent("a", "Any"));
        }
        let (each_folder, _) = folders_to_watch(&scratch.project, RecursiveMode::NonRecursive);
        let (trees, _) = folders_to_watch(&scratch.project, RecursiveMode::Recursive);

        assert!(each_folder.len() > 60 && trees.len() <= 3, "{trees:?}");
        for folder in each_folder {
            assert!(
                trees.iter().any(|tree| folder.starts_with(tree)),
                "{folder:?}"
            );
        }
    }
}

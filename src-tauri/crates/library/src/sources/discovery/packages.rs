//! Finds the folders of a repository that have agents of their own.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder, WalkState};
use parking_lot::Mutex;
use rolecall_formats::format::Tool;

/// Never a package of the repository's own, even where nothing ignores them.
const SKIPPED: [&str; 2] = [".git", "node_modules"];

/// The folders below `root` that hold a tool's folder or configuration, apart from those that git ignores.
pub(super) fn find(root: &Path) -> Vec<PathBuf> {
    let mut marks = Vec::new();
    for tool in Tool::all() {
        marks.push(OsStr::new(tool.profile().files.project_folder));
        marks.extend(tool.adapter().package_marks().into_iter().map(OsStr::new));
    }
    let found = Mutex::new(Vec::new());
    let visit = |entry: Result<DirEntry, ignore::Error>| {
        // A folder that cannot be read holds nothing that a tool could load.
        let Some(entry) = entry.ok().filter(|entry| entry.depth() > 0) else {
            return WalkState::Continue;
        };
        let name = entry.file_name();
        if marks.contains(&name) {
            found
                .lock()
                .extend(entry.path().parent().map(Path::to_owned));
            // A tool's folder may hold whole checkouts, as its worktrees.
            return WalkState::Skip;
        }
        if SKIPPED.iter().any(|skipped| name == *skipped) {
            return WalkState::Skip;
        }
        WalkState::Continue
    };
    let mut walk = WalkBuilder::new(root);
    walk.hidden(false).ignore(false).parents(false);
    walk.build_parallel().run(|| Box::new(&visit));

    let mut found = found.into_inner();
    found.sort();
    found.dedup();
    found
}

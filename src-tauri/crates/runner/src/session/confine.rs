//! Keeps the file tools of a session that works in a worktree from writing outside it.

use std::path::{Component, Path, PathBuf};

use serde_json::Value;

/// Checks the file named by the input of an `edit` or a `write`. The error is for the agent.
pub fn check_write(worktree: &Path, input: &Value) -> Result<(), String> {
    let mut named = ["path", "file_path"].into_iter().filter_map(|key| input[key].as_str());
    match named.find(|path| !is_inside(worktree, path)) {
        Some(path) => Err(format!("{path} is outside this session's worktree, {}.", worktree.display())),
        None => Ok(()),
    }
}

fn is_inside(worktree: &Path, path: &str) -> bool {
    // The runtimes expand these spellings in ways of their own.
    if path.trim_start().starts_with(['~', '@']) || path.trim_start().starts_with("file:") {
        return false;
    }
    let Ok(worktree) = worktree.canonicalize() else { return false };
    // The worktree's `.git` names the repository, and so the configuration that git will run with.
    let is_workable = |real: PathBuf| real.starts_with(&worktree) && !real.ends_with(".git");
    // `link/..` is one place if the runtime tidies the path first, and another if it does not.
    let readings = [path, path.trim()].map(|path| worktree.join(path));
    readings.into_iter().flat_map(|path| [tidy(&path), path]).all(|path| {
        let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok());
        existing.and_then(|existing| existing.canonicalize().ok()).is_some_and(is_workable)
    })
}

fn tidy(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut tidied, component| {
        match component {
            Component::ParentDir => drop(tidied.pop()),
            other => tidied.push(other),
        }
        tidied
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_paths_that_land_in_the_worktree_pass() {
        let scratch = tempfile::tempdir().unwrap();
        let worktree = scratch.path().join("worktree");
        std::fs::create_dir_all(worktree.join("src")).unwrap();
        std::fs::write(worktree.join(".git"), "gitdir: elsewhere").unwrap();
        let absolute = worktree.join("src/new.rs").display().to_string();
        for inside in ["a.txt", "new/folder/a.txt", "src/../a.txt", &absolute] {
            assert!(is_inside(&worktree, inside), "{inside}");
        }
        let sibling = scratch.path().join("worktree-2/a.txt").display().to_string();
        for outside in ["../a.txt", ".git", "new/../../a.txt", "~/a.txt", "file:///a.txt", &sibling] {
            assert!(!is_inside(&worktree, outside), "{outside}");
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_link_does_not_lead_out() {
        let scratch = tempfile::tempdir().unwrap();
        let worktree = scratch.path().join("worktree");
        std::fs::create_dir(&worktree).unwrap();
        std::os::unix::fs::symlink(scratch.path(), worktree.join("out")).unwrap();
        std::os::unix::fs::symlink(scratch.path().join("absent"), worktree.join("dangling")).unwrap();
        std::os::unix::fs::symlink(scratch.path(), worktree.join(" spaced")).unwrap();
        for outside in ["out/a.txt", "out/../a.txt", "dangling", " spaced/a.txt", " out/a.txt"] {
            assert!(!is_inside(&worktree, outside), "{outside}");
        }
    }
}

//! Where the file tools of a session may write.

use std::path::{Component, Path, PathBuf};

use rolecall_formats::authority::Runtime;
use rolecall_formats::keyword::Keyword;
use rolecall_library::Environment;
use serde_json::Value;

use crate::runtime;

pub struct Confinement {
    directory: PathBuf,
    is_worktree: bool,
    home: PathBuf,
    /// Rolecall's data, and the files that can name a command for git or a runtime to run. An agent that wrote
    /// one would have a shell at its next launch or spawn.
    protected: Vec<PathBuf>,
}

impl Confinement {
    pub fn new(environment: &Environment, directory: &Path, is_worktree: bool) -> Self {
        let Environment { home, data_dir, .. } = environment;
        let configuration = environment
            .path("XDG_CONFIG_HOME")
            .unwrap_or_else(|| home.join(".config"));
        let protected = (Runtime::ALL
            .iter()
            .flat_map(|&it| runtime::config_files(it, environment)))
        .chain([
            data_dir.clone(),
            home.join(".gitconfig"),
            configuration.join("git"),
        ]);
        let settle = |path: PathBuf| real(&path).unwrap_or(path);
        Self {
            directory: settle(directory.to_owned()),
            is_worktree,
            home: home.clone(),
            protected: protected.map(settle).collect(),
        }
    }

    /// Checks the file named by the input of an `edit` or a `write`. The error is for the agent.
    pub fn check(&self, input: &Value) -> Result<(), String> {
        for path in ["path", "file_path"]
            .into_iter()
            .filter_map(|key| input[key].as_str())
        {
            if let Some(objection) = self
                .readings(path)
                .find_map(|reading| self.objection(&reading))
            {
                return Err(format!("{path} {objection}."));
            }
        }
        Ok(())
    }

    /// Every place that a runtime may take `path` to mean: each tidies and expands it in ways of its own.
    fn readings(&self, path: &str) -> impl Iterator<Item = PathBuf> {
        let spaced = path.replace(char::is_whitespace, " ");
        let spellings = [path, path.trim(), &spaced, spaced.trim()];
        let bare =
            spellings.map(|spelling| Path::new(spelling.strip_prefix('@').unwrap_or(spelling)));
        let expanded = bare.map(|it| {
            it.strip_prefix("~")
                .map_or(it.into(), |rest| self.home.join(rest))
        });
        let all = expanded
            .into_iter()
            .chain([path.into()])
            .map(|path| self.directory.join(path));
        // `link/..` is one place if the path is tidied first, and another if it is not.
        all.flat_map(|path| [tidy(&path), path])
    }

    fn objection(&self, reading: &Path) -> Option<String> {
        let is_url = reading
            .strip_prefix(&self.directory)
            .is_ok_and(|path| path.starts_with("file:"));
        let Some(path) = real(reading).filter(|_| !is_url) else {
            return Some("is a URL or a broken link; give the file's own path".into());
        };
        let inside = path.strip_prefix(&self.directory).ok();
        if self.is_worktree && inside.is_none() {
            return Some(format!(
                "is outside this session's worktree, {}",
                self.directory.display()
            ));
        }
        // Worktrees lie in the data folder.
        let holds_path = |protected: &PathBuf| {
            path.starts_with(protected)
                && !(inside.is_some() && self.directory.starts_with(protected))
        };
        let is_gits = inside
            .unwrap_or(&path)
            .iter()
            .any(|name| name.eq_ignore_ascii_case(".git"));
        (is_gits || self.protected.iter().any(holds_path))
            .then(|| "belongs to git, a runtime or Rolecall, so no session may change it".into())
    }
}

/// `path` with the links in its existing part followed, or `None` if one leads nowhere.
fn real(path: &Path) -> Option<PathBuf> {
    let existing = path
        .ancestors()
        .find(|ancestor| ancestor.symlink_metadata().is_ok())?;
    Some(tidy(
        &existing
            .canonicalize()
            .ok()?
            .join(path.strip_prefix(existing).ok()?),
    ))
}

fn tidy(path: &Path) -> PathBuf {
    path.components()
        .fold(PathBuf::new(), |mut tidied, component| {
            match component {
                Component::ParentDir => drop(tidied.pop()),
                other => tidied.push(other),
            }
            tidied
        })
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs::create_dir_all;
    use std::os::unix::fs::symlink;

    use serde_json::json;

    use super::*;

    /// Checks paths for a session in `folder`, below a home that also holds the data folder `data`.
    fn assert_writable(folder: &str, is_worktree: bool, allowed: &[&str], refused: &[&str]) {
        let scratch = tempfile::tempdir().unwrap();
        let (home, directory) = (scratch.path(), scratch.path().join(folder));
        create_dir_all(directory.join("src")).unwrap();
        for (link, target) in [
            ("out", ""),
            (" spaced", ""),
            ("a b", ""),
            ("dangling", "absent"),
        ] {
            symlink(home.join(target), directory.join(link)).unwrap();
        }
        let environment = Environment {
            home: home.into(),
            data_dir: home.join("data"),
            cache_dir: home.join("cache"),
            variables: Default::default(),
        };
        let confinement = Confinement::new(&environment, &directory, is_worktree);
        let passes = |path: &str| {
            confinement
                .check(&json!({"path": path.replace("HOME", home.to_str().unwrap())}))
                .is_ok()
        };
        allowed
            .iter()
            .for_each(|path| assert!(passes(path), "{path}"));
        refused
            .iter()
            .for_each(|path| assert!(!passes(path), "{path}"));
    }

    #[test]
    fn only_paths_that_land_in_the_worktree_pass() {
        let inside = [
            "a.txt",
            "new/folder/a.txt",
            "src/../a.txt",
            "HOME/data/tree/a.txt",
            "@scope/a.txt",
        ];
        let spelt = [
            "../a.txt",
            "new/../../a.txt",
            "~/a.txt",
            "@~/a.txt",
            "file:///a",
            "HOME/data/tree-2/a",
        ];
        let linked = [
            "out/a.txt",
            "out/../a.txt",
            "dangling",
            " spaced/a",
            " out/a",
            "a\u{a0}b/a",
            "@out/a",
        ];
        assert_writable(
            "data/tree",
            true,
            &inside,
            &[&spelt[..], &linked, &[".git"]].concat(),
        );
    }

    #[test]
    fn nothing_that_a_launch_runs_or_trusts_can_be_written() {
        let ordinary = [
            "a.txt",
            ".gitignore",
            "../notes.txt",
            "~/.claude/agents/a.md",
            "out/notes.txt",
        ];
        let gits = [
            ".git/config",
            "module/.GIT/config",
            "~/.gitconfig",
            "~/.config/git/config",
        ];
        let others = [
            "../data/rolecall.db",
            "out/.pi/agent/models.json",
            "HOME/.claude/settings.json",
        ];
        assert_writable("project", false, &ordinary, &[&gits[..], &others].concat());
    }
}

//! Patches, through git: taking one from an agent's edits, checking it, and applying it.

use std::fs;
use std::io::Write;
use std::path::Path;

use tempfile::{NamedTempFile, TempDir};

use crate::worktree::{command, run};
use crate::{Error, ErrorCode, Result};

/// A unified diff, in a file that git can read.
pub(crate) struct Diff(NamedTempFile);

impl Diff {
    pub fn new(text: &str) -> Result<Self> {
        let written = NamedTempFile::new()
            .and_then(|mut file| file.write_all(text.as_bytes()).map(|()| file));
        written.map(Self).map_err(scratch_failed)
    }

    /// Changes every file or none. Git refuses paths that leave `folder`'s repository or enter `.git`.
    pub fn apply(&self, folder: &Path) -> Result<()> {
        self.git_apply(folder, &[], None)
    }

    pub fn is_applied(&self, folder: &Path) -> bool {
        let mut undo = command(folder);
        undo.args(["apply", "--whitespace=nowarn", "--check", "--reverse"])
            .arg(self.0.path());
        // Git only warns when a file's mode is not the one that the diff gives it.
        undo.output()
            .is_ok_and(|output| output.status.success() && output.stderr.is_empty())
    }

    /// Checks that it applies to the files in `folder` or, given a `tree`, to that earlier state of them.
    pub fn check(&self, folder: &Path, tree: Option<&str>) -> Result<()> {
        let Some(tree) = tree else {
            return self.git_apply(folder, &["--check"], None);
        };
        let scratch = TempDir::new().map_err(scratch_failed)?;
        let index = scratch.path().join("index");
        run(command(folder)
            .env("GIT_INDEX_FILE", &index)
            .args(["read-tree", tree]))?;
        self.git_apply(folder, &["--check", "--cached"], Some(&index))
    }

    fn git_apply(&self, folder: &Path, options: &[&str], index: Option<&Path>) -> Result<()> {
        let git = |options: &[&str]| {
            let mut git = command(folder);
            git.envs(index.map(|index| ("GIT_INDEX_FILE", index)));
            run(git
                .args(["apply", "--whitespace=nowarn"])
                .args(options)
                .arg(self.0.path()))
        };
        // Below a repository's top, git passes over paths outside the folder and still succeeds.
        if git(&["--numstat"])?.is_empty() {
            return Err(Error::new(
                ErrorCode::Invalid,
                "it changes no file in the project",
            ));
        }
        git(options).map(drop)
    }
}

/// What changed in `folder` from one tree to another. Plumbing, so that no user setting alters the format.
pub(super) fn between(folder: &Path, before: &str, after: &str) -> Result<String> {
    let scratch = TempDir::new().map_err(scratch_failed)?;
    let [output, attributes] = ["diff", "attributes"].map(|name| scratch.path().join(name));
    let take = |rules: &str| {
        fs::write(&attributes, rules).map_err(scratch_failed)?;
        let mut git = command(folder);
        git.arg("-c")
            .arg(format!("core.attributesFile={}", attributes.display()));
        git.args(["diff-tree", "--patch", "--binary", "--output"])
            .arg(&output);
        run(git.args([before, after, "--", "."]))?;
        fs::read(&output)
            .map(String::from_utf8)
            .map_err(scratch_failed)
    };
    match take("")? {
        Ok(text) => Ok(text),
        // JSON cannot hold the lines of a file in another encoding, but it can hold a binary patch of it.
        Err(_) => take("* -diff")?
            .map_err(|_| Error::new(ErrorCode::Invalid, "the edits are not UTF-8 text")),
    }
}

fn scratch_failed(cause: std::io::Error) -> Error {
    Error::io("write a temporary file in", &std::env::temp_dir(), &cause)
}

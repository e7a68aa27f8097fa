//! The bare repository in the cache that holds what was fetched from one remote.
//!
//! Nothing is ever checked out, so no filter, attribute, link or submodule takes effect. Files are read as objects.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use rolecall_formats::digest;
use rolecall_formats::source::MAX_FILE_BYTES;

use super::checkpoint::Checkpoint;
use super::fetch::{Attendant, Depth, Fetch};
use super::remote::{Remote, is_commit_id, require_plain_ref};
use crate::store::git::{self, Git};
use crate::{Environment, Error, ErrorCode, Result};

/// The most files and folders in a commit. A few small trees can name each other into billions of paths.
const MAX_ENTRIES: usize = 100_000;
/// The most text that is read from one commit, since it is all held in memory.
const MAX_TEXT_MEBIBYTES: u64 = 256;

/// Reading takes no lock, since the objects of a fetch that succeeded are never deleted.
pub(crate) struct Repository {
    remote: Remote,
    git_dir: PathBuf,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Commit {
    pub id: String,
    /// Seconds since 1970.
    pub time: i64,
}

/// A file, link or submodule of a commit.
#[derive(Debug, Clone)]
pub(crate) struct TreeEntry {
    /// With `/` between its parts, as the repository has it. It may be anything.
    pub path: String,
    pub object: String,
    pub kind: EntryKind,
    size: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum EntryKind {
    File,
    Link,
    Submodule,
}

impl TreeEntry {
    /// Why it is never read.
    pub fn obstacle(&self) -> Option<&'static str> {
        match self.kind {
            EntryKind::Link => Some("it is a link, and links are not followed"),
            EntryKind::Submodule => Some("it is a submodule, and submodules are not fetched"),
            EntryKind::File if !is_safe_path(&self.path) => {
                Some("its path leads out of its folder, or is not a plain file name")
            }
            EntryKind::File if self.size > MAX_FILE_BYTES as u64 => {
                Some("it is over the limit of 1 MiB")
            }
            EntryKind::File => None,
        }
    }
}

impl Repository {
    pub fn new(environment: &Environment, remote: Remote) -> Self {
        let name = format!("{}.git", short_digest(remote.as_str()));
        let git_dir = environment.cache_dir.join("repositories").join(name);
        Self { remote, git_dir }
    }

    /// Fetches the last commit of `git_ref`, or else of the default branch. The first fetch takes that commit
    /// alone. A later one takes the commits since, which are few, and show renames and rewritten history.
    pub fn fetch_latest(&self, git_ref: Option<&str>, attendant: Attendant<'_>) -> Result<Commit> {
        git_ref.map(require_plain_ref).transpose()?;
        let wanted = git_ref.unwrap_or("HEAD");
        let depth = if is_commit_id(wanted) || !self.has_refs() {
            Depth::LastCommit
        } else {
            Depth::NewCommits
        };
        self.fetch(
            &format!("+{wanted}:{}", local_ref(git_ref)),
            depth,
            attendant,
        )?;
        self.commit(&local_ref(git_ref))
    }

    /// What [`fetch_latest`](Self::fetch_latest) last gave for `git_ref`.
    pub fn last_fetched(&self, git_ref: Option<&str>) -> Option<Commit> {
        self.git_dir
            .is_dir()
            .then(|| self.commit(&local_ref(git_ref)).ok())?
    }

    /// Fetches the commit `id`, which was once on `git_ref`. Returns whether the remote still has it.
    pub fn fetch_commit(
        &self,
        id: &str,
        git_ref: Option<&str>,
        attendant: Attendant<'_>,
    ) -> Result<bool> {
        match self.fetch(
            &format!("+{id}:refs/pinned/{id}"),
            Depth::LastCommit,
            attendant,
        ) {
            // An older server hands out a commit only as part of a branch.
            Err(error) if error.code == ErrorCode::NotFound => {
                let refspec = format!("+{}:refs/history", git_ref.unwrap_or("HEAD"));
                self.fetch(&refspec, Depth::AllCommits, attendant)?;
                Ok(self.has_commit(id))
            }
            outcome => outcome.map(|()| true),
        }
    }

    fn fetch(&self, refspec: &str, depth: Depth, attendant: Attendant<'_>) -> Result<()> {
        let _only_fetcher = super::lock_beside(&self.git_dir)?;
        self.remove_leftovers();
        if !self.git_dir.join("objects").is_dir() {
            let options = [
                "init",
                "--bare",
                "--quiet",
                "--template=",
                "--object-format=sha1",
            ];
            Git::bare(&self.git_dir).args(&options).text()?;
        }
        let fetch = Fetch {
            git_dir: &self.git_dir,
            remote: &self.remote,
            attendant,
        };
        let before = Checkpoint::of(&self.git_dir)?;
        fetch.run(refspec, depth).inspect_err(|_| {
            // Git's `index-pack` outlives it. Once its temporary file is gone it cannot add a pack, and
            // one that it added before then is deleted next.
            self.remove_leftovers();
            // The failure of the fetch is the one to report.
            let _ = before.restore();
        })
    }

    /// Deletes the locks and half-written packs of a git that was killed.
    fn remove_leftovers(&self) {
        for entry in walkdir::WalkDir::new(&self.git_dir).into_iter().flatten() {
            let name = entry.file_name().to_string_lossy();
            if name.ends_with(".lock") || name.starts_with("tmp_") || name.starts_with("shallow_") {
                // If it matters, git will name it.
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    pub fn delete(self) -> Result<()> {
        let _only_fetcher = super::lock_beside(&self.git_dir)?;
        super::remove_folder(&self.git_dir)
    }

    fn git(&self, arguments: &[&str]) -> Git {
        Git::bare(&self.git_dir).args(arguments)
    }

    fn has_refs(&self) -> bool {
        self.git_dir.is_dir() && self.git(&["show-ref", "--quiet"]).text().is_ok()
    }

    pub fn has_commit(&self, id: &str) -> bool {
        self.git_dir.is_dir() && self.commit(id).is_ok()
    }

    fn commit(&self, revision: &str) -> Result<Commit> {
        let peeled = format!("{revision}^{{commit}}");
        let line = self
            .git(&["rev-list", "--no-walk", "--timestamp", &peeled, "--"])
            .text()?;
        let (time, id) = line.split_once(' ').unwrap_or_default();
        Ok(Commit {
            id: id.to_owned(),
            time: time.parse().unwrap_or_default(),
        })
    }

    /// Whether `old` is known to be missing from the history of `new`. A history that is cut short cannot tell.
    pub fn was_rewritten(&self, old: &str, new: &str) -> bool {
        if let Ok(common) = self.git(&["merge-base", old, new]).text() {
            return common != old;
        }
        let cut_at = fs::read_to_string(self.git_dir.join("shallow")).unwrap_or_default();
        let roots = self.git(&["rev-list", "--max-parents=0", new, "--"]).text();
        roots.is_ok_and(|roots| roots.lines().all(|root| !cut_at.contains(root)))
    }

    /// The new path of each file that git finds renamed between two commits.
    pub fn renames(&self, old: &str, new: &str) -> Result<HashMap<String, String>> {
        let options = [
            "diff-tree",
            "-r",
            "-z",
            "-M",
            "--diff-filter=R",
            "--name-status",
        ];
        let output = self.git(&options).args(&[old, new]).bytes()?;
        let fields: Vec<_> = git::entries(&output).map(String::from_utf8_lossy).collect();
        let renames = fields.chunks_exact(3);
        Ok(renames
            .map(|it| (it[1].to_string(), it[2].to_string()))
            .collect())
    }

    /// Everything in the commit `id`.
    pub fn tree(&self, id: &str) -> Result<Vec<TreeEntry>> {
        let failed = |cause| Error::io("read", &self.git_dir, &cause);
        let mut child = self.git(&["ls-tree", "-r", "-t", "-l", "-z", id]).spawn()?;
        let output = child
            .stdout
            .take()
            .expect("git is started with its outputs piped");
        let lines = BufReader::new(output).split(0).take(MAX_ENTRIES + 1);
        // Dropping the pipe ends a git that has more to list.
        let lines = lines.collect::<Result<Vec<_>, _>>().map_err(failed)?;
        let status = child.wait().map_err(failed)?;
        if lines.len() > MAX_ENTRIES {
            let message = format!(
                "{} is too large: the limit is 100,000 files and folders",
                self.remote
            );
            return Err(Error::new(ErrorCode::Limit, message));
        }
        if !status.success() {
            return Err(self.damaged());
        }
        Ok(lines.iter().filter_map(|line| parse_entry(line)).collect())
    }

    /// The bytes of `files`, none of which may have an [obstacle](TreeEntry::obstacle).
    pub fn read(&self, files: &[&TreeEntry]) -> Result<Vec<Vec<u8>>> {
        if files.iter().map(|file| file.size).sum::<u64>() > MAX_TEXT_MEBIBYTES * 1024 * 1024 {
            let message = format!(
                "{} is too large: the limit is {MAX_TEXT_MEBIBYTES} MiB of text",
                self.remote
            );
            return Err(Error::new(ErrorCode::Limit, message));
        }
        let objects: String = files.iter().flat_map(|file| [&file.object, "\n"]).collect();
        // With an empty format, each object lies between two line feeds.
        let git = self.git(&["cat-file", "--batch=", "--buffer"]);
        let output = git.input(objects.as_bytes())?.bytes()?;
        let mut rest = output.as_slice();
        let next = |file: &&TreeEntry| {
            let (content, after) = rest
                .strip_prefix(b"\n")?
                .split_at_checked(file.size as usize)?;
            rest = after.strip_prefix(b"\n")?;
            Some(content.to_vec())
        };
        let contents: Option<_> = files.iter().map(next).collect();
        contents.ok_or_else(|| self.damaged())
    }

    fn damaged(&self) -> Error {
        let message = format!("the cached copy of {} is damaged", self.remote);
        Error::new(ErrorCode::Io, message)
            .with_hint(format!("delete {}, and try again", self.git_dir.display()))
    }
}

/// Reads `MODE TYPE OBJECT SIZE\tPATH`. A folder gives `None`.
fn parse_entry(line: &[u8]) -> Option<TreeEntry> {
    let line = String::from_utf8_lossy(line);
    let (fields, path) = line.split_once('\t')?;
    let mut fields = fields.split_ascii_whitespace();
    let kind = match (fields.next()?, fields.next()?) {
        ("120000", _) => EntryKind::Link,
        (_, "commit") => EntryKind::Submodule,
        (_, "blob") => EntryKind::File,
        _ => return None,
    };
    Some(TreeEntry {
        path: path.to_owned(),
        kind,
        object: fields.next()?.to_owned(),
        size: fields.next()?.parse().unwrap_or_default(),
    })
}

/// Whether `path` stays below whatever folder it is joined to, on every system.
pub(crate) fn is_safe_path(path: &str) -> bool {
    let is_odd = |letter: char| {
        letter.is_control()
            || matches!(letter, '\\' | char::REPLACEMENT_CHARACTER)
            || (cfg!(windows) && letter == ':')
    };
    // Windows drops the dots and spaces at the end of a name.
    let is_plain = |part: &str| {
        let name = part.trim_end_matches(['.', ' ']);
        !name.is_empty() && !name.eq_ignore_ascii_case(".git")
    };
    !path.contains(is_odd) && path.split('/').all(is_plain) && Path::new(path).is_relative()
}

fn local_ref(git_ref: Option<&str>) -> String {
    format!("refs/fetched/{}", short_digest(git_ref.unwrap_or("HEAD")))
}

fn short_digest(text: &str) -> String {
    digest::of_bytes(text)[..16].to_owned()
}

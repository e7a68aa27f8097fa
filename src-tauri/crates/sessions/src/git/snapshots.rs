//! Snapshots of a folder's files, byte for byte, in a temporary repository of Rolecall's own.
//!
//! That repository reads no configuration, so it runs no filter. Nothing is added to the user's repository.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rolecall_library::store::disk;
use rolecall_library::{Error, ErrorCode, Result};
use tempfile::TempDir;

use super::{Git, Listing, borrow_objects, entries, git, repository_path, scratch_error};
use crate::patch::{
    FileChange, FileKind, FileState, MAX_FILE_BYTES, link_above, path_from_bytes, require_inside,
    too_large,
};

/// Overrides every `.gitattributes`, so that no file is converted on its way in or out.
const NO_CONVERSION: &str = "* -text -filter -ident -working-tree-encoding";

pub(crate) struct Snapshots {
    folder: PathBuf,
    /// The top of the repository that `folder` is in. The paths in a diff start here.
    top: PathBuf,
    /// `folder` below `top`.
    prefix: PathBuf,
    git_dir: PathBuf,
    /// The files of the last snapshot. They stay in view even if they become ignored.
    files: BTreeSet<PathBuf>,
    _scratch: TempDir,
}

/// The files as they were at one moment.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    id: String,
    /// Files that are too large for a patch. They are not read, so only size and time show a change.
    large_files: BTreeMap<PathBuf, (u64, Option<SystemTime>)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    Forward,
    Reverse,
}

/// Whether a hunk may apply at other lines than those that it names.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Offsets {
    Allowed,
    Refused,
}

impl Snapshots {
    /// `folder` need not be in a repository.
    pub fn new(folder: &Path) -> Result<Self> {
        let scratch = TempDir::new().map_err(scratch_error)?;
        let git_dir = scratch.path().join("snapshots");
        disk::create_private_folder(&git_dir.join("info")).map_err(scratch_error)?;
        let query = ["rev-parse", "--show-object-format", "--show-prefix"];
        let answer = git(folder, &query).ok();
        let (format, prefix) = answer
            .as_deref()
            .and_then(|answer| answer.split_once('\n'))
            .unwrap_or(("sha1", ""));
        let prefix = PathBuf::from(prefix);
        let top = folder.ancestors().nth(prefix.iter().count());
        let snapshots = Self {
            folder: folder.to_owned(),
            top: top.unwrap_or(folder).to_owned(),
            prefix,
            git_dir,
            files: BTreeSet::new(),
            _scratch: scratch,
        };
        without_configuration(Git::new(&snapshots.git_dir))
            .args(&["init", "--bare", "--template=", "--object-format", format])
            .text()?;
        snapshots.set_attributes("")?;
        if answer.is_some() {
            let lender = repository_path(folder, "--git-common-dir")?;
            borrow_objects(&snapshots.git_dir, &lender)?;
        }
        Ok(snapshots)
    }

    /// A snapshot of every file that git does not ignore. The folder must be in a repository.
    pub fn take(&mut self) -> Result<Tree> {
        self.take_files(Listing::of(&self.folder)?.files)
    }

    /// A snapshot of `paths` and of the last snapshot's files, as far as they exist.
    pub fn take_files(&mut self, mut paths: BTreeSet<PathBuf>) -> Result<Tree> {
        let mut large_files = BTreeMap::new();
        let mut files = BTreeSet::new();
        let unlisted = self.files.difference(&paths);
        let unlisted = unlisted.filter(|path| link_above(&self.folder, path).is_none());
        paths.extend(unlisted.cloned().collect::<Vec<_>>());
        for path in paths {
            match self.folder.join(&path).symlink_metadata() {
                Ok(found) if found.is_file() && found.len() > MAX_FILE_BYTES as u64 => {
                    large_files.insert(path, (found.len(), found.modified().ok()));
                }
                Ok(found) if found.is_file() || found.is_symlink() => {
                    files.insert(path);
                }
                _ => {}
            }
        }
        if !self.files.is_subset(&files) {
            let remove = self.git().args(&["update-index", "--force-remove"]);
            remove.input_paths(self.files.difference(&files))?.text()?;
        }
        let add = self.git().args(&["update-index", "--add", "--remove"]);
        add.input_paths(&files)?.text()?;
        self.files = files;
        let id = self.git().arg("write-tree").text()?;
        Ok(Tree { id, large_files })
    }

    /// Each file that differs between two snapshots, whole.
    pub fn changes(&self, before: &Tree, after: &Tree) -> Result<Vec<FileChange>> {
        let mut large_files = before.large_files.keys().chain(after.large_files.keys());
        if let Some(path) =
            large_files.find(|path| before.large_files.get(*path) != after.large_files.get(*path))
        {
            return Err(too_large(path));
        }
        let compare = ["diff-tree", "-r", "-z", &before.id, &after.id];
        let output = self.git().args(&compare).arg("--relative").bytes()?;
        let entries: Vec<_> = entries(&output).collect();
        let mut changes = Vec::new();
        for entry in entries.chunks_exact(2) {
            let fields = String::from_utf8_lossy(entry[0]);
            let fields: Vec<_> = fields.trim_start_matches(':').split(' ').collect();
            let [old_mode, new_mode, old_id, new_id, _status] = fields[..] else {
                return Err(Error::new(
                    ErrorCode::Io,
                    "git's list of changes is malformed",
                ));
            };
            let path = String::from_utf8(entry[1].to_vec())
                .map_err(|_| Error::new(ErrorCode::Invalid, "a file's name is not UTF-8"))?;
            changes.push(FileChange {
                path,
                before: self.read_file(old_mode, old_id)?,
                after: self.read_file(new_mode, new_id)?,
            });
        }
        Ok(changes)
    }

    /// The diff from one snapshot to another, as `git apply` takes it.
    pub fn diff(&self, before: &Tree, after: &Tree) -> Result<String> {
        let compare = ["diff-tree", "--patch", "--binary", &before.id, &after.id];
        let diff = || self.git().args(&compare).bytes().map(String::from_utf8);
        if let Ok(text) = diff()? {
            return Ok(text);
        }
        // JSON cannot hold the lines of a file in another encoding, but it can hold a binary patch of it.
        self.set_attributes("-diff")?;
        let binary = diff();
        self.set_attributes("")?;
        binary?.map_err(|_| Error::new(ErrorCode::Invalid, "the edits are not UTF-8 text"))
    }

    /// The files that `diff` names. It must name some, and none outside the folder.
    pub fn files_of(&self, diff: &str) -> Result<BTreeSet<PathBuf>> {
        let list = |git: Git, options: &[&str]| {
            let git = git.args(&["apply", "--numstat", "-z"]).args(options);
            git.input(diff.as_bytes())?.bytes()
        };
        let inside = list(self.git(), &[])?;
        // Below a repository's top, git skips paths outside the folder and still succeeds.
        let all = list(self.git_in(&self.top), &[])?;
        if inside.is_empty() || entries(&inside).count() != entries(&all).count() {
            let message = "it must change files in the project, and no others";
            return Err(Error::new(ErrorCode::Invalid, message));
        }
        // A renamed file's old name is listed only in reverse.
        let reversed = list(self.git(), &["--reverse"])?;
        let mut files = BTreeSet::new();
        for entry in entries(&inside).chain(entries(&reversed)) {
            let name = entry.splitn(3, |&byte| byte == b'\t').last();
            let path = path_from_bytes(name.unwrap_or_default());
            let path = path.strip_prefix(&self.prefix).unwrap_or(&path);
            require_inside(&self.folder, path)?;
            files.insert(path.to_owned());
        }
        Ok(files)
    }

    /// The snapshot that results from applying `diff` to `tree`. No file in the folder changes.
    pub fn apply(
        &self,
        tree: &Tree,
        diff: &str,
        direction: Direction,
        offsets: Offsets,
    ) -> Result<Tree> {
        let index = self.git_dir.join("apply-index");
        let git = || self.git().env("GIT_INDEX_FILE", &index);
        git().args(&["read-tree", &tree.id]).text()?;
        let mut apply = git().args(&["apply", "--cached", "--whitespace=nowarn"]);
        if direction == Direction::Reverse {
            apply = apply.arg("--reverse");
        }
        if offsets == Offsets::Refused {
            apply = apply.arg("--verbose").env("LC_ALL", "C");
        }
        let report = apply.input(diff.as_bytes())?.output()?.stderr;
        let is_offset = |line: &str| line.starts_with("Hunk #") && line.contains("(offset");
        if String::from_utf8_lossy(&report).lines().any(is_offset) {
            let message = "its lines are not where it says they are";
            return Err(Error::new(ErrorCode::Conflict, message));
        }
        Ok(Tree {
            id: git().arg("write-tree").text()?,
            large_files: tree.large_files.clone(),
        })
    }

    fn read_file(&self, mode: &str, id: &str) -> Result<Option<FileState>> {
        let kind = match mode {
            "000000" => return Ok(None),
            "100755" => FileKind::Executable,
            "120000" => FileKind::Link,
            _ => FileKind::Regular,
        };
        let bytes = self.git().args(&["cat-file", "blob", id]).bytes()?;
        Ok(Some(FileState { kind, bytes }))
    }

    fn set_attributes(&self, more: &str) -> Result<()> {
        let rule = format!("{NO_CONVERSION} {more}\n");
        fs::write(self.git_dir.join("info/attributes"), rule).map_err(scratch_error)
    }

    fn git(&self) -> Git {
        self.git_in(&self.folder)
    }

    fn git_in(&self, directory: &Path) -> Git {
        without_configuration(Git::new(directory))
            .env("GIT_DIR", &self.git_dir)
            .env("GIT_WORK_TREE", &self.top)
    }
}

fn without_configuration(git: Git) -> Git {
    git.env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .env("GIT_CONFIG_COUNT", "0")
        .env("GIT_CONFIG_PARAMETERS", "")
}

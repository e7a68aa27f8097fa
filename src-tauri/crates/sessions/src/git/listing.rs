//! The files of a checkout that git does not ignore, with those of the repositories inside it.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use rolecall_library::{Error, Result};

use super::{Git, entries};
use crate::patch::path_from_bytes;

/// Every path is relative to the listed folder.
#[derive(Debug, Default)]
pub(crate) struct Listing {
    /// Files and links, tracked or not, that are on the disk now.
    pub files: BTreeSet<PathBuf>,
    /// Submodules that are checked out and other nested repositories, outermost first.
    pub repositories: Vec<PathBuf>,
    pub empty_submodules: Vec<PathBuf>,
    /// Tracked files that a sparse checkout leaves out.
    pub sparse_files: Vec<PathBuf>,
}

struct Lister<'a> {
    root: &'a Path,
    listing: Listing,
    /// For each folder that was looked at, whether it is there and no link leads to it.
    real_folders: HashMap<PathBuf, bool>,
}

impl Listing {
    pub fn of(folder: &Path) -> Result<Self> {
        let mut lister = Lister {
            root: folder,
            listing: Self::default(),
            real_folders: HashMap::from([(PathBuf::new(), true)]),
        };
        lister.add_entries(Path::new(""), &list_files(Git::new(folder))?)?;
        Ok(lister.listing)
    }
}

impl Lister<'_> {
    /// An entry is `? PATH` for an untracked file, and `TAG MODE OBJECT STAGE\tPATH` for a tracked one.
    fn add_entries(&mut self, repository: &Path, output: &[u8]) -> Result<()> {
        for entry in entries(output) {
            let (fields, name) = match entry.strip_prefix(b"? ") {
                Some(name) => (&[][..], name),
                None => entry.split_at(memchr::memchr(b'\t', entry).map_or(0, |tab| tab + 1)),
            };
            let path: PathBuf = repository.join(path_from_bytes(name)).iter().collect();
            let is_submodule = fields.get(2..8) == Some(b"160000");
            match self.file_type(&path) {
                Some(kind) if kind.is_file() || kind.is_symlink() => {
                    self.listing.files.insert(path);
                }
                Some(kind) if kind.is_dir() && (is_submodule || name.ends_with(b"/")) => {
                    self.add_repository(path)?;
                }
                None if fields.starts_with(b"S") && repository == Path::new("") => {
                    self.listing.sparse_files.push(path);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn add_repository(&mut self, path: PathBuf) -> Result<()> {
        // A submodule with a merge conflict is listed once for each side.
        if self.listing.repositories.contains(&path) {
            return Ok(());
        }
        let git = Git::new(&self.root.join(&path)).args(&["--git-dir=.git", "--work-tree=."]);
        let Ok(output) = list_files(git) else {
            return self.add_plain_folder(path);
        };
        self.listing.repositories.push(path.clone());
        self.add_entries(&path, &output)
    }

    /// The folder of a submodule that is not checked out. Git overlooks any files in it.
    fn add_plain_folder(&mut self, path: PathBuf) -> Result<()> {
        let folder = self.root.join(&path);
        let known = self.listing.files.len();
        let walk = walkdir::WalkDir::new(&folder).into_iter();
        for entry in walk.filter_entry(|entry| entry.file_name() != ".git") {
            let entry = entry.map_err(|cause| Error::io("read", &folder, &cause.into()))?;
            if entry.file_type().is_file() || entry.file_type().is_symlink() {
                let inside = entry.path().strip_prefix(self.root).ok();
                self.listing.files.extend(inside.map(Path::to_owned));
            }
        }
        if self.listing.files.len() == known {
            self.listing.empty_submodules.push(path);
        }
        Ok(())
    }

    /// `None` for a tracked file that is gone, as it is when a link has taken its folder's place.
    fn file_type(&mut self, path: &Path) -> Option<fs::FileType> {
        let folder = path.parent()?;
        if !self.real_folders.contains_key(folder) {
            let is_real = self.file_type(folder).is_some_and(|kind| kind.is_dir());
            self.real_folders.insert(folder.to_owned(), is_real);
        }
        if !self.real_folders[folder] {
            return None;
        }
        Some(self.root.join(path).symlink_metadata().ok()?.file_type())
    }
}

fn list_files(git: Git) -> Result<Vec<u8>> {
    git.args(&["ls-files", "-z", "-t", "--stage", "--cached"])
        .args(&["--others", "--exclude-standard"])
        .bytes()
}

//! Where a write really lands once links are followed, and whether it may.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use parking_lot::Mutex;
use rolecall_formats::discovery;
use rolecall_formats::message::Message;
use tempfile::TempPath;
use xxhash_rust::xxh3::xxh3_64;

use crate::store::disk;
use crate::store::settings::Settings;
use crate::{Error, ErrorCode, Project, Result};

const STAGED_SUFFIX: &str = ".tmp";

pub(super) struct Destinations<'a> {
    project: &'a Project,
    trusted: bool,
    /// Begins the name of each staged file. It stands for the write lock that is held, so a file that
    /// already has it was left by a process that was killed.
    prefix: String,
    /// Each folder that has been made and cleared of such files, with its real path.
    prepared: Mutex<HashMap<PathBuf, PathBuf>>,
    /// The folders that had to be made, each after its parent.
    created: Mutex<Vec<PathBuf>>,
}

impl<'a> Destinations<'a> {
    pub fn new(project: &'a Project) -> Result<Self> {
        let lock_id = xxh3_64(
            project
                .environment()
                .data_dir
                .as_os_str()
                .as_encoded_bytes(),
        );
        let (trusted, prefix) = (
            Settings::load(project)?.trusted,
            format!(".rolecall-{lock_id:016x}-"),
        );
        Ok(Self {
            project,
            trusted,
            prefix,
            prepared: Mutex::default(),
            created: Mutex::default(),
        })
    }

    /// `path` in its real folder. Deleting this removes a link, and not what it leads to.
    pub fn entry(&self, path: &Path) -> Result<PathBuf> {
        let is_plain =
            path.is_absolute() && !path.components().any(|part| part == Component::ParentDir);
        let (folder, name) = path
            .parent()
            .zip(path.file_name())
            .filter(|_| is_plain)
            .ok_or_else(|| {
                Error::new(
                    ErrorCode::Forbidden,
                    format!("{} leads out of its folder", path.display()),
                )
            })?;
        Ok(self.prepare(folder)?.join(name))
    }

    /// The file that writing to `path` changes. A link stays a link.
    pub fn file(&self, path: &Path) -> Result<PathBuf> {
        let entry = self.entry(path)?;
        if !entry.is_symlink() {
            return Ok(entry);
        }
        self.entry(&self.follow_link(path)?)
    }

    /// Where the link at `path` leads, if a write may go there.
    pub fn follow_link(&self, path: &Path) -> Result<PathBuf> {
        let real = dunce::canonicalize(path)
            .map_err(|cause| Error::io("follow the link", path, &cause))?;
        self.guard(path, &real)?;
        Ok(real)
    }

    /// `folder` with its links followed, if a write may go there. It need not exist.
    pub fn real_folder(&self, folder: &Path) -> Result<PathBuf> {
        self.require_root(folder)?;
        let real = real_path(folder);
        self.guard(folder, &real)?;
        if let Some(tool) = discovery::manager_of(&real, self.project) {
            let message = format!(
                "{} is managed by {}, which would replace what is written there",
                real.display(),
                tool.title()
            );
            return Err(Error::new(ErrorCode::Forbidden, message)
                .with_hint("copy the agent into your own agents folder, and change it there"));
        }
        Ok(real)
    }

    /// Writes `content` beside `target`, with `mode`, or else the permissions that `target` has or should get.
    pub fn stage(&self, target: &Path, content: &[u8], mode: Option<u32>) -> io::Result<TempPath> {
        let kept = fs::metadata(target)
            .ok()
            .map(|existing| existing.permissions());
        require_not_read_only(target)?;
        let mut builder = tempfile::Builder::new();
        builder.prefix(&self.prefix).suffix(STAGED_SUFFIX);
        // A project's files are for sharing, so the umask decides. The user's own stay private.
        #[cfg(unix)]
        if kept.is_none() && self.project.contains_path(target) {
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        }
        let mut file = builder.tempfile_in(target.parent().unwrap_or(target))?;
        file.as_file_mut().write_all(content)?;
        mode.and_then(disk::permissions)
            .or(kept)
            .map_or(Ok(()), |permissions| {
                file.as_file().set_permissions(permissions)
            })?;
        Ok(file.into_temp_path())
    }

    /// Where `target` waits while it is being deleted. One that a kill leaves there goes with the staged files.
    pub fn aside(&self, target: &Path) -> PathBuf {
        target.with_file_name(format!("{}deleted{STAGED_SUFFIX}", self.prefix))
    }

    pub fn created_folders(&self) -> Vec<PathBuf> {
        self.created.lock().clone()
    }

    /// Refuses a `path` inside git's own folder if a link leads elsewhere from there.
    pub fn require_no_link_out(&self, path: &Path) -> Result<()> {
        let real = real_path(path);
        if real == path && !path.is_symlink() {
            return Ok(());
        }
        self.guard(path, &real)
    }

    fn prepare(&self, folder: &Path) -> Result<PathBuf> {
        let mut prepared = self.prepared.lock();
        if let Some(real) = prepared.get(folder) {
            return Ok(real.clone());
        }
        let real = self.real_folder(folder)?;
        if !prepared.contains_key(&real) {
            let missing: Vec<_> = real.ancestors().take_while(|it| !it.exists()).collect();
            let made = if self.project.contains_path(&real) {
                fs::create_dir_all(&real)
            } else {
                disk::create_private_folder(&real)
            };
            made.map_err(|cause| Error::io("create the folder", folder, &cause))?;
            let parents_first = missing.into_iter().rev().map(Path::to_owned);
            self.created.lock().extend(parents_first);
            self.remove_leftovers(&real);
        }
        prepared.extend([folder, &real].map(|known| (known.to_owned(), real.clone())));
        Ok(real)
    }

    /// A window or a server outlives a move of its project, and must not start a second one at the old path.
    fn require_root(&self, folder: &Path) -> Result<()> {
        let root = self.project.root();
        if root.is_dir() || !self.project.contains_path(folder) {
            return Ok(());
        }
        let message = format!(
            "the project {} has been moved or deleted, so nothing was written",
            root.display()
        );
        Err(
            Error::new(ErrorCode::NotFound, message).with_hint(Message::either(
                "if it was moved, run `rolecall projects relink OLD NEW` and open it there",
                "if it was moved, choose “Locate it…” at the top of the window",
            )),
        )
    }

    /// A cloned repository chooses its own links. `.git` counts as outside, since git runs what is in it.
    fn guard(&self, written: &Path, real: &Path) -> Result<()> {
        let is_git = |part: Component| part.as_os_str().eq_ignore_ascii_case(".git");
        let Some(checkout) = self.checkout_holding(written) else {
            return Ok(());
        };
        let stays = real
            .strip_prefix(checkout)
            .is_ok_and(|inside| !inside.components().any(is_git));
        if stays || self.trusted {
            return Ok(());
        }
        let message = format!(
            "{} is a link to {}, outside the project's own files",
            written.display(),
            real.display()
        );
        Err(
            Error::new(ErrorCode::Forbidden, message).with_hint(Message::either(
                "if you trust this project, run `rolecall settings set trusted true`",
                "if you trust this project, say so in Settings",
            )),
        )
    }

    /// The project's root, or from a worktree the main checkout, if `path` is one of its files.
    fn checkout_holding(&self, path: &Path) -> Option<&Path> {
        let project = self.project;
        if project.contains_path(path) {
            return Some(project.root());
        }
        let main = project.repository();
        let holds_home = project.environment().home.starts_with(main);
        (path.starts_with(main) && !holds_home).then_some(main)
    }

    fn remove_leftovers(&self, folder: &Path) {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let name = entry.file_name();
            if name
                .to_str()
                .is_some_and(|name| name.starts_with(&self.prefix) && name.ends_with(STAGED_SUFFIX))
            {
                // One that will not go does no harm: discovery never loads it.
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

pub(super) fn require_not_read_only(path: &Path) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|existing| existing.permissions().readonly()) {
        let kind = io::ErrorKind::PermissionDenied;
        return Err(io::Error::new(kind, "it is marked read-only"));
    }
    Ok(())
}

/// `path` with links resolved as far as it exists.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    let resolve = |existing: &Path| {
        let missing = path.strip_prefix(existing).ok()?;
        Some(
            dunce::canonicalize(existing)
                .ok()?
                .components()
                .chain(missing.components())
                .collect(),
        )
    };
    path.ancestors()
        .find_map(resolve)
        .unwrap_or_else(|| path.to_owned())
}

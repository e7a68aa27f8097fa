//! A patch as whole files before and after, which says exactly where each change was made.
//!
//! A diff alone does not: its few lines of context may match another, similar block of the file.

mod merge;
#[cfg(test)]
mod tests;

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use rolecall_library::store::disk;
use rolecall_library::{Error, ErrorCode, Result};

/// The largest file that a patch can change, since history must hold what it replaces.
pub(crate) const MAX_FILE_BYTES: usize = 16 << 20;

/// What a patch does to one file. `None` means that there is no file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FileChange {
    /// Relative to the project, with `/` between its parts.
    pub path: String,
    pub before: Option<FileState>,
    pub after: Option<FileState>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FileState {
    pub kind: FileKind,
    /// The content, or a link's target.
    pub bytes: Vec<u8>,
}

rolecall_formats::keywords! {
    pub(crate) enum FileKind {
        Regular = "regular",
        Executable = "executable",
        Link = "link",
    }
}

/// The file has changed where the patch changes it, or it is unclear where that place is now.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Conflict;

impl FileChange {
    /// `current` with this change in it. A file that already holds the change comes back as it is.
    pub fn apply_to(&self, current: Option<&FileState>) -> Result<Option<FileState>, Conflict> {
        let (before, after) = (self.before.as_ref(), self.after.as_ref());
        if current == before || current == after {
            return Ok(self.after.clone());
        }
        let (Some(current), Some(after)) = (current, after) else {
            return Err(Conflict);
        };
        let kind = match before {
            Some(before) if before.kind != after.kind => after.kind,
            _ => current.kind,
        };
        if current.is_link() || after.is_link() {
            return Err(Conflict);
        }
        let bytes = match before {
            Some(before) => merge::merge(&before.bytes, &after.bytes, &current.bytes)?,
            None if current.bytes == after.bytes => current.bytes.clone(),
            None => return Err(Conflict),
        };
        Ok(Some(FileState { kind, bytes }))
    }

    /// Whether `current` holds this change, at the place where it was made.
    pub fn is_applied_to(&self, current: Option<&FileState>) -> bool {
        self.apply_to(current)
            .is_ok_and(|merged| merged.as_ref() == current)
    }

    /// The change that takes this one back.
    pub fn reversed(&self) -> Self {
        Self {
            path: self.path.clone(),
            before: self.after.clone(),
            after: self.before.clone(),
        }
    }
}

impl FileState {
    /// The file or link at `path` below `folder`. A link is not followed, and a folder counts as nothing.
    pub fn read(folder: &Path, path: &str) -> Result<Option<Self>> {
        require_inside(folder, Path::new(path))?;
        let file = folder.join(path);
        let failed = |cause| Error::io("read", &file, &cause);
        let metadata = match file.symlink_metadata() {
            Err(cause)
                if matches!(
                    cause.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                return Ok(None);
            }
            Ok(metadata) if metadata.is_dir() => return Ok(None),
            metadata => metadata.map_err(failed)?,
        };
        if metadata.is_symlink() {
            let target = fs::read_link(&file).map_err(failed)?;
            return Ok(Some(Self {
                kind: FileKind::Link,
                bytes: target.into_os_string().into_encoded_bytes(),
            }));
        }
        let bytes = disk::read_limited(&file, MAX_FILE_BYTES).map_err(failed)?;
        if bytes.len() > MAX_FILE_BYTES {
            return Err(too_large(Path::new(path)));
        }
        let kind = FileKind::of_file(&file);
        Ok(Some(Self { kind, bytes }))
    }

    /// Puts `state` at `path` below `folder`, with no history. A user's files go through the write path.
    pub fn replace(folder: &Path, path: &str, state: Option<&Self>) -> Result<()> {
        require_inside(folder, Path::new(path))?;
        let file = folder.join(path);
        let replace = || {
            if file.symlink_metadata().is_ok() {
                fs::remove_file(&file)?;
            }
            let Some(state) = state else { return Ok(()) };
            fs::create_dir_all(file.parent().unwrap_or(folder))?;
            if state.is_link() {
                return disk::create_link(&path_from_bytes(&state.bytes), &file);
            }
            fs::write(&file, &state.bytes)?;
            let mode = disk::mode(&file).map(|mode| state.kind.adjust_mode(mode));
            match mode.and_then(disk::permissions) {
                Some(permissions) => fs::set_permissions(&file, permissions),
                None => Ok(()),
            }
        };
        replace().map_err(|cause| Error::io("write", &file, &cause))
    }

    pub fn is_link(&self) -> bool {
        self.kind == FileKind::Link
    }
}

impl FileKind {
    /// The kind of a file that is not a link. As in git, the owner's permission decides.
    pub fn of_file(file: &Path) -> Self {
        match disk::mode(file) {
            Some(mode) if mode & 0o100 != 0 => Self::Executable,
            _ => Self::Regular,
        }
    }

    /// `mode` for a file of this kind. Whoever may read an executable may run it.
    pub fn adjust_mode(self, mode: u32) -> u32 {
        match self {
            Self::Executable => mode | (mode & 0o444) >> 2,
            Self::Regular | Self::Link => mode & !0o111,
        }
    }
}

/// A path from its bytes, as git prints it with `-z` or as a link holds it.
pub(crate) fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

/// Refuses a `path` that leaves `folder`, enters `.git` or passes through a link.
pub(crate) fn require_inside(folder: &Path, path: &Path) -> Result<()> {
    let is_plain =
        |part| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
    let problem = if !path.components().all(is_plain) {
        "is not one of the project's files".to_owned()
    } else if let Some(link) = link_above(folder, path) {
        format!("is behind the link {}", link.display())
    } else {
        return Ok(());
    };
    let message = format!("{} {problem}", path.display());
    Err(Error::new(ErrorCode::Forbidden, message))
}

/// A link among the folders between `folder` and `path`.
pub(crate) fn link_above(folder: &Path, path: &Path) -> Option<PathBuf> {
    let mut parents = path.ancestors().skip(1);
    let link = parents.find(|it| *it != Path::new("") && folder.join(it).is_symlink());
    link.map(Path::to_owned)
}

pub(crate) fn too_large(path: &Path) -> Error {
    let limit = MAX_FILE_BYTES >> 20;
    let message = format!(
        "{} is over {limit} MiB, too large for a patch",
        path.display()
    );
    Error::new(ErrorCode::Limit, message)
}

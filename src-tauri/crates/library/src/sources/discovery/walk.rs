//! Lists a location's files without opening any, so that an unchanged library costs one `stat` a file.

use std::fs::{self, DirEntry, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::SystemTime;

use rayon::prelude::*;
use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::yaml::{MAX_DEPTH, TOO_DEEP};
use xxhash_rust::xxh3::xxh3_64;

use super::{LINK_CYCLE, Layout, Source, TOO_MANY_FILES, UNREADABLE, stamp};
use crate::sources::built_in;
use crate::store::disk;

const MAX_FILES: usize = 100_000;
const AGENT_FILE: &str = "AGENT.md";

/// A file, or an unreadable folder or link, that gets a row.
#[derive(Debug)]
pub(crate) struct Found {
    /// Below the location's root, and empty for the root itself.
    pub path: PathBuf,
    /// Equal stamps mean equal content. With `None`, the file must be read again.
    pub stamp: Option<u64>,
    pub(super) role: Role,
    /// Its size, or why it cannot be read.
    pub(super) size: Result<u64, Box<Diagnostic>>,
}

impl Found {
    /// Whether it is passed over because of its name.
    pub fn is_misnamed(&self) -> bool {
        self.role == Role::Misnamed
    }

    pub fn path_bytes(&self) -> &[u8] {
        self.path.as_os_str().as_encoded_bytes()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Definition,
    /// Named like a definition, in a subfolder that is not loaded.
    Nested,
    /// Could be meant as a definition, under a name that is not loaded.
    Misnamed,
    /// A folder that cannot be entered, or a link to nothing.
    Obstacle,
}

#[derive(Debug, Default)]
pub(crate) struct Walk {
    pub found: Vec<Found>,
    /// Every folder entered and every link met, for the watcher.
    pub folders: Vec<PathBuf>,
    pub links: Vec<PathBuf>,
}

pub(crate) fn walk(source: &Source) -> Walk {
    walk_with(source, true)
}

/// The folders and links of [`walk`], without its `stat` for each file.
pub(crate) fn walk_folders(source: &Source) -> Walk {
    Walk {
        found: Vec::new(),
        ..walk_with(source, false)
    }
}

fn walk_with(source: &Source, finds_files: bool) -> Walk {
    let walker = Walker {
        source,
        finds_files,
        started: SystemTime::now(),
        files: 0.into(),
        folders: 0.into(),
    };
    let root = PathBuf::new;
    let mut walk = Walk::default();
    match source.layout {
        Layout::BuiltIn => walk
            .found
            .extend(built_in::AGENTS.iter().map(|(name, text)| Found {
                path: name.into(),
                stamp: Some(0),
                role: Role::Definition,
                size: Ok(text.len() as u64),
            })),
        _ if source.problem.is_some() => {
            let entry =
                |problem: &Diagnostic| unreadable_entry(root(), Role::Obstacle, problem.clone());
            walk.found.extend(source.problem.as_deref().map(entry));
        }
        _ if source.text.is_some() => walk.found.extend(source.text.iter().map(|text| Found {
            path: root(),
            stamp: Some(xxh3_64(text.as_bytes())),
            role: Role::Definition,
            size: Ok(text.len() as u64),
        })),
        // Most locations do not exist, and neither does one whose parent is a file.
        _ if fs::symlink_metadata(&source.root).is_err_and(|cause| is_absence(&cause)) => {}
        Layout::Configuration | Layout::File => walker.add_file(
            &mut walk,
            root(),
            Role::Definition,
            fs::metadata(&source.root),
            source.root.is_symlink(),
        ),
        // `agents` is also a common name for a program.
        Layout::AgentFolders if source.root.is_file() => {}
        _ => walker.enter(&mut walk, &root(), &[]),
    }
    if walker.is_over_limit() {
        let problem = Diagnostic::new(
            &TOO_MANY_FILES,
            "the folder holds too many files: the limit is 100,000",
        )
        .with_hint("move what is not an agent out of it");
        walk = Walk {
            found: vec![unreadable_entry(root(), Role::Obstacle, problem)],
            ..Walk::default()
        };
    }
    walk
}

struct Walker<'a> {
    source: &'a Source,
    finds_files: bool,
    started: SystemTime,
    files: AtomicUsize,
    /// Counted too, since links can multiply folders without end and without a cycle.
    folders: AtomicUsize,
}

impl Walker<'_> {
    /// `above` holds the real paths of the folders that lead here.
    fn enter(&self, walk: &mut Walk, folder: &Path, above: &[PathBuf]) {
        /// With fewer entries than this, one thread finishes before another could wake.
        const PER_TASK: usize = 256;

        let (real, entries) = match self.list(folder, above) {
            Ok(listed) => listed,
            Err(problem) => {
                return walk
                    .found
                    .push(unreadable_entry(folder.into(), Role::Obstacle, *problem));
            }
        };
        let above = [above, std::slice::from_ref(&real)].concat();
        walk.folders.push(real);
        let visit = |mut part: Walk, entry: DirEntry| {
            let name = PathBuf::from(entry.file_name());
            let is_root = folder.as_os_str().is_empty();
            let path = if is_root { name } else { folder.join(name) };
            self.visit(&mut part, path, &entry, &above);
            part
        };
        let parts: Vec<Walk> = if entries.len() > PER_TASK {
            let tasks = entries.into_par_iter().with_max_len(PER_TASK);
            tasks.fold(Walk::default, visit).collect()
        } else {
            vec![entries.into_iter().fold(Walk::default(), visit)]
        };
        for part in parts {
            walk.found.extend(part.found);
            walk.folders.extend(part.folders);
            walk.links.extend(part.links);
        }
    }

    fn list(
        &self,
        folder: &Path,
        above: &[PathBuf],
    ) -> Result<(PathBuf, Vec<DirEntry>), Box<Diagnostic>> {
        let absolute = self.source.root.join(folder);
        let failed = |cause| {
            unreadable(
                &self
                    .source
                    .root
                    .join(folder)
                    .components()
                    .collect::<PathBuf>(),
                &cause,
            )
        };
        let real = dunce::canonicalize(&absolute).map_err(failed)?;
        if above.iter().any(|ancestor| ancestor.starts_with(&real)) {
            let message = format!("this link leads back to {}, which holds it", real.display());
            return Err(Diagnostic::new(&LINK_CYCLE, message)
                .with_hint("remove the link")
                .into());
        }
        if above.len() > MAX_DEPTH {
            let message = format!("folders are nested too deep: the limit is {MAX_DEPTH} levels");
            return Err(Diagnostic::new(&TOO_DEEP, message)
                .with_hint("move its files higher up")
                .into());
        }
        self.folders.fetch_add(1, Ordering::Relaxed);
        // Reading one entry past the limit is enough to refuse the folder.
        let entries = fs::read_dir(&absolute).map_err(failed)?.take(MAX_FILES + 1);
        let mut entries = entries.collect::<io::Result<Vec<_>>>().map_err(failed)?;
        entries.sort_by_cached_key(place_on_disk);
        if entries.len() > MAX_FILES {
            self.files.fetch_add(entries.len(), Ordering::Relaxed);
        }
        Ok((real, entries))
    }

    fn visit(&self, walk: &mut Walk, path: PathBuf, entry: &DirEntry, above: &[PathBuf]) {
        if self.is_over_limit() {
            return;
        }
        let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
        let target = is_link.then(|| fs::metadata(entry.path()));
        let is_folder = match &target {
            Some(target) => target.as_ref().is_ok_and(Metadata::is_dir),
            None => entry.file_type().is_ok_and(|kind| kind.is_dir()),
        };
        walk.links.extend(is_link.then(|| entry.path()));
        if is_folder {
            return self.visit_folder(walk, &path, above);
        }
        // An editor's lock is a hidden link to nothing, named after the file that is open.
        let is_broken_link = matches!(target, Some(Err(_)));
        if is_broken_link && is_hidden(&path) {
            return;
        }
        match self
            .role_of(&path, above.len())
            .or(is_broken_link.then_some(Role::Obstacle))
        {
            Some(role) if self.finds_files => {
                let metadata = target.unwrap_or_else(|| entry.metadata());
                self.add_file(walk, path, role, metadata, is_link);
            }
            Some(_) => _ = self.files.fetch_add(1, Ordering::Relaxed),
            None => {}
        }
    }

    fn visit_folder(&self, walk: &mut Walk, folder: &Path, above: &[PathBuf]) {
        if self.source.layout == Layout::AgentFolders {
            // An agent's own folder may hold any other files, which are not definitions.
            let path = folder.join(AGENT_FILE);
            let absolute = self.source.root.join(&path);
            if let Ok(metadata) = fs::symlink_metadata(&absolute)
                && metadata.is_file()
            {
                walk.folders.push(self.source.root.join(folder));
                let role = if above.len() == 1 {
                    Role::Definition
                } else {
                    Role::Nested
                };
                return self.add_file(walk, path, role, Ok(metadata), false);
            }
            // Here `agents` is likely to be a program's source, with all that it depends on.
            if is_hidden(folder) || folder.ends_with("node_modules") {
                return;
            }
        }
        if !folder.ends_with(".git") {
            self.enter(walk, folder, above);
        }
    }

    /// `depth` is 1 for a file directly in the root. `None` is a file that nobody means as a definition.
    fn role_of(&self, path: &Path, depth: usize) -> Option<Role> {
        const DEFINITION_LIKE: &[&str] = &[
            "md", "markdown", "mdc", "mdx", "txt", "toml", "json", "jsonc", "yaml", "yml",
        ];

        let has = |extensions: &[&str]| {
            path.extension().is_some_and(|found| {
                extensions
                    .iter()
                    .any(|known| found.eq_ignore_ascii_case(known))
            })
        };
        let is_named = |name| {
            path.file_name()
                .is_some_and(|found| found.eq_ignore_ascii_case(name))
        };
        let loaded_if = |in_place| {
            Some(if in_place {
                Role::Definition
            } else {
                Role::Nested
            })
        };
        match self.source.layout {
            Layout::Files {
                extensions,
                subfolders,
            } if has(extensions) => loaded_if(subfolders || depth == 1),
            Layout::Files { .. } => {
                let could_be_one = has(DEFINITION_LIKE) || path.extension().is_none();
                (could_be_one && !is_hidden(path)).then_some(Role::Misnamed)
            }
            _ if is_named(AGENT_FILE) && depth > 1 => loaded_if(depth == 2),
            _ => (depth <= 2 && has(&["md"])).then_some(Role::Misnamed),
        }
    }

    fn add_file(
        &self,
        walk: &mut Walk,
        path: PathBuf,
        role: Role,
        metadata: io::Result<Metadata>,
        is_link: bool,
    ) {
        self.files.fetch_add(1, Ordering::Relaxed);
        walk.found.push(
            match metadata.and_then(|found| {
                if found.is_file() {
                    Ok(found)
                } else {
                    Err(disk::not_a_file())
                }
            }) {
                Ok(metadata) => Found {
                    path,
                    // A link has its target's metadata, but some tools treat the two differently.
                    stamp: stamp::of(&metadata, self.started).map(|it| it ^ u64::from(is_link)),
                    role,
                    size: Ok(metadata.len()),
                },
                Err(cause) => {
                    let absolute = self
                        .source
                        .root
                        .join(&path)
                        .components()
                        .collect::<PathBuf>();
                    if is_absence(&cause) && !absolute.is_symlink() {
                        // Deleted since its folder was listed.
                        return;
                    }
                    unreadable_entry(path, role, unreadable(&absolute, &cause))
                }
            },
        );
    }

    fn is_over_limit(&self) -> bool {
        self.files
            .load(Ordering::Relaxed)
            .max(self.folders.load(Ordering::Relaxed))
            > MAX_FILES
    }
}

/// A folder lists its files in the order of a hash. Their metadata is read faster in the order in which it is stored.
#[cfg(unix)]
fn place_on_disk(entry: &DirEntry) -> u64 {
    std::os::unix::fs::DirEntryExt::ino(entry)
}

#[cfg(not(unix))]
fn place_on_disk(_: &DirEntry) -> u64 {
    0
}

pub(super) fn unreadable(path: &Path, cause: &io::Error) -> Diagnostic {
    let (message, hint) = match fs::read_link(path) {
        Ok(target) if is_absence(cause) => (
            format!(
                "this link points at {}, which does not exist",
                target.display()
            ),
            "repair or remove the link",
        ),
        _ if cause.kind() == io::ErrorKind::PermissionDenied => (
            format!("it cannot be read: {cause}"),
            "check its permissions",
        ),
        _ => (
            format!("it cannot be read: {cause}"),
            "replace or remove it",
        ),
    };
    Diagnostic::new(&UNREADABLE, message).with_hint(hint)
}

fn unreadable_entry(path: PathBuf, role: Role, problem: Diagnostic) -> Found {
    Found {
        path,
        stamp: Some(xxh3_64(problem.message.as_bytes())),
        role,
        size: Err(problem.into()),
    }
}

fn is_absence(cause: &io::Error) -> bool {
    matches!(
        cause.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
    )
}

fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

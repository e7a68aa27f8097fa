//! Skills: folders that hold a `SKILL.md`, and loose Markdown files in Pi's two roots.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use rolecall_formats::format::{Scope, Tool};
use rolecall_formats::yaml::{MAX_DEPTH, Node};
use rolecall_formats::{frontmatter, repair, source};
use walkdir::{DirEntry, WalkDir};

use super::Loaded;
use crate::Project;
use crate::sources::discovery::Sources;
use crate::store::disk;

const SKILL_FILE: &str = "SKILL.md";
/// Stops the search of a root that links to a whole disk.
const MAX_ENTRIES: usize = 100_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Skill {
    pub name: String,
    pub description: String,
    /// Its folder, or the file of a loose skill.
    pub path: PathBuf,
}

pub(super) fn load(project: &Project) -> Loaded<Skill> {
    let (mut skills, mut failures) = (BTreeMap::new(), Vec::new());
    for (root, takes_loose_files) in roots(project) {
        for skill in search(&root.join("skills"), takes_loose_files, &mut failures) {
            skills.entry(skill.name.clone()).or_insert(skill);
        }
    }
    Loaded::new(skills, failures)
}

/// Each root, and each folder that is searched below it.
pub(super) fn folders(project: &Project) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for (root, _) in roots(project) {
        let root = root.join("skills");
        let is_outside_a_skill = |entry: &DirEntry| {
            entry.depth() == 0 || !entry.path().with_file_name(SKILL_FILE).exists()
        };
        let below = walk(&root).into_iter().filter_entry(|entry| {
            entry.file_type().is_dir() && is_searched(entry) && is_outside_a_skill(entry)
        });
        folders.extend(below.take(MAX_ENTRIES).flatten().map(DirEntry::into_path));
        folders.push(root);
    }
    folders
}

/// The folders whose `skills` are searched, in order of precedence, and whether loose files count there.
fn roots(project: &Project) -> Vec<(PathBuf, bool)> {
    let sources = Sources::new(project);
    let (root, home) = (project.root(), &project.environment().home);
    let above = root
        .ancestors()
        .position(|folder| folder.join(".git").exists())
        .unwrap_or(0);
    let mut roots = vec![
        (root.join(".openwaggle"), false),
        (sources.tool_folder(Tool::Pi, Scope::Project), true),
    ];
    roots.extend(
        root.ancestors()
            .take(above + 1)
            .map(|folder| (folder.join(".agents"), false)),
    );
    roots.extend([
        (sources.tool_folder(Tool::Pi, Scope::User), true),
        (home.join(".agents"), false),
    ]);
    roots
}

fn walk(root: &Path) -> WalkDir {
    WalkDir::new(root)
        .follow_links(true)
        .max_depth(MAX_DEPTH)
        .sort_by_file_name()
}

fn is_searched(entry: &DirEntry) -> bool {
    entry.file_name() != "node_modules" && !entry.file_name().as_encoded_bytes().starts_with(b".")
}

fn search(root: &Path, takes_loose_files: bool, failures: &mut Vec<String>) -> Vec<Skill> {
    let mut walk = walk(root).into_iter().filter_entry(is_searched);
    let mut skills = Vec::new();
    for _ in 0..MAX_ENTRIES {
        match walk.next() {
            None => return skills,
            Some(Ok(entry))
                if entry.file_type().is_dir() && entry.path().join(SKILL_FILE).exists() =>
            {
                skills.extend(read(entry.path(), &entry.path().join(SKILL_FILE), failures));
                walk.skip_current_dir();
            }
            Some(Ok(entry)) => {
                let is_markdown = entry
                    .path()
                    .extension()
                    .is_some_and(|it| it.eq_ignore_ascii_case("md"));
                if takes_loose_files && entry.depth() == 1 && is_markdown {
                    skills.extend(read(entry.path(), entry.path(), failures));
                }
            }
            // A missing root, a dangling link or a cycle hides no skill.
            Some(Err(cause)) => {
                let hides = cause
                    .io_error()
                    .is_some_and(|cause| cause.kind() == io::ErrorKind::PermissionDenied);
                failures.extend(hides.then(|| cause.to_string()));
            }
        }
    }
    failures.push(format!(
        "{}: it holds more than {MAX_ENTRIES} files",
        root.display()
    ));
    skills
}

/// Like Pi, takes a file without a description for something other than a skill.
fn read(path: &Path, file: &Path, failures: &mut Vec<String>) -> Option<Skill> {
    let bytes = disk::read_limited(file, source::MAX_FILE_BYTES);
    let bytes = bytes
        .map_err(|cause| failures.push(format!("{}: {cause}", file.display())))
        .ok()?;
    let text = source::decode(&bytes).text;
    let header = repair::parse(&text, frontmatter::split(&text).ok()?.header)
        .ok()?
        .root;
    let value = |key| {
        header
            .get(key)
            .and_then(Node::as_str)
            .map(str::trim)
            .filter(|text| !text.is_empty())
    };
    let own_name = if path == file {
        path.file_stem()
    } else {
        path.file_name()
    }?
    .to_string_lossy();
    Some(Skill {
        name: value("name").unwrap_or(&own_name).to_owned(),
        description: value("description")?.to_owned(),
        path: path.to_owned(),
    })
}

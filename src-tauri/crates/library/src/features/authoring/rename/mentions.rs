//! Finds where a name is still written, in the project and in the user's own agents.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use rayon::prelude::*;
use rolecall_formats::format::Scope;
use rolecall_formats::source;
use serde::Serialize;
use ts_rs::TS;

use super::Renamed;
use crate::agents::rows::Agents;
use crate::sources::copies::Copies;
use crate::sources::switches::SwitchedOff;
use crate::store::disk::{self, path_text};
use crate::{Project, Result};

/// It has no text of the line, which may hold a key.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Mention {
    pub path: String,
    /// Counted from 1.
    pub line: u32,
}

/// Skips what git ignores, and copies, which only repeat their source.
pub(super) fn find(project: &Project, renamed: &Renamed) -> Result<Vec<Mention>> {
    let rows = Agents::new(project).rows()?;
    let own = rows.iter().filter(|row| row.writable);
    let mut files: BTreeSet<PathBuf> = own.map(|row| row.source_path.clone().into()).collect();
    files.extend(SwitchedOff::files(project));
    // A search of the whole home folder could take minutes.
    if !project.environment().home.starts_with(project.root()) {
        let mut walk = WalkBuilder::new(project.root());
        walk.hidden(false).require_git(false);
        walk.filter_entry(|entry| {
            ![".git", "node_modules"]
                .iter()
                .any(|it| entry.file_name() == *it)
        });
        let entries = walk.build().flatten();
        let regular = entries.filter(|entry| entry.file_type().is_some_and(|it| it.is_file()));
        files.extend(regular.map(ignore::DirEntry::into_path));
    }
    files.remove(&project.lock_file(Scope::Project));
    let copies = Copies::read(project);
    files.retain(|file| copies.untouched(file).is_none());
    if renamed.dry_run {
        // These still have the old name only because nothing was written.
        let settings = renamed.switches.iter().flat_map(|item| &item.path);
        for follower in settings
            .chain(&renamed.workflows)
            .chain([&renamed.previous_path])
        {
            files.remove(Path::new(follower));
        }
    }
    let mentions = files
        .par_iter()
        .flat_map_iter(|file| in_file(file, &renamed.from));
    Ok(mentions.collect())
}

fn in_file(path: &Path, name: &str) -> Vec<Mention> {
    let text = disk::read_text(path).unwrap_or_default();
    if !text.contains(name) || text.contains('\0') {
        return Vec::new();
    }
    let lines = (1..).zip(source::lines(&text));
    let mention = |(line, _)| Mention {
        path: path_text(path),
        line,
    };
    lines
        .filter(|(_, line)| has_name(line.text, name))
        .map(mention)
        .collect()
}

/// `scout` is not in `scouting` or `api-scout`, but it is in `@agent-scout`, which calls on it in a prompt.
fn has_name(line: &str, name: &str) -> bool {
    let continues = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    line.match_indices(name).any(|(start, _)| {
        let before = &line[..start];
        let begins = !before.ends_with(continues) || before.ends_with("@agent-");
        begins && !line[start + name.len()..].starts_with(continues)
    })
}

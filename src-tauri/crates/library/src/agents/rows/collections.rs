//! The rows of the collections' agents. They are loaded apart from a project's, and only when asked for.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use rolecall_formats::keyword::nearest;
use rolecall_formats::{foreign, name};
use rusqlite::Connection;

use super::{Loaded, Row, Rows, precedence};
use crate::sources::collections::{self, Collection, Collections, EVERY_COLLECTION};
use crate::sources::discovery::{NotLoaded, Source};
use crate::sources::index::{self, Indexed};
use crate::store::disk::with_forward_slashes;
use crate::store::memory::Memory;
use crate::{Error, ErrorCode, Library, Result};

#[derive(Clone, Copy)]
pub struct CollectionRows<'a> {
    library: &'a Library,
}

#[derive(Default)]
struct LastLoaded(Mutex<Option<Arc<Loaded>>>);

impl<'a> CollectionRows<'a> {
    pub fn new(library: &'a Library) -> Self {
        Self { library }
    }

    /// The rows of every collection. It fails if one of those that are `wanted` is unknown or unreadable.
    pub fn rows(&self, wanted: &[&str]) -> Result<Rows> {
        Ok(self.load(wanted)?.rows.clone())
    }

    /// The row of each reference, in the same order.
    pub fn find_all(&self, references: &[String]) -> Result<Vec<Row>> {
        let wanted: Vec<_> = references
            .iter()
            .filter_map(|it| Some(it.split_once('/')?.0))
            .collect();
        let rows = self.rows(&wanted)?;
        references
            .iter()
            .map(|reference| find(&rows, reference).cloned())
            .collect()
    }

    /// The row of `selector`, if that begins with a collection's name and a slash.
    pub fn named_by(&self, selector: &str) -> Result<Option<Row>> {
        let Some((name, _)) = selector.split_once('/') else {
            return Ok(None);
        };
        if Collections::new(self.library)
            .list()?
            .iter()
            .all(|it| it.name != name)
        {
            return Ok(None);
        }
        find(&self.rows(&[name])?, selector).cloned().map(Some)
    }

    /// Whether `source_path` is a file of a collection.
    pub fn contains_path(&self, source_path: &str) -> bool {
        Path::new(source_path)
            .starts_with(collections::snapshots_folder(self.library.environment()))
    }

    pub(crate) fn path_in_repository(row: &Row) -> String {
        with_forward_slashes(row.source.relative(Path::new(&row.source_path)))
    }

    pub(crate) fn load(&self, wanted: &[&str]) -> Result<Arc<Loaded>> {
        let sources = self.sources(wanted)?;
        let last = self.library.memory().get_or_default::<LastLoaded>();
        self.library.cache().with(|db| {
            let indexed = indexed(db, &sources)?;
            let mut last = last.0.lock();
            if let Some(loaded) = last.as_ref().filter(|loaded| loaded.indexed == indexed) {
                return Ok(loaded.clone());
            }
            let loaded = Arc::new(Loaded {
                rows: read_rows(db, &indexed)?.into(),
                indexed,
                labels: Default::default(),
                derived: Memory::default(),
            });
            Ok(last.insert(loaded).clone())
        })
    }

    fn sources(&self, wanted: &[&str]) -> Result<Vec<Source>> {
        let collections = Collections::new(self.library);
        let all = collections.list()?;
        let is_known =
            |name: &str| name == EVERY_COLLECTION || all.iter().any(|it| it.name == name);
        if let Some(name) = wanted.iter().find(|name| !is_known(name)) {
            return Err(collections::unknown(&all, name));
        }
        let is_wanted = |it: &Collection| {
            wanted.contains(&EVERY_COLLECTION) || wanted.contains(&it.name.as_str())
        };
        let mut sources = Vec::new();
        for collection in &all {
            match collections.sources(collection) {
                Ok(found) => sources.extend(found),
                Err(error) if is_wanted(collection) => return Err(error),
                Err(_) => {}
            }
        }
        Ok(sources)
    }
}

/// A snapshot never changes, so one that the index has seen is not walked again.
fn indexed(db: &mut Connection, sources: &[Source]) -> rusqlite::Result<Vec<Indexed>> {
    let seen = index::last_seen(db, sources)?;
    if seen.len() == sources.len() {
        return Ok(seen);
    }
    index::refresh(db, sources, |_| Ok(()))
}

fn read_rows(db: &Connection, indexed: &[Indexed]) -> rusqlite::Result<Vec<Row>> {
    let mut rows = super::load_rows(db, indexed)?;
    for row in &mut rows {
        row.not_loaded = Some(NotLoaded::NotInstalled);
        // Some tools put a file's folders in its name, and an install leaves those behind.
        if row.name.contains('/') && CollectionRows::path_in_repository(row).starts_with(&row.name)
        {
            row.name = foreign::file_stem(&row.source_path).to_owned();
        }
    }
    rows.sort_unstable_by(|a, b| {
        precedence::collate(&a.name, &b.name).then_with(|| a.source_path.cmp(&b.source_path))
    });
    assign_references(&mut rows);
    Ok(rows)
}

/// `COLLECTION/NAME`. Namesakes get the folders that tell them apart, as in `COLLECTION/FOLDER/NAME`.
fn assign_references(rows: &mut [Row]) {
    let mut namesakes: HashMap<(String, String), Vec<&mut Row>> = HashMap::new();
    for row in rows {
        let collection = row.collection().unwrap_or_default().to_owned();
        namesakes
            .entry((collection, typeable_name(row)))
            .or_default()
            .push(row);
    }
    for ((collection, name), mut rows) in namesakes {
        if let [only] = &mut rows[..] {
            only.reference = format!("{collection}/{name}");
            continue;
        }
        let paths: Vec<String> = rows
            .iter()
            .map(|row| CollectionRows::path_in_repository(row))
            .collect();
        let is_shared = |folder: &&str| {
            paths
                .iter()
                .all(|path| folders(path).any(|it| it == *folder))
        };
        let short = |path: &String| {
            let telling = folders(path).filter(|folder| !is_shared(folder));
            telling.chain([name.as_str()]).collect::<Vec<_>>().join("/")
        };
        let short: Vec<String> = paths.iter().map(short).collect();
        let is_enough = short.iter().collect::<std::collections::HashSet<_>>().len() == short.len();
        for (row, tail) in rows
            .into_iter()
            .zip(if is_enough { &short } else { &paths })
        {
            row.reference = format!("{collection}/{tail}");
        }
    }
}

/// A display name would need quotes in a shell, so its portable form stands for it.
fn typeable_name(row: &Row) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "._-".contains(letter);
    if !row.name.is_empty() && row.name.chars().all(is_plain) {
        return row.name.clone();
    }
    name::derive(&row.name).unwrap_or_else(|| foreign::file_stem(&row.source_path).to_owned())
}

fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit_once('/')
        .into_iter()
        .flat_map(|(folders, _)| folders.split('/'))
}

/// By its reference, or else by its name, its file's name or its path. The collection may be left out.
fn find<'a>(rows: &'a [Row], reference: &str) -> Result<&'a Row> {
    const MAX_NAMED: usize = 8;

    if let Some(exact) = rows.iter().find(|row| row.reference == reference) {
        return Ok(exact);
    }
    let (collection, wanted) = reference
        .split_once('/')
        .unwrap_or((EVERY_COLLECTION, reference));
    let in_collection = || {
        rows.iter()
            .filter(|row| collection == EVERY_COLLECTION || row.collection() == Some(collection))
    };
    let is_named = |row: &&Row| row.name == wanted || typeable_name(row) == wanted;
    let is_filed = |row: &&Row| {
        foreign::file_stem(&row.source_path) == wanted
            || CollectionRows::path_in_repository(row) == wanted
    };
    let mut found: Vec<_> = in_collection().filter(is_named).collect();
    if found.is_empty() {
        found.extend(in_collection().filter(is_filed));
    }
    match found[..] {
        [only] => Ok(only),
        [] => {
            let hint = match nearest(reference, in_collection().map(|row| row.reference.as_str())) {
                Some(close) => format!("did you mean `{close}`?"),
                None if rows.is_empty() => {
                    "add a collection first, with `rolecall collections add SOURCE`".to_owned()
                }
                None => format!(
                    "`rolecall agents search collection:{collection} WORDS` finds its reference"
                ),
            };
            Err(Error::new(
                ErrorCode::NotFound,
                format!("no collection has an agent `{reference}`"),
            )
            .with_hint(hint))
        }
        _ => {
            let references: Vec<_> = found
                .iter()
                .take(MAX_NAMED)
                .map(|row| row.reference.as_str())
                .collect();
            let message = format!(
                "`{reference}` could mean {} agents, such as {}",
                found.len(),
                references.join(", ")
            );
            Err(Error::new(ErrorCode::Conflict, message)
                .with_hint("use the full name of the one that you mean"))
        }
    }
}

//! A project's rows: every file that was found, with who wins each name.

pub(crate) mod declared;
mod labels;
mod precedence;
mod tracking;

use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;
use rolecall_formats::authority::Access;
use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::format::{Format, Scope, Tool};
use rusqlite::Connection;
use serde::{Serialize, Serializer};
use ts_rs::TS;

pub(crate) use self::labels::LabelWriter;
use self::labels::Labels;
pub(crate) use self::tracking::Tracking;
use crate::sources::discovery::Source;
use crate::sources::index::{self, Indexed};
use crate::store::freshness::Freshness;
use crate::store::memory::Memory;
use crate::{Project, Result};

rolecall_formats::codes! {
    /// Two files in one location declare the same name. Both are invalid, and the name is unusable. Among
    /// another tool's files it is a warning.
    DUPLICATE_NAME = Error "duplicate-name";
}

/// One definition, or one file that failed to be one.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "BareRow")]
pub struct Row {
    pub name: String,
    pub description: String,
    pub scope: Scope,
    /// That of its source. Of the files with one name, the lowest wins.
    #[serde(skip)]
    pub rank: u8,
    pub format: Format,
    pub source_path: String,
    /// Whether the file reads as a definition.
    pub valid: bool,
    /// All of them, errors first. Only the first is sent.
    #[serde(
        rename = "diagnostic",
        serialize_with = "first",
        skip_serializing_if = "Vec::is_empty"
    )]
    #[ts(as = "Option<Diagnostic>", optional)]
    pub diagnostics: Vec<Diagnostic>,
    /// Whether this file holds its name in this project, even if it is invalid.
    pub effective: bool,
    pub enabled: bool,
    pub access: Access,
    pub folder: Option<String>,
    /// The other tool in whose folder the file lies.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub tool: Option<Tool>,
    /// The `sourcePath` of the file in an earlier scope that holds this name.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub shadowed_by: Option<String>,
    /// False for a file that is never loaded, and so competes for no name.
    #[serde(skip)]
    pub claims_name: bool,
    /// Its entry in the index.
    #[serde(skip)]
    pub(crate) id: i64,
    /// Its allowlist as a JSON list, spelt as in the file.
    #[serde(skip)]
    pub(crate) tools: Option<String>,
    /// A digest of how its instructions begin, if that is worth embedding.
    #[serde(skip)]
    pub(crate) opening: Option<i64>,
}

impl Row {
    /// What commands call it: its name, or `TOOL:NAME` for another tool's file.
    pub fn reference(&self) -> String {
        self.tool
            .map_or_else(|| self.name.clone(), |tool| format!("{tool}:{}", self.name))
    }
}

/// In order of name, and within a name by precedence. Shared, since a window asks at every keystroke.
pub type Rows = Arc<[Row]>;

/// Lists a project's agents.
#[derive(Clone, Copy)]
pub struct Agents<'a> {
    project: &'a Project,
}

impl<'a> Agents<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// Every row, as the disk is now.
    pub fn rows(&self) -> Result<Rows> {
        Ok(self.load()?.rows.clone())
    }

    /// [`rows`](Self::rows) for lists, which skips the disk while a watcher has seen nothing happen.
    pub fn recent_rows(&self) -> Result<Rows> {
        Ok(self.recent_load()?.rows.clone())
    }

    /// Does the part of the first [`rows`](Self::rows) that needs only the index.
    pub fn read_ahead(&self) -> Result<()> {
        let sources = Source::all(self.project);
        self.project
            .cache()
            .with(|db| self.row_cache().read_ahead(db, &sources))
    }

    pub(crate) fn load(&self) -> Result<Arc<Loaded>> {
        let labels = Labels::of(self.project)?;
        let sources = Source::all(self.project);
        let cached = self.project.cache().with(|db| {
            // Usually nothing has changed, so a new process reads the rows while it checks the files.
            let read_ahead = |db: &Connection| self.row_cache().read_ahead(db, &sources);
            let indexed = index::refresh(db, &sources, read_ahead)?;
            self.row_cache().get_or_read(db, indexed, &labels)
        })?;
        let (indexed, mut rows) = match cached {
            Cached::Current(loaded) => return Ok(loaded),
            Cached::Unlabelled(indexed, rows) => (indexed, rows),
        };
        // This takes the store's lock, so the index's must be free.
        labels.apply(self.project, &mut rows)?;
        let loaded = Arc::new(Loaded {
            indexed,
            labels,
            rows: rows.into(),
            derived: Memory::default(),
        });
        *self.row_cache().last.lock() = Some(loaded.clone());
        Ok(loaded)
    }

    pub(crate) fn recent_load(&self) -> Result<Arc<Loaded>> {
        if Freshness::of(self.project).is_fresh() {
            let labels = Labels::of(self.project)?;
            if let Some(last) = self
                .row_cache()
                .last
                .lock()
                .as_ref()
                .filter(|last| last.labels == labels)
            {
                return Ok(last.clone());
            }
        }
        self.load()
    }

    fn row_cache(&self) -> Arc<RowCache> {
        self.project.memory().get_or_default()
    }

    /// The rows of a folder that is not one of the project's locations, as if it were the only one.
    pub(crate) fn rows_in(&self, source: &Source) -> Result<Vec<Row>> {
        self.project.cache().with(|db| {
            let indexed = index::refresh(db, std::slice::from_ref(source), |_| Ok(()))?;
            read_rows(db, &indexed)
        })
    }
}

/// The rows last loaded for one project folder.
#[derive(Default)]
pub(crate) struct RowCache {
    last: Mutex<Option<Arc<Loaded>>>,
    /// The rows as the index had them before the first scan.
    ahead: Mutex<Option<(Vec<Indexed>, Vec<Row>)>>,
}

enum Cached {
    Current(Arc<Loaded>),
    Unlabelled(Vec<Indexed>, Vec<Row>),
}

impl RowCache {
    fn read_ahead(&self, db: &Connection, sources: &[Source]) -> rusqlite::Result<()> {
        if self.last.lock().is_none() && self.ahead.lock().is_none() {
            let indexed = index::last_seen(db, sources)?;
            let rows = read_rows(db, &indexed)?;
            *self.ahead.lock() = Some((indexed, rows));
        }
        Ok(())
    }

    fn get_or_read(
        &self,
        db: &Connection,
        indexed: Vec<Indexed>,
        labels: &Labels,
    ) -> rusqlite::Result<Cached> {
        let ahead = self.ahead.lock().take();
        if let Some(last) = &*self.last.lock()
            && (last.indexed == indexed && last.labels == *labels)
        {
            return Ok(Cached::Current(last.clone()));
        }
        let rows = match ahead {
            Some((read_from, rows)) if read_from == indexed => rows,
            _ => read_rows(db, &indexed)?,
        };
        Ok(Cached::Unlabelled(indexed, rows))
    }
}

/// Rows, with the state of the index that they were read from.
pub(crate) struct Loaded {
    pub indexed: Vec<Indexed>,
    labels: Labels,
    pub rows: Rows,
    /// What a feature has worked out from these rows, which lasts as long as they do.
    pub derived: Memory,
}

/// Where the rows called `name` are among all of a project's.
pub(crate) fn positions_of(rows: &[Row], name: &str) -> Range<usize> {
    let start = rows.partition_point(|row| precedence::collate(&row.name, name).is_lt());
    let count = rows[start..].iter().take_while(|row| row.name == name);
    start..start + count.count()
}

fn read_rows(db: &Connection, indexed: &[Indexed]) -> rusqlite::Result<Vec<Row>> {
    let mut rows = Vec::new();
    for place in indexed {
        rows.extend(
            index::load(db, place)?
                .into_iter()
                .map(|entry| row(place, entry)),
        );
    }
    declared::join_declared_roles(&mut rows);
    precedence::resolve(&mut rows);
    Ok(rows)
}

fn row(place: &Indexed, entry: index::Entry) -> Row {
    Row {
        valid: entry.claims_name && !entry.diagnostics.iter().any(Diagnostic::is_error),
        name: entry.name,
        description: entry.description,
        scope: place.source.scope,
        rank: place.source.rank,
        format: entry.format,
        source_path: entry.source_path,
        diagnostics: entry.diagnostics,
        effective: false,
        enabled: true,
        access: entry.access,
        folder: None,
        tool: place.source.tool(),
        shadowed_by: None,
        claims_name: entry.claims_name,
        id: entry.id,
        tools: entry.tools,
        opening: entry.opening,
    }
}

fn first<S: Serializer>(diagnostics: &[Diagnostic], serializer: S) -> Result<S::Ok, S::Error> {
    diagnostics.first().serialize(serializer)
}

//! A project's rows: every file that was found, with who wins each name.

mod built_ins;
mod collections;
pub(crate) mod declared;
mod labels;
mod loading;
mod merged;
mod precedence;
mod reason;
mod references;
mod tracking;

use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;
use rolecall_formats::authority::Access;
use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::foreign;
use rolecall_formats::format::{Format, Loader, Scope, Tool};
use rusqlite::Connection;
use serde::{Serialize, Serializer};
use ts_rs::TS;

pub use self::collections::CollectionRows;
pub(crate) use self::labels::LabelWriter;
use self::labels::Labels;
pub(crate) use self::references::PLACE_MARK;
pub(crate) use self::tracking::Tracking;
use crate::sources::discovery::{NotLoaded, Owner, Source, Sources};
use crate::sources::index::{self, Indexed};
use crate::store::disk::with_forward_slashes;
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
    /// What any command accepts for exactly this row.
    pub reference: String,
    /// Who offers it to their model when started in the working folder.
    pub loaded_by: Vec<Loader>,
    /// Why its own tool does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub not_loaded: Option<NotLoaded>,
    /// As the file writes it.
    pub model: Option<String>,
    /// An estimate of what offering it adds to every request.
    pub tokens: u32,
    /// The plugin, extension or package that it comes with.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub plugin: Option<String>,
    /// The folder below the project's root in which it applies.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub applies_in: Option<String>,
    /// The files that its tool merges into this one agent, first to last. Empty if there is only one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub parts: Vec<String>,
    /// The file of its tool's in which it is switched off.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub switched_off_by: Option<String>,
    /// Whether it is what its name means to its tool here, even if it is switched off or broken.
    #[serde(skip)]
    pub holds_name: bool,
    /// Each of its files whose header sets its switch, and whether to "off".
    #[serde(skip)]
    pub(crate) header_switches: Vec<(String, bool)>,
    /// False for a file that someone else manages, such as a plugin's.
    pub writable: bool,
    #[serde(skip)]
    pub source: Arc<Source>,
    /// Equal for identical files. `None` if the file cannot be read.
    #[serde(skip)]
    pub digest: Option<i64>,
    /// False if its tool keeps it from the model, even when it loads.
    #[serde(skip)]
    pub(crate) is_offered: bool,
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
    fn new(source: &Arc<Source>, entry: index::Entry) -> Self {
        Self {
            valid: entry.claims_name && !entry.diagnostics.iter().any(Diagnostic::is_error),
            name: entry.name,
            description: entry.description,
            scope: source.scope,
            reference: String::new(),
            loaded_by: Vec::new(),
            not_loaded: None,
            model: entry.model,
            tokens: tokens_of(entry.listing_bytes.unwrap_or(0)),
            plugin: source.plugin().map(str::to_owned),
            applies_in: source.applies_in.as_deref().map(with_forward_slashes),
            writable: source.is_writable,
            source: source.clone(),
            digest: entry.digest,
            is_offered: source.is_offered && entry.listing_bytes.is_some(),
            parts: Vec::new(),
            switched_off_by: None,
            holds_name: false,
            header_switches: Vec::new(),
            format: entry.format,
            source_path: entry.source_path,
            diagnostics: entry.diagnostics,
            effective: false,
            enabled: true,
            access: entry.access,
            folder: None,
            tool: source.tool(),
            shadowed_by: None,
            claims_name: entry.claims_name,
            id: entry.id,
            tools: entry.tools,
            opening: entry.opening,
        }
    }

    pub fn is_loaded_by(&self, loader: Loader) -> bool {
        self.loaded_by.contains(&loader)
    }

    /// Whether its own tool refuses or skips the file.
    pub fn is_refused(&self) -> bool {
        self.refusal().is_some() || !self.claims_name
    }

    /// Why it does.
    pub fn refusal(&self) -> Option<&Diagnostic> {
        match self.tool {
            Some(tool) => foreign::refusal(tool, &self.diagnostics),
            None => self.diagnostics.iter().find(|problem| problem.is_error()),
        }
    }

    /// Whether a list for people shows it unasked: some tool has it here, or would but for a fault or a switch.
    pub fn is_in_use(&self) -> bool {
        match self.not_loaded {
            _ if !self.loaded_by.is_empty() => true,
            Some(NotLoaded::PluginOff) => false,
            Some(cause) if self.tool.is_some() && cause.needs_attention() => self.claims_name,
            _ => self.holds_name,
        }
    }

    /// Whether it applies only in another folder of the repository.
    pub fn is_elsewhere(&self) -> bool {
        self.source.obstacle == Some(NotLoaded::Elsewhere)
    }

    /// Whether it is built into another tool, and so has no file.
    pub fn is_built_into_tool(&self) -> bool {
        self.tool.is_some() && self.scope == Scope::BuiltIn
    }

    /// What tells it from its namesakes in its tool: its folder, its plugin or its scope.
    pub fn place(&self) -> &str {
        let named = self.applies_in.as_deref().or(self.plugin.as_deref());
        match self.source.owner {
            Owner::Administrator => "managed",
            _ => named.unwrap_or(self.scope.as_str()),
        }
    }

    /// The collection that it lies in.
    pub fn collection(&self) -> Option<&str> {
        match &self.source.owner {
            Owner::Collection(name) => Some(name),
            _ => None,
        }
    }

    /// Its name, or `TOOL:NAME` for another tool's file. Files that compete for a name share it.
    pub fn qualified_name(&self) -> String {
        self.tool
            .map_or_else(|| self.name.clone(), |tool| format!("{tool}:{}", self.name))
    }
}

/// In order of name, and within a name by precedence. Shared, since a window asks at every keystroke.
pub type Rows = Arc<Vec<Row>>;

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

    /// [`rows`](Self::rows), and whatever else `selectors` may name.
    pub fn rows_for(&self, selectors: &[impl AsRef<str>]) -> Result<Rows> {
        let mut loaded = self.load()?;
        let may_be_in_a_package = |selector: &str| {
            let name = match selector.split_once(':') {
                Some((tool, name)) if tool.parse::<Tool>().is_ok() && name != "*" => name,
                Some(_) => return false,
                None => selector,
            };
            name.contains(PLACE_MARK)
                || (!name.contains('/') && positions_of(&loaded.rows, name).is_empty())
        };
        if selectors.iter().any(|it| may_be_in_a_package(it.as_ref())) {
            Sources::new(self.project).find_packages();
            loaded = self.load()?;
        }
        let is_named = |row: &Row| {
            let is_unrivalled = positions_of(&loaded.rows, &row.name).is_empty();
            // Several tools have an `Explore`, and a bare name means that of a tool which the user has.
            let is_of_used_tool = || loaded.rows.iter().any(|other| other.tool == row.tool);
            let names_it = |it: &str| {
                it == row.reference || (it == row.name && is_unrivalled && is_of_used_tool())
            };
            selectors.iter().any(|it| names_it(it.as_ref()))
        };
        let of_tool = |tool| built_ins::of_tool(tool, &loaded.rows, &loaded.labels.switched_off);
        let built_in: Vec<_> = Tool::all().flat_map(of_tool).filter(is_named).collect();
        if built_in.is_empty() {
            return Ok(loaded.rows.clone());
        }
        let mut rows = [&loaded.rows[..], &built_in].concat();
        rows.sort_by(|a, b| precedence::collate(&a.name, &b.name));
        Ok(rows.into())
    }

    /// Exactly what `loader` offers its model here, with its built-in agents, under its own names for them.
    pub fn loaded_by(&self, loader: Loader) -> Result<Vec<Row>> {
        let loaded = self.recent_load()?;
        let mut offered = match loader.tool() {
            Some(tool) => loading::offered_by(tool, &loaded.rows, &loaded.labels.switched_off),
            None => loaded
                .rows
                .iter()
                .filter(|row| row.is_loaded_by(loader))
                .cloned()
                .collect(),
        };
        offered.sort_by(|a, b| precedence::collate(&a.name, &b.name));
        Ok(offered)
    }

    /// [`rows`](Self::rows) for lists, which skips the disk while a watcher has seen nothing happen.
    pub fn recent_rows(&self) -> Result<Rows> {
        Ok(self.recent_load()?.rows.clone())
    }

    /// Does the part of the first [`rows`](Self::rows) that needs only the index.
    pub fn read_ahead(&self) -> Result<()> {
        let sources = Sources::new(self.project).all();
        self.project
            .cache()
            .with(|db| self.row_cache().read_ahead(db, &sources))
    }

    pub(crate) fn load(&self) -> Result<Arc<Loaded>> {
        let labels = Labels::of(self.project)?;
        let sources = Sources::new(self.project).all();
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
        let sources = indexed.iter().map(|place| &place.source);
        loading::mark(&mut rows, sources, &labels.switched_off);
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

    /// The wanted rows of a folder that is not one of the project's locations, as if there were no others.
    /// They are in order of path.
    pub(crate) fn rows_in(
        &self,
        source: &Source,
        is_wanted: impl Fn(&Row) -> bool,
    ) -> Result<Vec<Row>> {
        let mut rows = self.project.cache().with(|db| {
            let indexed = index::refresh(db, std::slice::from_ref(source), |_| Ok(()))?;
            load_rows(db, &indexed)
        })?;
        rows.retain(is_wanted);
        relate_namesakes(&mut rows);
        rows.sort_by(|a, b| a.source_path.cmp(&b.source_path));
        Ok(rows)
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
            let snapshot = index::begin_reading(db)?;
            let indexed = index::last_seen(&snapshot, sources)?;
            let rows = read_rows(&snapshot, &indexed)?;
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
    let mut rows = load_rows(db, indexed)?;
    relate_namesakes(&mut rows);
    Ok(rows)
}

/// One row for each entry of the index, which knows nothing yet of the others.
fn load_rows(db: &Connection, indexed: &[Indexed]) -> rusqlite::Result<Vec<Row>> {
    let mut rows = Vec::new();
    for place in indexed {
        let source = Arc::new(place.source.clone());
        index::load(db, place, |entry| rows.push(Row::new(&source, entry)))?;
    }
    Ok(rows)
}

/// Joins the parts of each agent, and decides who has each name.
fn relate_namesakes(rows: &mut Vec<Row>) {
    declared::join_declared_roles(rows);
    merged::join_namesakes(rows);
    for row in rows.iter_mut() {
        row.not_loaded = loading::obstacle(row);
    }
    precedence::resolve(rows);
    references::assign(rows);
}

/// The usual estimate, which needs no model's tokenizer.
fn tokens_of(bytes: u32) -> u32 {
    const BYTES_PER_TOKEN: u32 = 4;

    bytes.div_ceil(BYTES_PER_TOKEN)
}

fn first<S: Serializer>(diagnostics: &[Diagnostic], serializer: S) -> Result<S::Ok, S::Error> {
    diagnostics.first().serialize(serializer)
}

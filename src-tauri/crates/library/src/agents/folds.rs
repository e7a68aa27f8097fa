//! Which rows are the same agent, so that a list for people can give it one line.
//!
//! A copy that Rolecall made folds under its original, an import's source under its definition, and a file
//! under the first that is identical to it.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use rayon::prelude::*;
use rolecall_formats::format::Scope;

use crate::agents::rows::{Agents, Loaded, Row, Rows, positions_of};
use crate::sources::collections::pin::Installed;
use crate::sources::copies::{Copies, Exported};
use crate::sources::index;
use crate::{Project, Result};

pub struct Folds {
    rows: Rows,
    /// By a row's ID, the position of the row that it folds under.
    leaders: HashMap<i64, usize>,
    /// By a row's ID, the positions of those that fold under it.
    followers: HashMap<i64, Vec<usize>>,
}

/// A copy's record is saved after its file, so the rows alone do not say whether the folds have changed.
#[derive(Default)]
struct FoldCache(Mutex<Option<(LocksSaved, Arc<Folds>)>>);

type LocksSaved = [Option<SystemTime>; 2];

impl Folds {
    pub fn of(project: &Project) -> Result<Arc<Self>> {
        Self::of_loaded(project, &*Agents::new(project).recent_load()?)
    }

    pub(crate) fn of_loaded(project: &Project, loaded: &Loaded) -> Result<Arc<Self>> {
        let saved = |scope| project.lock_file(scope).metadata().ok()?.modified().ok();
        let locks_saved = [Scope::Project, Scope::User].map(saved);
        let cache = loaded.derived.get_or_default::<FoldCache>();
        if let Some((_, folds)) = cache.0.lock().as_ref().filter(|(at, _)| *at == locks_saved) {
            return Ok(folds.clone());
        }
        let rows = &loaded.rows;
        let mut pairs = import_sources(project, rows)?;
        if locks_saved.iter().any(Option::is_some) {
            pairs.extend(copies(project, rows));
            pairs.extend(installed_together(project, rows));
        }
        pairs.extend(identical_files(rows));
        let folds = Arc::new(Self::of_pairs(rows.clone(), &pairs));
        *cache.0.lock() = Some((locks_saved, folds.clone()));
        Ok(folds)
    }

    /// Each pair is the position of a row and that of its leader. The first pair about a row counts.
    fn of_pairs(rows: Rows, pairs: &[(usize, usize)]) -> Self {
        let mut direct = HashMap::new();
        let top = |direct: &HashMap<usize, usize>, mut position: usize| {
            while let Some(&leader) = direct.get(&position) {
                position = leader;
            }
            position
        };
        for &(follower, leader) in pairs {
            // Otherwise a copy of a copy could close a circle, and hide them all.
            if !direct.contains_key(&follower) && top(&direct, leader) != follower {
                direct.insert(follower, leader);
            }
        }
        let (mut leaders, mut followers) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for &follower in direct.keys() {
            let leader = top(&direct, follower);
            leaders.insert(rows[follower].id, leader);
            followers.entry(rows[leader].id).or_default().push(follower);
        }
        followers.values_mut().for_each(|it| it.sort_unstable());
        Self {
            rows,
            leaders,
            followers,
        }
    }

    /// The rows that were folded.
    pub fn rows(&self) -> &Rows {
        &self.rows
    }

    pub fn leader_of(&self, row: &Row) -> Option<&Row> {
        self.leaders.get(&row.id).map(|&at| &self.rows[at])
    }

    pub fn followers_of(&self, row: &Row) -> impl Iterator<Item = &Row> {
        let positions = self.followers.get(&row.id).into_iter().flatten();
        positions.map(|&at| &self.rows[at])
    }

    /// `row` as the line that stands for its followers too: loaded by whoever loads any of them, and with
    /// the widest access that one of those tools gives it.
    pub fn line(&self, row: &Row) -> Row {
        let loaded = self.followers_of(row).filter(|it| !it.loaded_by.is_empty());
        let all = self.followers_of(row).chain([row]);
        let loaders: BTreeSet<_> = all.flat_map(|it| it.loaded_by.iter().copied()).collect();
        Row {
            access: loaded.map(|it| it.access).fold(row.access, Ord::max),
            loaded_by: loaders.into_iter().collect(),
            ..row.clone()
        }
    }

    /// One line for each agent among the rows that `is_wanted` admits.
    pub fn lines(&self, is_wanted: impl Fn(&Row) -> bool) -> Vec<Cow<'_, Row>> {
        let stands_alone = |row: &&Row| !self.leader_of(row).is_some_and(&is_wanted);
        let wanted = self.rows.iter().filter(|row| is_wanted(row));
        let line = |row| match self.followers_of(row).next() {
            Some(_) => Cow::Owned(self.line(row)),
            None => Cow::Borrowed(row),
        };
        wanted.filter(stands_alone).map(line).collect()
    }
}

impl Row {
    /// Orders the user's own agents before those of plugins, and those before the built-in ones.
    pub fn distance_from_user(&self) -> (bool, bool) {
        (self.scope == Scope::BuiltIn, self.plugin.is_some())
    }
}

/// By the ID of each copy that Rolecall made, edited since or not, the ID of its original.
pub(crate) fn originals(project: &Project, rows: &[Row]) -> HashMap<i64, i64> {
    let copies = Copies::read(project);
    let original_of = |(position, row): (usize, &Row)| {
        let record = copies.records(Path::new(&row.source_path)).next()?;
        Some((position, position_of_original(rows, record)?))
    };
    let exported = rows.iter().enumerate().filter_map(original_of);
    exported
        .chain(installed_together(project, rows))
        .map(|(copy, original)| (rows[copy].id, rows[original].id))
        .collect()
}

fn identical_files(rows: &[Row]) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    let mut start = 0;
    for namesakes in rows.chunk_by(|a, b| a.name == b.name) {
        let mut first = HashMap::new();
        for (position, row) in (start..).zip(namesakes) {
            if let Some(digest) = row.digest.filter(|_| namesakes.len() > 1 && row.holds_name) {
                let leader = *first.entry(digest).or_insert(position);
                pairs.extend((leader != position).then_some((position, leader)));
            }
        }
        start += namesakes.len();
    }
    pairs
}

fn copies(project: &Project, rows: &[Row]) -> Vec<(usize, usize)> {
    let copies = Copies::read(project);
    let original_of = |(position, row): (usize, &Row)| {
        row.tool?;
        let record = copies.untouched(Path::new(&row.source_path))?;
        Some((position, position_of_original(rows, record)?))
    };
    rows.par_iter()
        .enumerate()
        .filter_map(original_of)
        .collect()
}

fn position_of_original(rows: &[Row], record: &Exported) -> Option<usize> {
    let (tool, name) = record.original();
    positions_of(rows, name).find(|&at| (rows[at].tool, rows[at].scope) == (tool, record.scope))
}

fn installed_together(project: &Project, rows: &[Row]) -> Vec<(usize, usize)> {
    let followers = Installed::followers(project);
    if followers.is_empty() {
        return Vec::new();
    }
    let paths = rows.iter().map(|row| Path::new(&row.source_path));
    let positions: HashMap<&Path, usize> = paths.zip(0..).collect();
    let position = |path: &Path| positions.get(path).copied();
    let pairs = followers
        .iter()
        .map(|(follower, leader)| position(follower).zip(position(leader)));
    pairs.flatten().collect()
}

/// A source that may do more than its definition keeps its own line, which says so.
fn import_sources(project: &Project, rows: &[Row]) -> Result<Vec<(usize, usize)>> {
    let is_definition = |row: &Row| row.effective && row.scope != Scope::BuiltIn;
    if !rows.iter().any(is_definition) || rows.iter().all(|row| row.tool.is_none()) {
        return Ok(Vec::new());
    }
    let origins = project.cache().with(|db| index::provenances(db))?;
    let mut by_path = HashMap::<_, Vec<usize>>::new();
    for (position, row) in rows.iter().enumerate().filter(|_| !origins.is_empty()) {
        by_path
            .entry(Path::new(&row.source_path))
            .or_default()
            .push(position);
    }
    let source_of = |(position, row): (usize, &Row)| {
        let origin = origins.get(&row.id).filter(|_| row.effective)?;
        let source = match by_path.get(&*project.root().join(&origin.source_path))?[..] {
            [only] => only,
            ref entries => *entries
                .iter()
                .find(|&&at| Some(&rows[at].name) == origin.source_name.as_ref())?,
        };
        (rows[source].access <= row.access).then_some((source, position))
    };
    Ok(rows.iter().enumerate().filter_map(source_of).collect())
}

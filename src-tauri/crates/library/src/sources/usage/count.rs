//! Brings the stored calls up to date with the tools' records, reading only what is new.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;
use rolecall_formats::format::{Loader, Tool};
use rolecall_formats::usage::RecordFolder;
use rusqlite::{Connection, OptionalExtension};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::projects::{Here, ProjectIds};
use super::read::{self, Progress, Reading};
use super::walk::{self, Record};
use super::{DAY, database, is_counting, save};
use crate::store::threads::pipeline;
use crate::{Project, Result, now};

/// How many records are read while those before them are stored.
const BATCH: usize = 1024;
/// A count that found nothing new is noted this often, to spare most of them a write.
const NOTE_INTERVAL: i64 = DAY / 24;

/// Counts the calls of every tool, in every project.
#[derive(Clone, Copy)]
pub struct CallCounter<'a> {
    project: &'a Project,
}

/// A folder of records, as it is now and as it was at the last count.
struct Source {
    id: i64,
    tool: Loader,
    records: Vec<Record>,
    last_count: Option<LastCount>,
}

#[derive(Clone, Copy)]
struct LastCount {
    fingerprint: Option<i64>,
    at: i64,
}

impl<'a> CallCounter<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// Reads what is new. Of a session whose calls have records of their own, that is at first only its start.
    pub fn count(&self) -> Result<()> {
        self.count_with(&HashSet::new())?;
        self.count_own_sessions()
    }

    /// Reads the rest of this project's sessions that were active after `since`. Before an agent is called
    /// unused, this finds any call whose own record is missing, or is in a form that is not known.
    pub fn count_thoroughly(&self, since: i64) -> Result<()> {
        let sql = "SELECT id FROM usage_record
                   WHERE project_id IN (SELECT value FROM json_each(?)) AND skimmed_at >= ?";
        let parameters = (Here::of(self.project)?.possible_ids, since);
        let skimmed = self
            .project
            .store()
            .query(sql, parameters, |row| row.get(0))?;
        if skimmed.is_empty() {
            return Ok(());
        }
        self.count_with(&skimmed.into_iter().collect())
    }

    /// Notes Rolecall's own sessions, which then still count when they have been deleted.
    pub fn count_own_sessions(&self) -> Result<()> {
        if !is_counting(self.project)? {
            return Ok(());
        }
        let sql = "
            SELECT session.id, agent, path, created_at, updated_at, authority ->> 'model',
                ifnull((usage ->> 'inputTokens') + (usage ->> 'outputTokens')
                    + (usage ->> 'cacheReadTokens') + (usage ->> 'cacheWriteTokens'), 0) AS used
            FROM session JOIN project ON project.id = project_id
            WHERE status <> 'ready' AND NOT EXISTS (
                SELECT 1 FROM usage_call
                WHERE tool = ? AND id = session.id AND at >= updated_at AND tokens >= used
            )";
        let tool = Loader::Rolecall;
        let sessions = self
            .project
            .store()
            .query(sql, [tool.as_str()], database::session)?;
        if sessions.is_empty() {
            return Ok(());
        }
        self.write(0, tool, |db, projects| {
            let mut sessions = sessions.iter();
            sessions.try_for_each(|session| save::session(db, projects, tool, session, now()))
        })
    }

    fn count_with(&self, to_finish: &HashSet<i64>) -> Result<()> {
        if !is_counting(self.project)? {
            return Ok(());
        }
        for tool in Tool::all() {
            for folder in tool.adapter().records(self.project) {
                let source = self.look_at(Loader::of(Some(tool)), &folder)?;
                self.count_source(&source, to_finish)?;
            }
        }
        Ok(())
    }

    fn look_at(&self, tool: Loader, folder: &RecordFolder) -> Result<Source> {
        let root = folder.root.as_os_str().as_encoded_bytes();
        let id = xxh3_64_with_seed(root, xxh3_64(tool.as_str().as_bytes())).cast_signed();
        let sql = "SELECT fingerprint, counted_at FROM usage_source WHERE id = ?";
        let last_count = self.project.store().query(sql, [id], |row| {
            let (fingerprint, at) = row.try_into()?;
            Ok(LastCount { fingerprint, at })
        })?;
        Ok(Source {
            id,
            tool,
            records: walk::records_in(folder),
            last_count: last_count.first().copied(),
        })
    }

    fn count_source(&self, source: &Source, to_finish: &HashSet<i64>) -> Result<()> {
        let mut fingerprint = source.fingerprint();
        let is_current = source.last_count.map_or(source.records.is_empty(), |last| {
            fingerprint.is_some()
                && last.fingerprint == fingerprint
                && now() - last.at < NOTE_INTERVAL
        });
        if is_current && !source.records.iter().any(|it| to_finish.contains(&it.id)) {
            return Ok(());
        }

        let sql = "SELECT id, stamp FROM usage_record WHERE source_id = ?";
        let stamps = self
            .project
            .store()
            .query(sql, [source.id], |row| row.try_into())?;
        let mut known: HashMap<i64, Option<i64>> = stamps.into_iter().collect();
        let known_before = known.len();
        let mut changed = Vec::new();
        for record in &source.records {
            let stamp = known.remove(&record.id).flatten();
            if stamp.is_none() || stamp != record.stamp || to_finish.contains(&record.id) {
                changed.push(record);
            }
        }
        let progress = self.stored_progress(source, &changed)?;
        let unread = Vec::from_iter(changed.into_iter().zip(progress));
        pipeline(&unread, BATCH, read_all, |batch, readings| {
            if readings.iter().any(|reading| reading.has_failed) {
                fingerprint = None;
            }
            self.write(source.id, source.tool, |db, projects| {
                let mut all = batch.iter().zip(&readings);
                all.try_for_each(|((record, _), reading)| {
                    save::reading(db, projects, (source.id, source.tool), record, reading)
                })
            })
        })?;

        let complete_since = source.complete_since(known.len() < known_before);
        self.write(source.id, source.tool, |db, _| {
            for deleted in known.keys() {
                let sql = "DELETE FROM usage_record WHERE source_id = ? AND id = ?";
                db.prepare_cached(sql)?.execute((source.id, deleted))?;
            }
            let sql = "UPDATE usage_source SET fingerprint = ?, counted_at = ?,
                           complete_since = max(complete_since, ?) WHERE id = ?";
            db.execute(sql, (fingerprint, now(), complete_since, source.id))?;
            Ok(())
        })
    }

    /// How far each of `records` has been read, as JSON.
    fn stored_progress(&self, source: &Source, records: &[&Record]) -> Result<Vec<Option<String>>> {
        self.project.store().read(|db| {
            let sql = "SELECT progress FROM usage_record WHERE source_id = ? AND id = ?";
            let mut select = db.prepare_cached(sql)?;
            let mut stored: Vec<Option<String>> = vec![None; records.len()];
            if source.last_count.is_some() {
                for (progress, record) in stored.iter_mut().zip(records) {
                    *progress = select
                        .query_row((source.id, record.id), |row| row.get(0))
                        .optional()?;
                }
            }
            Ok(stored)
        })
    }

    /// Makes one change to what is known of a source, unless counting has been turned off meanwhile.
    fn write(
        &self,
        source_id: i64,
        tool: Loader,
        change: impl FnOnce(&Connection, &mut ProjectIds<'_>) -> Result<()>,
    ) -> Result<()> {
        self.project.store().write(|db| {
            if !is_counting(self.project)? {
                return Ok(());
            }
            let sql = "INSERT INTO usage_source (id, tool, counted_at) VALUES (?, ?, ?)
                       ON CONFLICT DO UPDATE SET fingerprint = NULL";
            db.execute(sql, (source_id, tool.as_str(), now()))?;
            change(db, &mut ProjectIds::new(self.project))
        })
    }
}

/// Goes on in each record from its stored progress.
fn read_all(records: &[(&Record, Option<String>)]) -> Vec<Reading> {
    let read = |buffer: &mut Vec<u8>, (record, stored): &(&Record, Option<String>)| {
        let progress: Option<Progress> =
            stored.as_ref().and_then(|it| serde_json::from_str(it).ok());
        let may_skim = progress.is_none();
        read::read(record, progress.unwrap_or_default(), may_skim, buffer)
    };
    records.par_iter().map_init(Vec::new, read).collect()
}

impl Source {
    /// The same for the same records in any order. `None` if one of them is too fresh to tell.
    fn fingerprint(&self) -> Option<i64> {
        self.records.iter().try_fold(0, |sum: i64, record| {
            let digest = xxh3_64_with_seed(&record.stamp?.to_le_bytes(), record.id.cast_unsigned());
            Some(sum.wrapping_add(digest.cast_signed()))
        })
    }

    /// Tools delete their oldest records first, and none within a day. So while a record from the last count
    /// is left, none can have come and gone unread. Otherwise only those that are here now are sure.
    fn complete_since(&self, has_known_record: bool) -> i64 {
        if has_known_record || self.last_count.is_none_or(|last| now() - last.at < DAY) {
            return 0;
        }
        let times = self.records.iter().filter_map(|record| record.modified_at);
        times.min().unwrap_or_else(now)
    }
}

//! Stores what was read. Every write can be repeated, so two processes may count at once.

use rolecall_formats::format::Loader;
use rolecall_formats::usage::Call;
use rusqlite::{Connection, params};

use super::database::Session;
use super::projects::ProjectIds;
use super::read::Reading;
use super::walk::Record;
use crate::store::disk::path_text;
use crate::{Result, now};

/// Anything longer is not a name, and may be text that a model put in a name's place.
const LONGEST_NAME: usize = 200;

pub fn reading(
    db: &Connection,
    projects: &mut ProjectIds<'_>,
    (source_id, tool): (i64, Loader),
    record: &Record,
    reading: &Reading,
) -> Result<()> {
    for found in &reading.sessions {
        session(db, projects, tool, found, reading.modified_at)?;
    }
    for id in &reading.withdrawn {
        let sql = "DELETE FROM usage_call WHERE tool = ? AND id = ?";
        db.prepare_cached(sql)?.execute((tool.as_str(), id))?;
    }
    let is_unreadable = reading.unreadable > 0;
    // A line that was bad before keeps its time, while a record that fails again is a fault now.
    let sql = "
        INSERT INTO usage_record VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
        ON CONFLICT DO UPDATE SET stamp = ?3, progress = ?4, project_id = ?5, skimmed_at = ?6,
            unreadable = ?7, unreadable_at = iif(unreadable = ?7 AND NOT ?10, unreadable_at, ?8), path = ?9";
    db.prepare_cached(sql)?.execute(params![
        source_id,
        record.id,
        record.stamp.filter(|_| !reading.has_failed),
        serde_json::to_string(&reading.progress)?,
        projects.of(db, reading.folder())?,
        reading.is_skimmed.then_some(reading.modified_at),
        reading.unreadable,
        is_unreadable.then(now),
        is_unreadable.then(|| path_text(&record.path)),
        reading.has_failed,
    ])?;
    Ok(())
}

pub fn session(
    db: &Connection,
    projects: &mut ProjectIds<'_>,
    tool: Loader,
    session: &Session,
    recorded_at: i64,
) -> Result<()> {
    let project_id = projects.of(db, session.folder.as_deref())?;
    if let Some((project_id, at)) = project_id.zip(session.started_at) {
        let sql = "INSERT INTO usage_start VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET at = ?3 WHERE ?3 < at";
        db.prepare_cached(sql)?
            .execute((tool.as_str(), project_id, at))?;
    }
    for found in &session.calls {
        call(db, tool, project_id, found, recorded_at)?;
    }
    Ok(())
}

fn call(
    db: &Connection,
    tool: Loader,
    project_id: Option<i64>,
    call: &Call,
    recorded_at: i64,
) -> Result<()> {
    let is_name = |text: &&String| text.len() <= LONGEST_NAME;
    let sql = "
        INSERT INTO usage_call VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
        ON CONFLICT DO UPDATE SET agent = ifnull(agent, ?3), project_id = ifnull(project_id, ?4),
            at = coalesce(max(at, ?5), at, ?5), model = ifnull(model, ?6), tokens = max(tokens, ?7)";
    db.prepare_cached(sql)?.execute(params![
        tool.as_str(),
        call.id,
        call.agent.as_ref().filter(is_name),
        project_id,
        call.at,
        call.model.as_ref().filter(is_name),
        // Far more than any call has, and small enough that sums cannot overflow.
        call.tokens.min(1 << 40).cast_signed(),
        recorded_at,
    ])?;
    Ok(())
}

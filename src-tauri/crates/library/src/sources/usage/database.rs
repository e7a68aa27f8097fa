//! Queries another tool's SQLite database without changing or creating any file, even while the tool runs.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rolecall_formats::usage::Call;
use rusqlite::{Connection, OpenFlags};

use crate::sources::discovery::stamp;

/// A tool holds its database's lock only for moments.
const BUSY_TIMEOUT: Duration = Duration::from_secs(2);

/// What a record tells of one session.
pub struct Session {
    pub folder: Option<String>,
    pub started_at: Option<i64>,
    pub calls: Vec<Call>,
}

/// Covers the write-ahead log, which holds the latest changes. Its change time is left out, since SQLite
/// sets the log's owner whenever root opens it.
pub fn stamp(database: &Path, started: SystemTime) -> Option<u64> {
    let own = stamp::of(&database.metadata().ok()?, started)?;
    let Ok(log) = side_file(database, "-wal").metadata() else {
        return Some(own);
    };
    let modified = log.modified().ok()?;
    let is_settled = modified + Duration::from_secs(2) < started;
    let since_epoch = modified.duration_since(SystemTime::UNIX_EPOCH).ok()?;
    is_settled.then(|| own ^ log.len().rotate_left(32) ^ since_epoch.as_nanos() as u64)
}

/// The sessions that `query` gives. `None` if the database cannot be read as the query expects.
pub fn sessions(database: &Path, query: &str, since: i64) -> Option<Vec<Session>> {
    const ATTEMPTS: usize = 3;

    let state = || {
        let modified = database.metadata().and_then(|it| it.modified()).ok();
        (side_file(database, "-wal").exists(), modified)
    };
    (0..ATTEMPTS).find_map(|_| {
        let before @ (has_log, _) = state();
        let sessions = select(&open(database, has_log)?, query, since).ok()?;
        // Without a log no lock is taken, so the tool may have started to write meanwhile.
        (has_log || state() == before).then_some(sessions)
    })
}

/// Even a read-only connection creates the log and its index, and writes to the index. `immutable` prevents
/// the first when there is no log, and `readonly_shm` the second when there is one.
fn open(database: &Path, has_log: bool) -> Option<Connection> {
    let mut uri = url::Url::from_file_path(database).ok()?;
    uri.set_query(Some(if has_log {
        "readonly_shm=1"
    } else {
        "immutable=1"
    }));
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let connection = Connection::open_with_flags(uri.as_str(), flags).ok()?;
    connection.busy_timeout(BUSY_TIMEOUT).ok()?;
    Some(connection)
}

fn select(connection: &Connection, query: &str, since: i64) -> rusqlite::Result<Vec<Session>> {
    connection
        .prepare(query)?
        .query_map([since], session)?
        .collect()
}

/// Reads a row with the columns of [`RecordFormat::Database`](rolecall_formats::usage::RecordFormat).
pub fn session(row: &rusqlite::Row<'_>) -> rusqlite::Result<Session> {
    let call = Call {
        id: row.get(0)?,
        agent: row.get(1)?,
        at: row.get(4)?,
        model: row.get(5)?,
        tokens: row.get::<_, i64>(6)?.try_into().unwrap_or(0),
    };
    Ok(Session {
        folder: row.get(2)?,
        started_at: row.get(3)?,
        calls: vec![call],
    })
}

fn side_file(database: &Path, ending: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

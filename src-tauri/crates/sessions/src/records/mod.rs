//! Sessions: a snapshot of a definition, the authority granted with it, and the record of what it did.
//!
//! Nothing here starts a process. Whoever runs a session holds an [`ActiveTurn`], and everyone else reaches
//! it through the database.

mod approvals;
mod create;
mod delete;
mod drift;
mod lineage;
mod list;
mod lock;
mod settle;
#[cfg(test)]
mod tests;
mod transcript;
mod turn;

use std::path::PathBuf;

use rolecall_formats::authority::Grant;
use rolecall_formats::definition::Capability;
use rolecall_formats::keyword::Keyword;
use rusqlite::types::FromSqlError;
use rusqlite::{Connection, Row};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use approvals::{Approval, ApprovalRequest, Decision, WaitingSession};
pub use create::NewSession;
pub use delete::DeletedSessions;
pub use drift::Drift;
pub use lineage::is_in_run;
pub use list::SessionSummary;
pub use lock::FileLock;
use rolecall_library::agents::resolve::Snapshot;
use rolecall_library::store::database::Parsed;
use rolecall_library::{Error, ErrorCode, Project, Result};
pub use transcript::{Ending, Event, Transcript, TranscriptEntry, Usage};
pub use turn::ActiveTurn;

use crate::worktree::Worktree;

/// The fewest leading characters that can stand for an id.
const SHORTEST_ID: usize = 4;

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Session {
    pub id: String,
    pub parent_id: Option<String>,
    pub status: SessionStatus,
    pub definition: Option<Snapshot>,
    #[serde(flatten)]
    pub grant: Grant,
    /// The agent's last words in its latest turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub output: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub stop_reason: Option<StopReason>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub error: Option<String>,
    /// Over all its turns, without its Workers.
    pub usage: Usage,
    pub offered: Option<Offered>,
    /// Where it last worked.
    pub directory: Option<PathBuf>,
    /// The worktree made for it, if one was.
    pub worktree: Option<Worktree>,
    /// Milliseconds since 1970.
    #[ts(as = "f64")]
    pub created_at: i64,
    #[serde(skip)]
    project_id: i64,
    /// The checkout that it was created in, one of the several that a project may have.
    #[serde(skip)]
    checkout: PathBuf,
    #[serde(skip)]
    given_worktree: Option<PathBuf>,
}

rolecall_formats::keywords! {
    pub enum SessionStatus {
        Ready = "ready",
        Running = "running",
        Completed = "completed",
        Error = "error",
        Cancelled = "cancelled",
        /// The process that ran it died.
        Interrupted = "interrupted",
    }
}

rolecall_formats::keywords! {
    /// Why a session is in `error`.
    pub enum StopReason {
        MaxIterations = "max-iterations",
        Timeout = "timeout",
        ApprovalNeeded = "approval-needed",
        CallDenied = "call-denied",
        ModelError = "model-error",
        LaunchFailed = "launch-failed",
        RuntimeFailed = "runtime-failed",
    }
}

/// What a session's first launch offered the agent. No later launch offers more.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Offered {
    pub tools: Vec<String>,
    pub skills: Vec<String>,
    pub mcp_servers: Vec<String>,
    /// Of each server's configuration.
    pub mcp_digests: Vec<String>,
}

impl Session {
    pub fn short_id(&self) -> &str {
        short_id(&self.id)
    }

    pub fn agent(&self) -> Option<&str> {
        self.definition
            .as_ref()
            .map(|snapshot| snapshot.definition.name.as_str())
    }

    pub fn can(&self, capability: Capability) -> bool {
        self.grant
            .effective
            .session_capabilities
            .contains(&capability)
    }
}

/// A project's session records.
#[derive(Clone, Copy)]
pub struct Sessions<'a> {
    project: &'a Project,
}

impl<'a> Sessions<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// The session with this id, or the only one whose id begins with it. It may be another project's.
    pub fn get(&self, id: &str) -> Result<Session> {
        let session = self.find(id)?;
        self.require_visible(&session)?;
        Ok(session)
    }

    /// The project as the session sees it: from the checkout that it was created in, while that is there.
    pub fn project_of(&self, session: &Session) -> Result<Project> {
        let is_ours = session.project_id == self.project.id();
        if is_ours && session.checkout == self.project.root() {
            return Ok(self.project.clone());
        }
        match self.project.library().project(&session.checkout) {
            Ok(project) if project.id() == session.project_id => Ok(project),
            _ if is_ours => Ok(self.project.clone()),
            _ => Err(Error::new(
                ErrorCode::NotFound,
                format!("its project is no longer at {}", session.checkout.display()),
            )
            .with_hint("see `rolecall projects relink`")),
        }
    }

    /// Holds the session's lock and its runtime's files.
    pub fn state_folder(&self, id: &str) -> PathBuf {
        self.project
            .environment()
            .data_dir
            .join("sessions")
            .join(id)
    }

    /// Holds files that must not outlast a launch.
    pub fn launch_folder(&self, id: &str) -> PathBuf {
        self.state_folder(id).join("launch")
    }

    fn find(&self, id: &str) -> Result<Session> {
        let mut found = if id.len() < SHORTEST_ID {
            Vec::new()
        } else {
            self.with_prefix(id)?
        };
        match found.pop() {
            Some(session) if found.is_empty() => {
                if session.status == SessionStatus::Running
                    && self.mark_if_interrupted(&session.id)?
                {
                    return self.find(&session.id);
                }
                Ok(session)
            }
            Some(_) => Err(Error::new(
                ErrorCode::Usage,
                format!("several sessions' ids begin with `{id}`"),
            )),
            None => Err(
                Error::new(ErrorCode::NotFound, format!("there is no session `{id}`"))
                    .with_hint("`rolecall sessions list` shows this project's"),
            ),
        }
    }

    fn with_prefix(&self, prefix: &str) -> Result<Vec<Session>> {
        // `~` sorts after every character of an id.
        self.project.store().query(
            "SELECT * FROM session WHERE id >= ?1 AND id < ?1 || '~' LIMIT 2",
            [prefix],
            read_session,
        )
    }

    /// Stores a turn's progress without waiting for the disk. It survives a kill at once, and a power cut from
    /// the next ordinary write on, which the end of the turn is.
    fn write_progress<T>(&self, change: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let store = self.project.store();
        store.read(|db| {
            db.pragma_update(None, "synchronous", "NORMAL")?;
            let written = store.write(change);
            db.pragma_update(None, "synchronous", "FULL")?;
            written
        })
    }
}

/// As much of an id as people are shown. Every command takes it in place of the whole.
pub fn short_id(id: &str) -> &str {
    id.split_once('-').map_or(id, |(first, _)| first)
}

fn read_session(row: &Row) -> rusqlite::Result<Session> {
    let mut grant: Grant = json(row, "authority")?;
    grant.effective.runtime = grant.effective.runtime.or(word(row, "runtime")?);
    let path = |column| {
        row.get::<_, Option<String>>(column)
            .map(|path| path.map(PathBuf::from))
    };
    Ok(Session {
        id: row.get("id")?,
        parent_id: row.get("parent_id")?,
        status: row.get::<_, Parsed<_>>("status")?.0,
        definition: json(row, "definition")?,
        grant,
        output: row.get("output")?,
        stop_reason: word(row, "stop_reason")?,
        error: row.get("error")?,
        usage: json::<Option<_>>(row, "usage")?.unwrap_or_default(),
        offered: json(row, "offered")?,
        directory: path("directory")?,
        worktree: json(row, "worktree")?,
        created_at: row.get("created_at")?,
        project_id: row.get("project_id")?,
        checkout: path("checkout")?.unwrap_or_default(),
        given_worktree: path("given_worktree")?,
    })
}

/// A column of JSON, in which NULL reads as `null`.
fn json<T: serde::de::DeserializeOwned>(row: &Row, column: &str) -> rusqlite::Result<T> {
    serde_json::from_value(row.get(column)?).map_err(|error| FromSqlError::other(error).into())
}

/// A column that holds a keyword, or NULL.
fn word<T: Keyword>(row: &Row, column: &str) -> rusqlite::Result<Option<T>> {
    Ok(row.get::<_, Option<Parsed<T>>>(column)?.map(|word| word.0))
}

//! What a session did, in terms that are the same for every runtime.

use std::ops::AddAssign;

use rolecall_formats::definition::Capability;
use rolecall_library::sources::secrets::Secrets;
use rolecall_library::{Result, now};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::{Decision, SessionStatus, Sessions, StopReason, json};

/// The inputs that best say what a call is about, the most telling first.
const SUBJECT_KEYS: [&str; 11] = [
    "command",
    "pattern",
    "path",
    "file_path",
    "url",
    "action",
    "query",
    "agent",
    "task",
    "title",
    "summary",
];

#[derive(Clone, Debug, Serialize)]
pub struct Transcript {
    pub entries: Vec<TranscriptEntry>,
    /// The text now streaming, which is not an entry yet.
    pub draft: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TranscriptEntry {
    /// Grows with each entry.
    #[ts(as = "f64")]
    pub number: i64,
    /// Milliseconds since 1970.
    #[ts(as = "f64")]
    pub at: i64,
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(
    tag = "type",
    rename_all = "kebab-case",
    rename_all_fields = "camelCase"
)]
#[ts(rename = "SessionEvent")]
pub enum Event {
    /// Begins a turn. `from` is the session that sent it, when no person did.
    Prompt {
        text: String,
        from: Option<String>,
    },
    Text {
        text: String,
    },
    Thinking {
        text: String,
    },
    ToolCall {
        call_id: String,
        tool: String,
        subject: String,
        #[ts(type = "unknown")]
        input: Value,
    },
    Decided {
        call_id: String,
        decision: Decision,
    },
    ToolResult {
        call_id: String,
        text: String,
        is_error: bool,
    },
    Spawned {
        session_id: String,
        agent: Option<String>,
    },
    Report {
        from: String,
        text: String,
    },
    Usage(Usage),
    /// From Rolecall or the runtime, for the person.
    Notice {
        text: String,
    },
    Ended(Ending),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    #[ts(as = "f64")]
    pub input_tokens: u64,
    #[ts(as = "f64")]
    pub output_tokens: u64,
    #[ts(as = "f64")]
    pub cache_read_tokens: u64,
    #[ts(as = "f64")]
    pub cache_write_tokens: u64,
    /// The runtime's estimate, from list prices.
    pub cost_usd: f64,
}

/// How a turn ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Ending {
    pub status: SessionStatus,
    pub stop_reason: Option<StopReason>,
    pub error: Option<String>,
}

impl Event {
    pub fn tool_call(call_id: String, tool: String, input: Value) -> Self {
        let subject = SUBJECT_KEYS
            .iter()
            .find_map(|key| input[key].as_str()?.trim().lines().next());
        Self::ToolCall {
            call_id,
            tool,
            subject: subject.unwrap_or_default().to_owned(),
            input,
        }
    }

    pub fn hide_secrets(&mut self, secrets: &Secrets) {
        match self {
            Self::Prompt { text, .. }
            | Self::Text { text }
            | Self::Thinking { text }
            | Self::ToolResult { text, .. }
            | Self::Report { text, .. }
            | Self::Notice { text } => *text = secrets.hide(text),
            Self::ToolCall { subject, input, .. } => {
                *subject = secrets.hide(subject);
                secrets.hide_in_json(input);
            }
            Self::Ended(Ending { error, .. }) => {
                *error = error.as_deref().map(|error| secrets.hide(error));
            }
            Self::Decided { .. } | Self::Spawned { .. } | Self::Usage(_) => {}
        }
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        self.input_tokens += more.input_tokens;
        self.output_tokens += more.output_tokens;
        self.cache_read_tokens += more.cache_read_tokens;
        self.cache_write_tokens += more.cache_write_tokens;
        self.cost_usd += more.cost_usd;
    }
}

impl Ending {
    pub fn error(reason: StopReason, message: String) -> Self {
        Self {
            status: SessionStatus::Error,
            stop_reason: Some(reason),
            error: Some(message),
        }
    }
}

impl From<SessionStatus> for Ending {
    fn from(status: SessionStatus) -> Self {
        Self {
            status,
            stop_reason: None,
            error: None,
        }
    }
}

impl Sessions<'_> {
    /// The entries whose number is above `after`; 0 gives them all.
    pub fn transcript(&self, id: &str, after: i64) -> Result<Transcript> {
        let is_own = self.project.environment().bound_session().as_deref() == Some(id);
        let id = if is_own {
            id.to_owned()
        } else {
            self.get_for_action(Capability::Read, id)?.id
        };
        let entries = self.project.store().query(
            "SELECT number, at, event FROM session_event WHERE session_id = ?1 AND number > ?2 ORDER BY number",
            (&id, after),
            |row| Ok(TranscriptEntry { number: row.get("number")?, at: row.get("at")?, event: json(row, "event")? }),
        )?;
        // Read second, so that a text finished in between shows late rather than twice.
        let draft = self.project.store().read(|db| read_draft(db, &id))?;
        Ok(Transcript { entries, draft })
    }
}

pub(super) fn read_draft(db: &Connection, session_id: &str) -> Result<Option<String>> {
    let sql =
        "SELECT group_concat(text, '' ORDER BY number) FROM session_draft WHERE session_id = ?1";
    Ok(db
        .prepare_cached(sql)?
        .query_row([session_id], |row| row.get(0))?)
}

pub(super) fn clear_draft(db: &Connection, session_id: &str) -> Result<()> {
    db.execute(
        "DELETE FROM session_draft WHERE session_id = ?1",
        [session_id],
    )?;
    Ok(())
}

pub(super) fn append(db: &Connection, session_id: &str, event: &Event) -> Result<()> {
    db.prepare_cached("INSERT INTO session_event (session_id, at, event) VALUES (?1, ?2, ?3)")?
        .execute((session_id, now(), json!(event)))?;
    Ok(())
}

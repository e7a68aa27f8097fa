//! Calls that wait for a person, who may answer from any process.

use std::path::Path;

use rolecall_formats::authority::ToolId;
use rolecall_library::sources::secrets::Secrets;
use rolecall_library::store::disk::{self, path_text};
use rolecall_library::{Error, ErrorCode, Result};
use rusqlite::Row;
use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::TS;

use super::{ActiveTurn, Sessions, json, lineage, word};

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Approval {
    #[ts(as = "f64")]
    pub id: i64,
    pub session_id: String,
    /// The agent of the session that asks.
    pub agent: Option<String>,
    pub tool: String,
    #[ts(type = "unknown")]
    pub input: Value,
    /// The file that an `edit` or a `write` would change, with links followed.
    pub target: Option<String>,
    /// Whether it is a `write` over a file that exists.
    pub replaces: bool,
    /// Why it needs a person even when the session asks for nothing else.
    pub reason: Option<String>,
}

/// A session of any project that waits for approval.
#[derive(Clone, Debug, Serialize, TS)]
pub struct WaitingSession {
    pub id: String,
    /// The root of its project.
    pub project: String,
}

/// An approval's columns, with the name of its session's agent.
const COLUMNS: &str = "*, (SELECT agent FROM session WHERE session.id = session_id) AS agent";

/// A call that has to wait for a person.
pub struct ApprovalRequest<'a> {
    pub tool: &'a str,
    pub input: &'a Value,
    pub target: Option<&'a Path>,
    pub reason: Option<&'a str>,
}

rolecall_formats::keywords! {
    pub enum Decision {
        Approved = "approved",
        Denied = "denied",
    }
}

impl Sessions<'_> {
    /// What a session and its descendants are waiting on, oldest first.
    pub fn pending_approvals(&self, id: &str) -> Result<Vec<Approval>> {
        let id = self.get(id)?.id;
        let tree = self
            .project
            .store()
            .read(|db| lineage::downwards(db, &id))?;
        self.project.store().query(
            &format!("SELECT {COLUMNS} FROM session_approval
             WHERE decision IS NULL AND session_id IN (SELECT value FROM json_each(?1)) ORDER BY id"),
            [json!(tree)],
            read_approval,
        )
    }

    /// The sessions that wait for a person, in every project.
    pub fn waiting_anywhere(&self) -> Result<Vec<WaitingSession>> {
        let sql =
            "SELECT session.id, project.path FROM session JOIN project ON project.id = project_id
             WHERE session.id IN (SELECT session_id FROM session_approval WHERE decision IS NULL)";
        let recorded = self.project.store().query(sql, [], |row| {
            Ok(WaitingSession {
                id: row.get(0)?,
                project: row.get(1)?,
            })
        })?;
        let mut waiting = Vec::new();
        for session in recorded {
            if !self.mark_if_interrupted(&session.id)? {
                waiting.push(session);
            }
        }
        Ok(waiting)
    }

    /// What the file that a call would change holds now, with secrets hidden. `None` for a file that is
    /// missing, is not text or is too long to show.
    pub fn target_text(&self, approval: &Approval) -> Option<String> {
        const MAX_BYTES: usize = 256 * 1024;

        let bytes = disk::read_limited(Path::new(approval.target.as_ref()?), MAX_BYTES).ok()?;
        let text = String::from_utf8(bytes)
            .ok()
            .filter(|text| text.len() <= MAX_BYTES)?;
        Some(Secrets::of(self.project).hide(&text))
    }

    /// The first answer counts. No agent can give one.
    pub fn answer_approval(&self, approval: i64, decision: Decision) -> Result<()> {
        self.project
            .environment()
            .require_person("answer an approval")?;
        let sql = "UPDATE session_approval SET decision = ?2 WHERE id = ?1 AND decision IS NULL";
        match self
            .project
            .store()
            .execute(sql, (approval, decision.as_str()))?
        {
            0 => Err(Error::new(
                ErrorCode::Conflict,
                "that call is no longer waiting for an answer",
            )),
            _ => Ok(()),
        }
    }
}

impl ActiveTurn {
    /// Secrets in the input are hidden. The target is not touched, since it is what the person decides on.
    pub fn request_approval(&self, request: &ApprovalRequest) -> Result<Approval> {
        let mut input = request.input.clone();
        self.secrets().hide_in_json(&mut input);
        let sql = format!(
            "INSERT INTO session_approval (session_id, tool, input, target, reason)
                   VALUES (?1, ?2, ?3, ?4, ?5) RETURNING {COLUMNS}"
        );
        let params = (
            self.session_id(),
            request.tool,
            input.to_string(),
            request.target.map(path_text),
            request.reason,
        );
        self.project
            .store()
            .write(|db| Ok(db.query_row(&sql, params, read_approval)?))
    }

    pub fn decision(&self, approval: i64) -> Result<Option<Decision>> {
        let sql = "SELECT decision FROM session_approval WHERE id = ?1";
        Ok(self
            .project
            .store()
            .query(sql, [approval], |row| word(row, "decision"))?
            .pop()
            .flatten())
    }
}

fn read_approval(row: &Row) -> rusqlite::Result<Approval> {
    let (tool, target): (String, Option<String>) = (row.get("tool")?, row.get("target")?);
    let target_exists = target.as_ref().is_some_and(|path| Path::new(path).exists());
    Ok(Approval {
        id: row.get("id")?,
        session_id: row.get("session_id")?,
        agent: row.get("agent")?,
        replaces: target_exists && ToolId::parse(&tool) == ToolId::Write,
        tool,
        input: json(row, "input")?,
        target,
        reason: row.get("reason")?,
    })
}

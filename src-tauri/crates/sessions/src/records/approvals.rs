//! Calls that wait for a person, who may answer from any process.

use std::path::Path;

use rolecall_library::store::disk::path_text;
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
    pub tool: String,
    #[ts(type = "unknown")]
    pub input: Value,
    /// The file that an `edit` or a `write` would change, with links followed.
    pub target: Option<String>,
    /// Why it needs a person even when the session asks for nothing else.
    pub reason: Option<String>,
}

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
            "SELECT * FROM session_approval
             WHERE decision IS NULL AND session_id IN (SELECT value FROM json_each(?1)) ORDER BY id",
            [json!(tree)],
            read_approval,
        )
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
        let sql = "INSERT INTO session_approval (session_id, tool, input, target, reason)
                   VALUES (?1, ?2, ?3, ?4, ?5) RETURNING *";
        let params = (
            self.session_id(),
            request.tool,
            input.to_string(),
            request.target.map(path_text),
            request.reason,
        );
        self.project
            .store()
            .write(|db| Ok(db.query_row(sql, params, read_approval)?))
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
    Ok(Approval {
        id: row.get("id")?,
        session_id: row.get("session_id")?,
        tool: row.get("tool")?,
        input: json(row, "input")?,
        target: row.get("target")?,
        reason: row.get("reason")?,
    })
}

//! A project's sessions as a tree, without their snapshots.

use std::collections::HashMap;

use rolecall_library::Result;
use rolecall_library::store::database::Parsed;
use serde::Serialize;
use ts_rs::TS;

use super::{SessionStatus, Sessions};

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SessionSummary {
    pub id: String,
    pub parent_id: Option<String>,
    /// How many sessions stand above it.
    pub depth: u32,
    pub agent: Option<String>,
    /// The start of its first prompt.
    pub title: Option<String>,
    pub status: SessionStatus,
    /// Whether a call of its own waits for approval.
    pub waiting: bool,
    /// Milliseconds since 1970.
    #[ts(as = "f64")]
    pub updated_at: i64,
}

impl Sessions<'_> {
    /// The newest Queen first, each session followed by its Workers in the order in which they were made.
    pub fn list(&self) -> Result<Vec<SessionSummary>> {
        let sql = "SELECT id FROM session WHERE project_id = ?1 AND status = 'running'";
        for id in self
            .project
            .store()
            .query(sql, [self.project.id()], |row| row.get::<_, String>(0))?
        {
            self.mark_if_interrupted(&id)?;
        }

        let bound = self.project.environment().bound_session();
        let bound = bound.as_ref();
        let mut stack = Vec::new();
        let mut workers: HashMap<String, Vec<SessionSummary>> = HashMap::new();
        for session in self.summaries()? {
            match &session.parent_id {
                _ if bound.map_or(session.parent_id.is_none(), |bound| *bound == session.id) => {
                    stack.push(session)
                }
                Some(parent) => workers.entry(parent.clone()).or_default().push(session),
                None => {}
            }
        }
        let mut tree = Vec::new();
        while let Some(session) = stack.pop() {
            let below = workers
                .remove(&session.id)
                .unwrap_or_default()
                .into_iter()
                .rev();
            stack.extend(below.map(|worker| SessionSummary {
                depth: session.depth + 1,
                ..worker
            }));
            tree.push(session);
        }
        Ok(tree)
    }

    fn summaries(&self) -> Result<Vec<SessionSummary>> {
        let sql = "SELECT id, parent_id, agent, title, status, updated_at,
                       id IN (SELECT session_id FROM session_approval WHERE decision IS NULL) AS waiting
                   FROM session WHERE project_id = ?1 ORDER BY rowid";
        self.project.store().query(sql, [self.project.id()], |row| {
            Ok(SessionSummary {
                id: row.get("id")?,
                parent_id: row.get("parent_id")?,
                depth: 0,
                agent: row.get("agent")?,
                title: row.get("title")?,
                status: row.get::<_, Parsed<_>>("status")?.0,
                waiting: row.get("waiting")?,
                updated_at: row.get("updated_at")?,
            })
        })
    }
}

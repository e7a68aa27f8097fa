//! Who may do what to whom. A session reaches only its descendants, none of which is stronger than it.

use rolecall_formats::definition::Capability;
use rolecall_library::sources::secrets::Secrets;
use rolecall_library::{Error, ErrorCode, Project, Result};
use rusqlite::Connection;

use super::transcript::append;
use super::{Event, Session, Sessions};

impl Sessions<'_> {
    /// The session `target`, if `actor` holds `capability` and is above it.
    pub fn authorize_descendant(
        &self,
        actor: &Session,
        capability: Capability,
        target: &str,
    ) -> Result<Session> {
        require(actor, capability)?;
        let target = self.find(target)?;
        if target.id == actor.id || !self.is_within(&target, &actor.id)? {
            return Err(not_a_descendant(&target));
        }
        Ok(target)
    }

    /// Leaves `text` in the parent's transcript. It never sets the parent going.
    pub fn report_to_parent(&self, reporter: &Session, text: &str) -> Result<()> {
        require(reporter, Capability::Report)?;
        let parent = reporter.parent_id.as_ref();
        let parent = parent.ok_or_else(|| {
            Error::new(
                ErrorCode::NotFound,
                "this session has no parent to report to",
            )
        })?;
        let report = Event::Report {
            from: reporter.id.clone(),
            text: Secrets::of(self.project).hide(text),
        };
        self.project.store().write(|db| append(db, parent, &report))
    }

    /// What a Worker has reported to its parent, oldest first.
    pub fn reports_of(&self, worker: &Session) -> Result<Vec<String>> {
        self.project.store().query(
            "SELECT event ->> 'text' FROM session_event
             WHERE session_id = ?1 AND event ->> 'type' = 'report' AND event ->> 'from' = ?2 ORDER BY number",
            (&worker.parent_id, &worker.id),
            |row| row.get(0),
        )
    }

    /// `session`, then its ancestors up to its Queen.
    pub fn with_ancestors(&self, session: &Session) -> Result<Vec<Session>> {
        let ids = self.project.store().read(|db| upwards(db, &session.id))?;
        ids.iter().map(|id| self.find(id)).collect()
    }

    /// The session `id`, then its descendants.
    pub(super) fn with_descendants(&self, id: &str) -> Result<Vec<Session>> {
        let ids = self.project.store().read(|db| downwards(db, id))?;
        ids.iter().map(|id| self.find(id)).collect()
    }

    /// The session `id`, for acting on. A process inside a session acts with that session's reach.
    pub(super) fn get_for_action(&self, capability: Capability, id: &str) -> Result<Session> {
        match &self.project.environment().bound_session() {
            Some(bound) => self.authorize_descendant(&self.find(bound)?, capability, id),
            None => self.find(id),
        }
    }

    /// A process inside a session sees that session and its descendants.
    pub(super) fn require_visible(&self, session: &Session) -> Result<()> {
        match &self.project.environment().bound_session() {
            Some(bound) if !self.is_within(session, bound)? => Err(not_a_descendant(session)),
            _ => Ok(()),
        }
    }

    fn is_within(&self, session: &Session, top: &str) -> Result<bool> {
        Ok(self
            .project
            .store()
            .read(|db| upwards(db, &session.id))?
            .iter()
            .any(|id| id == top))
    }
}

/// Whether the session runs a step of a workflow, or is a Worker below one that does.
pub fn is_in_run(project: &Project, session: &Session) -> Result<bool> {
    project.store().read(|db| {
        let queen = upwards(db, &session.id)?.pop();
        let mut step = db.prepare_cached("SELECT 1 FROM run_session WHERE session_id = ?")?;
        Ok(step.exists([queen])?)
    })
}

pub(super) fn require(session: &Session, capability: Capability) -> Result<()> {
    if session.can(capability) {
        return Ok(());
    }
    Err(Error::new(
        ErrorCode::Forbidden,
        format!("this session lacks the capability `{capability}`"),
    ))
}

/// `id`, then its ancestors up to its Queen.
pub(super) fn upwards(db: &Connection, id: &str) -> Result<Vec<String>> {
    let sql = "WITH RECURSIVE line (id) AS (
                   SELECT ?1 UNION ALL SELECT parent_id FROM session JOIN line USING (id) WHERE parent_id NOT NULL)
               SELECT id FROM line";
    ids(db, sql, id)
}

/// `id`, then its descendants.
pub(super) fn downwards(db: &Connection, id: &str) -> Result<Vec<String>> {
    let sql = "WITH RECURSIVE tree (id) AS (
                   SELECT ?1 UNION ALL SELECT session.id FROM session JOIN tree ON parent_id = tree.id)
               SELECT id FROM tree";
    ids(db, sql, id)
}

fn ids(db: &Connection, sql: &str, id: &str) -> Result<Vec<String>> {
    Ok(db
        .prepare_cached(sql)?
        .query_map([id], |row| row.get(0))?
        .collect::<Result<_, _>>()?)
}

fn not_a_descendant(target: &Session) -> Error {
    Error::new(
        ErrorCode::Forbidden,
        format!(
            "session {} is not one of this session's descendants",
            target.id
        ),
    )
}

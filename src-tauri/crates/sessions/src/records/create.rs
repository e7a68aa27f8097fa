//! Takes a session's snapshot and grants its authority, once.

use std::path::Path;

use rolecall_formats::authority::{GrantRequest, Options};
use rolecall_formats::definition::Capability;
use rolecall_library::agents::resolve::{self, Resolver, Snapshot};
use rolecall_library::agents::rows::Agents;
use rolecall_library::agents::select::Selector;
use rolecall_library::store::settings::Settings;
use rolecall_library::{Error, ErrorCode, Result, now};
use rusqlite::{Connection, params};
use serde_json::json;

use super::transcript::append;
use super::{Event, Session, Sessions, lineage};

/// How far below its Queen a Worker may be, and how many Workers one Queen may have in all.
const MAX_DEPTH: usize = 5;
const MAX_DESCENDANTS: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct NewSession {
    /// A definition's name, or `TOOL:NAME` for another tool's file.
    pub agent: Option<String>,
    pub parent: Option<String>,
    pub options: Options,
    /// An agent's options only narrow, and it needs `sessions:spawn`.
    pub by_agent: bool,
}

impl Sessions<'_> {
    /// Needs no runtime and no model. From inside a session, the new one is always that session's descendant.
    pub fn create(&self, mut new: NewSession) -> Result<Session> {
        if let Some(bound) = self.project.environment().bound_session() {
            new.by_agent = true;
            new.parent.get_or_insert(bound);
        }
        let definition = match &new.agent {
            Some(name) => Some(self.definition_for(name, new.by_agent)?),
            None => None,
        };
        self.insert(&new, definition.as_ref(), None)
    }

    /// A person's bare name may mean their agent in another tool. An agent gets only effective definitions.
    fn definition_for(&self, name: &str, by_agent: bool) -> Result<Snapshot> {
        let agents = Agents::new(self.project);
        let rows = if by_agent {
            agents.rows()?
        } else {
            agents.rows_for(&[name])?
        };
        let row = if by_agent {
            resolve::find(&rows, name)?
        } else {
            Selector::new(self.project, &rows).one(name)?
        };
        if by_agent && !row.effective {
            let message = format!(
                "only a person can start `{name}`, because it is another tool's agent or is shadowed"
            );
            return Err(Error::new(ErrorCode::Forbidden, message));
        }
        Resolver::new(self.project).launchable_among(&rows, &row.reference)
    }

    /// `worktree` is one that the session and its Workers must stay in.
    pub(crate) fn insert(
        &self,
        new: &NewSession,
        definition: Option<&Snapshot>,
        worktree: Option<&Path>,
    ) -> Result<Session> {
        let parent = new.parent.as_ref().map(|id| self.get(id)).transpose()?;
        if let Some(parent) = &parent {
            if parent.project_id != self.project.id() {
                return Err(Error::new(
                    ErrorCode::Forbidden,
                    format!("session {} belongs to another project", parent.id),
                ));
            }
            if new.by_agent {
                lineage::require(parent, Capability::Spawn)?;
            }
        }
        let grant = GrantRequest {
            options: &new.options,
            definition: definition.map(|snapshot| &snapshot.definition),
            parent: parent.as_ref().map(|parent| &parent.grant),
            settings: &Settings::load(self.project)?.options,
            by_person: !new.by_agent,
            in_worktree: worktree.is_some(),
        }
        .grant();

        let id = uuid::Uuid::new_v4().to_string();
        let agent = definition.map(|snapshot| snapshot.definition.name.clone());
        self.project.store().write(|db| {
            if let Some(parent) = &parent {
                check_room(db, &parent.id)?;
                append(db, &parent.id, &Event::Spawned { session_id: id.clone(), agent: agent.clone() })?;
            }
            db.execute(
                "INSERT INTO session
                     (id, project_id, parent_id, checkout, given_worktree, agent, definition, authority,
                      created_at, updated_at)
                 VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?9)",
                params![
                    id,
                    self.project.id(),
                    parent.as_ref().map(|parent| &parent.id),
                    parent.as_ref().map_or(self.project.root(), |parent| &parent.checkout).to_string_lossy(),
                    worktree.map(|path| path.to_string_lossy()),
                    agent,
                    json!(definition),
                    json!(grant),
                    now(),
                ],
            )?;
            Ok(())
        })?;
        self.get(&id)
    }
}

fn check_room(db: &Connection, parent_id: &str) -> Result<()> {
    let line = lineage::upwards(db, parent_id)?;
    let queen = line.last().map_or(parent_id, String::as_str);
    if line.len() > MAX_DEPTH {
        Err(Error::new(
            ErrorCode::Limit,
            format!("subagents go at most {MAX_DEPTH} levels deep"),
        ))
    } else if lineage::downwards(db, queen)?.len() > MAX_DESCENDANTS {
        Err(Error::new(
            ErrorCode::Limit,
            format!("a session has at most {MAX_DESCENDANTS} descendants"),
        ))
    } else {
        Ok(())
    }
}

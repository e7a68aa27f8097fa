//! Deletes a session with its Workers, and never the work that they did.

use rolecall_library::Result;
use rolecall_library::sources::usage::CallCounter;
use serde::Serialize;
use ts_rs::TS;

use super::turn::busy;
use super::{SessionStatus, Sessions};
use crate::worktree::Worktree;

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DeletedSessions {
    pub deleted: Vec<String>,
    /// Worktrees that hold changes, or that could not be checked.
    pub kept_worktrees: Vec<Worktree>,
}

impl Sessions<'_> {
    pub fn delete(&self, id: &str) -> Result<DeletedSessions> {
        self.project
            .environment()
            .require_person("delete a session")?;
        let id = self.find(id)?.id;
        let sessions = self.with_descendants(&id)?;
        if let Some(running) = sessions
            .iter()
            .find(|session| session.status == SessionStatus::Running)
        {
            return Err(busy(&running.id));
        }
        CallCounter::new(self.project).count_own_sessions()?;
        self.project
            .store()
            .execute("DELETE FROM session WHERE id = ?1", [&id])?;

        let deleted = sessions.iter().map(|session| session.id.clone()).collect();
        let mut kept_worktrees = Vec::new();
        for session in sessions {
            // Absent when it never ran.
            std::fs::remove_dir_all(self.state_folder(&session.id)).ok();
            kept_worktrees.extend(session.worktree.and_then(Worktree::remove_if_unchanged));
        }
        Ok(DeletedSessions {
            deleted,
            kept_worktrees,
        })
    }
}

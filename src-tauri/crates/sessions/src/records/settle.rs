//! What a session leaves open until it is launched: where it works, and on what.

use std::path::PathBuf;

use rolecall_formats::authority::Runtime;
use rolecall_formats::definition::Workspace;
use rolecall_library::{Error, ErrorCode, Result};
use serde_json::json;

use super::{Offered, Session, Sessions};
use crate::worktree::Worktree;

impl Sessions<'_> {
    /// The folder that a session works in. Its worktree, or its parent's, is made now if it has to be.
    pub fn prepare_directory(&self, id: &str) -> Result<PathBuf> {
        let directory = self.directory_of(&self.find(id)?)?;
        if !directory.is_dir() {
            return Err(Error::new(
                ErrorCode::NotFound,
                format!("its worktree {} is gone", directory.display()),
            )
            .with_hint("start a new session"));
        }
        let sql = "UPDATE session SET directory = ?2 WHERE id = ?1";
        self.write_progress(|db| Ok(db.execute(sql, (id, directory.to_string_lossy()))?))?;
        Ok(directory)
    }

    /// Records the runtime and the offer of the first launch. Later calls change nothing.
    pub fn record_first_offer(&self, id: &str, runtime: Runtime, offered: &Offered) -> Result<()> {
        let sql = "UPDATE session SET runtime = ?2, offered = ?3 WHERE id = ?1 AND offered IS NULL";
        self.write_progress(|db| Ok(db.execute(sql, (id, runtime.as_str(), json!(offered)))?))
            .map(drop)
    }

    fn directory_of(&self, session: &Session) -> Result<PathBuf> {
        if let Some(worktree) = &session.worktree {
            return Ok(worktree.path.clone());
        }
        let workspace = session.grant.effective.workspace;
        let inherited = match (&session.given_worktree, &session.parent_id) {
            (Some(given), _) => given.clone(),
            (None, Some(parent)) if workspace != Workspace::Local => {
                self.directory_of(&self.find(parent)?)?
            }
            _ => self.project.root().to_owned(),
        };
        if workspace != Workspace::NewWorktree {
            return Ok(inherited);
        }
        let worktree = Worktree::create(
            self.project,
            &format!("session-{}", session.short_id()),
            &inherited,
        )?;
        self.project.store().execute(
            "UPDATE session SET worktree = ?2 WHERE id = ?1",
            (&session.id, json!(worktree)),
        )?;
        Ok(worktree.path)
    }
}

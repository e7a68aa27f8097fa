//! A session's status as its turns begin and end, whichever process runs or cancels them.

use std::path::PathBuf;

use rolecall_formats::definition::Capability;
use rolecall_formats::message::Message;
use rolecall_library::sources::secrets::Secrets;
use rolecall_library::{Error, ErrorCode, Project, Result, now};
use rusqlite::Connection;
use serde_json::json;

use super::transcript::{append, clear_draft, read_draft};
use super::{Ending, Event, FileLock, Session, SessionStatus, Sessions, Usage, lineage};

/// Enough of the first prompt to tell sessions apart in a list.
const TITLE_CHARACTERS: usize = 120;

/// The sole right to run a session. Dropped unfinished, it leaves the session `interrupted`.
///
/// It hides secrets in all that it stores.
pub struct ActiveTurn {
    pub(super) project: Project,
    id: String,
    usage: Usage,
    secrets: Secrets,
    _lock: FileLock,
}

impl Sessions<'_> {
    /// Marks the session `running` and records the prompt. `from` is the session that sent it, if one did.
    /// A session in the middle of a turn refuses with [`ErrorCode::Conflict`].
    pub fn begin_turn(&self, id: &str, text: &str, from: Option<&str>) -> Result<ActiveTurn> {
        let is_first = self.get(id)?.status == SessionStatus::Ready;
        let id = self
            .get_for_action(
                if is_first {
                    Capability::Spawn
                } else {
                    Capability::Message
                },
                id,
            )?
            .id;
        let lock = FileLock::try_acquire(&self.lock_path(&id))?.ok_or_else(|| busy(&id))?;
        let from = from
            .map(str::to_owned)
            .or_else(|| self.project.environment().bound_session());
        let secrets = Secrets::of(self.project);
        let text = secrets.hide(text);
        let title: String = text
            .trim()
            .lines()
            .next()
            .unwrap_or_default()
            .chars()
            .take(TITLE_CHARACTERS)
            .collect();
        self.write_progress(|db| {
            close(db, &id, &SessionStatus::Interrupted.into())?;
            db.execute(
                "UPDATE session SET status = 'running', title = coalesce(title, ?2), updated_at = ?3,
                     output = NULL, stop_reason = NULL, error = NULL, cancel_requested = 0
                 WHERE id = ?1",
                (&id, title, now()),
            )?;
            append(db, &id, &Event::Prompt { text, from })
        })?;
        Ok(ActiveTurn {
            project: self.project.clone(),
            usage: self.find(&id)?.usage,
            id,
            secrets,
            _lock: lock,
        })
    }

    /// Asks whoever runs the session or its descendants to stop, which they do within moments.
    /// A session that never ran is cancelled at once, and one that has ended stays as it is.
    pub fn cancel(&self, id: &str) -> Result<Session> {
        let id = self.get_for_action(Capability::Interrupt, id)?.id;
        self.project.store().write(|db| {
            for id in lineage::downwards(db, &id)? {
                db.execute(
                    "UPDATE session SET status = 'cancelled' WHERE id = ?1 AND status = 'ready'",
                    [id],
                )?;
            }
            request_cancel(db, &id)
        })?;
        self.find(&id)
    }

    /// Whether the session with this whole id, or one of its descendants, is in a turn.
    pub fn is_running_within(&self, id: &str) -> Result<bool> {
        Ok(self
            .with_descendants(id)?
            .iter()
            .any(|session| session.status == SessionStatus::Running))
    }

    /// Marks a `running` session `interrupted` if no process holds it. Returns whether none did.
    pub(super) fn mark_if_interrupted(&self, id: &str) -> Result<bool> {
        let Some(_free) = FileLock::if_free(&self.lock_path(id))? else {
            return Ok(false);
        };
        self.project
            .store()
            .write(|db| close(db, id, &SessionStatus::Interrupted.into()))?;
        // A launch's files may hold an MCP server's secrets, and its process had no chance to remove them.
        std::fs::remove_dir_all(self.launch_folder(id)).ok();
        Ok(true)
    }

    pub(crate) fn lock_path(&self, id: &str) -> PathBuf {
        self.state_folder(id).join("lock")
    }
}

impl ActiveTurn {
    pub fn session_id(&self) -> &str {
        &self.id
    }

    pub fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    /// Returns the event as it was stored.
    pub fn record(&mut self, mut event: Event) -> Result<Event> {
        event.hide_secrets(&self.secrets);
        if let Event::Usage(more) = event {
            self.usage += more;
        }
        Sessions::new(&self.project).write_progress(|db| {
            match &event {
                Event::Text { text } => {
                    clear_draft(db, &self.id)?;
                    let sql = "UPDATE session SET output = ?2 WHERE id = ?1";
                    db.execute(sql, (&self.id, text))?;
                }
                Event::Usage(_) => {
                    let sql = "UPDATE session SET usage = ?2 WHERE id = ?1";
                    db.execute(sql, (&self.id, json!(self.usage)))?;
                }
                _ => {}
            }
            append(db, &self.id, &event)
        })?;
        Ok(event)
    }

    /// Stores more of the text that is still streaming. A secret can span pieces, so `piece` must come from a
    /// [`StreamFilter`](crate::secrets::StreamFilter).
    pub fn extend_draft(&self, piece: &str) -> Result<()> {
        let sql = "INSERT INTO session_draft (session_id, text) VALUES (?1, ?2)";
        Sessions::new(&self.project)
            .write_progress(|db| Ok(db.execute(sql, (&self.id, piece))?))
            .map(drop)
    }

    pub fn is_cancel_requested(&self) -> Result<bool> {
        let sql = "SELECT 1 FROM session WHERE id = ?1 AND NOT cancel_requested";
        Ok(self
            .project
            .store()
            .query(sql, [&self.id], |_| Ok(()))?
            .is_empty())
    }

    /// Unless the turn completed, descendants that other processes run are asked to stop too.
    pub fn finish(self, mut ending: Ending) -> Result<Session> {
        ending.error = ending.error.map(|error| self.secrets.hide(&error));
        self.project.store().write(|db| {
            close(db, &self.id, &ending)?;
            if ending.status == SessionStatus::Completed {
                Ok(())
            } else {
                request_cancel(db, &self.id)
            }
        })?;
        Sessions::new(&self.project).find(&self.id)
    }
}

pub(super) fn busy(id: &str) -> Error {
    Error::new(ErrorCode::Conflict, format!("session {id} is running")).with_hint(Message::either(
        format!("wait for it, or stop it with `rolecall sessions cancel {id}`"),
        "wait for it, or cancel it",
    ))
}

/// Ends the turn of a session, if it is `running`. Text that was still streaming is kept.
fn close(db: &Connection, id: &str, ending: &Ending) -> Result<()> {
    let closed = db.execute(
        "UPDATE session SET status = ?2, stop_reason = ?3, error = ?4, updated_at = ?5
         WHERE id = ?1 AND status = 'running'",
        (
            id,
            ending.status.as_str(),
            ending.stop_reason.map(|reason| reason.as_str()),
            &ending.error,
            now(),
        ),
    )?;
    if closed == 0 {
        return Ok(());
    }
    if let Some(text) = read_draft(db, id)? {
        append(db, id, &Event::Text { text })?;
        clear_draft(db, id)?;
    }
    db.execute("DELETE FROM session_approval WHERE session_id = ?1", [id])?;
    append(db, id, &Event::Ended(ending.clone()))
}

fn request_cancel(db: &Connection, id: &str) -> Result<()> {
    for id in lineage::downwards(db, id)? {
        db.execute(
            "UPDATE session SET cancel_requested = 1 WHERE id = ?1 AND status = 'running'",
            [id],
        )?;
    }
    Ok(())
}

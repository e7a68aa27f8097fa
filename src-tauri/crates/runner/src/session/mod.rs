//! Runs one turn of a session: a prompt, and everything that follows from it until the agent and its Workers stop.

mod denials;
mod drive;
mod gate;
mod prepare;
mod provider_error;
mod recorder;
mod worker_tools;
mod workers;

use std::sync::Arc;

use rolecall_library::store::settings::Settings;
use rolecall_library::{Error, ErrorCode, Project, Result};
use rolecall_sessions::records::{Approval, Event, NewSession, Session, Sessions};
use rolecall_sessions::runs;
use tokio::task::JoinHandle;
pub use tokio_util::sync::CancellationToken;

use crate::{blocking, joined, runtime};

/// The longest prompt. No model takes more, and it would be stored for good.
pub const MAX_PROMPT_BYTES: usize = 4 << 20;

/// A prompt, and who is there to see it through.
#[derive(Clone, Default)]
pub struct Turn {
    pub text: String,
    /// The session that sent the text, when no person did.
    pub from: Option<String>,
    pub cancel: CancellationToken,
    /// Whether a person can answer approvals. If not, the first call that needs one ends the session.
    pub attended: bool,
    pub observer: Option<Observer>,
}

/// Hears of everything that happens in a session and its Workers, each time with that session's id.
pub type Observer = Arc<dyn Fn(&str, Update) + Send + Sync>;

#[derive(Clone, Copy, Debug)]
pub enum Update<'a> {
    /// More of the text that the next [`Event::Text`] will hold whole.
    Delta(&'a str),
    Event(&'a Event),
    /// A call waits until someone decides this, from any process.
    Approval(&'a Approval),
}

/// A turn under way. It carries on if this is dropped.
pub struct Running {
    pub session_id: String,
    task: JoinHandle<Result<Session>>,
}

impl Turn {
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    /// Refuses a text that [`start`] would, before a session is made for it.
    pub(crate) fn check(&self) -> Result<()> {
        if self.text.trim().is_empty() {
            return Err(Error::new(ErrorCode::Usage, "the text to send is empty"));
        }
        if self.text.len() > MAX_PROMPT_BYTES {
            return Err(Error::new(
                ErrorCode::Limit,
                format!("the text to send is over {} MiB", MAX_PROMPT_BYTES >> 20),
            )
            .with_hint("put it in a file, and ask the agent to read that"));
        }
        Ok(())
    }
}

impl Running {
    /// The session as the turn left it. By then every process of the turn is gone.
    pub async fn finish(self) -> Result<Session> {
        joined(self.task).await
    }
}

/// Runs a turn to its end. A turn that went wrong is a session in `error`, not an `Err`.
pub async fn send(project: &Project, session_id: &str, turn: Turn) -> Result<Session> {
    start(project, session_id, turn).await?.finish().await
}

/// Creates a session and starts its first turn. A refused start leaves no session behind.
pub async fn start_new(project: &Project, new: NewSession, turn: Turn) -> Result<Running> {
    let sessions = Sessions::new(project);
    turn.check()?;
    let session = sessions.create(new)?;
    start(project, &session.id, turn)
        .await
        .inspect_err(|_| drop(sessions.delete(&session.id)))
}

/// Starts a turn. When that is refused, as it is for a busy session or with no runtime, nothing has changed.
pub async fn start(project: &Project, session_id: &str, turn: Turn) -> Result<Running> {
    turn.check()?;
    let session = Sessions::new(project).get(session_id)?;
    let project = Sessions::new(project).project_of(&session)?;
    runs::check_follow_up(&project, &session)?;
    let wanted = session
        .grant
        .effective
        .runtime
        .or(Settings::load(&project)?.options.runtime);
    let installed = runtime::find(&project, wanted).await?;
    let (claimer, prompt) = (project.clone(), turn.clone());
    let active = blocking(move || {
        Sessions::new(&claimer).begin_turn(&session.id, &prompt.text, prompt.from.as_deref())
    })
    .await?;
    // Read again under the lock: another process may have launched it meanwhile.
    let session = Sessions::new(&project).get(active.session_id())?;
    let session_id = session.id.clone();
    Ok(Running {
        session_id,
        task: tokio::spawn(drive::run(project, session, active, installed, turn)),
    })
}

//! Starting sessions, following them and answering them.

use std::path::PathBuf;

use rolecall_formats::authority::Options;
use rolecall_library::Result;
use rolecall_library::artifacts::Results;
use rolecall_library::sessions::{
    Approval, Decision, DeletedSessions, Drift, NewSession, Session, SessionSummary,
};
use rolecall_runner::runtime::{self, RuntimeStatus};
use rolecall_runner::session::{self, Turn};
use tauri::async_runtime::block_on;

use crate::app::App;
use crate::rendered::RenderedTranscript;

commands!(
    fn sessions(app: &App, project: PathBuf) -> Result<Vec<SessionSummary>> {
        app.project(&project)?.sessions()
    }

    fn session(app: &App, project: PathBuf, id: String) -> Result<Session> {
        app.project(&project)?.session(&id)
    }

    fn transcript(
        app: &App,
        project: PathBuf,
        id: String,
        after: u32,
    ) -> Result<RenderedTranscript> {
        app.project(&project)?
            .transcript(&id, after.into())
            .map(RenderedTranscript::from)
    }

    fn session_drift(app: &App, project: PathBuf, id: String) -> Result<Option<Drift>> {
        app.project(&project)?.session_drift(&id)
    }

    fn session_results(app: &App, project: PathBuf, id: String) -> Result<Results> {
        Ok(Results::of(&app.project(&project)?.session_artifacts(&id)?))
    }

    /// Creates a session and, given a text, sets it going. Returns its id.
    fn start_session(
        app: &App,
        project: PathBuf,
        agent: Option<String>,
        options: Options,
        text: Option<String>,
    ) -> Result<String> {
        let project = app.project(&project)?;
        let new = NewSession {
            agent,
            options,
            ..NewSession::default()
        };
        match text {
            Some(text) => {
                Ok(block_on(session::start_new(&project, new, attended(text)))?.session_id)
            }
            None => Ok(project.create_session(new)?.id),
        }
    }

    fn send_to_session(app: &App, project: PathBuf, id: String, text: String) -> Result<()> {
        block_on(session::start(&app.project(&project)?, &id, attended(text))).map(drop)
    }

    fn cancel_session(app: &App, project: PathBuf, id: String) -> Result<Session> {
        app.project(&project)?.cancel_session(&id)
    }

    fn delete_session(app: &App, project: PathBuf, id: String) -> Result<DeletedSessions> {
        app.project(&project)?.delete_session(&id)
    }

    fn approvals(app: &App, project: PathBuf, id: String) -> Result<Vec<Approval>> {
        app.project(&project)?.pending_approvals(&id)
    }

    fn decide_approval(
        app: &App,
        project: PathBuf,
        approval: u32,
        decision: Decision,
    ) -> Result<()> {
        app.project(&project)?.decide(approval.into(), decision)
    }

    fn runtimes(app: &App, project: PathBuf) -> Result<Vec<RuntimeStatus>> {
        block_on(runtime::statuses(&app.project(&project)?))
    }
);

/// The window follows a turn through the database, so it needs no observer.
fn attended(text: String) -> Turn {
    Turn {
        attended: true,
        ..Turn::new(text)
    }
}

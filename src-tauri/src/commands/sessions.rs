//! Starting sessions, following them and answering them.

use std::path::PathBuf;

use rolecall_formats::authority::Options;
use rolecall_library::Result;
use rolecall_runner::runtime::{self, RuntimeStatus};
use rolecall_runner::session::{self, Turn};
use rolecall_sessions::artifacts::{Artifacts, Results};
use rolecall_sessions::records::{
    Approval, Decision, DeletedSessions, Drift, NewSession, Session, SessionSummary, Sessions,
    WaitingSession,
};
use serde::Serialize;
use tauri::async_runtime::block_on;
use ts_rs::TS;

use crate::app::App;
use crate::rendered::RenderedTranscript;

/// The oldest call that waits for a person.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct NextApproval {
    approval: Approval,
    /// What the file that it would change holds now.
    target_text: Option<String>,
    /// How many calls wait behind it.
    more: usize,
}

commands!(
    fn sessions(app: &App, project: PathBuf) -> Result<Vec<SessionSummary>> {
        Sessions::new(&app.project(&project)?).list()
    }

    fn session(app: &App, project: PathBuf, id: String) -> Result<Session> {
        Sessions::new(&app.project(&project)?).get(&id)
    }

    fn transcript(
        app: &App,
        project: PathBuf,
        id: String,
        after: u32,
    ) -> Result<RenderedTranscript> {
        Sessions::new(&app.project(&project)?)
            .transcript(&id, after.into())
            .map(RenderedTranscript::from)
    }

    fn session_drift(app: &App, project: PathBuf, id: String) -> Result<Option<Drift>> {
        Sessions::new(&app.project(&project)?).drift(&id)
    }

    fn session_results(app: &App, project: PathBuf, id: String) -> Result<Results> {
        Ok(Results::of(
            &Artifacts::new(&app.project(&project)?).of_session(&id)?,
        ))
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
            None => Ok(Sessions::new(&project).create(new)?.id),
        }
    }

    fn send_to_session(app: &App, project: PathBuf, id: String, text: String) -> Result<()> {
        block_on(session::start(&app.project(&project)?, &id, attended(text))).map(drop)
    }

    fn cancel_session(app: &App, project: PathBuf, id: String) -> Result<Session> {
        Sessions::new(&app.project(&project)?).cancel(&id)
    }

    fn delete_session(app: &App, project: PathBuf, id: String) -> Result<DeletedSessions> {
        Sessions::new(&app.project(&project)?).delete(&id)
    }

    fn next_approval(app: &App, project: PathBuf, id: String) -> Result<Option<NextApproval>> {
        let project = app.project(&project)?;
        let sessions = Sessions::new(&project);
        let mut pending = sessions.pending_approvals(&id)?.into_iter();
        Ok(pending.next().map(|approval| NextApproval {
            target_text: sessions.target_text(&approval),
            approval,
            more: pending.len(),
        }))
    }

    fn waiting_sessions(app: &App) -> Result<Vec<WaitingSession>> {
        Sessions::new(&app.shown.project()?).waiting_anywhere()
    }

    fn decide_approval(
        app: &App,
        project: PathBuf,
        approval: u32,
        decision: Decision,
    ) -> Result<()> {
        Sessions::new(&app.project(&project)?).answer_approval(approval.into(), decision)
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

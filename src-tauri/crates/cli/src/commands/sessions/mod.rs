//! `rolecall sessions` and `rolecall run`.

pub mod attend;
mod live;
pub mod options;
pub mod render;
pub mod turn;

use std::thread;
use std::time::{Duration, Instant};

use clap::Subcommand;
use rolecall_formats::kind::Artifact;
use rolecall_library::{Project, Result};
use rolecall_sessions::artifacts::Artifacts;
use rolecall_sessions::records::{
    Approval, Decision, NewSession, Session, SessionStatus, Sessions, TranscriptEntry, short_id,
};
use serde::Serialize;
use serde_json::json;

use self::options::SessionOptions;
use crate::context::{Context, Outcome};
use crate::output::{Line, style};

/// How long `cancel` waits for the session to stop, and how often it looks. Stopping takes seconds at most.
pub const CANCEL_TIMEOUT: Duration = Duration::from_secs(30);
pub const CANCEL_POLL: Duration = Duration::from_millis(50);

#[derive(Subcommand)]
pub enum Command {
    /// Start a session from a snapshot of an agent, without running it
    #[command(
        after_help = "Example:\n  rolecall sessions create --agent reviewer --tools read,grep"
    )]
    Create {
        /// An agent's name, or a reference such as claude-code:reviewer
        #[arg(long, value_name = "NAME")]
        agent: Option<String>,
        /// Make it a subagent of this session
        #[arg(long, value_name = "ID")]
        parent: Option<String>,
        #[command(flatten)]
        options: SessionOptions,
    },
    /// List the project's sessions, each above its subagents
    #[command(after_help = "Example:\n  rolecall sessions list")]
    List,
    /// Show a session's permissions, usage and transcript
    #[command(after_help = "Example:\n  rolecall sessions show 3f9c01ab")]
    Show(Target),
    /// Run one turn of a session
    #[command(after_help = "Example:\n  rolecall sessions send 3f9c01ab 'And the tests?'")]
    Send(turn::SendArguments),
    /// Stop a session and its subagents, whichever process runs them
    #[command(after_help = "Example:\n  rolecall sessions cancel 3f9c01ab")]
    Cancel(Target),
    /// Let a waiting call go ahead
    #[command(after_help = "Example:\n  rolecall sessions approve 7")]
    Approve(Call),
    /// Refuse a waiting call
    #[command(after_help = "Example:\n  rolecall sessions deny 7")]
    Deny(Call),
    /// Delete a session and its subagents; a worktree that holds changes is kept
    #[command(after_help = "Example:\n  rolecall sessions delete 3f9c01ab")]
    Delete(Target),
}

#[derive(clap::Args)]
pub struct Target {
    /// The session's id, or the start of it
    id: String,
}

#[derive(clap::Args)]
pub struct Call {
    /// The call's number, from `sessions show`
    number: i64,
}

#[derive(Serialize)]
struct Shown {
    #[serde(flatten)]
    session: Session,
    transcript: Vec<TranscriptEntry>,
    draft: Option<String>,
    approvals: Vec<Approval>,
    artifacts: Vec<Artifact>,
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        let project = context.project()?;
        match self {
            Self::Create {
                agent,
                parent,
                options,
            } => {
                let new = NewSession {
                    agent,
                    parent,
                    options: options.parse()?,
                    by_agent: false,
                };
                let session = Sessions::new(&project).create(new)?;
                context.answer(&session, |page| {
                    render::session(page, &session);
                    page.blank();
                    page.note(format!(
                        "Run it with `rolecall sessions send {} TEXT`.",
                        session.short_id()
                    ));
                })
            }
            Self::List => list(context, &project),
            Self::Show(Target { id }) => show(context, &project, &id),
            Self::Send(arguments) => arguments.run(context, &project),
            Self::Cancel(Target { id }) => {
                let session = cancel(&project, &id)?;
                context.verdict(session.status != SessionStatus::Running, &session, |page| {
                    page.line(format!(
                        "Session {} is {}",
                        session.short_id(),
                        session.status
                    ));
                })
            }
            Self::Approve(call) => decide(context, &project, call.number, Decision::Approved),
            Self::Deny(call) => decide(context, &project, call.number, Decision::Denied),
            Self::Delete(Target { id }) => {
                let result = Sessions::new(&project).delete(&id)?;
                context.answer(&result, |page| {
                    result
                        .deleted
                        .iter()
                        .for_each(|id| page.line(format!("Deleted {}", short_id(id))));
                    for kept in &result.kept_worktrees {
                        page.note(format!(
                            "Kept {}, on {}: it holds changes.",
                            kept.path.display(),
                            kept.branch
                        ));
                    }
                })
            }
        }
    }
}

fn list(context: &Context, project: &Project) -> Outcome {
    let sessions = Sessions::new(project);
    let summaries = sessions.list()?;
    // A table needs no snapshots.
    let whole = summaries
        .iter()
        .filter(|_| context.json)
        .map(|summary| sessions.get(&summary.id));
    context.answer(&whole.collect::<Result<Vec<_>>>()?, |page| {
        if summaries.is_empty() {
            return page.note("No sessions yet. Start one with `rolecall run NAME TEXT`.");
        }
        let rows = summaries.iter().map(|session| {
            let indent = "  ".repeat(session.depth as usize);
            [
                Line::from(format!("{indent}{}", short_id(&session.id))),
                if session.waiting {
                    Line::styled(style::WARNING, "needs approval")
                } else {
                    render::status(session.status)
                },
                Line::styled(style::STRONG, session.agent.as_deref().unwrap_or("-")),
                Line::from(session.title.as_deref().unwrap_or_default()),
            ]
        });
        page.table(["ID", "STATUS", "AGENT", "FIRST PROMPT"], rows);
    })
}

fn show(context: &Context, project: &Project, id: &str) -> Outcome {
    let sessions = Sessions::new(project);
    let session = sessions.get(id)?;
    let transcript = sessions.transcript(&session.id, 0)?;
    let approvals = sessions.pending_approvals(&session.id)?;
    let artifacts = Artifacts::new(project).of_session(&session.id)?;
    let shown = Shown {
        session,
        transcript: transcript.entries,
        draft: transcript.draft,
        approvals,
        artifacts,
    };
    context.answer(&shown, |page| {
        render::session(page, &shown.session);
        shown
            .transcript
            .iter()
            .for_each(|entry| render::event(page, Line::default(), &entry.event));
        shown.draft.iter().for_each(|text| page.block(text));
        super::workflows::render::artifacts(page, &shown.artifacts);
        for approval in &shown.approvals {
            render::approval_elsewhere(page, approval);
        }
    })
}

fn cancel(project: &Project, id: &str) -> Result<Session> {
    let sessions = Sessions::new(project);
    let (id, asked) = (sessions.cancel(id)?.id, Instant::now());
    while sessions.is_running_within(&id)? && asked.elapsed() < CANCEL_TIMEOUT {
        thread::sleep(CANCEL_POLL);
    }
    sessions.get(&id)
}

fn decide(context: &Context, project: &Project, number: i64, decision: Decision) -> Outcome {
    Sessions::new(project).answer_approval(number, decision)?;
    context.answer(&json!({"id": number, "decision": decision}), |page| {
        page.line(format!("Call {number} is {decision}"))
    })
}

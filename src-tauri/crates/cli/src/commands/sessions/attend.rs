//! Being there for a running session: Ctrl+C, and approvals asked on the terminal.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anstream::{eprint, eprintln};
use clap::Args;
use rolecall_library::{Error, ErrorCode, Project, Result};
use rolecall_runner::session::{CancellationToken, Turn, Update};
use rolecall_sessions::records::{Approval, Decision, Sessions};

use super::render;
use crate::output::Page;
use crate::output::style::{MUTED, WARNING};

/// How often an open question checks whether it was answered somewhere else.
const POLL: Duration = Duration::from_millis(100);

#[derive(Args)]
pub struct TerminalPrompts {
    /// With no terminal, wait for an answer from the window or `sessions approve` instead of failing
    #[arg(long)]
    wait_for_approval: bool,
}

impl TerminalPrompts {
    /// A turn with no text yet, whose approvals are put to the person at the terminal. `show` hears the rest.
    pub fn turn(
        &self,
        project: &Project,
        show: impl Fn(&str, Update) + Send + Sync + 'static,
    ) -> Turn {
        let at_terminal = io::stdin().is_terminal() && io::stderr().is_terminal();
        let (questions, queue) = mpsc::channel();
        if at_terminal {
            let project = project.clone();
            thread::spawn(move || ask_each(&project, &queue));
        }
        let observer = move |session: &str, update: Update| {
            show(session, update);
            let Update::Approval(approval) = update else {
                return;
            };
            // With no terminal, nobody receives it.
            if questions.send(approval.clone()).is_err() {
                let mut page = Page::default();
                render::approval_elsewhere(&mut page, approval);
                page.print_to_stderr();
            }
        };
        Turn {
            attended: at_terminal || self.wait_for_approval,
            observer: Some(Arc::new(observer)),
            ..Turn::default()
        }
    }
}

/// Runs `work` to its end, on this thread.
pub fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let executor = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    executor
        .map_err(|cause| Error::new(ErrorCode::Io, format!("cannot start: {cause}")))?
        .block_on(work)
}

/// [`block_on`], with Ctrl+C setting off `cancel` so that `work` can end in good order.
pub fn block_on_cancellable<T>(
    cancel: CancellationToken,
    work: impl Future<Output = Result<T>>,
) -> Result<T> {
    block_on(async {
        tokio::spawn(async move { tokio::signal::ctrl_c().await.map(|()| cancel.cancel()) });
        work.await
    })
}

fn ask_each(project: &Project, queue: &Receiver<Approval>) {
    // Opened at the first question: a background job that reads the terminal is stopped.
    let mut keyboard = None;
    for approval in queue {
        let answer = ask(project, &approval, keyboard.get_or_insert_with(typed_lines));
        if let Some(Err(error)) =
            answer.map(|decision| Sessions::new(project).answer_approval(approval.id, decision))
        {
            eprintln!("{MUTED}{error}{MUTED:#}");
        }
    }
}

/// `None` when the call stopped waiting first.
fn ask(project: &Project, approval: &Approval, keyboard: &Receiver<String>) -> Option<Decision> {
    // What was typed before the question was shown is no answer to it.
    while keyboard.recv_timeout(POLL).is_ok() {}
    let mut page = Page::default();
    render::approval(&mut page, approval);
    page.print_to_stderr();
    eprint!("{WARNING}Allow it? [y/N]{WARNING:#} ");
    let is_waiting = |all: Vec<Approval>| all.iter().any(|waiting| waiting.id == approval.id);
    while Sessions::new(project)
        .pending_approvals(&approval.session_id)
        .is_ok_and(is_waiting)
    {
        match keyboard
            .recv_timeout(POLL)
            .map(|line| line.trim().to_lowercase())
            .as_deref()
        {
            Ok("y" | "yes") => return Some(Decision::Approved),
            Ok(_) | Err(RecvTimeoutError::Disconnected) => return Some(Decision::Denied),
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
    eprintln!("{MUTED}no longer waiting{MUTED:#}");
    None
}

fn typed_lines() -> Receiver<String> {
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        io::stdin()
            .lines()
            .map_while(Result::ok)
            .try_for_each(|line| sender.send(line))
    });
    lines
}

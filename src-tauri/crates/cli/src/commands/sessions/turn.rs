//! The two commands that run a turn, and stay until it ends.

use std::io::{self, Read};
use std::path::Path;

use clap::Args;
use rolecall_formats::source;
use rolecall_library::{Error, Project, Result};
use rolecall_runner::session::{self, MAX_PROMPT_BYTES, Turn};
use rolecall_sessions::artifacts::Artifacts;
use rolecall_sessions::records::{NewSession, Session, SessionStatus, Sessions};

use super::attend::{TerminalPrompts, block_on_cancellable};
use super::live::TurnPrinter;
use super::options::SessionOptions;
use super::render;
use crate::commands::workflows::render::artifacts;
use crate::context::{Context, Outcome};
use crate::output::Page;

#[derive(Args)]
pub struct RunArguments {
    /// An agent's name, or a reference such as claude-code:reviewer
    name: String,
    #[command(flatten)]
    prompt: Prompt,
    #[command(flatten)]
    options: SessionOptions,
}

#[derive(Args)]
pub struct SendArguments {
    /// The session's id, or the start of it
    id: String,
    #[command(flatten)]
    prompt: Prompt,
}

#[derive(Args)]
struct Prompt {
    /// What to tell the agent, or - to read that from standard input
    #[arg(allow_hyphen_values = true, value_parser = not_an_option)]
    text: String,
    #[command(flatten)]
    attendance: TerminalPrompts,
}

impl RunArguments {
    pub fn run(self, context: &Context) -> Outcome {
        let (project, options) = (context.project()?, self.options.parse()?);
        let new = NewSession {
            agent: Some(self.name.clone()),
            options,
            ..NewSession::default()
        };
        let turn = self.prompt.into_turn(context, &project)?;
        let session = block_on_cancellable(turn.cancel.clone(), async {
            let running = session::start_new(&project, new, turn).await?;
            if !context.json {
                let mut page = Page::default();
                let session = Sessions::new(&project).get(&running.session_id)?;
                note_chosen_file(&mut page, &self.name, &session);
                render::cuts(&mut page, &session);
                page.print_to_stderr();
            }
            running.finish().await
        });
        print_turn_summary(context, &project, &session?)
    }
}

impl SendArguments {
    pub fn run(self, context: &Context, project: &Project) -> Outcome {
        let turn = self.prompt.into_turn(context, project)?;
        let session =
            block_on_cancellable(turn.cancel.clone(), session::send(project, &self.id, turn))?;
        print_turn_summary(context, project, &session)
    }
}

impl Prompt {
    fn into_turn(self, context: &Context, project: &Project) -> Result<Turn> {
        let text = if self.text == "-" {
            read_input()?
        } else {
            self.text
        };
        let live = (!context.json).then(TurnPrinter::default);
        let turn = self.attendance.turn(project, move |id, update| {
            live.iter().for_each(|live| live.show(id, update))
        });
        Ok(Turn { text, ..turn })
    }
}

/// Says which file a bare name was taken to mean, if it is another tool's.
fn note_chosen_file(page: &mut Page, name: &str, session: &Session) {
    if let Some(agent) = session
        .definition
        .as_ref()
        .filter(|it| it.converted.is_some())
    {
        page.note(format!("`{name}` is {}", agent.source_path));
    }
}

/// A text may begin with a dash, as a list does. A mistyped option must not start a session.
fn not_an_option(text: &str) -> Result<String, &'static str> {
    let is_option = text.len() > 1 && text.starts_with('-') && !text.contains(char::is_whitespace);
    if is_option && !std::env::args_os().any(|argument| argument == "--") {
        return Err("there is no such option; to send it as the text, put `--` before it");
    }
    Ok(text.to_owned())
}

fn read_input() -> Result<String> {
    let mut bytes = Vec::new();
    // Enough that a text over the limit is still over it once decoded, from UTF-16 too.
    let read = io::stdin()
        .take(4 * MAX_PROMPT_BYTES as u64)
        .read_to_end(&mut bytes);
    read.map_err(|cause| Error::io("read", Path::new("standard input"), &cause))?;
    Ok(source::decode(&bytes).text.to_string())
}

/// Standard output holds only what the agent said, so the summary goes beside it.
fn print_turn_summary(context: &Context, project: &Project, session: &Session) -> Outcome {
    let recorded = Artifacts::new(project).of_session(&session.id)?;
    context.verdict(session.status == SessionStatus::Completed, session, |_| {
        let mut page = Page::default();
        artifacts(&mut page, &recorded);
        render::turn_summary(&mut page, session);
        page.print_to_stderr();
    })
}

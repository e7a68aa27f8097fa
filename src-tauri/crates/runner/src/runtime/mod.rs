//! The harnesses that sessions run on, behind one interface.
//!
//! A [`Protocol`] only translates: it builds a command line, and turns messages into [`Signal`]s and answers
//! into messages. It does no I/O once started and decides nothing; every tool call is put to the caller.

mod claude_code;
mod install;
mod pi;
mod process;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rolecall_formats::authority::Runtime;
use rolecall_formats::definition::Reasoning;
use rolecall_library::catalog::{McpServer, Model, Skill};
use rolecall_library::sessions::Event;
use rolecall_library::{Environment, Error, Result};
use serde_json::Value;
use tokio::process::Command;

pub(crate) use install::{Installed, find};
pub use install::{RuntimeState, RuntimeStatus, statuses};
pub(crate) use process::Exit;

use crate::offer::Tools;
use crate::tools::ToolSpec;
use process::Process;

/// How long a runtime gets to acknowledge an abort, which lets it save a conversation that can be resumed.
const ABORT_GRACE: Duration = Duration::from_secs(2);

/// Everything that one start of a runtime is built from.
#[derive(Default)]
pub(crate) struct Launch {
    pub session_id: String,
    pub directory: PathBuf,
    /// Where the runtime may keep the conversation between launches.
    pub state_folder: PathBuf,
    /// Where this launch's files go.
    pub scratch_folder: PathBuf,
    pub instructions: Option<String>,
    pub model: Option<String>,
    pub reasoning: Option<Reasoning>,
    pub max_iterations: Option<u64>,
    pub tools: Tools,
    pub own_tools: Vec<ToolSpec>,
    pub skills: Vec<Skill>,
    pub mcp_servers: Vec<McpServer>,
}

/// What a runtime has to say. Tool names are Rolecall's, whatever the runtime calls them.
#[derive(Debug)]
pub(crate) enum Signal {
    /// It will take a prompt now.
    Ready,
    Models(Vec<Model>),
    /// More of the text that the next [`Event::Text`] will hold whole.
    Delta(String),
    Event(Event),
    /// The model finished one reply.
    Iteration,
    /// It asks whether a call may go ahead.
    Permission(Question),
    /// It calls one of Rolecall's own tools.
    Call(Question),
    OutOfIterations,
    /// It has nothing more to do for the last prompt; an error is the model's.
    Settled(Result<(), String>),
    /// It cannot run the session as asked.
    Unable(String),
    /// A message for the runtime, which [`Conversation`] sends without passing it on.
    Send(Value),
    /// Likewise, after a pause.
    SendSoon(Value),
}

/// A tool call that waits for [`Conversation::answer`].
#[derive(Debug)]
pub(crate) struct Question {
    pub call_id: String,
    pub tool: String,
    pub input: Value,
    /// What the protocol needs in order to address its answer.
    pub ticket: Value,
}

/// A tool's result or a permission, or else the reason why not.
pub(crate) type Answer = Result<String, String>;

trait Protocol: Send + Sync {
    /// The first message. [`Signal::Ready`] follows.
    fn greeting(&self) -> Value;
    /// Asks for [`Signal::Models`], unless the greeting already brings it.
    fn list_models(&self) -> Option<Value>;
    fn prompt(&self, text: &str) -> Value;
    fn answer(&self, ticket: &Value, answer: Answer) -> Value;
    fn abort(&self) -> Value;
    fn read(&mut self, message: Value) -> Vec<Signal>;
}

/// A running runtime.
pub(crate) struct Conversation {
    process: Process,
    protocol: Box<dyn Protocol>,
    signals: VecDeque<Signal>,
    working: bool,
    /// Holds the launch's files, MCP servers' secrets among them, for as long as the process lives.
    _files: tempfile::TempDir,
}

impl Conversation {
    pub fn start(installed: &Installed, launch: &Launch, environment: &Environment) -> Result<Self> {
        let folder = &launch.scratch_folder;
        let files = std::fs::create_dir_all(folder)
            .and_then(|()| tempfile::tempdir_in(folder))
            .map_err(|error| Error::io("write", folder, &error))?;

        let mut command = Command::new(&installed.path);
        command.current_dir(&launch.directory);
        command
            .env(Environment::SESSION_VARIABLE, &launch.session_id)
            .env(Environment::DATA_DIR_VARIABLE, &environment.data_dir);
        let protocol: Box<dyn Protocol> = match installed.runtime {
            Runtime::Pi => Box::new(pi::prepare(&mut command, launch, files.path())?),
            Runtime::ClaudeCode => {
                Box::new(claude_code::prepare(&mut command, launch, files.path(), environment)?)
            }
        };
        let process = Process::spawn(command).map_err(|error| Error::io("start", &installed.path, &error))?;
        process.send(protocol.greeting());
        Ok(Self { process, protocol, signals: VecDeque::new(), working: false, _files: files })
    }

    pub fn list_models(&self) {
        if let Some(message) = self.protocol.list_models() {
            self.process.send(message);
        }
    }

    pub fn prompt(&mut self, text: &str) {
        self.working = true;
        self.process.send(self.protocol.prompt(text));
    }

    pub fn answer(&self, ticket: &Value, answer: Answer) {
        self.process.send(self.protocol.answer(ticket, answer));
    }

    /// The next signal, or `None` once the runtime has exited. Safe to cancel.
    pub async fn next(&mut self) -> Option<Signal> {
        loop {
            match self.signals.pop_front() {
                Some(Signal::Send(message)) => self.process.send(message),
                Some(Signal::SendSoon(message)) => self.process.send_soon(message),
                Some(signal) => {
                    self.working &= !matches!(signal, Signal::Settled(_));
                    return Some(signal);
                }
                None => {
                    let message = self.process.next().await?;
                    self.signals.extend(self.protocol.read(message));
                }
            }
        }
    }

    /// Stops any work in hand and every process of the launch. Returns what the runtime still reported.
    pub async fn end(mut self) -> (Vec<Event>, Exit) {
        let mut events = Vec::new();
        if self.working {
            self.process.send(self.protocol.abort());
            tokio::time::timeout(ABORT_GRACE, self.wind_down(&mut events)).await.ok();
        }
        (events, self.process.end().await)
    }

    async fn wind_down(&mut self, events: &mut Vec<Event>) {
        while self.working {
            match self.next().await {
                Some(Signal::Event(event)) => events.push(event),
                Some(Signal::Permission(question) | Signal::Call(question)) => {
                    self.answer(&question.ticket, Err("The session is ending.".into()));
                }
                Some(_) => {}
                None => return,
            }
        }
    }
}

/// The files of a runtime's own configuration that decide which models it lists.
pub(crate) fn model_sources(runtime: Runtime, environment: &Environment) -> Vec<PathBuf> {
    match runtime {
        Runtime::Pi => pi::model_sources(environment),
        Runtime::ClaudeCode => claude_code::model_sources(environment),
    }
}

fn write_file(path: PathBuf, text: impl AsRef<[u8]>) -> Result<PathBuf> {
    let folder = path.parent().unwrap_or(Path::new("."));
    match std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, text)) {
        Ok(()) => Ok(path),
        Err(error) => Err(Error::io("write", &path, &error)),
    }
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The text of a JSON string, or of a list of content blocks.
fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        blocks => items(blocks).filter_map(|block| block["text"].as_str()).collect::<Vec<_>>().join("\n"),
    }
}

/// The event for a block of text or thinking in a model's reply, which both runtimes spell alike.
fn spoken(block: &Value) -> Option<Signal> {
    let said = |key: &str| Some(text_of(&block[key])).filter(|text| !text.trim().is_empty());
    let event = match block["type"].as_str()? {
        "text" => Event::Text { text: said("text")? },
        "thinking" => Event::Thinking { text: said("thinking")? },
        _ => return None,
    };
    Some(Signal::Event(event))
}

fn count(value: &Value) -> u64 {
    value.as_u64().unwrap_or_default()
}

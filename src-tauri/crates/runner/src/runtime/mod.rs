//! The harnesses that sessions run on, behind one interface.
//!
//! A [`Protocol`] only translates: it builds a command line, and turns messages into [`Signal`]s and answers
//! into messages. It does no I/O once started and decides nothing; every tool call is put to the caller.

mod claude_code;
mod conversation;
mod install;
mod pi;
mod process;
mod sweep;

use std::path::{Path, PathBuf};

use rolecall_formats::authority::{Allowlist, Runtime};
use rolecall_formats::definition::Reasoning;
use rolecall_library::catalog::{McpServer, Model, Skill};
use rolecall_library::sessions::Event;
use rolecall_library::{Environment, Error, Result};
use serde_json::Value;

pub(crate) use conversation::Conversation;
pub(crate) use install::{Installed, find};
pub use install::{RuntimeState, RuntimeStatus, statuses};
pub(crate) use process::Exit;
pub use sweep::sweep_if_asked;

use crate::tools::ToolSpec;

/// Everything that one start of a runtime is built from.
#[derive(Default)]
pub(crate) struct Launch {
    pub session_id: String,
    /// Whether a model has replied in an earlier turn.
    pub has_history: bool,
    pub directory: PathBuf,
    /// Where the runtime may keep the conversation between launches.
    pub state_folder: PathBuf,
    /// Where this launch's files go.
    pub scratch_folder: PathBuf,
    pub instructions: Option<String>,
    pub model: Option<String>,
    pub reasoning: Option<Reasoning>,
    pub max_iterations: Option<u64>,
    pub tools: Allowlist,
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

/// The files of a runtime's own configuration that it still reads: they hold its models and its login.
pub(crate) fn config_files(runtime: Runtime, environment: &Environment) -> Vec<PathBuf> {
    match runtime {
        Runtime::Pi => pi::config_files(environment),
        Runtime::ClaudeCode => claude_code::config_files(environment),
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
        blocks => items(blocks)
            .filter_map(|block| block["text"].as_str())
            .collect::<Vec<_>>()
            .join("\n"),
    }
}

/// The event for a block of text or thinking in a model's reply, which both runtimes spell alike.
fn spoken(block: &Value) -> Option<Signal> {
    let said = |key: &str| Some(text_of(&block[key])).filter(|text| !text.trim().is_empty());
    let event = match block["type"].as_str()? {
        "text" => Event::Text {
            text: said("text")?,
        },
        "thinking" => Event::Thinking {
            text: said("thinking")?,
        },
        _ => return None,
    };
    Some(Signal::Event(event))
}

fn count(value: &Value) -> u64 {
    value.as_u64().unwrap_or_default()
}

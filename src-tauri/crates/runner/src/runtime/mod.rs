//! The harnesses that sessions run on. Each has a folder, an [`Adapter`] and a line in [`adapter`].
//!
//! An adapter builds a command line and hands back a [`Protocol`], which only translates: messages into
//! [`Signal`]s, and answers into messages. A protocol does no I/O, and puts every tool call to the caller.

mod claude_code;
mod conversation;
mod install;
mod pi;
mod process;
mod sweep;

use std::path::{Path, PathBuf};

use rolecall_formats::authority::{Allowlist, Runtime};
use rolecall_formats::definition::Reasoning;
use rolecall_library::sources::catalog::{McpServer, Model, Skill};
use rolecall_library::{Environment, Error, Result};
use rolecall_sessions::records::Event;
use semver::Version;
use serde_json::Value;
use tokio::process::Command;

pub(crate) use conversation::Conversation;
pub(crate) use install::{Installed, ProgramSettings, find, find_with};
pub use install::{RuntimeState, RuntimeStatus, statuses};
pub(crate) use process::Exit;
pub use sweep::sweep_if_asked;

use crate::tools::ToolSpec;

/// The registry of runtimes.
fn adapter(runtime: Runtime) -> &'static dyn Adapter {
    match runtime {
        Runtime::Pi => &pi::Pi,
        Runtime::ClaudeCode => &claude_code::ClaudeCode,
    }
}

/// Everything that Rolecall knows about one runtime.
trait Adapter: Sync {
    fn program(&self) -> Program;

    /// Whether `printed`, the answer of some program to `--version`, is this runtime's.
    fn recognizes_version(&self, printed: &str) -> bool;

    /// The files of the user's own configuration that hold its models and its login.
    fn config_files(&self, environment: &Environment) -> Vec<PathBuf>;

    /// Completes `command` for `launch`, writing the files that it names into the folder `files`.
    fn prepare(
        &self,
        command: &mut Command,
        launch: &Launch,
        files: &Path,
        environment: &Environment,
    ) -> Result<Box<dyn Protocol>>;
}

/// A runtime's program, and how a user gets it.
struct Program {
    title: &'static str,
    /// Its name on `PATH`.
    name: &'static str,
    /// The oldest version whose isolation flags and protocol the tests have covered.
    minimum: Version,
    install: &'static str,
}

/// The messages of one running runtime.
trait Protocol: Send + Sync {
    /// The first message. [`Signal::Ready`] follows.
    fn greeting(&self) -> Value;
    /// Asks for [`Signal::Models`], unless the greeting already brings it.
    fn list_models(&self) -> Option<Value>;
    fn prompt(&self, text: &str) -> Value;
    fn answer(&self, ticket: &Ticket, answer: Answer) -> Value;
    fn abort(&self) -> Value;
    /// A message of an unknown type gives no signal. One of a known type that lacks a field is an error.
    fn read(&mut self, message: Value) -> serde_json::Result<Vec<Signal>>;

    /// Whether a line of standard error is printed in normal use, and so explains no failure.
    fn is_routine_warning(&self, _line: &str) -> bool {
        false
    }
}

/// Everything that one start of a runtime is built from.
#[derive(Default)]
pub(crate) struct Launch {
    pub session_id: String,
    /// Whether a model has replied in an earlier turn.
    pub has_history: bool,
    pub directory: PathBuf,
    pub checkout: Checkout,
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

/// The project as the user has it. A session in a worktree works elsewhere, under the same settings.
#[derive(Default)]
pub(crate) struct Checkout {
    pub root: PathBuf,
    /// The main checkout when the root is itself a git worktree, else the root.
    pub repository: PathBuf,
    pub is_trusted: bool,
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
    /// It sent a message that does not have the expected fields.
    Unreadable(String),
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
    /// A rule in the runtime's own settings says that a person must approve this call.
    pub matches_ask_rule: bool,
    pub ticket: Ticket,
}

/// What a protocol needs in order to address its answer.
#[derive(Debug)]
pub(crate) struct Ticket {
    request_id: String,
    /// The id of the JSON-RPC call inside the request, if it holds one.
    rpc_id: Option<Value>,
}

/// A tool's result or a permission, or else the reason why not.
pub(crate) type Answer = Result<String, String>;

/// Why a turn failed whose last reply ran into the output limit.
const CUT_OFF: &str = "the reply was cut off at the model's output limit";

impl Signal {
    fn notice(text: impl Into<String>) -> Self {
        Self::Event(Event::Notice { text: text.into() })
    }

    /// A blank text is no event.
    fn text(text: String) -> Option<Self> {
        (!text.trim().is_empty()).then_some(Self::Event(Event::Text { text }))
    }

    fn thinking(text: String) -> Option<Self> {
        (!text.trim().is_empty()).then_some(Self::Event(Event::Thinking { text }))
    }
}

pub(crate) fn config_files(runtime: Runtime, environment: &Environment) -> Vec<PathBuf> {
    adapter(runtime).config_files(environment)
}

fn write_file(path: PathBuf, text: impl AsRef<[u8]>) -> Result<PathBuf> {
    let folder = path.parent().unwrap_or(Path::new("."));
    match std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, text)) {
        Ok(()) => Ok(path),
        Err(error) => Err(Error::io("write", &path, &error)),
    }
}

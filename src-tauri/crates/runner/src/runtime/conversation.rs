//! A running runtime: its process, spoken to through its protocol.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::time::Duration;

use rolecall_formats::authority::Runtime;
use rolecall_library::sessions::Event;
use rolecall_library::{Environment, Error, Result};
use serde_json::Value;
use tempfile::TempDir;
use tokio::process::Command;

use super::process::{Exit, Process};
use super::secrets::Secrets;
use super::{Answer, Installed, Launch, Protocol, Signal, claude_code, install, pi};

/// How long a runtime gets to acknowledge an abort, which lets it save a conversation that can be resumed.
const ABORT_GRACE: Duration = Duration::from_secs(2);

pub struct Conversation {
    process: Process,
    protocol: Box<dyn Protocol>,
    secrets: Secrets,
    signals: VecDeque<Signal>,
    working: bool,
    /// Holds the launch's files, MCP servers' secrets among them, for as long as the process lives.
    _files: TempDir,
}

impl Conversation {
    pub fn start(
        installed: &Installed,
        launch: &Launch,
        environment: &Environment,
    ) -> Result<Self> {
        let folder = &launch.scratch_folder;
        let files = std::fs::create_dir_all(folder)
            .and_then(|()| tempfile::tempdir_in(folder))
            .map_err(|error| Error::io("write", folder, &error))?;

        let mut command = install::command(&installed.path, environment);
        command
            .current_dir(&launch.directory)
            .env(Environment::SESSION_VARIABLE, &launch.session_id)
            .env(Environment::DATA_DIR_VARIABLE, &environment.data_dir);
        let protocol: Box<dyn Protocol> = match installed.runtime {
            Runtime::Pi => Box::new(pi::prepare(&mut command, launch, files.path())?),
            Runtime::ClaudeCode => Box::new(claude_code::prepare(
                &mut command,
                launch,
                files.path(),
                environment,
            )?),
        };
        let secrets = secrets_of(&command, launch, environment);
        let process = Process::spawn(command, files.path())
            .map_err(|error| Error::io("start", &installed.path, &error))?;
        process.send(protocol.greeting());
        Ok(Self {
            process,
            protocol,
            secrets,
            signals: VecDeque::new(),
            working: false,
            _files: files,
        })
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
        while self.signals.is_empty() {
            let message = self.process.next().await?;
            self.protocol
                .read(message)
                .into_iter()
                .for_each(|signal| self.receive(signal));
        }
        self.signals.pop_front()
    }

    /// Stops any work in hand and every process of the launch. Returns what the runtime still reported.
    pub async fn end(mut self) -> (Vec<Event>, Exit) {
        let mut events = Vec::new();
        if self.working {
            self.process.send(self.protocol.abort());
            tokio::time::timeout(ABORT_GRACE, self.wind_down(&mut events))
                .await
                .ok();
        }
        let mut exit = self.process.end().await;
        let telling = exit
            .stderr
            .lines()
            .filter(|line| !line.contains(pi::ROUTINE_WARNING));
        exit.stderr = Vec::from_iter(telling).join("\n");
        self.secrets.hide(&mut exit.stderr);
        (events, exit)
    }

    /// Queues a signal for the caller, with no secret in what will be stored or shown.
    fn receive(&mut self, mut signal: Signal) {
        self.working &= !matches!(signal, Signal::Settled(_));
        match &mut signal {
            Signal::Send(message) => return self.process.send(message.take()),
            Signal::SendSoon(message) => return self.process.send_soon(message.take()),
            Signal::Delta(piece) => self.secrets.hide_in_stream(piece),
            Signal::Event(event) => {
                if let Event::Text { .. } = event {
                    self.signals
                        .extend(self.secrets.end_stream().map(Signal::Delta));
                }
                self.secrets.hide_in_event(event);
            }
            Signal::Permission(question) => self.secrets.hide_in_json(&mut question.input),
            Signal::Settled(Err(reason)) | Signal::Unable(reason) => self.secrets.hide(reason),
            _ => {}
        }
        self.signals.push_back(signal);
    }

    async fn wind_down(&mut self, events: &mut Vec<Event>) {
        while self.working || !self.signals.is_empty() {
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

/// Those in the variables that `command` inherits or is given, and in its servers' variables and headers.
fn secrets_of(command: &Command, launch: &Launch, environment: &Environment) -> Secrets {
    let text = |text: &OsStr| text.to_string_lossy().into_owned();
    let inherited = environment
        .variables
        .iter()
        .map(|(name, value)| (text(name), text(value)));
    let given = command
        .as_std()
        .get_envs()
        .filter_map(|(name, value)| Some((text(name), text(value?))));
    let of_servers = (launch.mcp_servers.iter())
        .flat_map(|server| ["env", "headers"].map(|key| server.config[key].as_object()))
        .flatten()
        .flatten()
        .filter_map(|(name, value)| Some((name.clone(), value.as_str()?.to_owned())));
    Secrets::among(inherited.chain(given).chain(of_servers))
}

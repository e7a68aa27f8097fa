//! A running runtime: its process, spoken to through its protocol.

use std::collections::VecDeque;
use std::time::Duration;

use rolecall_library::{Environment, Error, Result};
use rolecall_sessions::records::Event;
use tempfile::TempDir;

use super::process::{Exit, Process};
use super::{Answer, Installed, Launch, Protocol, Signal, Ticket, adapter, install};

/// How long a runtime gets to acknowledge an abort, which lets it save a conversation that can be resumed.
const ABORT_GRACE: Duration = Duration::from_secs(2);

pub struct Conversation {
    process: Process,
    protocol: Box<dyn Protocol>,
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
        let protocol =
            adapter(installed.runtime).prepare(&mut command, launch, files.path(), environment)?;
        let process = Process::spawn(command, files.path())
            .map_err(|error| Error::io("start", &installed.path, &error))?;
        process.send(protocol.greeting());
        Ok(Self {
            process,
            protocol,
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

    pub fn answer(&self, ticket: &Ticket, answer: Answer) {
        self.process.send(self.protocol.answer(ticket, answer));
    }

    /// The next signal, or `None` once the runtime has exited. Safe to cancel.
    pub async fn next(&mut self) -> Option<Signal> {
        while self.signals.is_empty() {
            let message = self.process.next().await?;
            let signals = self.protocol.read(message);
            let unreadable = |error: serde_json::Error| vec![Signal::Unreadable(error.to_string())];
            for signal in signals.unwrap_or_else(unreadable) {
                self.receive(signal);
            }
        }
        self.signals.pop_front()
    }

    /// Stops any work in hand and every process of the launch. Returns what the runtime still reported.
    pub async fn end(mut self) -> (Vec<Event>, Exit) {
        let mut events = Vec::new();
        if self.working {
            self.process.send(self.protocol.abort());
            tokio::time::timeout(ABORT_GRACE, self.shut_down(&mut events))
                .await
                .ok();
        }
        let mut exit = self.process.end().await;
        let lines = exit.stderr.lines();
        let lines = lines.filter(|line| !self.protocol.is_routine_warning(line));
        exit.stderr = Vec::from_iter(lines).join("\n");
        (events, exit)
    }

    /// Sends a message that is for the runtime, and queues any other signal for the caller.
    fn receive(&mut self, signal: Signal) {
        self.working &= !matches!(signal, Signal::Settled(_));
        match signal {
            Signal::Send(message) => self.process.send(message),
            Signal::SendSoon(message) => self.process.send_soon(message),
            signal => self.signals.push_back(signal),
        }
    }

    async fn shut_down(&mut self, events: &mut Vec<Event>) {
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

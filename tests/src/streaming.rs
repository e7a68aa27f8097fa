//! A session on Pi whose model streams one long reply at a steady rate.

use std::process::Command;
use std::time::Duration;

use crate::harness::Harness;
use crate::model::{ModelServer, Reply};
use crate::{Run, Sandbox, agent};

/// A megabyte a second, so that a longer reply also spans more of Rolecall's saves.
const PIECE_BYTES: usize = 4000;
const PAUSE: Duration = Duration::from_millis(4);

const ARGUMENTS: [&str; 3] = ["run", "talker", "Go"];

pub struct StreamedReply {
    sandbox: Sandbox,
    length: usize,
    _server: ModelServer,
}

impl StreamedReply {
    /// `length` is in bytes.
    pub fn new(length: usize) -> Self {
        let line = "One line of the reply, forty bytes long\n";
        let pieces = vec![line.repeat(PIECE_BYTES / line.len()); length / PIECE_BYTES];
        let server = ModelServer::replying([Reply::Stream {
            pieces,
            pause: PAUSE,
        }]);
        let mut sandbox = Sandbox::new();
        Harness::Pi.install(&mut sandbox, &server);
        // Every piece is searched for each secret.
        sandbox.set_var("SERVICE_KEY", "One secret that begins like a line");
        sandbox.write(
            ".openwaggle/agents/talker.md",
            agent("talker", "Talks", "tools: read"),
        );
        Self {
            sandbox,
            length,
            _server: server,
        }
    }

    pub fn command(&self) -> Command {
        self.sandbox.command(&ARGUMENTS)
    }

    /// Runs the session, and returns what Rolecall and Pi wrote to files and pipes, as Linux counts it.
    pub fn bytes_written(&self) -> u64 {
        // The first command creates the databases, which is no part of a reply's cost.
        self.sandbox.ok(&["agents", "list"]);
        let script = format!(
            "rolecall {} && grep wchar /proc/$$/io >&2; exit",
            ARGUMENTS.join(" ")
        );
        let run = Run::from(
            self.sandbox
                .program("sh")
                .args(["-c", &script])
                .output()
                .unwrap(),
        );
        assert!(
            run.code == Some(0) && run.stdout.len() >= self.length,
            "{}",
            run.stderr
        );
        run.stderr
            .split_whitespace()
            .last()
            .unwrap()
            .parse()
            .unwrap()
    }
}

//! A runtime's process: JSON lines in and out, and an end that leaves nothing running.

use std::io;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Split};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::sweep::{Standby, Sweep};

/// How long a runtime gets to save its conversation and leave before it is killed.
const GRACE: Duration = Duration::from_secs(3);
/// Short beside the start of an MCP server, which is what is waited for.
const RETRY_PAUSE: Duration = Duration::from_millis(50);
/// How much of the end of standard error is kept, to explain an unexpected exit.
const STDERR_LINES: usize = 12;
/// Without this flag, each console program that the window starts opens a console window of its own.
#[cfg(windows)]
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

pub struct Process {
    child: Box<dyn ChildWrapper>,
    input: mpsc::UnboundedSender<Value>,
    output: Split<BufReader<ChildStdout>>,
    stderr: JoinHandle<Vec<String>>,
    sweep: Sweep,
    standby: Option<Standby>,
}

/// How a process ended.
pub struct Exit {
    pub status: Option<ExitStatus>,
    pub stderr: String,
}

impl Process {
    /// Call this from async code: on Linux the process is told to end when the calling thread does, and
    /// blocking threads come and go.
    pub fn spawn(mut command: Command, files: &Path) -> io::Result<Self> {
        let sweep = Sweep::mark(&mut command, files);
        // An upgrade may have removed this program's file, which is no reason to refuse a session.
        let standby = sweep.stand_by().ok();
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());

        let mut command = CommandWrap::from(command);
        command.wrap(KillOnDrop);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessSession);
        #[cfg(target_os = "linux")]
        command.wrap(process_wrap::tokio::PropagateThreadDeath::default());
        // The job object replaces the command's own creation flags.
        #[cfg(windows)]
        command
            .wrap(process_wrap::tokio::CreationFlags(CREATE_NO_WINDOW))
            .wrap(process_wrap::tokio::JobObject);
        let mut child = command.spawn()?;

        let pipes = (
            child.stdin().take(),
            child.stdout().take(),
            child.stderr().take(),
        );
        let (Some(stdin), Some(stdout), Some(stderr)) = pipes else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let (input, queued) = mpsc::unbounded_channel();
        tokio::spawn(write_lines(queued, stdin));
        Ok(Self {
            child,
            input,
            output: BufReader::new(stdout).split(b'\n'),
            stderr: tokio::spawn(last_lines(stderr)),
            standby,
            sweep,
        })
    }

    /// Queues a message. If the process is gone, [`Self::next`] says so.
    pub fn send(&self, message: Value) {
        self.input.send(message).ok();
    }

    /// [`Self::send`] after a pause, for asking again about something that was not ready.
    pub fn send_soon(&self, message: Value) {
        let input = self.input.clone();
        tokio::spawn(async move {
            tokio::time::sleep(RETRY_PAUSE).await;
            input.send(message).ok();
        });
    }

    /// The next message, or `None` once the process has ended. Safe to cancel.
    pub async fn next(&mut self) -> Option<Value> {
        loop {
            let line = tokio::select! {
                biased;
                line = self.output.next_segment() => line,
                // A descendant may hold the pipe open after the process itself is gone.
                _ = self.child.wait() => timeout(GRACE, self.output.next_segment()).await.ok()?,
            };
            if let Ok(message) = serde_json::from_slice(&line.ok()??) {
                return Some(message);
            }
        }
    }

    /// Closes the input, which asks the process to leave, then kills whatever of the launch remains.
    pub async fn end(self) -> Exit {
        let Self {
            mut child,
            input,
            mut output,
            stderr,
            sweep,
            standby,
        } = self;
        drop(input);
        let drain =
            tokio::spawn(async move { while let Ok(Some(_)) = output.next_segment().await {} });
        let status = timeout(GRACE, child.wait()).await.ok().and_then(Result::ok);
        if status.is_none() {
            Box::into_pin(child.kill()).await.ok();
        }
        tokio::task::spawn_blocking(move || sweep.run()).await.ok();
        if let Some(standby) = standby {
            standby.dismiss().await;
        }
        drain.abort();
        let stderr = timeout(GRACE, stderr)
            .await
            .ok()
            .and_then(Result::ok)
            .unwrap_or_default();
        Exit {
            status,
            stderr: stderr.join("\n"),
        }
    }
}

#[cfg(windows)]
pub fn hide_console(command: &mut Command) {
    command.creation_flags(CREATE_NO_WINDOW);
}

#[cfg(not(windows))]
pub fn hide_console(_: &mut Command) {}

/// Writing has its own task so that a full pipe in one direction never stalls the other.
async fn write_lines(
    mut queued: mpsc::UnboundedReceiver<Value>,
    mut stdin: ChildStdin,
) -> io::Result<()> {
    while let Some(message) = queued.recv().await {
        stdin.write_all(format!("{message}\n").as_bytes()).await?;
    }
    Ok(())
}

async fn last_lines(stderr: ChildStderr) -> Vec<String> {
    let mut lines = BufReader::new(stderr).split(b'\n');
    let mut kept = Vec::new();
    while let Ok(Some(line)) = lines.next_segment().await {
        if kept.len() == STDERR_LINES {
            kept.remove(0);
        }
        kept.push(String::from_utf8_lossy(&line).into_owned());
    }
    kept
}

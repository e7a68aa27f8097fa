//! One `git fetch`, watched: it reports progress, asks nothing unless it may, and stops at a limit.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::Child;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::remote::{Remote, SCHEMES};
use crate::store::git::Git;
use crate::{Error, ErrorCode, Result};

/// The most that one fetch may download. The largest public collections take under 100 MiB.
const MAX_MEBIBYTES: u64 = 512;
/// Git reports at least once a second while data arrives, so a server that is silent for this long has hung.
const MAX_SILENCE: Duration = Duration::from_secs(30);
const POLL_INTERVAL: Duration = Duration::from_millis(100);

const SETTINGS: [&str; 7] = [
    // One pack is quicker to write than loose objects, and its size can be watched.
    "fetch.unpackLimit=1",
    // A larger file passes through in pieces, instead of being held in memory.
    "core.bigFileThreshold=2m",
    // A reflog would record the command line, with any credentials in it.
    "core.logAllRefUpdates=false",
    // Nothing is ever pruned, so a pinned commit outlives a force-push.
    "gc.auto=0",
    "maintenance.auto=false",
    "fetch.writeCommitGraph=false",
    "transfer.bundleURI=false",
];

/// Who waits for a fetch.
#[derive(Clone, Copy)]
pub struct Attendant<'a> {
    /// Whether a person is at a terminal, where git may ask for a login.
    pub can_prompt: bool,
    /// Is told how many of how many objects have arrived.
    pub on_progress: &'a dyn Fn(usize, usize),
}

/// How much history to fetch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    LastCommit,
    /// Back to the commits that are already here.
    NewCommits,
    AllCommits,
}

pub(super) struct Fetch<'a> {
    pub git_dir: &'a Path,
    pub remote: &'a Remote,
    pub attendant: Attendant<'a>,
}

impl Fetch<'_> {
    pub fn run(&self, refspec: &str, depth: Depth) -> Result<()> {
        let git = self.command().args(match depth {
            Depth::LastCommit => &["--depth=1"],
            Depth::NewCommits => &[],
            // Git's value for no limit. `--unshallow` fails in a repository that is not shallow.
            Depth::AllCommits => &["--depth=2147483647"],
        });
        let mut child = git.args(&["--", self.remote.for_git(), refspec]).spawn()?;
        let said = self.watch(&mut child).inspect_err(|_| _ = child.kill());
        let status = child
            .wait()
            .map_err(|cause| Error::io("fetch into", self.git_dir, &cause))?;
        let said = self.remote.redact(&said?);
        if status.success() {
            return Ok(());
        }
        // A server of plain files cannot cut a history short.
        if depth != Depth::NewCommits && said.contains("does not support shallow") {
            return self.run(refspec, Depth::NewCommits);
        }
        Err(self.failure(&said))
    }

    fn command(&self) -> Git {
        let mut git = Git::bare(self.git_dir)
            .env("GIT_ALLOW_PROTOCOL", SCHEMES.join(":"))
            // Its messages are read below.
            .env("LC_ALL", "C");
        for setting in SETTINGS {
            git = git.args(&["-c", setting]);
        }
        // The HTTP helper outlives a git that is stopped, so it needs a limit of its own.
        let low_speed_time = format!("http.lowSpeedTime={}", MAX_SILENCE.as_secs() + 1);
        git = git.args(&["-c", "http.lowSpeedLimit=1", "-c", &low_speed_time]);
        if self.remote.has_credentials() {
            // After a success, git would hand them to the user's helper to store.
            git = git.args(&["-c", "credential.helper="]);
        }
        if !self.attendant.can_prompt {
            git = without_prompts(git);
        }
        git.args(&["fetch", "--progress", "--no-tags", "--no-write-fetch-head"])
            .args(&["--no-recurse-submodules", "--update-shallow"])
    }

    /// Passes progress on until git closes its output, and returns its other messages.
    fn watch(&self, child: &mut Child) -> Result<String> {
        /// The server chooses how much there is. The cause of a failure is near the end.
        const MAX_MESSAGES: usize = 6;

        let size_before = folder_size(self.git_dir);
        let lines = lines_of(
            child
                .stderr
                .take()
                .expect("git is started with its outputs piped"),
        );
        let (mut heard_at, mut measured_at) = (Instant::now(), Instant::now());
        let mut messages = Vec::new();
        loop {
            let received = lines.recv_timeout(POLL_INTERVAL);
            let has_ended = received == Err(RecvTimeoutError::Disconnected);
            if has_ended || measured_at.elapsed() >= POLL_INTERVAL {
                self.require_within_limit(folder_size(self.git_dir).saturating_sub(size_before))?;
                measured_at = Instant::now();
            }
            if let Ok(line) = received {
                heard_at = Instant::now();
                match received_objects(&line) {
                    Some((done, total)) => (self.attendant.on_progress)(done, total),
                    None if is_chatter(&line) => {}
                    None => messages.push(without_prefix(&line).to_owned()),
                }
                messages.drain(..messages.len().saturating_sub(MAX_MESSAGES));
            } else if has_ended {
                return Ok(messages.join("; "));
            } else if heard_at.elapsed() > MAX_SILENCE && !self.attendant.can_prompt {
                let silence = format!("no answer for {} seconds", MAX_SILENCE.as_secs());
                return Err(self.failure(&silence));
            }
        }
    }

    fn require_within_limit(&self, downloaded: u64) -> Result<()> {
        if downloaded <= MAX_MEBIBYTES * 1024 * 1024 {
            return Ok(());
        }
        let message = format!(
            "{} is too large: the limit is {MAX_MEBIBYTES} MiB a fetch",
            self.remote
        );
        Err(Error::new(ErrorCode::Limit, message)
            .with_hint("use a repository that holds only the agents"))
    }

    fn failure(&self, said: &str) -> Error {
        const LOGIN: [&str; 5] = [
            "could not read Username",
            "could not read Password",
            "unable to get password",
            "Authentication failed",
            "Permission denied (",
        ];
        const NO_REF: [&str; 3] = [
            "couldn't find remote ref",
            "not our ref",
            "unadvertised object",
        ];
        const NO_REPOSITORY: [&str; 3] = [
            "does not appear to be a git repository",
            "not found",
            "not exported",
        ];

        let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| said.contains(phrase));
        let (code, cause, hint) = if mentions(&LOGIN) {
            (
                ErrorCode::Network,
                "it needs a login, or does not exist".to_owned(),
                "check the address. For a private repository, set up a git credential helper or an SSH key",
            )
        } else if said.contains("couldn't find remote ref HEAD") {
            let cause = "it has no commit on its default branch".to_owned();
            (
                ErrorCode::NotFound,
                cause,
                "commit the agents, or name a branch",
            )
        } else if mentions(&NO_REF) {
            let hint = "check the branch or tag. A commit needs all 40 digits";
            (ErrorCode::NotFound, format!("git says: {said}"), hint)
        } else if mentions(&NO_REPOSITORY) {
            let hint = "check the address. A folder must be the top of a git repository";
            (
                ErrorCode::NotFound,
                "there is no git repository there".to_owned(),
                hint,
            )
        } else {
            let hint =
                "check the address and your connection. What was fetched before is still there";
            (ErrorCode::Network, said.to_owned(), hint)
        };
        Error::new(code, format!("cannot fetch {}: {cause}", self.remote)).with_hint(hint)
    }
}

/// Stored credentials and an SSH agent still work. Whatever would wait for a person fails instead.
fn without_prompts(git: Git) -> Git {
    git.args(&["-c", "credential.interactive=false"])
        .env("GIT_TERMINAL_PROMPT", "0")
        .env("GIT_ASKPASS", "")
        .env("GCM_INTERACTIVE", "never")
        // Unlike `BatchMode`, this leaves the user's own SSH command in place.
        .env("SSH_ASKPASS_REQUIRE", "force")
        .env("SSH_ASKPASS", "false")
}

/// The lines of git's output, which redraws its progress with carriage returns.
fn lines_of(output: impl Read + Send + 'static) -> Receiver<String> {
    const MAX_LINE_BYTES: u64 = 4096;

    let (sender, receiver) = mpsc::sync_channel(16);
    std::thread::spawn(move || {
        let mut reader = BufReader::new(output);
        loop {
            let mut bytes = Vec::new();
            let read = reader
                .by_ref()
                .take(MAX_LINE_BYTES)
                .read_until(b'\r', &mut bytes);
            if !matches!(read, Ok(1..)) {
                return;
            }
            for line in String::from_utf8_lossy(&bytes).lines() {
                if sender.send(line.trim().to_owned()).is_err() {
                    return;
                }
            }
        }
    });
    receiver
}

/// Reads `Receiving objects:  45% (9/20), 1.2 MiB` as `(9, 20)`.
fn received_objects(line: &str) -> Option<(usize, usize)> {
    let (_, rest) = line.strip_prefix("Receiving objects:")?.split_once('(')?;
    let (done, total) = rest.split_once(')')?.0.split_once('/')?;
    Some((done.parse().ok()?, total.parse().ok()?))
}

fn is_chatter(line: &str) -> bool {
    line.is_empty()
        || line.contains(" objects:")
        || line.contains(" deltas:")
        || line.starts_with("remote: Total")
}

fn without_prefix(line: &str) -> &str {
    line.trim_start_matches("fatal: ")
        .trim_start_matches("error: ")
}

fn folder_size(folder: &Path) -> u64 {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    entries
        .filter_map(|entry| entry.metadata().ok())
        .map(|it| it.len())
        .sum()
}

//! A call to the user's git that runs no hook and reaches no remote, whatever a repository's configuration says.

use std::ffi::OsStr;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::OnceLock;

use crate::{Error, ErrorCode, Result};

/// The first with `GIT_CONFIG_GLOBAL`, which keeps the user's configuration out of a private repository.
const OLDEST_VERSION: (u32, u32) = (2, 32);

const SETTINGS: [&str; 3] = [
    "core.hooksPath=/dev/null",
    // Before git 2.35 the value is a command, and only an empty one turns it off.
    "core.fsmonitor=",
    "submodule.recurse=false",
];

/// Set when Rolecall is itself run from a git hook. They would point git at another repository.
const REPOSITORY_VARIABLES: [&str; 6] = [
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_WORK_TREE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
];

/// One call to git.
pub struct Git(Command);

impl Git {
    pub fn new(directory: &Path) -> Self {
        let mut command = Command::new("git");
        command.arg("-C").arg(directory).stdin(Stdio::null());
        for setting in SETTINGS {
            command.args(["-c", setting]);
        }
        for name in REPOSITORY_VARIABLES {
            command.env_remove(name);
        }
        // A partial clone would fetch a missing object, through whatever command its remote names.
        command.env("GIT_ALLOW_PROTOCOL", "none");
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        }
        Self(command)
    }

    /// A call in the bare repository at `git_dir`, which git does not look for and need not exist yet.
    pub(crate) fn bare(git_dir: &Path) -> Self {
        Self::new(Path::new("")).env("GIT_DIR", git_dir)
    }

    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.0.arg(argument);
        self
    }

    pub fn args(mut self, arguments: &[&str]) -> Self {
        self.0.args(arguments);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.0.env(name, value);
        self
    }

    /// Passes `bytes` on standard input. It is a file, because a full pipe could block both processes.
    pub fn input(mut self, bytes: &[u8]) -> Result<Self> {
        let mut file = tempfile::tempfile().map_err(scratch_error)?;
        file.write_all(bytes).map_err(scratch_error)?;
        file.rewind().map_err(scratch_error)?;
        self.0.stdin(file);
        Ok(self)
    }

    /// Passes `paths` as `-z --stdin` reads them.
    pub fn input_paths<'a>(self, paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<Self> {
        let mut bytes = Vec::new();
        for path in paths {
            let parts: Vec<_> = path.iter().map(OsStr::as_encoded_bytes).collect();
            bytes.extend(parts.join(&b'/'));
            bytes.push(0);
        }
        self.args(&["-z", "--stdin"]).input(&bytes)
    }

    /// What git printed, without the last line ending.
    pub fn text(self) -> Result<String> {
        let bytes = self.bytes()?;
        let text = String::from_utf8_lossy(&bytes);
        Ok(text.strip_suffix('\n').unwrap_or(&text).to_owned())
    }

    pub fn bytes(self) -> Result<Vec<u8>> {
        Ok(self.output()?.stdout)
    }

    /// Starts git with both of its outputs piped, for a caller that reads them as they come.
    pub(crate) fn spawn(mut self) -> Result<Child> {
        require_supported_version()?;
        self.0.stdout(Stdio::piped()).stderr(Stdio::piped());
        self.0.spawn().map_err(cannot_run)
    }

    pub fn output(mut self) -> Result<Output> {
        require_supported_version()?;
        let output = self.0.output().map_err(cannot_run)?;
        if output.status.success() {
            return Ok(output);
        }
        let stderr = String::from_utf8_lossy(&output.stderr);
        let lines: Vec<_> = stderr
            .lines()
            .map(|line| line.trim_start_matches("error: "))
            .map(|line| line.trim_start_matches("fatal: "))
            .collect();
        let message = format!("git says: {}", lines.join("; "));
        Err(Error::new(ErrorCode::Io, message))
    }
}

/// Fails if git is missing or too old. A git that passes is asked only once.
pub fn require_supported_version() -> Result<()> {
    static SUPPORTED: OnceLock<()> = OnceLock::new();

    if SUPPORTED.get().is_some() {
        return Ok(());
    }
    let Git(mut command) = Git::new(Path::new("")).arg("version");
    let output = command.output().map_err(cannot_run)?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let version = printed.split_whitespace().nth(2).unwrap_or_default();
    if parse_version(version).is_some_and(|found| found < OLDEST_VERSION) {
        let (major, minor) = OLDEST_VERSION;
        let message = format!(
            "worktrees, patches and collections need git {major}.{minor} or later, and this is git {version}"
        );
        return Err(Error::new(ErrorCode::Blocked, message).with_hint("upgrade git"));
    }
    SUPPORTED.get_or_init(|| ());
    Ok(())
}

/// Reads `2.39.5.windows.1` as `(2, 39)`.
fn parse_version(version: &str) -> Option<(u32, u32)> {
    let mut numbers = version.split('.');
    Some((numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
}

/// The entries of output that was asked for with `-z`.
pub fn entries(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|it| !it.is_empty())
}

fn cannot_run(cause: io::Error) -> Error {
    Error::new(ErrorCode::Io, format!("cannot run git: {cause}")).with_hint("install git")
}

pub fn scratch_error(cause: io::Error) -> Error {
    Error::io("write a temporary file in", &std::env::temp_dir(), &cause)
}

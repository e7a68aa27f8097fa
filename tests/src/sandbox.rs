//! A throwaway home, project and data folder, and the built binaries run inside them.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::binary;

pub struct Sandbox {
    root: PathBuf,
    project: PathBuf,
    variables: BTreeMap<OsString, OsString>,
    _folder: TempDir,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self::new()
    }
}

impl Sandbox {
    pub fn new() -> Self {
        let folder = tempfile::Builder::new()
            .prefix("rolecall")
            .tempdir()
            .unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        let mut sandbox = Self {
            project: root.join("project"),
            root,
            variables: BTreeMap::new(),
            _folder: folder,
        };
        for folder in [sandbox.home(), sandbox.project.clone()] {
            fs::create_dir(folder).unwrap();
        }
        sandbox.set_var("HOME", sandbox.home());
        sandbox.set_var("ROLECALL_DATA_DIR", sandbox.data());
        if cfg!(windows) {
            sandbox.set_var("USERPROFILE", sandbox.home());
            // Windows starts no program without the first, and keeps git in a folder of its own.
            sandbox.set_var("SystemRoot", std::env::var_os("SystemRoot").unwrap());
            sandbox.set_var("PATH", which::which("git").unwrap().parent().unwrap());
        } else {
            // The system's programs only, so that no agent CLI of the user's is found.
            sandbox.set_var("PATH", "/usr/bin:/bin");
        }
        sandbox
    }

    /// Holds the other three.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn project(&self) -> &Path {
        &self.project
    }

    pub fn home(&self) -> PathBuf {
        self.root.join("home")
    }

    pub fn data(&self) -> PathBuf {
        self.root.join("data")
    }

    pub fn set_var(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.variables.insert(name.into(), value.as_ref().into());
    }

    /// `path` below the project, or below the home folder when it begins with `~/`.
    pub fn path(&self, path: &str) -> PathBuf {
        path.strip_prefix("~/")
            .map_or_else(|| self.project.join(path), |rest| self.home().join(rest))
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|cause| panic!("{path}: {cause}"))
    }

    /// Copies the files below `source` to below `path`.
    pub fn copy_in(&self, source: &Path, path: &str) -> Vec<PathBuf> {
        let entries = walkdir::WalkDir::new(source)
            .sort_by_file_name()
            .into_iter()
            .map(Result::unwrap);
        let copy = |file: &Path| {
            let below = file.strip_prefix(source).unwrap().display();
            self.write(&format!("{path}/{below}"), fs::read(file).unwrap())
        };
        entries
            .filter(|entry| entry.file_type().is_file())
            .map(|entry| copy(entry.path()))
            .collect()
    }

    /// Any program, in the project and with nothing of this process's environment.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(&self.variables)
            .current_dir(&self.project)
            .stdin(Stdio::null());
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(binary("rolecall"));
        command.args(arguments);
        command
    }

    /// Runs a line as a person would paste it into a shell that has `rolecall` on its `PATH`.
    pub fn paste(&self, line: &str) -> Run {
        let folder = binary("rolecall").with_file_name("");
        let mut shell = self.program("sh");
        shell.env("PATH", format!("{}:/usr/bin:/bin", folder.display()));
        shell.args(["-c", line]).output().unwrap().into()
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    pub fn run_with_input(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut command = self.command(arguments);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // A command may refuse its input before it has read all of it.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        child.wait_with_output().unwrap().into()
    }

    /// Runs with `--json`, whatever comes of it.
    pub fn json(&self, arguments: &[&str]) -> Run {
        self.run(&[arguments, &["--json"]].concat())
    }

    /// The result of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &[&str]) -> Value {
        self.json(arguments).result(0)
    }

    /// The error of a command that must fail.
    #[track_caller]
    pub fn error(&self, arguments: &[&str]) -> Value {
        self.json(arguments).error(1)
    }

    /// Runs git in the project, and gives what it printed.
    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
        let run = Run::from(
            self.program("git")
                .args(identity)
                .args(arguments)
                .output()
                .unwrap(),
        );
        assert_eq!(run.code, Some(0), "{run:#?}");
        run.stdout
    }

    /// Makes the project a git repository, with one commit of all that it holds.
    #[track_caller]
    pub fn make_repository(&self) {
        for step in [&["init"][..], &["add", "."], &["commit", "-m", "First"]] {
            self.git(step);
        }
    }

    /// rolecall.db, as another process would open it.
    pub fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.data().join("rolecall.db")).unwrap()
    }
}

/// A finished process.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Run {
    /// The result in the envelope on stdout.
    #[track_caller]
    pub fn result(&self, code: i32) -> Value {
        self.unwrap_envelope(code, &self.stdout, "result")
    }

    /// The error in the envelope on stderr.
    #[track_caller]
    pub fn error(&self, code: i32) -> Value {
        assert_eq!(self.stdout, "", "{self:#?}");
        self.unwrap_envelope(code, &self.stderr, "error")
    }

    #[track_caller]
    fn unwrap_envelope(&self, code: i32, stream: &str, key: &str) -> Value {
        let envelope: Value = serde_json::from_str(stream).unwrap_or_default();
        assert!(
            self.code == Some(code)
                && envelope["schemaVersion"] == 1
                && envelope.get(key).is_some(),
            "{self:#?}"
        );
        envelope[key].clone()
    }
}

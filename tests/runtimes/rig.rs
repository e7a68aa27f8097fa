//! A sandbox with one runtime and a scripted model, and the steps that the tests share.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use rolecall_tests::harness::{Harness, tools_folder};
use rolecall_tests::model::ModelServer;
use rolecall_tests::{Run, Sandbox, wait_for};
use serde_json::{Value, json};
use sysinfo::{Pid, Process, ProcessRefreshKind, RefreshKind, Signal, System, UpdateKind};

/// Makes each `fn(Harness)` a test on Pi and another on Claude Code.
macro_rules! on_both {
    ($($test:ident),+ $(,)?) => {
        mod pi {
            $(#[test] fn $test() { super::$test(super::Harness::Pi) })+
        }
        mod claude_code {
            $(#[test] fn $test() { super::$test(super::Harness::ClaudeCode) })+
        }
    };
}
pub(crate) use on_both;

pub struct Rig {
    pub sandbox: Sandbox,
    pub server: ModelServer,
}

/// A `rolecall … --json` that runs while the test goes on.
pub struct Background(Child);

impl Rig {
    pub fn new(harness: Harness, server: ModelServer) -> Self {
        let mut sandbox = Sandbox::new();
        harness.install(&mut sandbox, &server);
        Self { sandbox, server }
    }

    pub fn agent(&self, name: &str, fields: &str, instructions: &str) {
        let text = format!(
            "---\nschemaVersion: 1\nname: {name}\ndescription: The {name}\n{fields}\n---\n{instructions}\n"
        );
        self.sandbox
            .write(&format!(".openwaggle/agents/{name}.md"), text);
    }

    pub fn amplify_agent(&self, name: &str, fields: &str) {
        let text = format!("---\nname: {name}\ndescription: The {name}\n{fields}\n---\nWork.\n");
        self.sandbox.write(&format!("agents/{name}/AGENT.md"), text);
    }

    pub fn run(&self, agent: &str, text: &str, options: &[&str]) -> Value {
        self.background(&[&["run", agent, text], options].concat())
            .finish()
    }

    pub fn send(&self, session: &Value, text: &str) -> Value {
        self.background(&["sessions", "send", id(session), text])
            .finish()
    }

    /// Runs `agent` on the prompt "Go", and returns as soon as its session exists.
    pub fn start(&self, agent: &str, options: &[&str]) -> (Value, Background) {
        let running = self.background(&[&["run", agent, "Go"], options].concat());
        (
            wait_for("the session exists", || {
                self.sandbox.ok(&["sessions", "list"]).get(0).cloned()
            }),
            running,
        )
    }

    pub fn background(&self, arguments: &[&str]) -> Background {
        let mut command = self.sandbox.command(arguments);
        Background(
            command
                .arg("--json")
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap(),
        )
    }

    pub fn show(&self, session: &Value) -> Value {
        self.sandbox.ok(&["sessions", "show", id(session)])
    }

    pub fn events(&self, session: &Value) -> Vec<Value> {
        self.show(session)["transcript"]
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| entry["event"].clone())
            .collect()
    }

    /// For each tool call of the session, whether it failed.
    pub fn failures(&self, session: &Value) -> Vec<bool> {
        self.events(session)
            .iter()
            .filter_map(|event| event["isError"].as_bool())
            .collect()
    }

    pub fn workers(&self, session: &Value) -> Vec<Value> {
        let all = self.sandbox.ok(&["sessions", "list"]);
        all.as_array()
            .unwrap()
            .iter()
            .filter(|other| other["parentId"] == session["id"])
            .cloned()
            .collect()
    }

    pub fn project_files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        files_under(self.sandbox.project())
    }

    /// Configures the test server under each name. Starting, it creates the file `~/NAME`.
    pub fn mcp_servers(&self, file: &str, names: &[&str]) {
        let script = tools_folder().join("mcp-server.mjs");
        let server =
            |name| json!({"command": "node", "args": [script, self.sandbox.home().join(name)]});
        let servers: Value = names.iter().map(|&name| (name, server(name))).collect();
        self.sandbox
            .write(file, json!({"mcpServers": servers}).to_string());
    }

    pub fn has_started(&self, server: &str) -> bool {
        self.sandbox.home().join(server).exists()
    }

    pub fn assert_no_process_is_left(&self) {
        wait_for("no process is left", || {
            self.processes(&system()).next().is_none().then_some(())
        });
    }

    /// Those that descend from this sandbox's commands, known by the home folder that they inherit.
    fn processes<'a>(&self, system: &'a System) -> impl Iterator<Item = &'a Process> {
        let home = OsString::from(format!("HOME={}", self.sandbox.home().display()));
        system
            .processes()
            .values()
            .filter(move |process| process.environ().contains(&home))
    }
}

impl Drop for Rig {
    /// A failed test must leave nothing running either.
    fn drop(&mut self) {
        for process in self.processes(&system()) {
            process.kill();
        }
    }
}

impl Background {
    /// The command's result. It must exit with 0 exactly when that has the status `completed`.
    pub fn finish(self) -> Value {
        let run = Run::from(self.0.wait_with_output().unwrap());
        let result = run.result((run.code != Some(0)).into());
        assert_eq!(
            run.code == Some(0),
            result["status"] == "completed",
            "{result}"
        );
        result
    }

    pub fn kill(mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }

    /// As Ctrl+C does.
    pub fn interrupt(&self) {
        assert_eq!(
            system()
                .process(Pid::from_u32(self.0.id()))
                .unwrap()
                .kill_with(Signal::Interrupt),
            Some(true)
        );
    }

    pub fn kill_harness(&self) {
        let (system, rolecall) = (system(), Some(Pid::from_u32(self.0.id())));
        let in_session =
            |variable: &OsString| variable.to_string_lossy().starts_with("ROLECALL_SESSION=");
        let mut children = system
            .processes()
            .values()
            .filter(|process| process.parent() == rolecall);
        assert!(
            children
                .find(|child| child.environ().iter().any(in_session))
                .unwrap()
                .kill()
        );
    }
}

pub fn id(session: &Value) -> &str {
    session["id"].as_str().unwrap()
}

/// Every file with its bytes, git's own aside.
pub fn files_under(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder)
        .into_iter()
        .filter_entry(|entry| entry.file_name() != ".git");
    let files = entries
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file());
    files
        .map(|file| (file.path().to_owned(), std::fs::read(file.path()).unwrap()))
        .collect()
}

fn system() -> System {
    let processes = ProcessRefreshKind::nothing()
        .without_tasks()
        .with_environ(UpdateKind::Always);
    System::new_with_specifics(RefreshKind::nothing().with_processes(processes)).unwrap()
}

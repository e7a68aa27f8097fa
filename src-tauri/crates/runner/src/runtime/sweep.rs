//! Finds and kills every process of a launch, also when Rolecall itself has been killed.
//!
//! Both runtimes start shell commands in process groups of their own, so ending the runtime's group is not
//! enough. Each launch is marked with a variable that its descendants inherit, and is swept by that mark.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::{env, fs};

use serde::{Deserialize, Serialize};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};
use tokio::process::{Child, Command};

/// The argument that makes either of Rolecall's programs a [`Standby`].
const STANDBY_ARGUMENT: &str = "--sweep-when-orphaned";
/// A process can fork between being listed and being killed, so the sweep repeats, at most this often.
const ROUNDS: usize = 20;

/// What a launch must not leave behind.
#[derive(Serialize, Deserialize)]
pub struct Sweep {
    /// A name of its own for each launch, so that a launch inside another carries both marks.
    mark: String,
    files: PathBuf,
}

/// A second copy of this program, which sweeps when its input closes, as it does however this process ends.
pub struct Standby {
    process: Child,
    _input: io::PipeWriter,
}

/// Call this first in `main`. In a process that was started as a standby, it does that job and exits.
pub fn sweep_if_asked() {
    if env::args_os()
        .nth(1)
        .is_some_and(|argument| argument == STANDBY_ARGUMENT)
    {
        // Reading returns only at the end of the input.
        if let Ok(sweep) = serde_json::from_reader::<_, Sweep>(io::stdin()) {
            sweep.run();
        }
        std::process::exit(0);
    }
}

impl Sweep {
    /// Marks `command`, whose files are in the folder `files`.
    pub fn mark(command: &mut Command, files: &Path) -> Self {
        let mark = format!("ROLECALL_LAUNCH_{}", uuid::Uuid::new_v4().simple());
        command.env(&mark, "1");
        Self {
            mark,
            files: files.to_owned(),
        }
    }

    /// Call this before starting the marked command: a sweep passes over what is older than its own process.
    pub fn stand_by(&self) -> io::Result<Standby> {
        let (reader, mut input) = io::pipe()?;
        input.write_all(&serde_json::to_vec(self)?)?;
        let mut command = Command::new(env::current_exe()?);
        command
            .arg(STANDBY_ARGUMENT)
            .stdin(reader)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        super::process::hide_console(&mut command);
        // Out of the reach of Ctrl+C and of a terminal that closes.
        #[cfg(unix)]
        command.process_group(0);
        Ok(Standby {
            process: command.spawn()?,
            _input: input,
        })
    }

    /// Blocks.
    pub fn run(&self) {
        let mark = OsString::from(format!("{}=1", self.mark));
        for _ in 0..ROUNDS {
            if !kill_marked(&mark) {
                break;
            }
        }
        fs::remove_dir_all(&self.files).ok();
    }
}

impl Standby {
    pub async fn dismiss(mut self) {
        self.process.kill().await.ok();
    }
}

/// Kills each process that carries `mark`, and their children, which may have cleared their environment.
/// Returns whether there was any.
fn kill_marked(mark: &OsString) -> bool {
    let Ok(mut system) = System::new() else {
        return false;
    };
    let bare = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, bare);
    // Reading a busy process's environment can stall, and one that is older than this one cannot be marked.
    let since = system
        .process(Pid::from_u32(std::process::id()))
        .map_or(0, |own| own.start_time());
    let younger = system
        .processes()
        .values()
        .filter(|process| process.start_time() >= since);
    let younger: Vec<_> = younger.map(|process| process.pid()).collect();
    let environment = bare.with_environ(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&younger), true, environment);
    let processes = || system.processes().values();
    let marked: HashSet<_> = processes()
        .filter(|process| process.environ().contains(mark))
        .map(|process| process.pid())
        .collect();
    for process in processes() {
        let lineage = [Some(process.pid()), process.parent(), process.session_id()];
        if lineage.iter().flatten().any(|pid| marked.contains(pid)) {
            process.kill();
        }
    }
    !marked.is_empty()
}

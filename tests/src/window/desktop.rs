//! A desktop of a test's own: an X server, and the programs that run on it.

use std::ffi::{OsStr, OsString};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::Sandbox;

const BUS: &str = "DBUS_SESSION_BUS_ADDRESS";

pub struct Desktop {
    display: String,
    variables: Vec<(&'static str, OsString)>,
    _servers: Vec<Process>,
}

impl Desktop {
    /// An X server with no session bus, so that no window is mistaken for another's second instance.
    pub fn start() -> Self {
        Self::serve(Command::new("Xvfb"))
    }

    /// Like [`start`](Self::start), with the screen's pixels kept in a file in `folder`.
    pub fn recorded_in(folder: &Path) -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.arg("-fbdir").arg(folder);
        Self::serve(xvfb)
    }

    fn serve(mut xvfb: Command) -> Self {
        xvfb.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1440x900x24",
            "-nolisten",
            "tcp",
            "-noreset",
        ]);
        let (server, number) = Process::announcing(xvfb);
        let display = format!(":{number}");
        let variables = [
            ("DISPLAY", &*display),
            (BUS, "disabled:"),
            // Xvfb has no GPU, and nobody listens on an accessibility bus.
            ("WEBKIT_DISABLE_DMABUF_RENDERER", "1"),
            ("NO_AT_BRIDGE", "1"),
        ];
        let variables = variables.map(|(name, value)| (name, value.into())).into();
        Self {
            display,
            variables,
            _servers: vec![server],
        }
    }

    /// Sets a variable for whatever is started on this desktop from now on.
    pub fn set_var(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.variables.push((name, value.into()));
    }

    /// Adds a session bus, over which a second instance of the app finds the first.
    pub fn with_bus(mut self, sandbox: &Sandbox) -> Self {
        let mut daemon = self.command(sandbox, "dbus-daemon");
        daemon.args(["--session", "--nofork", "--print-address"]);
        let (server, address) = Process::announcing(daemon);
        self.set_var(BUS, address);
        self._servers.push(server);
        self
    }

    /// Acts on the X server itself: the real pointer, and the window's frame.
    pub fn xdotool(&self, steps: &str) {
        let arguments: Vec<&str> = steps.split(' ').collect();
        assert!(self.try_xdotool(&arguments), "xdotool {steps}");
    }

    /// Whether `xdotool` succeeded, which a search does only when it finds a window.
    pub(super) fn try_xdotool(&self, arguments: &[&str]) -> bool {
        let mut command = Command::new("xdotool");
        let output = command
            .env("DISPLAY", &self.display)
            .args(arguments)
            .output();
        output.expect("xdotool is installed").status.success()
    }

    /// `program`, to be run on this desktop with the sandbox's environment and nothing else.
    pub fn command(&self, sandbox: &Sandbox, program: impl AsRef<OsStr>) -> Command {
        let mut command = sandbox.program(program);
        command.envs(self.variables.iter().cloned());
        command
    }
}

/// A program that is ended, with all that it started, when this is dropped.
pub struct Process(Box<dyn ChildWrapper>);

impl Process {
    pub fn spawn(command: Command) -> Self {
        let program = command.get_program().to_owned();
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let child = command.spawn();
        Self(child.unwrap_or_else(|error| panic!("cannot start {}: {error}", program.display())))
    }

    /// The program's id, which is also that of its process group.
    pub fn id(&self) -> u32 {
        self.0.id()
    }

    /// Starts a server that prints where it listens once it is ready.
    fn announcing(mut command: Command) -> (Self, String) {
        command.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Self::spawn(command);
        let mut line = String::new();
        let output = server.0.stdout().as_mut().expect("stdout is piped");
        BufReader::new(output)
            .read_line(&mut line)
            .expect("the server's output is text");
        assert!(!line.is_empty(), "a server ended before it was ready");
        (server, line.trim().to_owned())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        #[cfg(unix)]
        const SIGTERM: i32 = 15;

        // These fail only when the program has already ended.
        #[cfg(unix)]
        let _ = self.0.signal(SIGTERM);
        #[cfg(windows)]
        let _ = self.0.start_kill();
        let _ = self.0.wait();
    }
}

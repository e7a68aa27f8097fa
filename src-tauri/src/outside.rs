//! Hands a file or a link to the program that the user has chosen for it.

use std::ffi::OsStr;
use std::process::Stdio;
use std::{io, thread};

use rolecall_library::Environment;

/// The program gets the environment that the app was started with, and none of the webview's settings.
pub(crate) fn open(target: impl AsRef<OsStr>, environment: &Environment) -> io::Result<()> {
    let mut launched = open::commands(target).into_iter().map(|mut launcher| {
        // The app adds variables only on Linux, and on Windows the launcher needs one of its own.
        if cfg!(target_os = "linux") {
            launcher.env_clear().envs(&environment.variables);
        }
        // Ctrl+C on the app must not end the user's editor.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut launcher, 0);
        launcher
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
    });
    let mut launcher = launched
        .find_map(Result::ok)
        .ok_or(io::Error::other("no launcher is installed"))?;
    thread::spawn(move || launcher.wait());
    Ok(())
}

//! The desktop app: `rolecall-desktop [DIR]`.

// Keeps a console from opening beside the window on Windows.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

use std::env;
use std::path::PathBuf;

use rolecall_library::Environment;

const USAGE: &str = "Usage: rolecall-desktop [DIR]\n\nOpens Rolecall's window on the project in DIR, or on the last one.";

fn main() -> tauri::Result<()> {
    rolecall_runner::runtime::sweep_if_asked();
    rolecall_runner::connect_catalogs();
    let argument = env::args_os().nth(1);
    match argument.as_ref().and_then(|argument| argument.to_str()) {
        Some("-h" | "--help") => println!("{USAGE}"),
        Some("-V" | "--version") => println!("rolecall-desktop {}", env!("CARGO_PKG_VERSION")),
        _ => rolecall_desktop::run(
            tauri::generate_context!(),
            Environment::from_process(),
            argument.map(PathBuf::from),
        )?,
    }
    Ok(())
}

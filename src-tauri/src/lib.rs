//! The desktop shell: one window, and the commands through which it reaches the library.

mod app;
mod bindings;
mod commands;
mod embedding;
mod events;
mod listed;
mod rendered;
mod shown;
mod window;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;
use std::thread;

pub use bindings::typescript;
use rolecall_library::{Environment, Library, Result};
use tauri::{Context, Manager};

use crate::app::App;

/// Opens the window on `folder`, else on the most recent project, and returns when it is closed.
pub fn run(
    context: Context,
    environment: Result<Environment>,
    folder: Option<PathBuf>,
) -> tauri::Result<()> {
    let one_instance = tauri_plugin_single_instance::Builder::new()
        .dbus_id(instance_id(&context, &environment))
        .callback(window::on_second_launch);
    leave_a_core_to_the_webview();
    // A library that cannot be opened is explained in the window, where it will be seen.
    let library = environment.and_then(Library::open);
    if let Ok(library) = &library {
        shown::read_ahead(library.clone(), folder.clone());
    }
    tauri::Builder::default()
        .plugin(one_instance.build())
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_window_state::Builder::new().build())
        .invoke_handler(tauri::generate_handler![commands::call])
        .setup(move |tauri| {
            let storage = library
                .as_ref()
                .ok()
                .map(|library| library.environment().data_dir.join("window"));
            window::open(tauri.handle(), storage)?;
            // WebKit has needed every core until now, and leaves one free for the scan while it loads the page.
            tauri.manage(library.and_then(|library| App::start(tauri.handle(), library, folder)));
            Ok(())
        })
        .run(context)
}

/// So that a scan holds up neither the first frame nor a keystroke.
fn leave_a_core_to_the_webview() {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    // This fails only if the threads exist already, and then they serve as they are.
    let _ = rayon::ThreadPoolBuilder::new()
        .num_threads((cores - 1).max(1))
        .build_global();
}

/// There is one instance for each data folder.
fn instance_id(context: &Context, environment: &Result<Environment>) -> String {
    let folder = environment
        .as_ref()
        .ok()
        .map(|environment| &environment.data_dir);
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(folder);
    format!("{}.Data{hash:x}", context.config().identifier)
}

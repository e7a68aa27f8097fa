//! The desktop shell: one window, and the commands through which it reaches the library.

mod app;
mod bindings;
mod commands;
mod embedding;
mod events;
mod shown;
mod window;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;

pub use bindings::typescript;
use rolecall_library::{Environment, Result};
use tauri::{Context, Manager};

use crate::app::App;
use crate::shown::Shown;

/// Opens the window on `folder`, else on the most recent project, and returns when it is closed.
pub fn run(context: Context, folder: Option<PathBuf>) -> tauri::Result<()> {
    let environment = Environment::from_process();
    let one_instance = tauri_plugin_single_instance::Builder::new()
        .dbus_id(instance_id(&context, &environment))
        .callback(window::on_second_launch);
    let (sender, changes) = mpsc::channel();
    let opening = thread::spawn(move || Shown::start(environment?, folder, sender));
    tauri::Builder::default()
        .plugin(one_instance.build())
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_window_state::Builder::new().build())
        .invoke_handler(tauri::generate_handler![commands::call])
        .setup(move |tauri| {
            // A library that cannot be opened is explained in the window, where it will be seen.
            let shown = opening.join().map_err(|_| "opening the library panicked")?;
            let app = shown.map(|shown| App::start(tauri.handle(), shown, changes));
            let storage = app.as_ref().ok().map(|app| app.library.environment().data_dir.join("window"));
            tauri.manage(app);
            Ok(window::open(tauri.handle(), storage)?)
        })
        .run(context)
}

/// There is one instance for each data folder.
fn instance_id(context: &Context, environment: &Result<Environment>) -> String {
    let folder = environment.as_ref().ok().map(|environment| &environment.data_dir);
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(folder);
    format!("{}.Data{hash:x}", context.config().identifier)
}

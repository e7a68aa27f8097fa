//! The one window: opening it, keeping it on the app's own page, and raising it for a second launch.

use std::path::{Path, PathBuf};

use tauri::{AppHandle, Emitter, Manager, Url, WebviewWindowBuilder};

use crate::events;

/// Opens the window of `tauri.conf.json`. It keeps its layout and selection in `storage`.
pub(crate) fn open(handle: &AppHandle, storage: Option<PathBuf>) -> tauri::Result<()> {
    let mut window = WebviewWindowBuilder::from_config(handle, &handle.config().app.windows[0])?;
    if let Some(storage) = storage {
        window = window.data_directory(storage);
    }
    window.on_navigation(is_own_page).build().map(drop)
}

pub(crate) fn on_second_launch(handle: &AppHandle, arguments: Vec<String>, working_folder: String) {
    // These fail only while the window is closing.
    if let Some(folder) = arguments.get(1) {
        let _ = handle.emit(events::OPEN, Path::new(&working_folder).join(folder));
    }
    for window in handle.webview_windows().values() {
        let _ = window.unminimize().and_then(|()| window.set_focus());
    }
}

fn is_own_page(url: &Url) -> bool {
    // Windows serves the app's files under the second name.
    url.scheme() == "tauri" || url.host_str() == Some("tauri.localhost")
}

//! The desktop's own services, which the webview cannot reach by itself.

use std::path::{Path, PathBuf};

use rolecall_library::{Error, ErrorCode, Result};
use tauri::{Url, Wry};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder};

use crate::app::App;

commands!(
    fn pick_folder(app: &App, title: String) -> Result<Option<PathBuf>> {
        let picked = file_dialog(app, &title)?.blocking_pick_folder();
        Ok(picked.and_then(|folder| folder.into_path().ok()))
    }

    fn pick_file(app: &App, title: String) -> Result<Option<PathBuf>> {
        let picked = file_dialog(app, &title)?.blocking_pick_file();
        Ok(picked.and_then(|file| file.into_path().ok()))
    }

    fn quit(app: &App) -> Result<()> {
        app.handle.exit(0);
        Ok(())
    }

    /// Links come from untrusted text, so only the web's and mail's are followed.
    fn open_link(_app: &App, url: String) -> Result<()> {
        let refused = |why: String| Error::new(ErrorCode::Io, format!("cannot open {url}: {why}"));
        let link = Url::parse(&url).map_err(|error| refused(error.to_string()))?;
        if !matches!(link.scheme(), "http" | "https" | "mailto") {
            return Err(refused("only web and mail links are followed".into()));
        }
        open::that_detached(link.as_str()).map_err(|error| refused(error.to_string()))
    }
);

/// The system's file dialog, starting in the project or as near to it as still exists.
pub(super) fn file_dialog(app: &App, title: &str) -> Result<FileDialogBuilder<Wry>> {
    let project = app.shown.project()?;
    let nearest = project.root().ancestors().find(|folder| folder.is_dir());
    let dialog = app.handle.dialog().file().set_title(title);
    Ok(dialog.set_directory(nearest.unwrap_or(project.root())))
}

/// Opens a file in the system's program for its kind.
pub(super) fn open_file(file: &Path) -> Result<()> {
    open::that_detached(file).map_err(|cause| {
        Error::io("open", file, &cause)
            .with_hint("choose a default app for this kind of file in your system's settings")
    })
}

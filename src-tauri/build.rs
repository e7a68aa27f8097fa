//! Generates Tauri's permissions, and lets the crate build before the UI has been.

use std::error::Error;
use std::fs;
use std::path::Path;

use tauri_build::{AppManifest, Attributes};

const UI: &str = "../ui/dist";

/// What the window shows in place of the UI. Building the UI replaces it.
const UNBUILT: &str = "<!doctype html><title>Rolecall</title><h1>The interface is not built</h1>\
    <p>Run <code>npm --prefix ui ci &amp;&amp; npm --prefix ui run build</code>, then build the app again.";

fn main() -> Result<(), Box<dyn Error>> {
    let page = Path::new(UI).join("index.html");
    println!("cargo::rerun-if-changed={}", page.display());
    if !page.exists() {
        fs::create_dir_all(UI)?;
        fs::write(page, UNBUILT)?;
    }
    // Naming the one command puts it under the capability; otherwise any window could call it.
    Ok(tauri_build::try_build(
        Attributes::new().app_manifest(AppManifest::new().commands(&["call"])),
    )?)
}

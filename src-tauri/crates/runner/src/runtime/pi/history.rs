//! The conversation that Pi saves in a session's folder, and resumes only where it was held.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use rolecall_library::{Error, Result};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

/// Tells the conversation saved in `folder` that its project is now at `directory`, if it has moved.
pub fn follow_project(folder: &Path, directory: &Path) -> Result<()> {
    let files = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    for file in files.filter(|file| {
        file.extension()
            .is_some_and(|extension| extension == "jsonl")
    }) {
        set_directory(&file, folder, directory)
            .map_err(|cause| Error::io("update", &file, &cause))?;
    }
    Ok(())
}

fn set_directory(file: &Path, folder: &Path, directory: &Path) -> io::Result<()> {
    let (mut saved, mut line) = (BufReader::new(File::open(file)?), String::new());
    saved.read_line(&mut line)?;
    let mut header: Value = serde_json::from_str(&line).unwrap_or_default();
    if header["cwd"]
        .as_str()
        .is_none_or(|held_in| Path::new(held_in) == directory)
    {
        return Ok(());
    }
    header["cwd"] = json!(directory.to_string_lossy());
    let mut moved = NamedTempFile::new_in(folder)?;
    writeln!(moved, "{header}")?;
    io::copy(&mut saved, &mut moved)?;
    moved.persist(file).map(drop).map_err(Into::into)
}

//! Changes the name in an agent's file, and moves the file to match.

use std::fs;
use std::path::{Path, PathBuf};

use rolecall_formats::discovery::Layout;
use rolecall_formats::edit::agent::{AgentText, Refusal};
use rolecall_formats::{digest, foreign};
use walkdir::WalkDir;

use super::super::agent_file::AgentFile;
use crate::agents::rows::{Row, declared};
use crate::store::disk::{self, path_text};
use crate::store::identity::FileId;
use crate::store::write::{self, Change, Staged, WriteCheck, Writer};
use crate::{Error, ErrorCode, Project, Result};

pub(super) struct Move<'r> {
    row: &'r Row,
    file: AgentFile<'r>,
    /// It may be where the file already is.
    pub destination: PathBuf,
    /// For an agent that is a folder, the other files in it, each with its new path.
    companions: Vec<(PathBuf, PathBuf)>,
}

impl<'r> Move<'r> {
    pub fn plan(project: &Project, row: &'r Row, new: &str) -> Result<Self> {
        let refused = |refusal: Refusal| {
            let message = format!("cannot rename `{}`: {refusal}", row.reference);
            Error::new(ErrorCode::Invalid, message).with_hint(format!("edit {}", row.source_path))
        };
        let mut file = AgentFile::read(row)?;
        let relative = AgentFile::relative_path(row);
        let mut agent = file.agent(row, &relative);
        let is_declared = agent.set_name(new).map_err(refused)?;
        let destination = destination(row, &file, new, is_declared);
        let relative = path_text(row.source.relative(&destination));
        let renamed = AgentText {
            path: &relative,
            name: new,
            ..agent
        };
        renamed.parsed().map_err(refused)?;
        file.text = renamed.text;

        let planned = Self {
            row,
            companions: companions(row, &destination)?,
            file,
            destination,
        };
        planned.check(project)?;
        Ok(planned)
    }

    fn check(&self, project: &Project) -> Result<()> {
        let check = WriteCheck::new(project)?;
        check.write(self.file.path())?;
        if self.destination == self.file.path() {
            return Ok(());
        }
        let place = match self.row.source.layout {
            Layout::AgentFolders => self.destination.parent().unwrap_or(&self.destination),
            _ => &self.destination,
        };
        if place.symlink_metadata().is_ok() {
            let message = format!("{} already exists", place.display());
            return Err(Error::new(ErrorCode::Conflict, message).with_hint("choose another name"));
        }
        check.write(&self.destination)
    }

    /// New paths come first, so that a kill in between loses nothing.
    pub fn stage(&self, writer: &Writer<'_>, id: FileId) -> Result<Vec<Staged>> {
        let (old, content) = (self.file.path(), self.file.content());
        if self.destination == old {
            return Ok(vec![self.file.stage_in_place(writer)?.of_file(Some(id))]);
        }
        let name = Some(&*self.row.name);
        let moved = stage_move(
            writer,
            name,
            [old, &self.destination],
            &self.file.digest,
            &content,
        )?;
        let mut batch = Vec::from(moved.map(|staged| staged.of_file(Some(id))));
        if old.is_symlink() {
            batch.push(writer.stage(Change {
                name,
                path: &write::real_path(old),
                expected: Some(&self.file.digest),
                content: Some(&content),
            })?);
        }
        for (old, new) in &self.companions {
            let bytes = write::read_entry(old)?.unwrap_or_default();
            batch.extend(stage_move(
                writer,
                None,
                [old, new],
                &digest::of_bytes(&bytes),
                &bytes,
            )?);
        }
        Ok(batch)
    }

    pub fn remove_empty_folders(&self) {
        let is_folder =
            self.row.source.layout == Layout::AgentFolders && self.destination != self.file.path();
        let Some(folder) = self.file.path().parent().filter(|_| is_folder) else {
            return;
        };
        for entry in WalkDir::new(folder)
            .contents_first(true)
            .into_iter()
            .flatten()
        {
            // This fails for anything but an empty folder, which then stays.
            let _ = fs::remove_dir(entry.path());
        }
    }
}

/// A link moves as a link, and a file with its permissions.
fn stage_move(
    writer: &Writer<'_>,
    name: Option<&str>,
    [old, new]: [&Path; 2],
    expected: &str,
    content: &[u8],
) -> Result<[Staged; 2]> {
    let arrival = Change {
        name,
        path: new,
        expected: None,
        content: Some(content),
    };
    let arrival = match fs::read_link(old) {
        Ok(target) => writer.stage_link(arrival, &target)?,
        Err(_) => writer.stage_with_mode(arrival, disk::mode(old))?,
    };
    let departure = writer.stage(Change {
        name,
        path: old,
        expected: Some(expected),
        content: None,
    })?;
    Ok([arrival, departure])
}

fn destination(row: &Row, file: &AgentFile<'_>, new: &str, is_declared: bool) -> PathBuf {
    let path = file.path();
    let is_named_elsewhere = row
        .tool
        .is_some_and(|tool| declared::declaration_of(tool, path).is_some());
    if file.is_configuration() || is_named_elsewhere {
        return path.to_owned();
    }
    let file_name = path_text(Path::new(path.file_name().unwrap_or_default()));
    if row.source.layout == Layout::AgentFolders {
        // A linked folder is someone else's to arrange, and its file declares the name anyway.
        let is_linked = path.parent().is_some_and(Path::is_symlink);
        return if is_linked {
            path.to_owned()
        } else {
            row.source.root.join(new).join(file_name)
        };
    }
    let ending = file_name
        .strip_prefix(foreign::file_stem(&file_name))
        .unwrap_or_default();
    let renamed = format!("{new}{ending}");
    // Where a subfolder is part of the name, the new name has none.
    match !is_declared && row.name.contains('/') {
        true => row.source.root.join(renamed),
        false => path.with_file_name(renamed),
    }
}

fn companions(row: &Row, destination: &Path) -> Result<Vec<(PathBuf, PathBuf)>> {
    let path = Path::new(&row.source_path);
    let is_folder = row.source.layout == Layout::AgentFolders && destination != path;
    let Some((old, new)) = path
        .parent()
        .zip(destination.parent())
        .filter(|_| is_folder)
    else {
        return Ok(Vec::new());
    };
    let mut companions = Vec::new();
    for entry in WalkDir::new(old).sort_by_file_name() {
        let entry = entry.map_err(|cause| Error::io("read", old, &cause.into()))?;
        if !entry.file_type().is_dir() && entry.path() != path {
            let below = entry.path().strip_prefix(old).unwrap_or(entry.path());
            companions.push((entry.path().to_owned(), new.join(below)));
        }
    }
    Ok(companions)
}

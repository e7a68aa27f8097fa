//! Keeps a personal file out of git, through the list that is never committed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::{Writer, read_existing};
use crate::store::project::repository;
use crate::{Error, Result};

impl Writer<'_> {
    /// Has git ignore every file with the name and the folder name of `path`. The line is only ever
    /// added, and an undo leaves it, since the file's own tool may write the file too.
    pub(crate) fn exclude_from_git(&self, path: &Path) -> Result<()> {
        let Some(git_folder) = path.ancestors().find_map(repository::common_folder) else {
            return Ok(());
        };
        let info = git_folder.join("info");
        let list = info.join("exclude");
        let name_of = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        let folder = path.parent().unwrap_or(path);
        let pattern = format!("**/{}/{}", name_of(folder), name_of(path));

        let listed = read_existing(&list)?.unwrap_or_default();
        let listed = String::from_utf8_lossy(&listed);
        if listed.lines().any(|line| line == pattern) {
            return Ok(());
        }
        self.destinations.require_no_link_out(&list)?;
        let has_open_line = !listed.is_empty() && !listed.ends_with('\n');
        let line = format!("{}{pattern}\n", if has_open_line { "\n" } else { "" });
        let append = || -> io::Result<()> {
            fs::create_dir_all(&info)?;
            let mut file = File::options().append(true).create(true).open(&list)?;
            file.write_all(line.as_bytes())
        };
        append().map_err(|cause| Error::io("write", &list, &cause))
    }
}

//! From the paths that a person names to the definitions that they mean.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use rolecall_formats::discovery::{
    Source, format_of_content, format_of_extensions, format_of_path, native_format,
};
use rolecall_formats::format::{Format, Scope, Tool};
use rolecall_formats::{native, source};

use super::{Checked, Checker, Input, Skipped, Targets, Validator};
use crate::agents::foreign::evident_tool;
use crate::agents::rows::{Agents, Row};
use crate::sources::discovery::Sources;
use crate::{Error, Project, Result};

impl Validator<'_> {
    pub(crate) fn check_files(&self, targets: &Targets) -> Result<Vec<Checked>> {
        self.check_targets(targets, &mut Vec::new())
    }

    /// Adds to `skipped` the files of a named folder that are no agents.
    pub(super) fn check_targets(
        &self,
        targets: &Targets,
        skipped: &mut Vec<Skipped>,
    ) -> Result<Vec<Checked>> {
        let checker = Checker::load(self.project)?.portable(targets.portable);
        let from = targets.from;
        let mut checked = Vec::new();
        if let Some(input) = &targets.input {
            let reader = from.unwrap_or_else(|| format_of_piped(input));
            checked.extend(checker.check_input(input, reader, Path::new("stdin")));
        } else if targets.paths.is_empty() {
            return self.check_below(&checker, self.project.root(), from);
        }
        let paths: Vec<PathBuf> = targets
            .paths
            .iter()
            .map(|path| self.as_listed(path))
            .collect::<Result<_>>()?;
        let (folders, files): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| path.is_dir());
        checked.extend(self.check_named_files(&checker, &files, from)?);
        for folder in folders {
            checked.extend(self.check_folder(&checker, &folder, targets, skipped)?);
        }
        Ok(checked)
    }

    /// The listed files below `folder`. The user's own count only when that is where they are asked for.
    fn check_below(
        &self,
        checker: &Checker,
        folder: &Path,
        only: Option<Format>,
    ) -> Result<Vec<Checked>> {
        Sources::new(self.project).find_packages();
        let rows = Agents::new(self.project).rows()?;
        let is_meant = |row: &&Row| {
            let is_projects = row.scope.is_in_project() && row.plugin.is_none();
            let mut files = row.parts.iter().chain([&row.source_path]);
            let is_below = (folder == self.project.root() && is_projects)
                || files.any(|file| Path::new(file).starts_with(folder));
            is_below && only.is_none_or(|reader| reader == reader_of(row))
        };
        let mut meant: Vec<&Row> = rows.iter().filter(is_meant).collect();
        meant.sort_by(|a, b| a.source_path.cmp(&b.source_path));
        checker.check_rows(&meant)
    }

    /// A listed file is checked as it is listed, so that a clash with its neighbours shows.
    fn check_named_files(
        &self,
        checker: &Checker,
        files: &[PathBuf],
        from: Option<Format>,
    ) -> Result<Vec<Checked>> {
        let any_listed = files
            .iter()
            .any(|path| Sources::new(self.project).containing(path).is_some());
        let rows = if any_listed {
            Agents::new(self.project).rows()?
        } else {
            Default::default()
        };
        let mut listed: HashMap<&Path, Vec<&Row>> = HashMap::new();
        for row in rows
            .iter()
            .filter(|row| from.is_none_or(|reader| reader == reader_of(row)))
        {
            listed
                .entry(Path::new(&row.source_path))
                .or_default()
                .push(row);
        }
        let mut checked = Vec::new();
        for path in files {
            if let Some(rows) = listed.get(path.as_path()) {
                checked.extend(checker.check_rows(rows)?);
                continue;
            }
            let input = Input::read(path)?;
            let reader = from
                .or_else(|| format_at(self.project, path))
                .unwrap_or_else(|| reader_of_content(&input));
            checked.extend(checker.check_input(
                &input,
                reader,
                path.file_name().map_or(path, Path::new),
            ));
        }
        Ok(checked)
    }

    fn check_folder(
        &self,
        checker: &Checker,
        folder: &Path,
        targets: &Targets,
        skipped: &mut Vec<Skipped>,
    ) -> Result<Vec<Checked>> {
        let from = targets.from;
        if folder.join("AGENT.md").exists() {
            return self.check_named_files(checker, &[folder.join("AGENT.md")], from);
        }
        let sources = Source::all(self.project);
        let holds_a_source = sources
            .iter()
            .any(|it| it.root != folder && it.root.starts_with(folder) && it.root.exists());
        let is_in_one = sources
            .iter()
            .any(|it| folder.starts_with(&it.root) && from.is_none_or(|from| from == it.format));
        if holds_a_source || is_in_one || folder == self.project.root() {
            return self.check_below(checker, folder, from);
        }
        // Amplify's plain `agents` is too common a name to mark a project.
        let mut marks = sources
            .iter()
            .filter(|it| it.scope != Scope::AmplifyProject)
            .filter_map(|it| it.root.strip_prefix(self.project.root()).ok());
        if from.is_none()
            && (folder.join(".git").exists() || marks.any(|mark| folder.join(mark).is_dir()))
        {
            return Validator::new(&self.project.library().project(folder)?).check_files(
                &Targets {
                    portable: targets.portable,
                    ..Targets::default()
                },
            );
        }
        let Some(reader) = from.or_else(|| format_at(self.project, folder)) else {
            return self.check_loose_folder(checker, folder, reader_for_entries(folder), skipped);
        };
        let rows =
            Agents::new(self.project).rows_in(&Source::of_folder(reader, folder), |_| true)?;
        checker.check_rows(&rows.iter().collect::<Vec<_>>())
    }

    /// `typed` as rows spell it: absolute, and through the project's own links rather than past them.
    fn as_listed(&self, typed: &Path) -> Result<PathBuf> {
        let failed = |cause| Error::io("read", typed, &cause);
        if let Err(cause) = typed.symlink_metadata() {
            let error = Error::io("read", typed, &cause);
            let is_bare_word = typed.extension().is_none() && typed.components().count() == 1;
            return Err(match is_bare_word {
                true => error.with_hint(
                    "give a file or a folder. `rolecall agents explain NAME` checks an agent by its name",
                ),
                false => error,
            });
        }
        let absolute: PathBuf = std::path::absolute(typed)
            .map_err(failed)?
            .components()
            .collect();
        let is_plain = !absolute.iter().any(|part| part == "..");
        if is_plain
            && (absolute.starts_with(self.project.root())
                || Sources::new(self.project).containing(&absolute).is_some())
        {
            return Ok(absolute);
        }
        match absolute
            .parent()
            .zip(absolute.file_name())
            .filter(|_| !absolute.is_dir())
        {
            Some((folder, name)) => Ok(dunce::canonicalize(folder).map_err(failed)?.join(name)),
            None => dunce::canonicalize(&absolute).map_err(failed),
        }
    }
}

/// The format in which a row's source is read.
fn reader_of(row: &Row) -> Format {
    row.tool.map_or(native_format(row.scope), Tool::format)
}

/// What the path of a file or folder says of its format.
fn format_at(project: &Project, path: &Path) -> Option<Format> {
    let source = Sources::new(project).containing(path);
    source
        .map(|source| source.format)
        .or_else(|| format_of_path(path))
}

/// Piped text is as likely a draft of a definition, so a guess must not excuse its broken YAML.
fn format_of_piped(input: &Input) -> Format {
    let own = format_of_content(&input.bytes);
    match native::read_bytes(own, "", &input.bytes).header {
        Some(_) => reader_of_content(input),
        None => own,
    }
}

/// For a file whose path tells nothing.
fn reader_of_content(input: &Input) -> Format {
    let tool = evident_tool(Path::new(&input.label), &source::decode(&input.bytes).text);
    tool.map_or_else(|| format_of_content(&input.bytes), Tool::format)
}

/// For a folder whose path tells nothing.
fn reader_for_entries(folder: &Path) -> Format {
    let paths: Vec<PathBuf> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    let has = |extension: &str| {
        paths
            .iter()
            .any(|path| path.extension().is_some_and(|found| found == extension))
    };
    if paths.iter().any(|path| path.join("AGENT.md").exists()) {
        Format::Amplify
    } else {
        format_of_extensions(has)
    }
}

impl Validator<'_> {
    pub(crate) fn files_with_problems(&self, rows: &[Row]) -> Result<Vec<Checked>> {
        /// Few enough that a search never waits long for the index.
        const BATCH: usize = 256;

        let files: Vec<_> = rows
            .iter()
            .filter(|row| row.scope != Scope::BuiltIn)
            .collect();
        let (checker, mut with_problems) = (Checker::load(self.project)?, Vec::new());
        for batch in files.chunks(BATCH) {
            with_problems.extend(
                checker
                    .check_rows(batch)?
                    .into_iter()
                    .filter(|file| !file.diagnostics.is_empty()),
            );
        }
        Ok(with_problems)
    }
}

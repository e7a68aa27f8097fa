//! `.rolecall/lock.json`: what teammates and CI need in order to repeat a sync, an import or an install.
//!
//! It is committed, so it holds nothing of one machine, and nothing in it is trusted as a path. Each feature
//! keeps a [`Section`] in it, and the sections that a command does not touch are written back as they were.

mod format;
mod section;

use std::path::{Path, PathBuf};

use rolecall_formats::format::Scope;
use rolecall_formats::{digest, source};

use self::format::{ParseError, Sections};
pub(crate) use self::section::{Record, Section};
use crate::store::existing::Existing;
use crate::store::write::{Change, WriteCheck, Writer};
use crate::{Error, ErrorCode, Project, Result};

const FILE_NAME: &str = "lock.json";

/// The lock file as it was read. To change it, read it while holding a [`Writer`].
pub(crate) struct LockFile {
    sections: Sections,
    path: PathBuf,
    file: Option<Existing>,
    is_shared: bool,
    has_changed: bool,
}

/// The digest that a record keeps of a file. It ignores line endings, which a checkout may change.
pub(crate) fn text_digest(text: &str) -> String {
    digest::of_bytes(&*source::normalize_newlines(text))
}

impl LockFile {
    /// The project's, or for a user scope the one in the data folder. It need not exist.
    pub fn read(project: &Project, scope: Scope) -> Result<Self> {
        let path = project.lock_file(scope);
        let file = Existing::read(&path)?;
        let parsed = match &file {
            Some(file) => format::parse(&file.text).map_err(|error| unreadable(&path, error))?,
            None => format::Parsed::default(),
        };
        Ok(Self {
            sections: parsed.sections,
            path,
            file,
            is_shared: scope.is_in_project(),
            has_changed: parsed.needs_rewrite,
        })
    }

    pub fn section<R: Record>(&self) -> Result<Section<R>> {
        let lines = self.sections.get(R::SECTION).map_or(&[][..], Vec::as_slice);
        Section::from_lines(lines)
            .map_err(|cause| unreadable(&self.path, ParseError::Syntax(cause)))
    }

    /// Takes a section's changes, for [`save`](Self::save) to write.
    pub fn put<R: Record>(&mut self, section: &Section<R>) -> Result<()> {
        if section.has_changed() {
            self.sections
                .insert(R::SECTION.to_owned(), section.to_lines()?);
            self.has_changed = true;
        }
        Ok(())
    }

    /// Whether a section was put, or a merge left the file in need of tidying.
    pub fn has_changed(&self) -> bool {
        self.has_changed
    }

    /// Call this before writing a file, which would be left without its record if the lock could not follow.
    pub fn require_writable(&self, check: &WriteCheck<'_>) -> Result<()> {
        check.write(&self.path)
    }

    /// Writes the file if a section changed.
    pub fn save(self, writer: &Writer<'_>) -> Result<()> {
        if !self.has_changed {
            return Ok(());
        }
        let text = format::render(self.sections)?;
        replace(writer, &self.path, self.file.as_ref(), &text)?;
        if self.is_shared {
            request_union_merge(writer, &self.path.with_file_name(".gitattributes"))?;
        }
        Ok(())
    }
}

/// Tells git to keep both sides' lines of the lock file, unless the user has a rule of their own for it.
fn request_union_merge(writer: &Writer<'_>, attributes: &Path) -> Result<()> {
    let file = Existing::read(attributes)?;
    let old = file.as_ref().map_or("", |file| &file.text);
    if old.lines().any(|line| line.contains(FILE_NAME)) {
        return Ok(());
    }
    let mut text: String = old.lines().flat_map(|line| [line, "\n"]).collect();
    text += &format!("{FILE_NAME} merge=union\n");
    replace(writer, attributes, file.as_ref(), &text)
}

fn replace(writer: &Writer<'_>, path: &Path, old: Option<&Existing>, text: &str) -> Result<()> {
    writer.apply(Change {
        name: None,
        path,
        expected: old.map(|file| file.digest.as_str()),
        content: Some(Existing::successor(old, text).as_bytes()),
    })
}

fn unreadable(path: &Path, error: ParseError) -> Error {
    let (cause, hint) = match error {
        ParseError::Version(version) => (format!("it has version {version}"), "upgrade Rolecall"),
        ParseError::Syntax(cause) => (
            cause,
            "restore it from version control. A merge conflict needs no editing: Rolecall reads both sides",
        ),
    };
    let message = format!("cannot read {}: {cause}", path.display());
    Error::new(ErrorCode::Invalid, message).with_hint(hint)
}

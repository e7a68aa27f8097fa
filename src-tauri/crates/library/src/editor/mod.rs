//! What an editor needs of a definition's file: its text, saving it, and never losing what was typed.
//!
//! Editors see LF line endings only. Saving gives each line its own ending back.

mod assist;
mod drafts;

use std::path::{Component, Path, PathBuf};

pub use assist::{Completion, Completions, Lint, LintProblem, QuickFix, TextEdit, set_model};
pub use drafts::UnsavedText;
use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::{digest, native, source};
use serde::Serialize;
use ts_rs::TS;

use crate::authoring::{layout, refusal};
use crate::discovery::{self, Location};
use crate::validate::{Input, Reader};
use crate::write::{self, Change, Reason};
use crate::{Error, ErrorCode, Project, Result};

rolecall_formats::codes! {
    /// The editor's text still holds both sides of a merge, between its markers.
    UNRESOLVED_MERGE = Error "unresolved-merge";
}

/// The label of the typed side of a merge.
const MINE: &str = "mine";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[ts(optional_fields)]
pub struct Document {
    pub path: String,
    pub name: String,
    pub text: String,
    /// Of the file's bytes. Absent when the file is gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// Whether Rolecall runs it, so that its names are those of the catalogs.
    pub native: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub draft: Option<UnsavedText>,
}

impl Project {
    pub fn open_document(&self, path: &str) -> Result<Document> {
        let location = self.editable(path)?;
        let bytes = write::read_existing(Path::new(path))?;
        let decoded = source::decode(bytes.as_deref().unwrap_or_default());
        if let Some(problem) = decoded.problem {
            // Saving would turn each byte that could not be read into U+FFFD.
            return Err(Error::new(
                ErrorCode::Invalid,
                format!("cannot edit {path}: {}", problem.message),
            )
            .with_hint("save it as UTF-8 in your own editor"));
        }
        let draft = self.library().draft(path);
        let declared = native::salvage::value(&decoded.text, "name")
            .or_else(|| Some(draft.as_ref()?.name.clone()));
        Ok(Document {
            path: path.to_owned(),
            name: declared.unwrap_or_else(|| discovery::fallback_name(Path::new(path))),
            text: source::normalize_newlines(&decoded.text).into_owned(),
            digest: bytes.as_ref().map(digest::of_bytes),
            native: location.tool.is_none(),
            draft,
        })
    }

    /// Validates and writes `text`, unless the file no longer has `expected_digest`. `None` expects no file.
    pub fn save_document(
        &self,
        path: &str,
        text: &str,
        expected_digest: Option<&str>,
    ) -> Result<()> {
        if let Some(problem) = unresolved_merge(text) {
            return Err(refusal(path, vec![problem.in_file(path)]));
        }
        self.write_document(path, text, expected_digest)?;
        // A draft that differs holds what was typed since.
        match self.library().draft(path) {
            Some(draft) if draft.text == text => self.library().forget_draft(path),
            _ => Ok(()),
        }
    }

    fn write_document(&self, path: &str, text: &str, expected_digest: Option<&str>) -> Result<()> {
        let (location, file) = (self.editable(path)?, Path::new(path));
        let writer = self.writer(Reason::Update)?;
        let old = write::read_existing(file)?.unwrap_or_default();
        let input = Input {
            label: path.to_owned(),
            bytes: layout::like(&old, text),
        };
        if location.tool.is_none() {
            let reading = self.vet(&input, location.scope)?;
            self.require_free(&reading.name, location.scope, Some(file))?;
            return self
                .save(
                    &writer,
                    reading,
                    location.scope,
                    file,
                    expected_digest,
                    &input.bytes,
                )
                .map(drop);
        }
        let checked =
            self.checker()?
                .check_input(&input, Reader::of(&location), location.relative(file));
        let name = checked.first().map_or_else(
            || discovery::fallback_name(file),
            |first| first.name.clone(),
        );
        let diagnostics: Vec<Diagnostic> =
            checked.into_iter().flat_map(|it| it.diagnostics).collect();
        if diagnostics.iter().any(Diagnostic::is_error) {
            return Err(refusal(path, diagnostics));
        }
        writer.apply(Change {
            name: Some(&name),
            path: file,
            expected: expected_digest,
            content: Some(&input.bytes),
        })
    }

    /// The real file behind a listed one, if it is plain text that the system can be asked to open.
    pub fn file_to_open(&self, source_path: &str) -> Result<PathBuf> {
        const TEXT: [&str; 6] = ["md", "mdc", "markdown", "toml", "json", "jsonc"];

        let path = Path::new(source_path);
        let real = dunce::canonicalize(path).map_err(|cause| Error::io("open", path, &cause))?;
        // Opening a link to a program would run it.
        let is_listed = self
            .recent_rows()?
            .iter()
            .any(|row| row.source_path == source_path);
        (is_listed && real.is_file() && has_extension(&real, &TEXT))
            .then_some(real)
            .ok_or_else(|| not_a_definition(source_path))
    }

    /// The location of a Markdown file that is or could be a definition. An editor is no way to reach others.
    fn editable(&self, path: &str) -> Result<Location> {
        let file = Path::new(path);
        let is_plain =
            file.is_absolute() && !file.components().any(|part| part == Component::ParentDir);
        let location = self
            .location_of(file)
            .filter(|_| is_plain && has_extension(file, &["md", "mdc", "markdown"]));
        location.ok_or_else(|| not_a_definition(path))
    }
}

/// Both sets of changes to `base`. Where they collide, both versions stand between conflict markers.
pub fn merge(base: &str, mine: &str, theirs: &str) -> String {
    similar::TextMerge::from_lines(base, mine, theirs)
        .labels("before", MINE, "on disk")
        .to_string()
}

/// Only [`merge`]'s own marker counts, since instructions may well show git's.
fn unresolved_merge(text: &str) -> Option<Diagnostic> {
    let marker =
        source::lines(text).find(|line| line.text.strip_prefix("<<<<<<< ") == Some(MINE))?;
    let problem = Diagnostic::new(
        &UNRESOLVED_MERGE,
        "your version and the one on disk are both still here",
    )
    .with_hint("keep the lines that you want, and delete the rest with the markers");
    Some(problem.at(source::Position::of(text, marker.span.start)))
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| {
        extensions
            .iter()
            .any(|known| found.eq_ignore_ascii_case(known))
    })
}

fn not_a_definition(path: &str) -> Error {
    Error::new(
        ErrorCode::Forbidden,
        format!("{path} is not one of this project's definitions"),
    )
}

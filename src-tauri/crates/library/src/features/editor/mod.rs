//! What an editor needs of a definition's file: its text, saving it, and never losing what was typed.
//!
//! Editors see LF line endings only. Saving gives each line its own ending back.

mod assist;
mod drafts;
mod merge;

use std::path::{Component, Path, PathBuf};

pub use assist::{Completion, Completions, Lint, LintProblem, QuickFix, TextEdit, set_model};
pub use drafts::{Drafts, UnsavedText};
pub use merge::merge;
use rolecall_formats::diagnostic::Diagnostic;
use rolecall_formats::{digest, source};
use serde::Serialize;
use ts_rs::TS;

use crate::agents::rows::{Agents, Tracking};
use crate::features::authoring::{Authoring, refusal};
use crate::features::install::{Installer, UpgradeRequest};
use crate::features::validate::{Checker, Input};
use crate::sources::discovery::{self, Source, Sources};
use crate::store::disk::path_text;
use crate::store::identity::{FileId, Fingerprint, Identities, Presence, Sighting, TrackedFile};
use crate::store::write::{self, Change, Reason, Writer, layout};
use crate::{Error, ErrorCode, Project, Result};

rolecall_formats::codes! {
    /// The editor's text still holds a conflict marker from a merge.
    UNRESOLVED_MERGE = Error "unresolved-merge";
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[ts(optional_fields)]
pub struct Document {
    pub file: FileId,
    /// Where the file is now, or was last seen.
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

/// Opens, checks and saves the text in the window's editor.
#[derive(Clone, Copy)]
pub struct Editor<'a> {
    project: &'a Project,
}

impl<'a> Editor<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// Opens the file at `path`. Given its identity as `file`, it is followed wherever it has gone since.
    pub fn open(&self, path: &str, file: Option<FileId>) -> Result<Document> {
        self.editable(path)?;
        // Listing finds out where each file is now.
        Agents::new(self.project).recent_rows()?;
        let file = tracked_file(
            self.project,
            file.map_or_else(|| identify(self.project, path), Ok)?,
        )?;
        let path = path_text(&file.latest.path);
        let source = self.editable(&path)?;
        // Whatever is at the path of a file that has gone is another agent.
        let bytes = match file.is_present() {
            true => write::read_existing(&file.latest.path)?,
            false => None,
        };
        let decoded = source::decode(bytes.as_deref().unwrap_or_default());
        if let Some(problem) = decoded.problem {
            // Saving would turn each byte that could not be read into U+FFFD.
            return Err(Error::new(
                ErrorCode::Invalid,
                format!("cannot edit {path}: {}", problem.message),
            )
            .with_hint("save it as UTF-8 in your own editor"));
        }
        Ok(Document {
            file: file.id,
            path,
            name: file.latest.name,
            text: source::normalize_newlines(&decoded.text).into_owned(),
            digest: bytes.as_ref().map(digest::of_bytes),
            native: source.tool().is_none(),
            draft: Drafts::new(self.project).of(file.id)?,
        })
    }

    /// Opens the file of an upgrade's conflict, with both sides in its draft. Saving that completes the upgrade.
    pub fn open_conflict(&self, request: &UpgradeRequest) -> Result<Document> {
        let conflict = Installer::new(self.project).find_conflict(request)?;
        let mut document = self.open(&conflict.path, None)?;
        let drafts = Drafts::new(self.project);
        if let Some(typed) = &document.draft {
            drafts.discard(typed)?;
        }
        let draft = UnsavedText {
            file: document.file,
            path: document.path.clone(),
            name: document.name.clone(),
            text: conflict.text.clone(),
            base_text: document.text.clone(),
            base_digest: document.digest.clone(),
            merged: true,
        };
        drafts.keep(&draft)?;
        Installer::new(self.project).await_settlement(&conflict)?;
        document.draft = Some(draft);
        Ok(document)
    }

    /// Validates and writes the text, unless the file has changed since typing began.
    pub fn save(&self, unsaved: &UnsavedText) -> Result<()> {
        self.write(unsaved)?;
        // A draft that differs holds what was typed since.
        let drafts = Drafts::new(self.project);
        match drafts.of(unsaved.file)? {
            Some(draft) if draft.text == unsaved.text => drafts.forget(&draft),
            _ => Ok(()),
        }
    }

    fn write(&self, unsaved: &UnsavedText) -> Result<()> {
        let authoring = Authoring::new(self.project);
        let writer = Writer::begin(self.project, Reason::Update)?.for_file(unsaved.file);
        // Listing finds out where each file is now.
        Agents::new(self.project).rows()?;
        let file = &tracked_file(self.project, unsaved.file)?.latest.path;
        let path = &path_text(file);
        let source = self.editable(path)?;
        let (text, expected_digest) = (&unsaved.text, unsaved.base_digest.as_deref());
        let old = write::read_existing(file)?.unwrap_or_default();
        let mut marker = merge::labelled_marker(text);
        if unsaved.merged {
            marker = marker.or_else(|| merge::added_marker(text, &source::decode(&old).text));
        }
        if let Some(problem) = marker {
            return Err(refusal(path, vec![problem]));
        }
        let input = Input {
            label: path.to_owned(),
            bytes: layout::like(&old, text),
        };
        if source.tool().is_none() {
            let reading = authoring.validate_for_scope(&input, source.scope)?;
            authoring.require_free(&reading.name, source.scope, Some(file))?;
            return authoring
                .save(
                    &writer,
                    reading,
                    source.scope,
                    file,
                    expected_digest,
                    &input.bytes,
                )
                .map(drop);
        }
        let checked =
            Checker::load(self.project)?.check_input(&input, source.format, source.relative(file));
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
        })?;
        if unsaved.merged {
            Installer::new(self.project).settle_conflict(&writer, file)?;
        }
        Ok(())
    }

    /// The real file behind a listed one, if it is plain text that the system can be asked to open.
    pub fn file_to_open(&self, source_path: &str) -> Result<PathBuf> {
        const TEXT: [&str; 6] = ["md", "mdc", "markdown", "toml", "json", "jsonc"];

        let path = Path::new(source_path);
        let real = dunce::canonicalize(path).map_err(|cause| Error::io("open", path, &cause))?;
        // Opening a link to a program would run it.
        let is_listed = Agents::new(self.project)
            .recent_rows()?
            .iter()
            .any(|row| row.source_path == source_path);
        (is_listed && real.is_file() && has_extension(&real, &TEXT))
            .then_some(real)
            .ok_or_else(|| not_a_definition(source_path))
    }

    /// The location of a Markdown file that is or could be a definition. An editor is no way to reach others.
    fn editable(&self, path: &str) -> Result<Source> {
        let file = Path::new(path);
        let is_plain =
            file.is_absolute() && !file.components().any(|part| part == Component::ParentDir);
        let source = Sources::new(self.project)
            .containing(file)
            .filter(|_| is_plain && is_editable(file));
        source.ok_or_else(|| not_a_definition(path))
    }
}

/// The identity of the file at `path`, or of the last one there. An open file needs one for its draft.
fn identify(project: &Project, path: &str) -> Result<FileId> {
    let rows = Agents::new(project).rows()?;
    let mut tracking = Tracking::of(project, &rows)?;
    let position = rows.iter().position(|row| row.source_path == path);
    project.store().write(|db| {
        if let Some(position) = position {
            return tracking.identify(db, position);
        }
        let (identities, path) = (Identities::new(project, db), Path::new(path));
        if let Some(id) = identities.last_at(path)? {
            return Ok(id);
        }
        let name = discovery::fallback_name(path);
        let mut sighting = Sighting::of(path, &name, Fingerprint::of_file(&[]));
        if !path.exists() {
            sighting.presence = Presence::Missing;
        }
        identities.create(&sighting)
    })
}

fn tracked_file(project: &Project, id: FileId) -> Result<TrackedFile> {
    let store = project.store();
    store.read(|db| Identities::new(project, db).get(id))
}

/// Whether the editor takes files of this kind, which is Markdown.
pub fn is_editable(path: &Path) -> bool {
    has_extension(path, &["md", "mdc", "markdown"])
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
        format!("{path} is not one of this project's agents"),
    )
}

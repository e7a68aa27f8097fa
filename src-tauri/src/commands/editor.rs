//! What the editor asks while a file is open.

use std::path::PathBuf;

use rolecall_library::editor::{self, Completions, Document, Lint, TextEdit, UnsavedText};
use rolecall_library::{Error, ErrorCode, Result};

use crate::app::App;

commands!(
    fn open_document(app: &App, project: PathBuf, path: String) -> Result<Document> {
        app.project(&project)?.open_document(&path)
    }

    fn save_document(
        app: &App,
        project: PathBuf,
        path: String,
        text: String,
        expected_digest: Option<String>,
    ) -> Result<()> {
        app.project(&project)?
            .save_document(&path, &text, expected_digest.as_deref())
    }

    fn lint_document(app: &App, project: PathBuf, path: String, text: String) -> Result<Lint> {
        app.project(&project)?.lint_document(&path, &text)
    }

    fn complete_document(
        app: &App,
        project: PathBuf,
        path: String,
        text: String,
        offset: usize,
    ) -> Result<Option<Completions>> {
        app.project(&project)?
            .complete_document(&path, &text, offset)
    }

    fn model_ids(app: &App, project: PathBuf) -> Result<Vec<String>> {
        Ok(app
            .project(&project)?
            .catalog()?
            .models()
            .iter()
            .map(|model| model.id.clone())
            .collect())
    }

    fn set_model(_app: &App, text: String, model: Option<String>) -> Result<TextEdit> {
        editor::set_model(&text, model.as_deref())
    }

    fn merge_texts(_app: &App, base: String, mine: String, theirs: String) -> Result<String> {
        Ok(editor::merge(&base, &mine, &theirs))
    }

    fn drafts(app: &App, project: PathBuf) -> Result<Vec<UnsavedText>> {
        Ok(app.project(&project)?.drafts())
    }

    fn keep_draft(app: &App, draft: UnsavedText) -> Result<()> {
        app.library.keep_draft(&draft)
    }

    fn forget_draft(app: &App, path: String) -> Result<()> {
        app.library.forget_draft(&path)
    }

    fn discard_draft(app: &App, project: PathBuf, path: String) -> Result<()> {
        app.project(&project)?.discard_draft(&path)
    }

    fn open_externally(app: &App, project: PathBuf, path: String) -> Result<()> {
        let file = app.project(&project)?.file_to_open(&path)?;
        open::that_detached(file).map_err(|cause| {
            Error::new(ErrorCode::Io, format!("cannot open {path}: {cause}"))
                .with_hint("choose a default app for Markdown files in your system's settings")
        })
    }
);

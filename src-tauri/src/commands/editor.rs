//! What the editor asks while a file is open.

use std::path::PathBuf;

use rolecall_library::Result;
use rolecall_library::features::editor::{
    self, Completions, Document, Drafts, Editor, Lint, TextEdit, UnsavedText,
};
use rolecall_library::sources::catalog::Catalog;
use rolecall_library::store::identity::FileId;

use super::desktop::open_file;
use crate::app::App;

commands!(
    fn open_document(
        app: &App,
        project: PathBuf,
        path: String,
        file: Option<FileId>,
    ) -> Result<Document> {
        Editor::new(&app.project(&project)?).open(&path, file)
    }

    fn save_document(app: &App, project: PathBuf, draft: UnsavedText) -> Result<()> {
        Editor::new(&app.project(&project)?).save(&draft)
    }

    fn lint_document(app: &App, project: PathBuf, path: String, text: String) -> Result<Lint> {
        Editor::new(&app.project(&project)?).lint(&path, &text)
    }

    fn complete_document(
        app: &App,
        project: PathBuf,
        path: String,
        text: String,
        offset: usize,
    ) -> Result<Option<Completions>> {
        Editor::new(&app.project(&project)?).complete(&path, &text, offset)
    }

    fn model_ids(app: &App, project: PathBuf) -> Result<Vec<String>> {
        Ok(Catalog::load(&app.project(&project)?)?.model_choices())
    }

    fn set_model(_app: &App, text: String, model: Option<String>) -> Result<TextEdit> {
        editor::set_model(&text, model.as_deref())
    }

    fn merge_texts(_app: &App, base: String, mine: String, theirs: String) -> Result<String> {
        Ok(editor::merge(&base, &mine, &theirs))
    }

    fn drafts(app: &App, project: PathBuf) -> Result<Vec<UnsavedText>> {
        Drafts::new(&app.project(&project)?).list()
    }

    fn keep_draft(app: &App, project: PathBuf, draft: UnsavedText) -> Result<()> {
        Drafts::new(&app.project(&project)?).keep(&draft)
    }

    fn forget_draft(app: &App, project: PathBuf, draft: UnsavedText) -> Result<()> {
        Drafts::new(&app.project(&project)?).forget(&draft)
    }

    fn discard_draft(app: &App, project: PathBuf, draft: UnsavedText) -> Result<()> {
        Drafts::new(&app.project(&project)?).discard(&draft)
    }

    fn open_externally(app: &App, project: PathBuf, path: String) -> Result<()> {
        open_file(&Editor::new(&app.project(&project)?).file_to_open(&path)?)
    }
);

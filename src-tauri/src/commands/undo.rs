//! Taking back the last change to the project's files and switches.

use std::path::PathBuf;

use rolecall_library::features::undo::{Undo, Undone};
use rolecall_library::{Error, ErrorCode, Result};

use crate::app::App;

commands!(
    fn last_change(app: &App, project: PathBuf) -> Result<Option<Undone>> {
        Undo::new(&app.project(&project)?).pending()
    }

    /// `written_at` names the change that the person means, so that no later one is taken back in its place.
    fn undo(app: &App, project: PathBuf, written_at: i64) -> Result<Undone> {
        let project = app.project(&project)?;
        let undo = Undo::new(&project);
        if undo.preview()?.written_at != written_at {
            return Err(Error::new(
                ErrorCode::Conflict,
                "something else has been changed since, so nothing was undone",
            )
            .with_hint("“Undo the last change” in the palette takes that back"));
        }
        undo.undo()
    }
);

//! `rolecall index`.

use std::ops::ControlFlow;

use rolecall_library::agents::rows::Agents;
use rolecall_library::features::search::{ModelState, SearchModel, SemanticSearch};
use rolecall_library::sources::discovery::Sources;
use serde::Serialize;

use super::model;
use crate::context::{Context, Outcome};
use crate::output::progress::Bar;

#[derive(Serialize)]
struct Indexed {
    definitions: usize,
    invalid: usize,
    /// Descriptions and openings, by this run: a text is never embedded twice.
    embedded: usize,
    model: ModelState,
}

pub fn run(context: &Context) -> Outcome {
    let project = context.project()?;
    Sources::new(&project).find_packages();
    let rows = Agents::new(&project).rows()?;
    let model = SearchModel::new(project.library()).status().state;
    let mut embedded = 0;
    if model == ModelState::Installed {
        let bar = Bar::of_items("Embedding");
        embedded = SemanticSearch::new(&project).embed(&|progress| {
            bar.show(progress.done, progress.total);
            ControlFlow::Continue(())
        })?;
    }
    let invalid = rows.iter().filter(|row| !row.valid).count();
    context.answer(
        &Indexed {
            definitions: rows.len(),
            invalid,
            embedded,
            model,
        },
        |page| {
            page.line(format!("Indexed {} agents.", rows.len()));
            if invalid > 0 {
                page.note(format!(
                    "{invalid} invalid: `rolecall agents list --all is:invalid` shows why."
                ));
            }
            match model {
                ModelState::Installed => page.line(format!(
                    "Search by meaning is ready ({embedded} texts newly embedded)."
                )),
                ModelState::Missing | ModelState::Damaged => page.note(model::advice(model)),
            }
        },
    )
}

//! A preview with its instructions parsed.

use rolecall_library::features::preview::Preview;
use serde::Serialize;
use ts_rs::TS;

use super::markdown::{self, Node};
use crate::listed::ListedRow;

/// Drawing longer instructions would make the window pause.
const MAX_RENDERED_BYTES: usize = 64 * 1024;

#[derive(Serialize, TS)]
pub struct RenderedPreview {
    #[serde(flatten)]
    preview: Preview,
    row: ListedRow,
    /// The instructions, or null when they are too long to draw.
    rendered: Option<Vec<Node>>,
}

impl From<Preview> for RenderedPreview {
    fn from(preview: Preview) -> Self {
        let body = &preview.body;
        let rendered = (body.len() <= MAX_RENDERED_BYTES).then(|| markdown::parse(body));
        let row = preview.row.clone().into();
        Self {
            preview,
            row,
            rendered,
        }
    }
}

//! A preview with its instructions parsed.

use rolecall_library::features::browse::{Line, Lines, Loading};
use rolecall_library::features::preview::Preview;
use serde::Serialize;
use ts_rs::TS;

use super::markdown::{self, Node};

/// Drawing longer instructions would make the window pause.
const MAX_RENDERED_BYTES: usize = 64 * 1024;

#[derive(Serialize, TS)]
pub struct RenderedPreview {
    #[serde(flatten)]
    preview: Preview,
    row: Line,
    loadings: Vec<Loading>,
    /// The instructions, or null when they are too long to draw.
    rendered: Option<Vec<Node>>,
}

impl RenderedPreview {
    pub fn new(preview: Preview, lines: &Lines) -> Self {
        let body = &preview.body;
        let rendered = (body.len() <= MAX_RENDERED_BYTES).then(|| markdown::parse(body));
        Self {
            row: lines.line(&preview.row),
            loadings: lines.loadings(&preview.row),
            preview,
            rendered,
        }
    }
}

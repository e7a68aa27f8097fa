//! A transcript with its Markdown parsed, so that the window draws it in one frame.

use rolecall_sessions::records::{Event, Transcript, TranscriptEntry};
use serde::Serialize;
use ts_rs::TS;

use super::markdown::{self, Node};

/// A draft is parsed and sent again each time that it grows, so a long one shows only its end.
const MAX_DRAFT_BYTES: usize = 64 * 1024;

#[derive(Serialize, TS)]
pub struct RenderedTranscript {
    entries: Vec<RenderedEntry>,
    /// The text now streaming, which is not an entry yet.
    draft: Option<Vec<Node>>,
}

#[derive(Serialize, TS)]
struct RenderedEntry {
    #[serde(flatten)]
    entry: TranscriptEntry,
    /// Empty unless the event is something that an agent said or thought.
    rendered: Vec<Node>,
}

impl From<Transcript> for RenderedTranscript {
    fn from(Transcript { entries, draft }: Transcript) -> Self {
        let render = |entry: TranscriptEntry| {
            let rendered = match &entry.event {
                Event::Text { text } | Event::Thinking { text } | Event::Report { text, .. } => {
                    markdown::parse(text)
                }
                _ => Vec::new(),
            };
            RenderedEntry { entry, rendered }
        };
        Self {
            entries: entries.into_iter().map(render).collect(),
            draft: draft.as_deref().map(render_draft),
        }
    }
}

fn render_draft(draft: &str) -> Vec<Node> {
    if draft.len() <= MAX_DRAFT_BYTES {
        return markdown::parse(draft);
    }
    let end = &draft[draft.floor_char_boundary(draft.len() - MAX_DRAFT_BYTES)..];
    markdown::parse(&format!(
        "*The start of this reply shows once it is complete.*\n\n…{end}"
    ))
}

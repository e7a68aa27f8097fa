//! A transcript with its Markdown parsed, so that the window draws it in one frame.

use rolecall_library::sessions::{Event, Transcript, TranscriptEntry};
use serde::Serialize;
use ts_rs::TS;

use super::markdown::{self, Node};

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
            draft: draft.as_deref().map(markdown::parse),
        }
    }
}

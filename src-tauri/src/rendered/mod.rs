//! What the window draws as Markdown, parsed here so that the page never handles markup.

pub(crate) mod markdown;
mod preview;
mod transcript;

pub(crate) use preview::RenderedPreview;
pub(crate) use transcript::RenderedTranscript;

//! A turn as it happens: the agent's text on standard output, and all else on standard error.

use std::io::Write;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use rolecall_runner::session::Update;
use rolecall_sessions::records::{Event, short_id};

use super::render;
use crate::output::{Line, Page, style, without_controls};

/// Prints one session's turn. The first session that it hears from is that one, and the others are Workers.
#[derive(Default)]
pub struct TurnPrinter {
    queen: OnceLock<String>,
    /// Text has been printed whose line is not ended yet.
    streaming: AtomicBool,
}

impl TurnPrinter {
    /// Write errors are ignored: a closed pipe is no reason to stop an agent halfway through an edit.
    pub fn show(&self, session: &str, update: Update) {
        let is_queen = self.queen.get_or_init(|| session.to_owned()) == session;
        match update {
            Update::Delta(text) if is_queen => self.stream(text),
            Update::Event(Event::Text { text }) if is_queen => {
                if !self.streaming.load(Ordering::Relaxed) {
                    self.stream(text);
                }
                self.end_line();
            }
            Update::Event(Event::Ended(_)) if is_queen => self.end_line(),
            // Workers mostly repeat their Queen's notices, and keep them in their own transcripts.
            Update::Event(Event::Notice { .. }) if !is_queen => {}
            Update::Delta(_) => {}
            Update::Event(
                Event::Prompt { .. }
                | Event::Text { .. }
                | Event::Thinking { .. }
                | Event::Usage(_),
            ) => {}
            Update::Event(event) => {
                let worker = if is_queen {
                    String::new()
                } else {
                    format!("  {} ", short_id(session))
                };
                let mut page = Page::default();
                render::event(&mut page, Line::styled(style::MUTED, worker), event);
                self.end_line();
                page.print_to_stderr();
            }
            Update::Approval(_) => self.end_line(),
        }
    }

    fn stream(&self, text: &str) {
        self.streaming.store(true, Ordering::Relaxed);
        let mut out = std::io::stdout();
        write!(out, "{}", without_controls(text))
            .and_then(|()| out.flush())
            .ok();
    }

    fn end_line(&self) {
        if self.streaming.swap(false, Ordering::Relaxed) {
            writeln!(std::io::stdout()).ok();
        }
    }
}

//! Stores what happens in a turn as it happens, and shows it to the observer as it was stored: without secrets.

use rolecall_library::Result;
use rolecall_library::sources::secrets::StreamFilter;
use rolecall_sessions::records::{
    ActiveTurn, Approval, ApprovalRequest, Ending, Event, Session, Usage,
};

use super::{Observer, Update};

pub struct Recorder {
    pub active: ActiveTurn,
    observer: Option<Observer>,
    filter: StreamFilter,
    /// The part of the streaming text that has been shown and not yet stored.
    unsaved: String,
    /// The last text, with its secrets.
    pub last_text: Option<String>,
}

impl Recorder {
    pub fn new(active: ActiveTurn, observer: Option<Observer>) -> Self {
        Self {
            active,
            observer,
            filter: StreamFilter::default(),
            unsaved: String::new(),
            last_text: None,
        }
    }

    /// Shows an event that is stored already.
    pub fn show(&self, mut event: Event) {
        event.hide_secrets(self.active.secrets());
        self.notify(Update::Event(&event));
    }

    pub fn record(&mut self, event: Event) -> Result<()> {
        match &event {
            Event::Usage(usage) if *usage == Usage::default() => return Ok(()),
            Event::Text { text } => {
                self.last_text = Some(text.clone());
                self.end_stream();
                self.unsaved.clear();
            }
            _ => {}
        }
        let stored = self.active.record(event)?;
        self.notify(Update::Event(&stored));
        Ok(())
    }

    pub fn stream(&mut self, delta: &str) {
        let shown = self.filter.push(self.active.secrets(), delta);
        self.extend_draft(&shown);
    }

    /// Called a few times a second, which spares the database a write for each token.
    pub fn save_draft(&mut self) -> Result<()> {
        if !self.unsaved.is_empty() {
            self.active.extend_draft(&self.unsaved)?;
            self.unsaved.clear();
        }
        Ok(())
    }

    pub fn request_approval(&self, request: &ApprovalRequest) -> Result<Approval> {
        let approval = self.active.request_approval(request)?;
        self.notify(Update::Approval(&approval));
        Ok(approval)
    }

    pub fn finish(mut self, ending: Ending) -> Result<Session> {
        self.end_stream();
        self.save_draft()?;
        let mut ended = Event::Ended(ending.clone());
        ended.hide_secrets(self.active.secrets());
        let session = self.active.finish(ending)?;
        if let Some(observer) = &self.observer {
            observer(&session.id, Update::Event(&ended));
        }
        Ok(session)
    }

    fn end_stream(&mut self) {
        let rest = self.filter.finish(self.active.secrets());
        self.extend_draft(&rest);
    }

    fn extend_draft(&mut self, piece: &str) {
        if !piece.is_empty() {
            self.unsaved.push_str(piece);
            self.notify(Update::Delta(piece));
        }
    }

    fn notify(&self, update: Update) {
        if let Some(observer) = &self.observer {
            observer(self.active.session_id(), update);
        }
    }
}

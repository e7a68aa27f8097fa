//! Stores what happens in a turn as it happens, and tells the observer.

use rolecall_library::Result;
use rolecall_library::sessions::{ActiveTurn, Approval, Ending, Event, Session, Usage};

use super::{Observer, Update};
use crate::runtime::Question;

pub struct Recorder {
    pub active: ActiveTurn,
    observer: Option<Observer>,
    /// The text now streaming, and how much of it is stored.
    draft: String,
    stored: usize,
}

impl Recorder {
    pub fn new(active: ActiveTurn, observer: Option<Observer>) -> Self {
        Self {
            active,
            observer,
            draft: String::new(),
            stored: 0,
        }
    }

    pub fn record(&mut self, event: Event) -> Result<()> {
        match &event {
            Event::Usage(usage) if *usage == Usage::default() => return Ok(()),
            Event::Text { .. } => (self.draft, self.stored) = (String::new(), 0),
            _ => {}
        }
        self.active.record(&event)?;
        self.tell(Update::Event(&event));
        Ok(())
    }

    pub fn stream(&mut self, delta: &str) {
        self.draft.push_str(delta);
        self.tell(Update::Delta(delta));
    }

    /// Called a few times a second, which spares the database a write for each token.
    pub fn save_draft(&mut self) -> Result<()> {
        if self.stored < self.draft.len() {
            self.active.save_draft(&self.draft)?;
            self.stored = self.draft.len();
        }
        Ok(())
    }

    pub fn request_approval(&self, question: &Question) -> Result<Approval> {
        let approval = self
            .active
            .request_approval(&question.tool, &question.input)?;
        self.tell(Update::Approval(&approval));
        Ok(approval)
    }

    pub fn finish(mut self, ending: Ending) -> Result<Session> {
        self.save_draft()?;
        let session = self.active.finish(&ending)?;
        if let Some(observer) = &self.observer {
            observer(&session.id, Update::Event(&Event::Ended(ending)));
        }
        Ok(session)
    }

    pub fn tell(&self, update: Update) {
        if let Some(observer) = &self.observer {
            observer(self.active.session_id(), update);
        }
    }
}

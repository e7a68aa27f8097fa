//! What has been learnt from one record so far. It holds names, IDs, times and numbers, and never any text.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use super::Time;

/// A tool writes a reply again as it grows, and only until the next few have begun.
const REPLIES_REMEMBERED: usize = 4;

/// What one record knows of a call. Records that give the same ID complete each other.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Call {
    pub id: String,
    pub agent: Option<String>,
    /// When it was last active, in milliseconds.
    pub at: Option<i64>,
    pub model: Option<String>,
    /// All that it read and wrote so far, cached tokens included.
    pub tokens: u64,
}

/// Stored between reads, so that the next one can go on where this one stopped.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Transcript {
    /// The session's working folder.
    pub folder: Option<String>,
    pub started_at: Option<i64>,
    /// The call that this record is the transcript of.
    pub own_call: Option<Call>,
    /// The agents that were asked for and have not answered, by the ID of the request.
    pub requested: BTreeMap<String, String>,
    /// Whether the lines to come only repeat the calls that other records hold.
    pub is_rest_redundant: bool,
    /// The ID and tokens of the latest replies.
    replies: VecDeque<(String, u64)>,
    /// The usage of the last line that had one, as it was written. It spares parsing a line that repeats it.
    #[serde(skip)]
    pub latest_usage: String,
    /// What the own call's agent is taken to be called, unless another record names it.
    #[serde(skip)]
    pub likely_agent: Option<String>,
    /// The calls that the session made, since the last read.
    #[serde(skip)]
    pub calls: Vec<Call>,
    /// The IDs of earlier calls that were refused after all, or are now known by another ID.
    #[serde(skip)]
    pub withdrawn: Vec<String>,
}

impl Call {
    pub fn with_id(id: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            ..Self::default()
        }
    }
}

impl Transcript {
    /// Whether it is known where and when the session began.
    pub fn has_start(&self) -> bool {
        self.folder.is_some() && self.started_at.is_some()
    }

    /// Notes where and when a line was written.
    pub fn note(&mut self, folder: Option<&str>, time: Option<Time>) {
        if self.folder.is_none() {
            self.folder = folder.map(Into::into);
        }
        let time = time.map(|time| time.0);
        self.started_at = self.started_at.or(time);
        if let Some(call) = &mut self.own_call {
            call.at = call.at.max(time);
        }
    }

    /// The ID of the reply that was begun last.
    pub fn latest_reply(&self) -> Option<&str> {
        self.replies.front().map(|(id, _)| id.as_str())
    }

    /// Adds a reply to the transcript's own call. One that was seen before counts once.
    pub fn add_reply(&mut self, id: &str, model: Option<&str>, tokens: u64) {
        let Some(call) = &mut self.own_call else {
            return;
        };
        if call.model.is_none() {
            call.model = model.map(Into::into);
        }
        match self.replies.iter_mut().find(|(seen, _)| seen == id) {
            Some((_, counted)) => {
                call.tokens = call.tokens.saturating_add(tokens.saturating_sub(*counted));
                *counted = tokens.max(*counted);
            }
            None => {
                call.tokens = call.tokens.saturating_add(tokens);
                self.replies.truncate(REPLIES_REMEMBERED - 1);
                self.replies.push_front((id.to_owned(), tokens));
            }
        }
    }
}

//! Follows the model's replies in one turn: their text, their usage and how they stopped.

use std::mem;

use rolecall_sessions::records::{Event, Usage};

use super::messages::{BlockDelta, ClosingUsage, OpeningUsage, Outcome, StopReason, StreamEvent};
use crate::runtime::{CUT_OFF, Signal};

#[derive(Default)]
pub struct Replies {
    /// The counts that opened the reply now streaming.
    opening_usage: OpeningUsage,
    /// Text that is not an event yet. Claude Code has the model continue a reply that was cut off, and the
    /// pieces make one text.
    text: String,
    is_cut_off: bool,
    /// Whether the reply now streaming calls a tool.
    has_call: bool,
    /// A call that was cut off cannot be continued. It is lost unless the model calls again.
    has_lost_call: bool,
    /// Claude Code carries on after a refusal, but the refused part of the work stays undone.
    was_refused: bool,
}

impl Replies {
    pub fn add_text(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub fn take_text(&mut self) -> Option<Signal> {
        Signal::text(mem::take(&mut self.text))
    }

    pub fn read_stream(&mut self, event: StreamEvent) -> Vec<Signal> {
        match event {
            StreamEvent::MessageStart { message } => {
                self.opening_usage = message.usage;
                // Otherwise any text is left from a reply that broke off and is now sent again.
                let is_continuation = mem::take(&mut self.is_cut_off);
                Vec::from_iter((!is_continuation).then(|| self.take_text()).flatten())
            }
            StreamEvent::ContentBlockDelta {
                delta: BlockDelta::TextDelta { text },
            } => vec![Signal::Delta(text)],
            StreamEvent::ContentBlockDelta {
                delta: BlockDelta::InputJsonDelta {},
            } => {
                self.has_call = true;
                Vec::new()
            }
            StreamEvent::MessageDelta { delta, usage } => self.end_reply(delta.stop_reason, &usage),
            StreamEvent::ContentBlockDelta { .. } | StreamEvent::Other => Vec::new(),
        }
    }

    pub fn end_turn(&mut self, outcome: Outcome) -> Vec<Signal> {
        let mut signals = Vec::from_iter(self.take_text());
        // Cost is known only here. `total_cost_usd` would count earlier launches again.
        let models = outcome.model_usage_since_last_result.values();
        signals.push(Signal::Event(Event::Usage(Usage {
            cost_usd: models.map(|usage| usage.cost_usd).sum(),
            ..Usage::default()
        })));
        if outcome.subtype == "error_max_turns" {
            signals.push(Signal::OutOfIterations);
        }

        let turn = mem::take(self);
        let result = if turn.is_cut_off || turn.has_lost_call {
            Err(CUT_OFF.to_owned())
        } else if outcome.is_error {
            let reasons: Vec<_> = outcome.errors.into_iter().chain(outcome.result).collect();
            Err(reasons.join("\n"))
        } else if turn.was_refused {
            Err("the provider refused a reply, and withheld the rest of it".to_owned())
        } else {
            Ok(())
        };
        signals.push(Signal::Settled(result));
        signals
    }

    fn end_reply(&mut self, reason: Option<StopReason>, closing: &ClosingUsage) -> Vec<Signal> {
        self.is_cut_off = reason == Some(StopReason::MaxTokens);
        if mem::take(&mut self.has_call) {
            self.has_lost_call = self.is_cut_off;
        }
        self.was_refused |= reason == Some(StopReason::Refusal);

        let opening = &self.opening_usage;
        let larger = |first: Option<u64>, second: Option<u64>| first.max(second).unwrap_or(0);
        let usage = Usage {
            input_tokens: larger(Some(opening.input_tokens), closing.input_tokens),
            output_tokens: closing.output_tokens,
            cache_read_tokens: larger(
                opening.cache_read_input_tokens,
                closing.cache_read_input_tokens,
            ),
            cache_write_tokens: larger(
                opening.cache_creation_input_tokens,
                closing.cache_creation_input_tokens,
            ),
            cost_usd: 0.0,
        };
        let mut signals = Vec::new();
        if !self.is_cut_off {
            signals.extend(self.take_text());
        }
        signals.extend([Signal::Event(Event::Usage(usage)), Signal::Iteration]);
        signals
    }
}

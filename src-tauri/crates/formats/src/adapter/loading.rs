//! Which agents a tool offers its model, and in what words.

use crate::foreign::ParsedAgent;
use crate::foreign::vocabulary::Meaning;

/// The part of an [`Adapter`](super::Adapter) that says what the tool loads.
pub trait Loading {
    /// The text that offering `agent` adds to every request. `None` if the model is not told of it.
    fn listing(&self, agent: &ParsedAgent<'_>) -> Option<String> {
        let description = agent.text(Meaning::Description).unwrap_or_default();
        Some(list_item(&agent.name, description))
    }
}

/// An agent's line in a plain list.
pub fn list_item(name: &str, description: &str) -> String {
    format!("- {name}: {description}\n")
}

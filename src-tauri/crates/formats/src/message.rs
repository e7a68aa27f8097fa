//! A text for people that may mention options. A terminal shows each as its flag, and the window as its control.

use std::cell::Cell;
use std::fmt;
use std::ops::{Deref, Range};

use serde::{Deserialize, Serialize, Serializer};
use ts_rs::TS;

crate::keywords! {
    /// An option of a request, by the name of its flag.
    pub enum RequestOption {
        AcceptRisks = "accept-risks",
        All = "all",
        AllowWider = "allow-wider",
        ExpectedDigest = "expected-digest",
        From = "from",
        KeepMine = "keep-mine",
        Merge = "merge",
        ModelMap = "model-map",
        Name = "name",
        Prune = "prune",
        RenameClashes = "rename-clashes",
        Replace = "replace",
        SourceName = "source-name",
        TakeBack = "take-back",
        To = "to",
        Tools = "tools",
    }
}

/// Joins texts, options and other messages into a [`Message`]: `message![why, ": use ", RequestOption::Replace]`.
#[macro_export]
macro_rules! message {
    ($($piece:expr),+ $(,)?) => {
        $crate::message::Message::default()$(.then($piece))+
    };
}

/// It reads, prints and serializes as its text with flags, except within [`with_typed_options`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Deserialize, TS)]
#[serde(from = "Encoded")]
#[ts(as = "Encoded")]
pub struct Message {
    text: String,
    /// The stretches of the text that the window words differently, and what it shows for each.
    in_window: Vec<(Range<usize>, Part)>,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(untagged)]
enum Encoded {
    Text(String),
    Parts(Vec<Part>),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(untagged)]
#[ts(rename = "MessagePart")]
enum Part {
    Text(String),
    Option { option: RequestOption },
}

thread_local! {
    // Serde hands no context down to a nested value, so the choice of form travels beside it.
    static KEEPS_OPTIONS: Cell<bool> = const { Cell::new(false) };
}

/// Runs `serialize` so that each message with options becomes a list of texts and `{option}` objects.
pub fn with_typed_options<T>(serialize: impl FnOnce() -> T) -> T {
    let before = KEEPS_OPTIONS.replace(true);
    let serialized = serialize();
    KEEPS_OPTIONS.set(before);
    serialized
}

impl Message {
    /// Advice that names a command in a terminal, and a control in the window.
    pub fn either(in_terminal: impl Into<String>, in_window: &str) -> Self {
        let text = in_terminal.into();
        let in_window = vec![(0..text.len(), Part::Text(in_window.to_owned()))];
        Self { text, in_window }
    }

    pub fn then(mut self, piece: impl Into<Self>) -> Self {
        let (piece, offset) = (piece.into(), self.text.len());
        self.text.push_str(&piece.text);
        for (span, part) in piece.in_window {
            let moved = span.start + offset..span.end + offset;
            self.in_window.push((moved, part));
        }
        self
    }

    pub fn join(messages: &[Self], separator: &str) -> Self {
        let joined = messages
            .iter()
            .cloned()
            .reduce(|all, next| all.then(separator).then(next));
        joined.unwrap_or_default()
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    fn parts(&self) -> Vec<Part> {
        let mut parts = Vec::new();
        let mut end = 0;
        for (span, part) in &self.in_window {
            parts.push(Part::Text(self.text[end..span.start].to_owned()));
            parts.push(part.clone());
            end = span.end;
        }
        parts.push(Part::Text(self.text[end..].to_owned()));
        parts
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if KEEPS_OPTIONS.get() && !self.in_window.is_empty() {
            self.parts().serialize(serializer)
        } else {
            serializer.serialize_str(&self.text)
        }
    }
}

impl From<Encoded> for Message {
    fn from(encoded: Encoded) -> Self {
        let append = |message: Self, part| match part {
            Part::Text(text) => message.then(text),
            Part::Option { option } => message.then(option),
        };
        match encoded {
            Encoded::Text(text) => text.into(),
            Encoded::Parts(parts) => parts.into_iter().fold(Self::default(), append),
        }
    }
}

impl From<RequestOption> for Message {
    fn from(option: RequestOption) -> Self {
        let text = format!("--{option}");
        let in_window = vec![(0..text.len(), Part::Option { option })];
        Self { text, in_window }
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        let in_window = Vec::new();
        Self { text, in_window }
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&String> for Message {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

impl From<&Message> for Message {
    fn from(message: &Message) -> Self {
        message.clone()
    }
}

impl Deref for Message {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl AsRef<str> for Message {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl PartialEq<&str> for Message {
    fn eq(&self, text: &&str) -> bool {
        self.text == *text
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_an_option_that_was_given_as_one_is_typed() {
        let inner = message![RequestOption::Replace, " overwrites it"];
        let message = message!["é--name.md exists: ", inner];
        assert_eq!(json!(message), "é--name.md exists: --replace overwrites it");

        let typed = with_typed_options(|| json!(message));
        assert_eq!(
            typed,
            json!(["é--name.md exists: ", {"option": "replace"}, " overwrites it"])
        );
        assert_eq!(serde_json::from_value::<Message>(typed).unwrap(), message);
    }
}

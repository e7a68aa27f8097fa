//! Hides the keys that a launch was given wherever its runtime repeats them, as a command that prints the
//! environment or a provider's refusal may.

use std::cmp::Reverse;

use rolecall_library::sessions::Event;
use serde_json::{Value, json};

/// How the name of a variable or a header ends when its value is a secret.
const SECRET_NAMES: [&str; 8] = [
    "KEY",
    "TOKEN",
    "SECRET",
    "PASSWORD",
    "AUTHORIZATION",
    "HEADERS",
    "_PAT",
    "TOKEN_BEDROCK",
];
/// A shorter value, such as the password `postgres`, is also a word that must stay readable.
const SHORTEST_SECRET: usize = 12;

pub struct Secrets {
    /// Each value with what stands for it. The longest is first, since one may hold another.
    known: Vec<(String, String)>,
    /// The end of the text now streaming, while it could be the start of a secret.
    held: String,
}

impl Secrets {
    /// Takes names with their values.
    pub fn among(variables: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut known: Vec<_> = (variables.into_iter())
            .filter(|(name, _)| {
                SECRET_NAMES
                    .iter()
                    .any(|end| name.to_uppercase().ends_with(end))
            })
            .map(|(name, value)| {
                (
                    value.trim().trim_start_matches("Bearer ").to_owned(),
                    format!("[hidden: {name}]"),
                )
            })
            .filter(|(value, _)| value.len() >= SHORTEST_SECRET)
            .collect();
        known.sort_by_key(|(value, _)| Reverse(value.len()));
        Self {
            known,
            held: String::new(),
        }
    }

    pub fn hide(&self, text: &mut String) {
        for (value, stand_in) in &self.known {
            if text.contains(value) {
                *text = text.replace(value, stand_in);
            }
        }
    }

    pub fn hide_in_json(&self, value: &mut Value) {
        match value {
            Value::String(text) => self.hide(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_in_json(item)),
            Value::Object(fields) => fields
                .values_mut()
                .for_each(|field| self.hide_in_json(field)),
            _ => {}
        }
    }

    pub fn hide_in_event(&self, event: &mut Event) {
        let mut fields = json!(event);
        self.hide_in_json(&mut fields);
        if let Ok(hidden) = serde_json::from_value(fields) {
            *event = hidden;
        }
    }

    /// Replaces the next piece of a streaming text with as much of the text as can be shown now.
    pub fn hide_in_stream(&mut self, piece: &mut String) {
        piece.insert_str(0, &self.held);
        self.hide(piece);
        let begins_secret = |&at: &usize| {
            self.known
                .iter()
                .any(|(value, _)| value.starts_with(&piece[at..]))
        };
        let shown = piece
            .char_indices()
            .map(|(at, _)| at)
            .find(begins_secret)
            .unwrap_or(piece.len());
        self.held = piece.split_off(shown);
    }

    /// What was held back of a text that has now ended.
    pub fn end_stream(&mut self) -> Option<String> {
        Some(std::mem::take(&mut self.held)).filter(|rest| !rest.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_hidden_however_the_stream_splits_it() {
        let variables = [
            ("Authorization", "Bearer sk-0123456789ab"),
            ("DB_PASSWORD", "postgres"),
            ("EDITOR", "a-long-editor"),
        ];
        let text = "é sk-0123456789ab, postgres, a-long-editor, sk-01";
        for (split, _) in text.char_indices() {
            let mut secrets =
                Secrets::among(variables.map(|(name, value)| (name.into(), value.into())));
            let mut pieces = [text[..split].to_owned(), text[split..].to_owned()];
            pieces
                .iter_mut()
                .for_each(|piece| secrets.hide_in_stream(piece));
            let shown = pieces.concat() + &secrets.end_stream().unwrap();
            assert_eq!(
                shown,
                "é [hidden: Authorization], postgres, a-long-editor, sk-01"
            );
        }
    }
}

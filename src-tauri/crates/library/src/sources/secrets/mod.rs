//! Hides keys and passwords in what Rolecall stores and shows.
//!
//! Only records pass through here. The gate, the tools and the model work with the original text.

mod recognize;
mod sources;
mod stream;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use memchr::memmem;
use rolecall_formats::{risk, secret};
use serde_json::Value;
pub use stream::StreamFilter;

use crate::Project;

/// The secrets that a session in one project can come across.
#[derive(Default)]
pub struct Secrets {
    /// Each value, with the name that is shown in its place.
    names_by_value: BTreeMap<String, String>,
}

/// Where a secret lies in a text.
struct Match<'a> {
    range: Range<usize>,
    name: &'a str,
}

impl Secrets {
    /// Those in the environment, the MCP servers' configuration, the runtimes' logins and the project's `.env`.
    pub fn of(project: &Project) -> Self {
        Self::among(sources::named_values(project))
    }

    /// `text` with `[hidden: NAME]` in place of each known secret, and of the password in any URL.
    pub fn hide(&self, text: &str) -> String {
        replace(text, self.find(text))
    }

    pub fn hide_in_json(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.hide(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_in_json(item)),
            Value::Object(fields) => {
                for (key, mut field) in std::mem::take(fields) {
                    self.hide_in_json(&mut field);
                    fields.insert(self.hide(&key), field);
                }
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }

    fn among(named_values: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut names_by_value = BTreeMap::new();
        for (name, value) in named_values {
            for secret in recognize::secrets_in(&name, &value) {
                names_by_value.entry(secret).or_insert_with(|| name.clone());
            }
        }
        Self { names_by_value }
    }

    fn find(&self, text: &str) -> Vec<Match<'_>> {
        let mut matches = Vec::new();
        for (value, name) in &self.names_by_value {
            matches.extend(
                memmem::find_iter(text.as_bytes(), value).map(|start| Match {
                    range: start..start + value.len(),
                    name,
                }),
            );
        }
        matches.extend(url_passwords(text));
        merge(matches)
    }
}

/// A configuration's text without the values of its secret settings, such as `"apiKey": "…"`. It need not parse.
pub fn hide_in_configuration(text: &str) -> String {
    let settings = recognize::secret_settings(text).map(|(name, range)| Match { range, name });
    let keys = risk::secrets::in_text(text).into_iter().map(|range| Match {
        range,
        name: "secret",
    });
    replace(
        text,
        merge(settings.chain(url_passwords(text)).chain(keys).collect()),
    )
}

fn url_passwords<'a>(text: &str) -> impl Iterator<Item = Match<'a>> {
    secret::url_passwords(text).map(|range| Match {
        range,
        name: "password",
    })
}

/// Puts matches in order and joins those that overlap, since one secret may hold another.
fn merge(mut matches: Vec<Match<'_>>) -> Vec<Match<'_>> {
    matches.sort_by_key(|found| (found.range.start, Reverse(found.range.end)));
    matches.dedup_by(|next, kept| {
        let overlaps = next.range.start < kept.range.end;
        if overlaps {
            kept.range.end = kept.range.end.max(next.range.end);
        }
        overlaps
    });
    matches
}

/// `matches` must be in order, and must not overlap.
fn replace(text: &str, matches: Vec<Match>) -> String {
    let (mut hidden, mut copied) = (String::with_capacity(text.len()), 0);
    for Match { range, name } in matches {
        hidden.push_str(&text[copied..range.start]);
        hidden.push_str(&format!("[hidden: {name}]"));
        copied = range.end;
    }
    hidden + &text[copied..]
}

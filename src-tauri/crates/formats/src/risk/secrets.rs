//! Finds real secrets in an agent's file. Instructions are full of examples, so the bar is high.

use std::ops::Range;

use serde_json::Value;

use crate::secret::{is_distinctive, is_reference, is_secret_name, url_passwords, without_scheme};

/// How the keys of well-known services begin, with the fewest characters that follow.
const KEY_PREFIXES: &[(&str, usize)] = &[
    ("AIza", 30),
    ("AKIA", 16),
    ("ASIA", 16),
    ("gho_", 20),
    ("ghp_", 20),
    ("ghr_", 20),
    ("ghs_", 20),
    ("ghu_", 20),
    ("github_pat_", 20),
    ("glpat-", 20),
    ("hf_", 30),
    ("npm_", 30),
    ("rk_live_", 16),
    ("sk-", 20),
    ("sk_live_", 16),
    ("xoxa-", 15),
    ("xoxb-", 15),
    ("xoxp-", 15),
];
/// No key is shorter, and few words are as long.
const SHORTEST_KEY: usize = 20;
/// A value with one of these in it stands for a secret.
const PLACEHOLDER_MARKS: &[&str] = &[
    "changeme",
    "dummy",
    "example",
    "placeholder",
    "redacted",
    "replace",
    "xxxx",
    "your",
    "...",
    "…",
    "***",
    "<",
    "{",
    "$(",
];

/// Where `text` holds a key of a well-known shape, a random value under a secret's name, a password in a
/// URL, or a private key.
pub fn in_text(text: &str) -> Vec<Range<usize>> {
    let is_secret = |word: &Range<usize>| {
        let value = &text[word.clone()];
        (is_known_key(value) || (looks_random(value) && is_given_a_secret_name(text, word.start)))
            && !is_placeholder(value)
    };
    let is_real = |password: &Range<usize>| {
        let password = &text[password.clone()];
        let says_what_it_is = ["pass", "secret", "token"]
            .iter()
            .any(|it| password.to_lowercase().contains(it));
        is_literal(password) && password.contains(|c: char| c.is_ascii_digit()) && !says_what_it_is
    };
    let mut found: Vec<_> = long_words(text).filter(is_secret).collect();
    found.extend(url_passwords(text).filter(is_real));
    found.extend(private_keys(text));
    found.sort_by_key(|secret| secret.start);
    found
}

pub fn holds_secret(text: &str) -> bool {
    !in_text(text).is_empty()
}

/// The texts at any depth of a setting whose names say that they are secrets.
pub(super) fn in_setting<'a>(name: &str, value: &'a Value) -> Vec<&'a str> {
    match value {
        Value::Object(map) => map
            .iter()
            .flat_map(|(name, value)| in_setting(name, value))
            .collect(),
        Value::Array(items) => items.iter().flat_map(|item| in_setting("", item)).collect(),
        Value::String(text) => {
            let text = without_scheme(text.trim());
            // Some tools take the name of a variable here.
            let is_a_name = text.chars().all(|c| c.is_ascii_uppercase() || c == '_');
            let is_secret = !text.contains(' ') && !text.starts_with(['/', '~', '.']) && !is_a_name;
            Vec::from_iter((is_secret && is_literal(text) && is_secret_name(name)).then_some(text))
        }
        _ => Vec::new(),
    }
}

fn is_literal(value: &str) -> bool {
    is_distinctive(value) && !is_reference(value) && !is_placeholder(value)
}

fn is_placeholder(value: &str) -> bool {
    let value = value.to_lowercase();
    PLACEHOLDER_MARKS.iter().any(|mark| value.contains(mark))
}

fn is_known_key(word: &str) -> bool {
    let is_words =
        |rest: &str| rest.contains(['-', '_']) && !rest.contains(|c: char| c.is_ascii_digit());
    KEY_PREFIXES.iter().any(|&(prefix, length)| {
        word.strip_prefix(prefix)
            .is_some_and(|rest| rest.len() >= length && !is_words(rest))
    })
}

/// Names change between letters and digits once or twice, and keys all the time.
fn looks_random(word: &str) -> bool {
    const FEWEST_CHANGES: usize = 6;

    let pairs = word.as_bytes().windows(2);
    let is_change = |pair: &&[u8]| {
        pair.iter().all(u8::is_ascii_alphanumeric)
            && pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
    };
    pairs.filter(is_change).count() >= FEWEST_CHANGES
}

/// Whether the value at `start` follows something like `API_KEY=` or `Authorization: Bearer`.
fn is_given_a_secret_name(text: &str, start: usize) -> bool {
    /// Bounds the look back, on a line that may be very long.
    const LONGEST_NAME: usize = 100;

    let before = &text[text.ceil_char_boundary(start.saturating_sub(LONGEST_NAME))..start];
    let before = before.trim_end_matches([' ', '"', '\'', '`']);
    let Some(name) = before.strip_suffix(['=', ':']) else {
        return before.ends_with("Bearer");
    };
    let name = name.trim_end_matches([' ', '"', '\'']);
    let mut words = name.rsplit(|c: char| !c.is_ascii() || !is_in_word(c as u8));
    words.next().is_some_and(is_secret_name)
}

/// Without a branch, so that many bytes can be tested at once.
fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() | (byte == b'_') | (byte == b'-')
}

/// The words of at least [`SHORTEST_KEY`] bytes. Few others fill a window, which the processor tests in one go.
fn long_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    const WINDOW: usize = 16;
    /// The longest step at which some window still lies within every long word.
    const STEP: usize = SHORTEST_KEY - WINDOW + 1;

    let bytes = text.as_bytes();
    let is_filled =
        |window: &[u8; WINDOW]| window.iter().fold(true, |all, &it| all & is_in_word(it));
    let mut at = 0;
    let words = std::iter::from_fn(move || {
        while !is_filled(bytes.get(at..)?.first_chunk()?) {
            at += STEP;
        }
        let start = at
            - bytes[..at]
                .iter()
                .rev()
                .take_while(|&&it| is_in_word(it))
                .count();
        at += bytes[at..].iter().take_while(|&&it| is_in_word(it)).count();
        Some(start..at)
    });
    words.filter(|word| word.len() >= SHORTEST_KEY)
}

/// The first line of data of each private key. Instructions that only name the heading have none.
fn private_keys(text: &str) -> impl Iterator<Item = Range<usize>> {
    const HEADING_END: &str = "PRIVATE KEY-----";
    const SHORTEST_LINE: usize = 40;

    memchr::memmem::find_iter(text.as_bytes(), HEADING_END).filter_map(|at| {
        let data = text[at + HEADING_END.len()..]
            .trim_start()
            .trim_start_matches("\\n");
        let length = data
            .bytes()
            .take_while(|it| it.is_ascii_alphanumeric() || b"+/=".contains(it))
            .count();
        let start = text.len() - data.len();
        (length >= SHORTEST_LINE).then_some(start..start + length)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_word_is_found_once_wherever_it_begins() {
        for start in 0..SHORTEST_KEY {
            for length in [SHORTEST_KEY - 1, SHORTEST_KEY, 3 * SHORTEST_KEY] {
                let text = " ".repeat(start) + &"a".repeat(length);
                let expected =
                    Vec::from_iter((length >= SHORTEST_KEY).then_some(start..text.len()));
                assert_eq!(Vec::from_iter(long_words(&text)), expected);
                assert_eq!(Vec::from_iter(long_words(&(text + " é"))), expected);
            }
        }
    }
}

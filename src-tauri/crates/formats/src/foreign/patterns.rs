//! Matches many tool names against many patterns, in time that is linear in both.

use std::collections::HashSet;

use super::names::wildcard;

/// Patterns with a wildcard are tried one by one, so only this many are kept. No real list comes near it.
const MAX_WILDCARDS: usize = 64;
/// Matching takes the product of both lengths, and no tool's name is longer.
const MAX_WILDCARD_LENGTH: usize = 256;

/// A set of names and wildcard patterns.
#[derive(Debug, Default)]
pub struct Patterns<'a> {
    literals: HashSet<&'a str>,
    wildcards: Vec<&'a str>,
    /// Some wildcards were over the limits, and were left out.
    is_incomplete: bool,
}

impl<'a> Patterns<'a> {
    pub fn insert(&mut self, pattern: &'a str) {
        if !has_wildcard(pattern) {
            self.literals.insert(pattern);
        } else if self.wildcards.len() == MAX_WILDCARDS || pattern.len() > MAX_WILDCARD_LENGTH {
            self.is_incomplete = true;
        } else if !self.wildcards.contains(&pattern) {
            self.wildcards.push(pattern);
        }
    }

    /// Whether a pattern is known to match `name`.
    pub fn matches(&self, name: &str) -> bool {
        self.literals.contains(name) || self.wildcards.iter().any(|it| wildcard(it, name))
    }

    /// Like [`matches`](Self::matches), but also true when a pattern that was left out might.
    pub fn may_match(&self, name: &str) -> bool {
        self.is_incomplete || self.matches(name)
    }
}

impl<'a> FromIterator<&'a str> for Patterns<'a> {
    fn from_iter<T: IntoIterator<Item = &'a str>>(patterns: T) -> Self {
        let mut set = Self::default();
        patterns.into_iter().for_each(|pattern| set.insert(pattern));
        set
    }
}

pub fn has_wildcard(pattern: &str) -> bool {
    pattern.contains(['*', '?'])
}

//! Corrects a word that matches nothing to the nearest one that the project uses.

use std::cmp::Reverse;

use rusqlite::{Connection, Result};

use super::collection::Collection;
use crate::sources::index::words;

/// The shortest word that may be corrected. A shorter one is one edit away from too many others.
const ONE_TYPO_FROM: usize = 4;
const TWO_TYPOS_FROM: usize = 8;
/// From this length a word is distinct enough to be recognised with a wrong start or half typed.
const DISTINCT_FROM: usize = 6;
/// Reading the whole vocabulary is slow, and in a longer query the other words carry the search.
const MAX_WORDS_FOR_WRONG_START: usize = 3;

pub fn correct(
    index: &Connection,
    collection: &Collection,
    words: &[String],
    position: usize,
) -> Result<Option<String>> {
    let word = words[position].as_str();
    let length = word.chars().count();
    if length < ONE_TYPO_FROM || !word.chars().all(char::is_alphabetic) {
        return Ok(None);
    }
    let typos = if length < TWO_TYPOS_FROM { 1 } else { 2 };
    let whole = |term: &str| distance(word, term, typos);
    let unfinished = |term: &str| distance(word, &term[..term.ceil_char_boundary(word.len())], 1);

    let same_start = words::vocabulary(index, &word[..word.ceil_char_boundary(1)])?;
    let mut found = nearest(index, collection, &same_start, whole)?;
    if found.is_none() && length >= DISTINCT_FROM && position + 1 == words.len() {
        found = nearest(index, collection, &same_start, unfinished)?;
    }
    if found.is_none() && length >= DISTINCT_FROM && words.len() <= MAX_WORDS_FOR_WRONG_START {
        found = nearest(index, collection, &words::vocabulary(index, "")?, |term| {
            distance(word, term, 1)
        })?;
    }
    Ok(found)
}

/// Of equally near terms, the one that the project uses most.
fn nearest(
    index: &Connection,
    collection: &Collection,
    vocabulary: &[String],
    distance_to: impl Fn(&str) -> Option<usize>,
) -> Result<Option<String>> {
    let mut candidates = Vec::new();
    for term in vocabulary {
        let Some(distance) = distance_to(term) else {
            continue;
        };
        let mut uses = 0_usize;
        words::scan(index, term, false, |_, occurrence| {
            uses += usize::from(collection.weight_of(occurrence).is_some())
        })?;
        candidates.extend((uses > 0).then_some((distance, Reverse(uses), term)));
    }
    Ok(candidates.into_iter().min().map(|(.., term)| term.clone()))
}

/// The edit distance between the two, if it is at most `most`.
fn distance(word: &str, term: &str, most: usize) -> Option<usize> {
    let is_near_in_length = word.chars().count().abs_diff(term.chars().count()) <= most;
    is_near_in_length
        .then(|| strsim::osa_distance(word, term))
        .filter(|&distance| distance <= most)
}

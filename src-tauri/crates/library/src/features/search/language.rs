//! What search knows of English: words that say nothing, word stems, and abbreviations.

use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;

/// Words that frame a need ("help me with my…") without saying what it is.
const STOP_WORDS: &str = "a about after all am an and any are as at be been before but by can could did do does \
    don for from get gets had has have help how i if in into is it its just me my need needs no not of on or our \
    out s should so some somebody someone something t than that the their them then there these they this those \
    to too up us use want was we were what when where which who why will with without would you your";

pub fn is_stop_word(word: &str) -> bool {
    static SET: LazyLock<FxHashSet<&str>> = LazyLock::new(|| STOP_WORDS.split(' ').collect());
    SET.contains(word)
}

/// What the forms of a word share: `query` and `queries` both give `queri`.
pub fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

/// What `word` stands for, if it is a known abbreviation.
pub fn long_form(word: &str) -> Option<&'static str> {
    glossary()
        .find(|(short, _)| *short == word)
        .map(|(_, long)| long)
}

/// Whether `word` is more likely complete than the start of another: `pr` is seldom `prompt`.
pub fn is_short_abbreviation(word: &str) -> bool {
    word.len() <= 3 && long_form(word).is_some()
}

/// Every abbreviation, with what it stands for.
pub fn glossary() -> impl Iterator<Item = (&'static str, &'static str)> {
    let entries = include_str!("glossary.txt")
        .lines()
        .filter(|line| !line.starts_with('#'));
    entries.filter_map(|line| line.split_once(' '))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sources::index::terms::normalize;

    #[test]
    fn the_glossary_is_written_in_terms_and_has_each_abbreviation_once() {
        for (short, long) in glossary() {
            assert_eq!(
                (normalize(short).as_str(), normalize(long).as_str()),
                (short, long)
            );
            assert_eq!(long_form(short), Some(long));
            assert!(!is_stop_word(short), "{short} would never be looked up");
        }
    }
}

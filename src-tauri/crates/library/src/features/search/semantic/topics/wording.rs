//! Scores topics by the words that they share with a query. This catches the jargon that the model does not know.
//!
//! Scanning the topics for a query's few words is quicker than indexing them, which every process would have to do.

use std::borrow::Cow;

use crate::features::search::language::{is_stop_word, stem};
use crate::sources::index::terms::terms;

/// A pasted paragraph shares some word with every topic, so only its start counts.
const MAX_WORDS: usize = 16;
/// What a word counts for in a need, beside one in a description or jargon. Many of a need's words are incidental.
const IN_NEED: f32 = 0.5;
/// BM25's `k1`: how soon further uses of a word stop counting.
const SATURATION: f32 = 0.5;

/// One score for each topic in `topics`. A word adds up to 1, if only that topic has it.
pub(super) fn shared_words(topics: &str, query: &str) -> Vec<f32> {
    let mut stems: Vec<String> = Vec::new();
    for stem in keywords(query).take(MAX_WORDS).map(|word| stem(&word)) {
        if !stems.contains(&stem) {
            stems.push(stem);
        }
    }
    let uses: Vec<Vec<f32>> = topics
        .split("\n\n")
        .map(|topic| uses_in(topic, &stems))
        .collect();

    let total = uses.len() as f32;
    let rarity = |at: usize| {
        let users = uses.iter().filter(|counts| counts[at] > 0.0).count();
        (total / users.max(1) as f32).log(total)
    };
    let rarities: Vec<f32> = (0..stems.len()).map(rarity).collect();
    let weighted = |(count, rarity): (&f32, &f32)| rarity * count / (count + SATURATION);
    uses.iter()
        .map(|counts| counts.iter().zip(&rarities).map(weighted).sum())
        .collect()
}

/// How much `topic` uses each of `stems`. A word counts for more in a short phrase.
fn uses_in(topic: &str, stems: &[String]) -> Vec<f32> {
    let mut uses = vec![0.0; stems.len()];
    for (phrase, weight) in phrases(topic) {
        for term in terms(phrase) {
            if let Some(at) = stems.iter().position(|it| is_form_of(&term.text, it)) {
                uses[at] += weight / (keywords(phrase).count().max(1) as f32).sqrt();
            }
        }
    }
    uses
}

/// The description, each need and each piece of jargon, with its weight.
fn phrases(topic: &str) -> impl Iterator<Item = (&str, f32)> {
    let mut lines = topic.lines();
    let [description, needs, jargon] = std::array::from_fn(|_| lines.next().unwrap_or_default());
    let needs = needs.split('|').map(|need| (need, IN_NEED));
    let jargon = jargon.split(',').map(|term| (term, 1.0));
    needs.chain(jargon).chain([(description, 1.0)])
}

fn is_form_of(word: &str, root: &str) -> bool {
    // Stemming is slow, and changes no more than the last letter of what it keeps.
    let kept = &root[..root.floor_char_boundary((root.len() - 1).max(2))];
    word.starts_with(kept) && !is_stop_word(word) && stem(word) == root
}

fn keywords(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let words = terms(text).map(|term| term.text);
    words.filter(|word| !is_stop_word(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOPICS: &str = "baker: Bakes\nmy loaf is flat | help\nyeast, ovens\n\n\
        potter: Throws pots\nthe glaze cracked in my oven | help\nkiln";

    #[test]
    fn a_word_counts_for_the_topics_that_have_it_unless_all_do() {
        let has_score =
            |query| Vec::from_iter(shared_words(TOPICS, query).iter().map(|&it| it > 0.0));
        assert_eq!(has_score("Glazes crack"), [false, true]);
        assert_eq!(has_score("is my yeast dead"), [true, false]);
        assert_eq!(has_score("oven"), [false, false]);
        assert_eq!(has_score("é 代 x"), [false, false]);
    }
}

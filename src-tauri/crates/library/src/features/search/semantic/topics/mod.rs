//! Turns a query towards the way in which an agent for it would be described.
//!
//! People search by symptom ("use of moved value"), and agents are described by subject ("Rust systems
//! programming"). The model is too small to connect the two, so a few hundred topics do. The query is classified
//! among them, and the descriptions of the likely ones are added to its vector.
//!
//! In the text files a topic is three lines: the name and description of an imagined agent, needs that it would
//! meet, and jargon of its field. All are model-written. `scripts/embed-topics.py` makes `vectors.bin` from them:
//! the text's SHA-256 digest in hexadecimal, and then the two vectors of each [`Topic`].

mod wording;

use std::sync::LazyLock;

use super::vector::{DIMENSIONS, Vector};

const TEXT: &str = concat!(
    include_str!("business.txt"),
    "\n",
    include_str!("development.txt"),
    "\n",
    include_str!("operations.txt"),
    "\n",
    include_str!("quality.txt"),
);
const VECTORS: &[u8] = include_bytes!("vectors.bin");
const DIGEST_BYTES: usize = 64;

/// What a telling word that a topic shares with the query adds to their cosine.
const WORD_WEIGHT: f32 = 0.3;
/// The softmax's temperature: a topic that scores this much less is `e` times less likely.
const TEMPERATURE: f32 = 0.06;
/// The score of belonging to no topic. A query about anything else scores less, and is left nearly as it is.
const NO_TOPIC: f32 = 0.4;
/// How far a certain topic pulls the query, whose own length is 1.
const PULL: f32 = 1.6;

struct Topic {
    /// The centroid of its description, needs and jargon.
    asked: Vector,
    /// Its description alone.
    described: Vector,
}

static TOPICS: LazyLock<Vec<Topic>> = LazyLock::new(|| {
    let (vectors, _) = VECTORS[DIGEST_BYTES..].as_chunks::<DIMENSIONS>();
    let (pairs, _) = vectors.as_chunks::<2>();
    let topic = |&[asked, described]: &[[u8; DIMENSIONS]; 2]| Topic {
        asked: Vector::from_bytes(asked),
        described: Vector::from_bytes(described),
    };
    pairs.iter().map(topic).collect()
});

/// `query` is the vector of `text`. `matched` says, from 0 to 1, how well the best row matches it by words.
pub(super) fn expand(query: Vector, text: &str, matched: f32) -> Vector {
    // A query that is already in some agent's words needs no interpreting.
    let pull = PULL * (1.0 - matched);
    if pull == 0.0 {
        return query;
    }
    let likelihoods = classify(&query, text);
    // All descriptions sound alike. Taking their mean away leaves what is particular to the likely ones.
    let mean = likelihoods.iter().sum::<f32>() / TOPICS.len() as f32;

    let mut sum = [0.0; DIMENSIONS];
    query.add_to(&mut sum, 1.0);
    for (topic, likelihood) in TOPICS.iter().zip(likelihoods) {
        topic.described.add_to(&mut sum, pull * (likelihood - mean));
    }
    Vector::quantize(&sum)
}

/// The probability of each topic. The rest, up to 1, is that of none.
fn classify(query: &Vector, text: &str) -> Vec<f32> {
    let score = |(topic, words): (&Topic, f32)| topic.asked.similarity(query) + WORD_WEIGHT * words;
    let by_words = wording::shared_words(TEXT, text);
    let scores: Vec<f32> = TOPICS.iter().zip(by_words).map(score).collect();

    let best = scores.iter().copied().fold(NO_TOPIC, f32::max);
    let odds = |score: &f32| ((score - best) / TEMPERATURE).exp();
    let total = odds(&NO_TOPIC) + scores.iter().map(odds).sum::<f32>();
    scores.iter().map(|score| odds(score) / total).collect()
}

#[cfg(test)]
mod tests {
    use rolecall_formats::digest;

    use super::*;

    #[test]
    fn the_vectors_were_made_from_these_topics() {
        assert_eq!(
            str::from_utf8(&VECTORS[..DIGEST_BYTES]).unwrap(),
            digest::of_bytes(TEXT.as_bytes()),
            "run scripts/embed-topics.py"
        );
        assert_eq!(TOPICS.len(), wording::shared_words(TEXT, "").len());
    }
}

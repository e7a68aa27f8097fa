//! Ranks rows by the words that they share with a query: BM25 over names and descriptions, where a
//! word also finds its other forms, its abbreviation, what it begins and what it misspells.

mod collection;
mod spelling;
mod variants;

use rusqlite::{Connection, Result};

pub use self::collection::Collection;
use self::variants::Finder;
use super::highlight::Highlighter;
use super::language::{is_short_abbreviation, is_stop_word, long_form};
use crate::sources::index::terms::{is_unspaced, terms};

/// Enough for a pasted paragraph. Later words are left out, since each costs a look at the index.
const MAX_WORDS: usize = 64;
/// BM25's `k1`: how soon further uses of a word stop counting.
const SATURATION: f32 = 1.2;
/// Added for the whole name. Every other score is below it, so that row is first.
const WHOLE_NAME: f32 = 10.0;
/// Added when the query is typed from the start of one of the name's words.
const PART_OF_NAME: f32 = 1.0;

/// How the rows of a [`Collection`] match a query.
pub struct WordMatches {
    /// One for each row: 0 for no match, up to 1 for the best words, more when the name matches too.
    pub scores: Vec<f32>,
    pub highlighter: Highlighter,
    /// The query with its typos corrected, if it had any.
    pub corrected: Option<String>,
}

/// `is_real_word` spares a word from being corrected when no row happens to use it.
pub fn rank(
    index: &Connection,
    collection: &Collection,
    query: &str,
    is_real_word: impl Fn(&str) -> bool,
) -> Result<WordMatches> {
    let mut words = words_of(query);
    let mut finder = Finder::new(index, collection);
    let mut tally = Tally::new(collection.len());
    let mut corrections = Vec::new();

    for position in keyword_positions(&words) {
        let mut uses = finder.uses(&words, position)?;
        let word = &words[position];
        let is_unknown = uses.iter().all(|&count| count == 0.0)
            && long_form(word).is_none()
            && !is_real_word(word);
        if is_unknown
            && let Some(correction) = spelling::correct(index, collection, &words, position)?
        {
            corrections.push((
                std::mem::replace(&mut words[position], correction.clone()),
                correction,
            ));
            uses = finder.uses(&words, position)?;
        }
        tally.add(&uses);
    }

    let mut scores = tally.scores();
    let mut highlighter = finder.into_highlighter();
    if !words.is_empty() {
        let typed = words.join(" ");
        add_name_matches(&mut scores, collection, &typed);
        highlighter.name_start = Some(typed);
    }
    collection.discount(&mut scores);
    Ok(WordMatches {
        scores,
        highlighter,
        corrected: with_corrections(query, &corrections),
    })
}

/// The terms of `query`. Chinese and Japanese letters mean little alone, so they go in overlapping pairs.
fn words_of(query: &str) -> Vec<String> {
    let terms: Vec<_> = terms(query).take(MAX_WORDS).collect();
    let pairs_with_next = |position: usize| match terms.get(position..position + 2) {
        Some([first, second]) => {
            first.span.end == second.span.start
                && [first, second]
                    .iter()
                    .all(|term| term.text.starts_with(is_unspaced))
        }
        _ => false,
    };
    let word_at = |position: usize| {
        if pairs_with_next(position) {
            Some(format!(
                "{} {}",
                terms[position].text,
                terms[position + 1].text
            ))
        } else {
            (position == 0 || !pairs_with_next(position - 1))
                .then(|| terms[position].text.to_string())
        }
    };
    (0..terms.len()).filter_map(word_at).collect()
}

/// The words to look up: each once, and stop words only when there is nothing else.
fn keyword_positions(words: &[String]) -> Vec<usize> {
    let only_stop_words = words.iter().all(|word| is_stop_word(word));
    let is_keyword = |&position: &usize| {
        let word = &words[position];
        (only_stop_words || !is_stop_word(word)) && !words[position + 1..].contains(word)
    };
    (0..words.len()).filter(is_keyword).collect()
}

/// BM25, summed a word at a time.
struct Tally {
    sums: Vec<f32>,
    /// For each row, the summed IDF of the query words that it has. `whole_query` is the sum for all of them.
    covered: Vec<f32>,
    whole_query: f32,
}

impl Tally {
    fn new(rows: usize) -> Self {
        Self {
            sums: vec![0.0; rows],
            covered: vec![0.0; rows],
            whole_query: f32::MIN_POSITIVE,
        }
    }

    fn add(&mut self, uses: &[f32]) {
        let rows_using = uses.iter().filter(|&&count| count > 0.0).count().max(1) as f32;
        let rarity = ((uses.len() as f32 - rows_using + 0.5) / (rows_using + 0.5)).ln_1p();
        for ((sum, covered), &count) in self.sums.iter_mut().zip(&mut self.covered).zip(uses) {
            *sum += rarity * count / (count + SATURATION);
            *covered += if count > 0.0 { rarity } else { 0.0 };
        }
        self.whole_query += rarity;
    }

    /// Rows that cover more of the query are favoured strongly, since matching one word of a sentence is mostly chance.
    fn scores(self) -> Vec<f32> {
        let best = self.sums.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        let score =
            |(sum, covered): (&f32, &f32)| sum / best * (covered / self.whole_query).powi(2);
        self.sums.iter().zip(&self.covered).map(score).collect()
    }
}

fn add_name_matches(scores: &mut [f32], collection: &Collection, typed: &str) {
    fn letters(text: &str) -> impl Iterator<Item = u8> {
        text.bytes().filter(|&byte| byte != b' ')
    }
    let wanted = format!(
        " {typed}{}",
        if is_short_abbreviation(typed) {
            " "
        } else {
            ""
        }
    );
    let part = memchr::memmem::Finder::new(&wanted);
    for (score, name) in scores.iter_mut().zip(collection.names()) {
        if letters(name).eq(letters(typed)) {
            *score += WHOLE_NAME;
        } else if part.find(name.as_bytes()).is_some() {
            *score += PART_OF_NAME;
        }
    }
}

fn with_corrections(query: &str, corrections: &[(String, String)]) -> Option<String> {
    let mut corrected = query.to_owned();
    for term in terms(query).collect::<Vec<_>>().into_iter().rev() {
        if let Some((_, correction)) = corrections.iter().find(|(typo, _)| *typo == term.text) {
            corrected.replace_range(term.span, correction);
        }
    }
    (!corrections.is_empty()).then_some(corrected)
}

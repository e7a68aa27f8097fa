//! Finds the near-copies of one definition across tools and scopes.

use serde::Serialize;
use ts_rs::TS;
use xxhash_rust::xxh3::xxh3_64;

use super::Search;
use super::language::is_stop_word;
use super::semantic::{Embeddings, Text};
use crate::Result;
use crate::agents::rows::{Agents, Row};
use crate::features::preview::Preview;
use crate::sources::index::terms::terms;

const MAX_SIMILAR: usize = 8;
/// The share of their words that two definitions must have in common.
const MIN_WORD_OVERLAP: f32 = 0.5;
/// Agents for the same job in other words lie above this, and those for a neighbouring job below.
const MIN_SIMILARITY: f32 = 0.7;

#[derive(Debug, Clone, Serialize, TS)]
pub struct Similar {
    pub row: Row,
    /// From 0 to 1.
    pub similarity: f32,
    /// Its description and instructions are the same, though its format and settings may differ.
    pub identical: bool,
}

impl Search<'_> {
    /// The rows most like the one given, nearest first. Meaning counts for those already embedded.
    pub fn similar(&self, source_path: &str, name: &str) -> Result<Vec<Similar>> {
        let subject = Preview::of(self.project, source_path, name)?;
        let rows = Agents::new(self.project).recent_rows()?;
        if !subject.row.claims_name {
            return Ok(Vec::new());
        }
        // The subject may be a collection's agent, which is not among the rows, so it comes last by itself.
        let texts = rows.iter().chain([&subject.row]).map(Text::description);
        let vectors =
            Embeddings::new(self.project.library()).stored_vectors(&Vec::from_iter(texts))?;
        let words = distinct_words(&subject.row);
        let is_other = |row: &Row| {
            (&row.source_path, &row.name) != (&subject.row.source_path, &subject.row.name)
        };
        let similarity = |position: usize| {
            let by_words = overlap(&words, &distinct_words(&rows[position]));
            let by_meaning = vectors[rows.len()]
                .as_ref()
                .zip(vectors[position].as_ref())
                .map_or(0.0, |(a, b)| a.similarity(b));
            (by_words >= MIN_WORD_OVERLAP || by_meaning >= MIN_SIMILARITY)
                .then(|| by_words.max(by_meaning).min(1.0))
        };
        // On one thread, since the window asks for this between two keys of a search.
        let mut found: Vec<(&Row, f32)> = (0..rows.len())
            .filter(|&position| is_other(&rows[position]) && rows[position].claims_name)
            .filter_map(|position| Some((&rows[position], similarity(position)?)))
            .collect();
        found.sort_by(|a, b| b.1.total_cmp(&a.1));

        let is_identical = |row: &Row| {
            row.description == subject.row.description
                && !subject.body.is_empty()
                && Preview::of(self.project, &row.source_path, &row.name)
                    .is_ok_and(|other| other.body == subject.body)
        };
        let similar = |(row, similarity): (&Row, f32)| Similar {
            row: row.clone(),
            similarity,
            identical: is_identical(row),
        };
        Ok(found.into_iter().take(MAX_SIMILAR).map(similar).collect())
    }
}

/// The sorted digests of a row's words.
fn distinct_words(row: &Row) -> Vec<u64> {
    let mut digests: Vec<u64> = terms(&row.name)
        .chain(terms(&row.description))
        .filter(|term| !is_stop_word(&term.text))
        .map(|term| xxh3_64(term.text.as_bytes()))
        .collect();
    digests.sort_unstable();
    digests.dedup();
    digests
}

/// The Dice coefficient.
fn overlap(ours: &[u64], theirs: &[u64]) -> f32 {
    let is_shared = |word: &&u64| ours.binary_search(word).is_ok();
    let shared = theirs.iter().filter(is_shared).count();
    2.0 * shared as f32 / (ours.len() + theirs.len()).max(1) as f32
}

//! Finds the agents of one tool that are copies of each other, or that a model cannot tell apart.
//!
//! Each description is compared in full only with the few that share most of its rarest words, so the
//! work grows with the number of agents and not with its square.

mod descriptions;
mod instructions;

use std::collections::HashMap;

use rayon::prelude::*;

use self::descriptions::Descriptions;
use self::instructions::Instructions;
use super::Search;
use super::semantic::{Embeddings, Text};
use crate::Result;
use crate::agents::rows::Row;

/// The share of their instructions above which two agents are copies, whatever their descriptions say.
const SAME_INSTRUCTIONS: f32 = 0.85;
/// Above this they are copies if their descriptions overlap. Agents from one template lie just below.
const ALIKE_INSTRUCTIONS: f32 = 0.55;
/// The instructions are read only when the descriptions have at least this much in common.
const SOME_WORDS: f32 = 0.35;
/// Descriptions overlap above either of these.
const MOST_WORDS: f32 = 0.48;
const SAME_MEANING: f32 = 0.82;
/// They also do when they are close in meaning, and the two similarities add up to this.
const CLOSE_MEANING: f32 = 0.7;
const WORDS_AND_MEANING: f32 = 1.05;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// Their instructions are nearly the same.
    NearDuplicate,
    /// Their instructions differ, but their descriptions ask for the same tasks.
    OverlappingDescriptions,
}

/// Two agents that are alike, by their positions among those that were compared.
#[derive(Debug, Clone, Copy)]
pub struct Lookalikes {
    pub pair: (usize, usize),
    pub likeness: Likeness,
    /// From 0 to 1.
    pub similarity: f32,
}

impl Search<'_> {
    /// The pairs among `rows` that are alike, the most alike first. Meaning counts for those already embedded.
    pub fn lookalikes(&self, rows: &[&Row]) -> Result<Vec<Lookalikes>> {
        let texts = Vec::from_iter(rows.iter().map(|row| Text::description(row)));
        let vectors = Embeddings::new(self.project.library()).stored_vectors(&texts)?;
        let descriptions = Descriptions::of(rows);
        let instructions = Instructions::of(rows);

        let compare = |(a, b): (usize, usize)| {
            let words = descriptions.similarity(a, b);
            let both_vectors = vectors[a].as_ref().zip(vectors[b].as_ref());
            let meaning = both_vectors.map_or(0.0, |(a, b)| a.similarity(b));
            let is_close = words >= MOST_WORDS
                || meaning >= SAME_MEANING
                || meaning >= CLOSE_MEANING && words + meaning >= WORDS_AND_MEANING
                || words >= SOME_WORDS && descriptions.have_one_role(a, b);
            let overlaps = is_close && !descriptions.are_siblings(a, b, words);
            if !overlaps && words < SOME_WORDS && !begin_alike(rows[a], rows[b]) {
                return None;
            }
            let shared = instructions.similarity(a, b);
            let is_copy = shared >= SAME_INSTRUCTIONS && instructions.are_telling(a)
                || shared >= ALIKE_INSTRUCTIONS && overlaps;
            let (likeness, similarity) = match (is_copy, overlaps) {
                (true, _) => (Likeness::NearDuplicate, shared),
                (false, true) => (Likeness::OverlappingDescriptions, words.max(meaning)),
                (false, false) => return None,
            };
            Some(Lookalikes {
                pair: (a, b),
                likeness,
                similarity,
            })
        };
        let mut pairs = descriptions.nearest_pairs();
        pairs.extend(pairs_that_begin_alike(rows));
        pairs.sort_unstable();
        pairs.dedup();
        let mut found: Vec<_> = pairs.into_par_iter().filter_map(compare).collect();
        found.sort_by(|a, b| {
            b.similarity
                .total_cmp(&a.similarity)
                .then(a.pair.cmp(&b.pair))
        });
        Ok(found)
    }
}

fn begin_alike(a: &Row, b: &Row) -> bool {
    a.opening.is_some() && a.opening == b.opening
}

/// A copy with a new description shares no words with its original, but its instructions open the same way.
fn pairs_that_begin_alike(rows: &[&Row]) -> Vec<(usize, usize)> {
    let mut first_with: HashMap<i64, usize> = HashMap::new();
    let with_first = |(position, row): (usize, &&Row)| {
        let first = *first_with.entry(row.opening?).or_insert(position);
        (first != position).then_some((first, position))
    };
    rows.iter().enumerate().filter_map(with_first).collect()
}

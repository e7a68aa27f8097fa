//! One project's rows, as word ranking sees them.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::agents::rows::Row;
use crate::sources::index::terms::terms;
use crate::sources::index::words::{Field, Occurrence};

/// A word in the name counts as this many in the description.
pub const NAME_WEIGHT: f32 = 3.0;
/// BM25's `b`: how far a long description dilutes its words. Low, as long ones are seldom padding.
const LENGTH_EFFECT: f32 = 0.4;
/// What a match counts for in a row that is invalid or shadowed, so that the copy in use comes first.
const UNUSABLE: f32 = 0.8;
/// With fewer rows than this, one thread finishes before another could wake.
const ROWS_PER_TASK: usize = 1024;

/// Per-row data for ranking. A row is identified by its position in the list.
pub struct Collection {
    /// By entry ID. It is asked once for each occurrence of a word, so its hash is a cheap one.
    positions: FxHashMap<i64, usize>,
    names: Vec<String>,
    description_weights: Vec<f32>,
    standings: Vec<f32>,
}

impl Collection {
    pub fn new(rows: &[Row]) -> Self {
        let lengths: Vec<usize> = rows.iter().map(|row| row.description.len()).collect();
        let mean_length = lengths.iter().sum::<usize>().max(1) as f32 / lengths.len() as f32;
        let weight = |&length: &usize| {
            1.0 / (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * length as f32 / mean_length)
        };
        let standing = |row: &Row| {
            if row.valid && row.shadowed_by.is_none() {
                1.0
            } else {
                UNUSABLE
            }
        };
        Self {
            positions: rows
                .iter()
                .enumerate()
                .map(|(position, row)| (row.id, position))
                .collect(),
            names: rows
                .par_iter()
                .with_min_len(ROWS_PER_TASK)
                .map(|row| padded_terms(&row.name))
                .collect(),
            description_weights: lengths.iter().map(weight).collect(),
            standings: rows.iter().map(standing).collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// Each name's terms, with a space before and after every one.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Lowers the scores of the rows that cannot be used.
    pub fn discount(&self, scores: &mut [f32]) {
        scores
            .iter_mut()
            .zip(&self.standings)
            .for_each(|(score, standing)| *score *= standing);
    }

    /// The position of an occurrence's row, and its weight. `None` if it belongs to another project.
    pub fn weight_of(&self, occurrence: Occurrence) -> Option<(usize, f32)> {
        let position = *self.positions.get(&occurrence.entry)?;
        let weight = match occurrence.field {
            Field::Name => NAME_WEIGHT,
            Field::Description => self.description_weights[position],
        };
        Some((position, weight))
    }
}

fn padded_terms(name: &str) -> String {
    let mut spaced = String::with_capacity(name.len() + 2);
    spaced.push(' ');
    for term in terms(name) {
        spaced.push_str(&term.text);
        spaced.push(' ');
    }
    spaced
}

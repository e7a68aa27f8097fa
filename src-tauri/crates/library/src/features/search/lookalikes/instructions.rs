//! Instructions as sets of word pairs. They are not indexed, so a file is read when it is first compared.

use std::path::Path;
use std::sync::OnceLock;

use rolecall_formats::discovery::Layout;
use rolecall_formats::frontmatter;
use xxhash_rust::xxh3::xxh3_64;

use crate::agents::rows::Row;
use crate::store::disk;

/// Two files that agree this far are copies.
const BYTES_COMPARED: usize = 3000;
/// Fewer word pairs than this can be the same by chance, as in "You are a helpful assistant".
const TELLING_PAIRS: f32 = 25.0;
/// About ten times the pairs that are compared, which estimates a similarity to within 0.04.
const BITS: usize = 4096;

pub struct Instructions<'a> {
    rows: &'a [&'a Row],
    pairs: Vec<OnceLock<Box<WordPairs>>>,
}

/// A bitmap in which each pair of adjacent words sets one bit.
#[derive(Clone)]
struct WordPairs([u64; BITS / 64]);

impl<'a> Instructions<'a> {
    pub fn of(rows: &'a [&'a Row]) -> Self {
        Self {
            rows,
            pairs: vec![OnceLock::new(); rows.len()],
        }
    }

    pub fn similarity(&self, a: usize, b: usize) -> f32 {
        self.pairs_of(a).similarity(self.pairs_of(b))
    }

    pub fn are_telling(&self, position: usize) -> bool {
        self.pairs_of(position).count() >= TELLING_PAIRS
    }

    fn pairs_of(&self, position: usize) -> &WordPairs {
        self.pairs[position].get_or_init(|| Box::new(WordPairs::of_row(self.rows[position])))
    }
}

impl WordPairs {
    fn of_row(row: &Row) -> Self {
        // The text of a configuration is that of all its agents.
        if row.source.layout == Layout::Configuration {
            return Self::of("");
        }
        let text = disk::read_text(Path::new(&row.source_path)).unwrap_or_default();
        let body = frontmatter::split(&text).map_or(text.as_str(), |it| &text[it.body]);
        Self::of(&body[..body.floor_char_boundary(BYTES_COMPARED)])
    }

    fn of(text: &str) -> Self {
        let words = text.split_ascii_whitespace();
        let words: Vec<u64> = words.map(|word| xxh3_64(word.as_bytes())).collect();
        let mut bitmap = [0; BITS / 64];
        for pair in words.windows(2) {
            let bit = (pair[0].rotate_left(1) ^ pair[1]) as usize % BITS;
            bitmap[bit / 64] |= 1 << (bit % 64);
        }
        Self(bitmap)
    }

    /// Linear counting, which allows for the pairs that have set the same bit.
    fn count(&self) -> f32 {
        let zeros: u32 = self.0.iter().map(|word| word.count_zeros()).sum();
        BITS as f32 * (BITS as f32 / zeros as f32).ln()
    }

    /// The Dice coefficient.
    fn similarity(&self, other: &Self) -> f32 {
        let union = Self(std::array::from_fn(|at| self.0[at] | other.0[at]));
        let total = self.count() + other.count();
        2.0 * (total - union.count()).max(0.0) / total.max(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn similarity_is_close_to_the_share_of_common_pairs() {
        let from = |first: usize| {
            let words = (first..=first + 400).map(|number| format!("word{number} "));
            WordPairs::of(&words.collect::<String>())
        };
        for start in (0..10_000).step_by(1000) {
            for shared in (0..=400).step_by(40) {
                let estimate = from(start).similarity(&from(start + 400 - shared));
                let error = estimate - shared as f32 / 400.0;
                assert!(error.abs() < 0.04, "{shared} of 400: {estimate}");
            }
        }
        assert_eq!(from(0).similarity(&from(0)), 1.0);
        assert_eq!(WordPairs::of("").similarity(&WordPairs::of("")), 0.0);
    }
}

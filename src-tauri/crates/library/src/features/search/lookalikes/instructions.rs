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
const TELLING_PAIRS: usize = 25;

pub struct Instructions<'a> {
    rows: &'a [&'a Row],
    /// The digests of each row's word pairs: sorted, each once.
    pairs: Vec<OnceLock<Vec<u32>>>,
}

impl<'a> Instructions<'a> {
    pub fn of(rows: &'a [&'a Row]) -> Self {
        Self {
            rows,
            pairs: vec![OnceLock::new(); rows.len()],
        }
    }

    /// The Dice coefficient.
    pub fn similarity(&self, a: usize, b: usize) -> f32 {
        let (a, b) = (self.pairs_of(a), self.pairs_of(b));
        let (mut in_a, mut in_b, mut shared) = (0, 0, 0_u32);
        // Without a branch, which the processor could not predict.
        while let Some((ours, theirs)) = a.get(in_a).zip(b.get(in_b)) {
            shared += u32::from(ours == theirs);
            in_a += usize::from(ours <= theirs);
            in_b += usize::from(ours >= theirs);
        }
        2.0 * shared as f32 / (a.len() + b.len()).max(1) as f32
    }

    pub fn are_telling(&self, position: usize) -> bool {
        self.pairs_of(position).len() >= TELLING_PAIRS
    }

    fn pairs_of(&self, position: usize) -> &[u32] {
        self.pairs[position].get_or_init(|| word_pairs(self.rows[position]))
    }
}

fn word_pairs(row: &Row) -> Vec<u32> {
    // The text of a configuration is that of all its agents.
    if row.source.layout == Layout::Configuration {
        return Vec::new();
    }
    let text = disk::read_text(Path::new(&row.source_path)).unwrap_or_default();
    let body = frontmatter::split(&text).map_or(text.as_str(), |it| &text[it.body]);
    let start = &body[..body.floor_char_boundary(BYTES_COMPARED)];
    let words = start
        .split_ascii_whitespace()
        .map(|word| xxh3_64(word.as_bytes()));
    let words: Vec<u64> = words.collect();
    let mut pairs: Vec<u32> = words
        .windows(2)
        .map(|it| (it[0].rotate_left(1) ^ it[1]) as u32)
        .collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

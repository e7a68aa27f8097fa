//! Which definitions get the opening of their instructions embedded beside their description.

use rolecall_formats::summary::Summary;
use xxhash_rust::xxh3::xxh3_64;

/// A line such as "You are a tester." only repeats the name.
const MIN_BYTES: usize = 160;
/// A description of this length says enough, and takes as long to embed as a terse one with its opening.
const FULL_DESCRIPTION_BYTES: usize = 200;

/// `None` for an opening that is not worth embedding.
pub fn digest(summary: &Summary) -> Option<i64> {
    let Summary {
        description,
        opening,
        ..
    } = summary;
    let adds_meaning = description.len() < FULL_DESCRIPTION_BYTES && opening.len() >= MIN_BYTES;
    adds_meaning.then(|| xxh3_64(opening.as_bytes()).cast_signed())
}

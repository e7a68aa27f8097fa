//! Which definitions get the opening of their instructions embedded beside their description.

use rolecall_formats::summary::Summary;
use xxhash_rust::xxh3::xxh3_64;

/// A line such as "You are a tester." only repeats the name.
const MIN_BYTES: usize = 160;

/// `None` for an opening that is not worth embedding.
pub fn digest(Summary { opening, .. }: &Summary) -> Option<i64> {
    (opening.len() >= MIN_BYTES).then(|| xxh3_64(opening.as_bytes()).cast_signed())
}

//! What a file can be recognised by once its path or its name has changed.

use std::fs::{self, Metadata};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use rolecall_formats::{frontmatter, native, source};
use rusqlite::ToSql;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef};
use xxhash_rust::xxh3::xxh3_64;

/// The file's number and time of creation, which a rename and an edit in place both keep. File systems reuse
/// numbers at once, so this is `None` where the time is not recorded.
pub(crate) fn inode(path: &Path) -> Option<String> {
    let created = fs::symlink_metadata(path).ok()?.created().ok()?;
    let id = file_id::get_file_id(path).ok()?;
    Some(format!("{id:?}@{}", nanoseconds(created))).filter(|_| created > UNIX_EPOCH)
}

/// When the file was created, or else last changed, in milliseconds since 1970.
pub(crate) fn created_at(path: &Path) -> Option<i64> {
    let metadata = fs::symlink_metadata(path).ok()?;
    let time = metadata.created().or_else(|_| metadata.modified()).ok()?;
    i64::try_from(nanoseconds(time) / 1_000_000).ok()
}

/// A digest of the file's size and times. While it stays the same, the rest of the evidence is up to date.
pub(crate) fn stamp(path: &Path) -> Option<i64> {
    let digest = |metadata: Metadata| {
        let [modified, created] =
            [metadata.modified(), metadata.created()].map(|time| time.map_or(0, nanoseconds));
        let parts = [metadata.len().into(), modified, created];
        xxh3_64(parts.map(u128::to_le_bytes).as_flattened()).cast_signed()
    };
    fs::metadata(path).ok().map(digest)
}

fn nanoseconds(time: SystemTime) -> u128 {
    let since_epoch = time.duration_since(UNIX_EPOCH).unwrap_or_default();
    since_epoch.as_nanos()
}

/// A small summary of a definition's description and instructions, by which two texts can be compared.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Fingerprint {
    /// A hash of the description, or 0 if there is none.
    description: u32,
    /// A bottom-k MinHash sketch: the lowest hashes of the pairs of adjacent words, in order.
    sketch: Vec<u32>,
}

/// Estimates a similarity to within about 0.06.
const SKETCH_SIZE: usize = 64;

impl Fingerprint {
    /// The beginning of a longer file says enough.
    pub const MAX_BYTES: usize = 32 * 1024;

    /// The rest of the header is left out, since unrelated agents often share it.
    pub fn of_file(bytes: &[u8]) -> Self {
        let text = source::decode(&bytes[..bytes.len().min(Self::MAX_BYTES)]).text;
        let description = native::salvage::value(&text, "description").unwrap_or_default();
        let body = frontmatter::split(&text).map_or(&*text, |sections| &text[sections.body]);
        Self::of(&description, body)
    }

    pub fn of(description: &str, instructions: &str) -> Self {
        let words = description.split_whitespace();
        let words: Vec<u64> = words
            .chain(instructions.split_whitespace())
            .map(|word| xxh3_64(word.as_bytes()))
            .collect();
        let mut sketch: Vec<u32> = words
            .windows(2)
            .map(|pair| (pair[0].rotate_left(1) ^ pair[1]) as u32)
            .collect();
        sketch.sort_unstable();
        sketch.dedup();
        sketch.truncate(SKETCH_SIZE);
        sketch.shrink_to_fit();
        let description = match description {
            "" => 0,
            text => xxh3_64(text.as_bytes()) as u32,
        };
        Self {
            description,
            sketch,
        }
    }

    /// The share of text from which git, too, takes two files for one that was renamed.
    pub const SIMILAR: f32 = 0.5;

    pub fn has_same_description(&self, other: &Self) -> bool {
        self.description != 0 && self.description == other.description
    }

    /// The estimated share of word pairs that the texts have in common (their Jaccard index), from 0 to 1.
    pub fn similarity(&self, other: &Self) -> f32 {
        if self == other {
            return 1.0;
        }
        let mut ours = self.sketch.iter().peekable();
        let mut theirs = other.sketch.iter().peekable();
        let (mut shared, mut total) = (0_u16, 0_u16);
        while usize::from(total) < SKETCH_SIZE {
            let Some(&lowest) = ours.peek().into_iter().chain(theirs.peek()).min() else {
                break;
            };
            let in_ours = ours.next_if_eq(&lowest).is_some();
            let in_theirs = theirs.next_if_eq(&lowest).is_some();
            shared += u16::from(in_ours && in_theirs);
            total += 1;
        }
        f32::from(shared) / f32::from(total.max(1))
    }
}

impl ToSql for Fingerprint {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        let numbers = std::iter::once(&self.description).chain(&self.sketch);
        let bytes: Vec<u8> = numbers.flat_map(|number| number.to_le_bytes()).collect();
        Ok(bytes.into())
    }
}

impl FromSql for Fingerprint {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let (chunks, _) = value.as_blob()?.as_chunks();
        let mut numbers = chunks.iter().copied().map(u32::from_le_bytes);
        Ok(Self {
            description: numbers.next().ok_or(FromSqlError::InvalidType)?,
            sketch: numbers.collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(range: std::ops::Range<u32>) -> Fingerprint {
        let text: Vec<String> = range.map(|number| format!("word{number}")).collect();
        Fingerprint::of("", &text.join(" "))
    }

    #[test]
    fn similarity_follows_the_share_of_common_text() {
        let original = words(0..1000);
        assert!(original.similarity(&words(20..1020)) > 0.85);
        assert!((0.2..0.5).contains(&original.similarity(&words(500..1500))));
        assert!(original.similarity(&words(1000..2000)) < 0.05);
    }

    #[test]
    fn the_name_and_the_line_endings_are_no_part_of_a_fingerprint() {
        assert_eq!(
            Fingerprint::of_file(b"---\nname: a\ndescription: Finds\n---\nLook\nhard.\n"),
            Fingerprint::of_file(b"---\r\nname: b\r\ndescription: Finds\r\n---\r\nLook\r\nhard.")
        );
    }
}

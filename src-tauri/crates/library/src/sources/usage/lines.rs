//! Reads the lines of a file that another program appends to, in bounded memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// Enough for the first lines of a session, which are often all that is needed of it.
const FIRST_READ: usize = 32 << 10;
/// Small enough to stay in the processor's cache between the passes over it.
const LATER_READ: usize = 128 << 10;
/// A line with several screenshots in it has a few megabytes.
const LONGEST_LINE: usize = 24 << 20;
const SEAL_BYTES: u64 = 64;

/// How far a file has been read.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Position {
    pub offset: u64,
    /// A digest of the bytes before `offset`, which tells a rewritten file from a longer one.
    seal: u64,
}

/// Takes the lines of a file in turn.
pub trait Lines {
    /// `None` stands for a line that is too long to hold.
    fn take(&mut self, line: Option<&[u8]>);
    fn has_enough(&self) -> bool;
}

impl Position {
    /// Whether `file` still has what it had up to here.
    pub fn is_valid_in(self, file: &mut File) -> bool {
        self.offset == 0 || Self::at(self.offset, file).is_ok_and(|now| now.seal == self.seal)
    }

    fn at(offset: u64, file: &mut File) -> io::Result<Self> {
        let mut bytes = [0; SEAL_BYTES as usize];
        let bytes = &mut bytes[..offset.min(SEAL_BYTES) as usize];
        file.seek(SeekFrom::Start(offset.saturating_sub(SEAL_BYTES)))?;
        file.read_exact(bytes)?;
        let seal = xxh3_64(bytes);
        Ok(Self { offset, seal })
    }
}

/// Hands `lines` each whole line after `from`. Returns the new position, and whether it is the file's end.
///
/// `buffer` is only kept so that the next file can use it.
pub fn read(
    file: &mut File,
    from: Position,
    buffer: &mut Vec<u8>,
    lines: &mut impl Lines,
) -> io::Result<(Position, bool)> {
    let mut offset = file.seek(SeekFrom::Start(from.offset))?;
    // The buffer begins with `held` bytes of an unfinished line, of which `dropped` more did not fit.
    let (mut held, mut dropped) = (0, 0);
    let mut wanted = FIRST_READ;
    let is_at_end = loop {
        if buffer.len() < held + wanted {
            buffer.resize(held + wanted, 0);
        }
        let count = file.read(&mut buffer[held..held + wanted])?;
        if count == 0 {
            break true;
        }
        let (filled, mut start) = (held + count, 0);
        for found in memchr::memchr_iter(b'\n', &buffer[held..filled]) {
            let end = held + found + 1;
            lines.take((dropped == 0).then(|| &buffer[start..end]));
            offset += (dropped + end - start) as u64;
            (start, dropped) = (end, 0);
        }
        // A file that came in one read is finished anyway, which spares coming back to it.
        if count == wanted && lines.has_enough() {
            break false;
        }
        if start > 0 {
            buffer.copy_within(start..filled, 0);
        }
        held = filled - start;
        if held > LONGEST_LINE {
            (held, dropped) = (0, dropped + held);
        }
        wanted = LATER_READ;
    };
    // A last line without its line break is either whole, or still being written.
    let rest = &buffer[..held];
    if is_at_end && dropped == 0 && serde_json::from_slice::<IgnoredAny>(rest).is_ok() {
        lines.take(Some(rest));
        offset += held as u64;
    }
    if buffer.len() > 8 * LATER_READ {
        *buffer = Vec::new();
    }
    Ok((Position::at(offset, file)?, is_at_end))
}

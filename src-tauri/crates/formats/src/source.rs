//! The text of a file: decoding it, walking its lines and pointing into it.

use std::borrow::Cow;
use std::ops::Range;

use crate::diagnostic::Diagnostic;

crate::codes! {
    /// The file is neither UTF-8 nor UTF-16 with a byte order mark.
    INVALID_ENCODING = Error "invalid-encoding";
    /// The file or its instructions are over a limit: 128 KiB a file and 64 KiB of instructions for
    /// Rolecall agents in `.openwaggle/agents` or `.agents/agents`, and 1 MiB a file for all others.
    TOO_LARGE = Error "too-large";
}

/// The limit on any file that has no tighter one of its own.
pub const MAX_FILE_BYTES: usize = 1024 * 1024;

/// A file's text, without its byte order mark.
#[derive(Debug)]
pub struct Decoded<'a> {
    /// Undecodable bytes are U+FFFD, so that the rest can still be shown and a name still be read.
    pub text: Cow<'a, str>,
    pub encoding: &'static encoding_rs::Encoding,
    pub problem: Option<Diagnostic>,
}

pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    let problem = malformed.then(|| {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        Diagnostic::new(
            &INVALID_ENCODING,
            format!("the file is not valid {}", encoding.name()),
        )
        .at(Position::of(&text, offset))
        .with_hint("save it as UTF-8")
    });
    Decoded {
        text,
        encoding,
        problem,
    }
}

/// Refuses `what` for being over `limit` bytes.
pub fn too_large(what: &str, limit: usize) -> Diagnostic {
    let limit = match limit / 1024 {
        kib if kib % 1024 == 0 => format!("{} MiB", kib / 1024),
        kib => format!("{kib} KiB"),
    };
    Diagnostic::new(
        &TOO_LARGE,
        format!("{what} is too large: the limit is {limit}"),
    )
    .with_hint("move reference material into files that the agent reads when it needs them")
}

/// A place in a file. Both numbers count from 1, the column in characters.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

impl Position {
    pub const START: Self = Self { line: 1, column: 1 };

    pub fn of(text: &str, offset: usize) -> Self {
        let offset = text.floor_char_boundary(offset);
        // One byte more tells CRLF from CR. Looking further would cost a pass over the rest of a long line.
        let text = &text[..text.ceil_char_boundary(offset + 1)];
        let ended = lines(text).take_while(|line| line.next <= offset && line.span.end < line.next);
        let (above, line_start) = ended.fold((0, 0), |(count, _), line| (count + 1, line.next));
        Self {
            line: above + 1,
            column: text[line_start..offset].chars().count() as u32 + 1,
        }
    }

    /// The inverse of [`of`](Self::of). A place past the end of its line, or of the text, is that end.
    pub fn offset_in(self, text: &str) -> usize {
        lines(text)
            .nth(self.line.saturating_sub(1) as usize)
            .map_or(text.len(), |line| {
                let character = line
                    .text
                    .char_indices()
                    .nth(self.column.saturating_sub(1) as usize);
                character.map_or(line.span.end, |(offset, _)| line.span.start + offset)
            })
    }

    /// The place of `further`, which was counted as if the text began here.
    pub fn then(self, further: Self) -> Self {
        match further.line {
            1 => Self {
                line: self.line,
                column: self.column + further.column - 1,
            },
            line => Self {
                line: self.line + line - 1,
                column: further.column,
            },
        }
    }
}

/// Finds positions by counting on from the last one, so that a pass through a text takes linear time.
#[derive(Debug, Clone, Copy)]
pub struct Locator<'a> {
    text: &'a str,
    offset: usize,
    position: Position,
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            offset: 0,
            position: Position::START,
        }
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    /// The position of `offset`, without moving there.
    pub fn peek(&self, offset: usize) -> Position {
        match offset.checked_sub(self.offset) {
            Some(ahead) => self
                .position
                .then(Position::of(&self.text[self.offset..], ahead)),
            None => Position::of(self.text, offset),
        }
    }

    /// Moves to `offset`, and returns its position.
    pub fn seek(&mut self, offset: usize) -> Position {
        self.position = self.peek(offset);
        self.offset = self.text.floor_char_boundary(offset);
        self.position
    }
}

/// One line of a text.
#[derive(Debug, Clone)]
pub struct Line<'a> {
    /// Without the line ending.
    pub text: &'a str,
    pub span: Range<usize>,
    /// Where the next line starts.
    pub next: usize,
}

/// The lines of `text` as YAML and Markdown count them: ended by LF, CRLF or CR.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let ending = if rest[length..].starts_with("\r\n") {
            2
        } else {
            usize::from(length < rest.len())
        };
        let line = Line {
            text: &rest[..length],
            span: start..start + length,
            next: start + length + ending,
        };
        start = line.next;
        Some(line)
    })
}

/// `text` with every line ending as LF.
pub fn normalize_newlines(text: &str) -> Cow<'_, str> {
    match memchr::memchr(b'\r', text.as_bytes()) {
        Some(_) => text.replace("\r\n", "\n").replace('\r', "\n").into(),
        None => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_characters_under_every_line_ending() {
        for ending in ["\n", "\r\n", "\r"] {
            let text = format!("a{ending}é: x{ending}");
            assert_eq!(
                Position::of(&text, text.find('x').unwrap()),
                Position { line: 2, column: 4 }
            );
            assert_eq!(
                Position::of(&text, text.len()),
                Position { line: 3, column: 1 }
            );
        }
        assert_eq!(Position::of("abc", 99), Position { line: 1, column: 4 });
    }

    #[test]
    fn a_byte_order_mark_picks_the_encoding() {
        for bytes in [&b"\xEF\xBB\xBFhi"[..], b"\xFF\xFEh\0i\0", b"\xFE\xFF\0h\0i"] {
            let decoded = decode(bytes);
            assert_eq!((&*decoded.text, decoded.problem), ("hi", None));
        }
    }

    #[test]
    fn other_encodings_are_refused_at_the_first_bad_byte() {
        let problem = decode(b"one\ncaf\xE9").problem.unwrap();
        assert_eq!(
            (problem.code.as_str(), problem.line, problem.column),
            ("invalid-encoding", 2, 4)
        );
    }
}

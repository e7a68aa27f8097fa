//! Stores edited text the way its file was stored: the same encoding, byte order mark and line endings.

use rolecall_formats::source;
use similar::{Algorithm, DiffTag};

/// `text` as the next content of a file that holds `old`.
pub fn like(old: &[u8], text: &str) -> Vec<u8> {
    encoded_like(old, &with_endings_of(&source::decode(old).text, text))
}

pub(crate) fn encoded_like(old: &[u8], text: &str) -> Vec<u8> {
    let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
    match old {
        [0xFF, 0xFE, ..] => units().flat_map(u16::to_le_bytes).collect(),
        [0xFE, 0xFF, ..] => units().flat_map(u16::to_be_bytes).collect(),
        [0xEF, 0xBB, 0xBF, ..] => format!("\u{feff}{text}").into(),
        _ => text.into(),
    }
}

/// Each line gets the ending of the old line in its place. Text that brings its own endings keeps them.
pub(crate) fn with_endings_of(old: &str, text: &str) -> String {
    if !old.contains('\r') || text.contains('\r') {
        return text.to_owned();
    }
    if old.matches("\r\n").count() * 2 == old.matches(['\r', '\n']).count() {
        return text.replace('\n', "\r\n");
    }
    let (old_lines, endings): (Vec<&str>, Vec<&str>) = source::lines(old)
        .map(|line| (line.text, &old[line.span.end..line.next]))
        .unzip();
    let new_lines: Vec<&str> = source::lines(text).map(|line| line.text).collect();
    let ending_at = |index: usize| {
        endings
            .get(index)
            .filter(|it| !it.is_empty())
            .unwrap_or(&endings[0])
    };
    let mut restored = String::with_capacity(text.len() + new_lines.len());
    for change in similar::capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines) {
        let (tag, from, to) = change.as_tag_tuple();
        for (step, index) in to.enumerate() {
            restored += new_lines[index];
            if index + 1 < new_lines.len() || text.ends_with('\n') {
                restored += ending_at(if tag == DiffTag::Insert {
                    from.start
                } else {
                    from.start + step
                });
            }
        }
    }
    restored
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn untouched_lines_keep_even_mixed_endings() {
        let like = |old: &str, text| String::from_utf8(like(old.as_bytes(), text)).unwrap();
        assert_eq!(like("a\r\nb\nc\r\nd", "a\nb\nC\nd"), "a\r\nb\nC\r\nd");
        assert_eq!(
            like("\u{feff}a\r\nb", "new\na\nb\nc\n"),
            "\u{feff}new\r\na\r\nb\r\nc\r\n"
        );
        assert_eq!(like("a\n", "a\r\n"), "a\r\n");
    }

    #[test]
    fn utf_16_stays_utf_16() {
        assert_eq!(like(b"\xFF\xFEa\0", "é"), b"\xFF\xFE\xE9\0");
        assert_eq!(like(b"\xFE\xFF\0a", "é"), b"\xFE\xFF\0\xE9");
    }
}

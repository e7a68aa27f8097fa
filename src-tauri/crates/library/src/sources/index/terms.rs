//! Splits text into the terms that are indexed, searched for and highlighted.

use std::{borrow::Cow, ops::Range};

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// Names whose punctuation is their meaning, each with the spelling that agent names use for it.
const SYMBOLIC: [(&str, &str); 4] = [
    ("c++", "cpp"),
    ("c#", "csharp"),
    ("f#", "fsharp"),
    (".net", "dotnet"),
];

/// One word, in lower case and without accents.
#[derive(Debug)]
pub struct Term<'a> {
    pub text: Cow<'a, str>,
    /// Where it stands in the original text, in bytes.
    pub span: Range<usize>,
}

/// The terms of `text`, in order.
pub fn terms(text: &str) -> impl Iterator<Item = Term<'_>> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let term = next_term(text, position)?;
        position = term.span.end;
        Some(term)
    })
}

/// The terms of `text` with one space between them.
pub fn normalize(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    for term in terms(text) {
        if !joined.is_empty() {
            joined.push(' ');
        }
        joined.push_str(&term.text);
    }
    joined
}

/// Whether `letter` is Japanese or Chinese. Those put no space between words, so each letter is a term.
pub fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}')
}

fn next_term(text: &str, from: usize) -> Option<Term<'_>> {
    text[from..].char_indices().find_map(|(offset, first)| {
        let start = from + offset;
        let rest = &text[start..];
        let (text, length) = match symbolic(rest, first) {
            Some((written, spelling)) => (Cow::Borrowed(spelling), written.len()),
            None if first.is_alphanumeric() => {
                let length = word_length(rest, first);
                (fold(&rest[..length]), length)
            }
            None => return None,
        };
        Some(Term {
            text,
            span: start..start + length,
        })
    })
}

fn symbolic(rest: &str, first: char) -> Option<(&'static str, &'static str)> {
    if !matches!(first, 'c' | 'C' | 'f' | 'F' | '.') {
        return None;
    }
    SYMBOLIC.into_iter().find(|(written, _)| {
        rest.split_at_checked(written.len())
            .is_some_and(|(head, tail)| {
                head.eq_ignore_ascii_case(written)
                    && !tail.starts_with(|next: char| next.is_ascii_alphabetic())
            })
    })
}

fn word_length(rest: &str, first: char) -> usize {
    let continues = |letter: char| {
        letter.is_ascii_alphanumeric()
            || !letter.is_ascii()
                && (letter.is_alphanumeric() && !is_unspaced(letter) || is_combining_mark(letter))
    };
    let head = first.len_utf8();
    let end = if is_unspaced(first) {
        rest[head..].find(|letter| !is_combining_mark(letter))
    } else {
        rest[head..].find(|letter| !continues(letter))
    };
    end.map_or(rest.len(), |end| head + end)
}

fn fold(word: &str) -> Cow<'_, str> {
    if !word.is_ascii() {
        let is_accent = |letter: &char| matches!(letter, '\u{300}'..='\u{36f}');
        word.nfkd()
            .flat_map(char::to_lowercase)
            .filter(|letter| !is_accent(letter))
            .nfc()
            .collect()
    } else if word.bytes().any(|byte| byte.is_ascii_uppercase()) {
        word.to_ascii_lowercase().into()
    } else {
        word.into()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn text_becomes_plain_terms() {
        for (text, expected) in [
            ("Code-Reviewer_v2", "code reviewer v2"),
            ("C++20, C# and ASP.NET", "cpp 20 csharp and asp dotnet"),
            ("the.network abc++", "the network abc"),
            (
                "Sécurité se\u{301}curite\u{301} ＳＱＬ",
                "securite securite sql",
            ),
            ("Go代码审查 か\u{3099}", "go 代 码 审 查 が"),
            ("\"NOT\" (a* OR", "not a or"),
            ("🔴 --- ", ""),
        ] {
            assert_eq!(normalize(text), expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn spans_are_ordered_slices_of_the_text(text in "(\\PC|c\\+\\+|\\.net| )*") {
            let mut end = 0;
            for term in terms(&text) {
                prop_assert!(end <= term.span.start && !term.span.is_empty());
                prop_assert!(text.get(term.span.clone()).is_some());
                end = term.span.end;
            }
        }
    }
}

//! Marks, in a row's name and description, the words that made it match.

use std::ops::Range;

use serde::Serialize;
use ts_rs::TS;

use crate::sources::index::terms::{Term, terms};

/// About two lines of a list: more is never seen, and descriptions run to thousands of characters.
const EXCERPT_BYTES: usize = 320;
/// A first match further in than this might be cut off in a narrow list, so the excerpt moves to it.
const VISIBLE_BYTES: usize = 60;
/// How much of what precedes the match a moved excerpt keeps.
const CONTEXT_BYTES: usize = 24;

/// A stretch of text that either matched the query or did not.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Part {
    pub text: String,
    pub matched: bool,
}

/// What to mark.
#[derive(Debug, Default)]
pub struct Highlighter {
    /// Runs of terms, with a space between two terms.
    pub phrases: Vec<String>,
    /// Text to mark in a name wherever it stands, even inside a word.
    pub in_names: Vec<String>,
    /// The same, for a description.
    pub in_descriptions: Vec<String>,
    /// A run of terms to mark in a name, of which the last may be unfinished.
    pub name_start: Option<String>,
}

impl Highlighter {
    pub fn name(&self, name: &str) -> Vec<Part> {
        parts(
            name,
            0..name.len(),
            &self.matches(name, &self.in_names, self.name_start.as_deref()),
        )
    }

    /// One line of `description` that shows its first match, with `…` where it was cut.
    pub fn excerpt(&self, description: &str) -> Vec<Part> {
        let line = description.split_whitespace().collect::<Vec<_>>().join(" ");
        let matches = self.matches(&line, &self.in_descriptions, None);
        let start = match matches.first() {
            Some(first) if first.start > VISIBLE_BYTES => {
                let earliest = line.ceil_char_boundary(first.start - CONTEXT_BYTES);
                line[earliest..first.start]
                    .find(' ')
                    .map_or(earliest, |space| earliest + space + 1)
            }
            _ => 0,
        };
        let end = line.floor_char_boundary(start + EXCERPT_BYTES);
        let cut = |is_cut: bool| {
            is_cut.then(|| Part {
                text: "…".to_owned(),
                matched: false,
            })
        };
        cut(start > 0)
            .into_iter()
            .chain(parts(&line, start..end, &matches))
            .chain(cut(end < line.len()))
            .collect()
    }

    /// The matched byte ranges, ordered by their start. They may overlap.
    fn matches(
        &self,
        text: &str,
        fragments: &[String],
        unfinished: Option<&str>,
    ) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        if !self.phrases.is_empty() || unfinished.is_some() {
            let terms: Vec<Term> = terms(text).collect();
            for start in 0..terms.len() {
                let rest = &terms[start..];
                found.extend(
                    self.phrases
                        .iter()
                        .filter_map(|phrase| span(rest, phrase, |term, word| term == word)),
                );
                found
                    .extend(unfinished.and_then(|phrase| {
                        span(rest, phrase, |term, word| term.starts_with(word))
                    }));
            }
        }
        let lower_case = text.to_ascii_lowercase();
        for fragment in fragments {
            found.extend(
                lower_case
                    .match_indices(fragment.as_str())
                    .map(|(at, _)| at..at + fragment.len()),
            );
        }
        found.sort_by_key(|span| span.start);
        found
    }
}

/// The span of `phrase`, if `terms` begin with it.
fn span(terms: &[Term], phrase: &str, agree: fn(&str, &str) -> bool) -> Option<Range<usize>> {
    let mut end = 0;
    for (position, word) in phrase.split(' ').enumerate() {
        end = terms
            .get(position)
            .filter(|term| agree(&term.text, word))?
            .span
            .end;
    }
    Some(terms.first()?.span.start..end)
}

fn parts(text: &str, shown: Range<usize>, matches: &[Range<usize>]) -> Vec<Part> {
    let mut parts: Vec<Part> = Vec::new();
    let mut position = shown.start;
    let mut extend_to = |end: usize, matched: bool| {
        let end = end.clamp(position, shown.end);
        match parts.last_mut() {
            _ if end == position => {}
            Some(last) if last.matched == matched => last.text.push_str(&text[position..end]),
            _ => parts.push(Part {
                text: text[position..end].to_owned(),
                matched,
            }),
        }
        position = end;
    };
    for span in matches {
        extend_to(span.start, false);
        extend_to(span.end, true);
    }
    extend_to(shown.end, false);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn highlighter(phrases: &[&str], in_names: &[&str]) -> Highlighter {
        let owned = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect();
        Highlighter {
            phrases: owned(phrases),
            in_names: owned(in_names),
            ..Highlighter::default()
        }
    }

    fn shown(parts: Vec<Part>) -> String {
        parts
            .into_iter()
            .map(|part| {
                if part.matched {
                    format!("[{}]", part.text)
                } else {
                    part.text
                }
            })
            .collect()
    }

    #[test]
    fn words_and_phrases_are_marked_as_they_were_written() {
        let marks = highlighter(&["cpp", "end to end", "end"], &[]);
        assert_eq!(
            shown(marks.excerpt("End-to-end tests\n  for C++, to lend")),
            "[End-to-end] tests for [C++], to lend"
        );
    }

    #[test]
    fn a_name_is_marked_inside_its_words() {
        assert_eq!(
            shown(highlighter(&[], &["forms"]).name("WinFormsExpert")),
            "Win[Forms]Expert"
        );
    }

    #[test]
    fn the_excerpt_moves_to_a_late_match() {
        let description = format!("{}finds the needle{}", "été ".repeat(100), " é".repeat(300));
        let excerpt = shown(highlighter(&["needle"], &[]).excerpt(&description));
        assert!(
            excerpt.starts_with("…été été finds the [needle] é"),
            "{excerpt}"
        );
        assert!(excerpt.ends_with('…') && excerpt.len() < description.len() / 3);
    }
}

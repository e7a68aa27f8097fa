//! Finds one word of a query in all the ways that it may have been written.

use rusqlite::{Connection, Result};

use super::collection::{Collection, NAME_WEIGHT};
use crate::features::search::highlight::Highlighter;
use crate::features::search::language::{glossary, is_short_abbreviation, stem};
use crate::sources::index::words;

/// What another form of the word counts for, beside the word itself: `tests` for `testing`.
const OTHER_FORM: f32 = 0.8;
/// An abbreviation or its long form, or the same letters with a space more or less.
const EQUIVALENT: f32 = 0.9;
/// A longer word that holds it. Low, so that `java` finds Java before JavaScript.
const FRAGMENT: f32 = 0.3;
/// A longer word that starts with a short abbreviation. It is listed for a user who is still typing, but last.
const UNLIKELY_FRAGMENT: f32 = 0.03;

/// The shortest finished word that also matches as a prefix. Shorter ones begin too many others.
const SHORTEST_PREFIX: usize = 4;
/// Shorter words turn up inside unrelated ones, as `rust` does in `trust`.
const SHORTEST_INFIX: usize = 5;
/// The longest word that is tried as two words run together. Each letter adds a way to split it.
const LONGEST_COMPOUND: usize = 24;

/// Counts words in a collection, and remembers what it found so that it can be highlighted.
pub struct Finder<'a> {
    index: &'a Connection,
    collection: &'a Collection,
    highlighter: Highlighter,
    uses: Vec<f32>,
}

impl<'a> Finder<'a> {
    pub fn new(index: &'a Connection, collection: &'a Collection) -> Self {
        Self {
            index,
            collection,
            highlighter: Highlighter::default(),
            uses: Vec::new(),
        }
    }

    /// How much each row uses the word at `position`.
    pub fn uses(&mut self, words: &[String], position: usize) -> Result<Vec<f32>> {
        self.uses = vec![0.0; self.collection.len()];
        let word = words[position].as_str();
        if word.contains(' ') {
            self.count_phrases(vec![word.to_owned()], 1.0)?;
        } else {
            let is_last = position + 1 == words.len();
            self.count_forms(word, is_last)?;
            self.count_phrases(equivalents(words, position), EQUIVALENT)?;
            if !is_last
                && word.len() >= SHORTEST_PREFIX
                && self.uses.iter().all(|&count| count == 0.0)
            {
                self.count_forms(word, true)?;
            }
            self.count_inside_names(word);
        }
        Ok(std::mem::take(&mut self.uses))
    }

    pub fn into_highlighter(self) -> Highlighter {
        self.highlighter
    }

    /// Counts the word, the words with its stem and, if it may be unfinished, those that it begins.
    fn count_forms(&mut self, word: &str, may_be_unfinished: bool) -> Result<()> {
        let root = stem(word);
        let as_prefix = word.len() > 2 || may_be_unfinished && word.len() > 1;
        let weight_of = |term: &str| match term {
            _ if term == word => 1.0,
            _ if stem(term) == root => OTHER_FORM,
            _ if !may_be_unfinished || !term.starts_with(word) => 0.0,
            _ if is_short_abbreviation(word) => UNLIKELY_FRAGMENT,
            _ => FRAGMENT,
        };
        let (mut current, mut weight) = (String::new(), 0.0);
        let found = &mut self.highlighter.phrases;
        words::scan(
            self.index,
            shared_start(word, &root),
            as_prefix,
            |term, occurrence| {
                let Some((row, field_weight)) = self.collection.weight_of(occurrence) else {
                    return;
                };
                if term != current {
                    (current, weight) = (term.to_owned(), weight_of(term));
                    found.extend((weight > 0.0).then(|| term.to_owned()));
                }
                self.uses[row] += weight * field_weight;
            },
        )
    }

    fn count_phrases(&mut self, phrases: Vec<String>, weight: f32) -> Result<()> {
        if phrases.is_empty() {
            return Ok(());
        }
        for occurrence in words::phrases(self.index, &phrases)? {
            if let Some((row, field_weight)) = self.collection.weight_of(occurrence) {
                self.uses[row] += weight * field_weight;
            }
        }
        self.highlighter.phrases.extend(phrases);
        Ok(())
    }

    /// Names are often run together, as in `WinFormsExpert`.
    fn count_inside_names(&mut self, word: &str) {
        if word.len() < SHORTEST_INFIX {
            return;
        }
        let finder = memchr::memmem::Finder::new(word);
        for (count, name) in self.uses.iter_mut().zip(self.collection.names()) {
            if finder
                .find(name.as_bytes())
                .is_some_and(|at| !name[..at].ends_with(' '))
            {
                *count += FRAGMENT * NAME_WEIGHT;
            }
        }
        self.highlighter.in_names.push(word.to_owned());
    }
}

/// What all forms of `word` begin with. A stem's last vowel varies: `queri` stands for `query` too.
fn shared_start<'a>(word: &'a str, root: &str) -> &'a str {
    let same = word
        .bytes()
        .zip(root.bytes())
        .take_while(|(ours, theirs)| ours == theirs)
        .count();
    let start = &word[..word.floor_char_boundary(same)];
    match start.strip_suffix(['i', 'e']) {
        Some(shorter) if shorter.len() > 2 => shorter,
        _ if start.len() < 2 => word,
        _ => start,
    }
}

/// Other ways to write the word at `position`, alone or with its neighbours.
fn equivalents(words: &[String], position: usize) -> Vec<String> {
    let word = &words[position];
    let mut found = Vec::new();
    for (short, long) in glossary() {
        if short == word || word.strip_suffix('s') == Some(short) {
            found.extend([long.to_owned(), plural(long)]);
        } else if is_inside(long, words, position) {
            found.push(short.to_owned());
        }
    }
    let neighbourhood = &words[position.saturating_sub(1)..words.len().min(position + 2)];
    found.extend(neighbourhood.windows(2).map(|pair| pair.concat()));
    if word.len() <= LONGEST_COMPOUND && word.is_ascii() {
        found.extend(
            (1..word.len())
                .filter(|&at| may_split(word, at))
                .map(|at| format!("{} {}", &word[..at], &word[at..])),
        );
    }
    found
}

/// Between two words, as in `frontend`, or a word and its number, as in `oauth2`.
fn may_split(word: &str, at: usize) -> bool {
    let (start, end) = word.split_at(at);
    let is_number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    is_number(end) && !is_number(&start[at - 1..])
        || word.len() >= SHORTEST_INFIX && start.len().min(end.len()) > 1
}

/// Whether the words around `position` spell out `phrase`.
fn is_inside(phrase: &str, words: &[String], position: usize) -> bool {
    phrase
        .split(' ')
        .enumerate()
        .filter(|(_, part)| *part == words[position])
        .any(|(offset, _)| {
            let Some(start) = position.checked_sub(offset) else {
                return false;
            };
            words[start..]
                .iter()
                .take(phrase.split(' ').count())
                .eq(phrase.split(' '))
        })
}

fn plural(noun: &str) -> String {
    noun.strip_suffix('y')
        .map_or_else(|| format!("{noun}s"), |start| format!("{start}ies"))
}

//! Splits text into the model's tokens, by BERT's WordPiece.
//!
//! `rten_text::Tokenizer` cannot be shared between threads, and building its two maps of 30,000 strings
//! would be a large part of a search's time. Here the pieces are kept as digests.

use std::collections::HashMap;

use rten_text::normalizers::{self, BertOptions, Normalizer};
use rten_text::pre_tokenizers::{self, PreTokenizer};
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use super::encoder::Result;

/// The length that the model was trained on. It reads more, but slowly and no better.
const MAX_TOKENS: usize = 128;
/// More than [`MAX_TOKENS`] ever cover, so that a huge text is not split up in vain.
const MAX_BYTES: usize = 16 * MAX_TOKENS;
/// BERT's `[CLS]` and `[SEP]`, which enclose every text.
const START_TOKEN: i32 = 101;
const END_TOKEN: i32 = 102;
/// `[UNK]`, for a word that no pieces spell or that is longer than any real one.
const UNKNOWN_TOKEN: i32 = 100;
const LONGEST_WORD: usize = 100;

#[derive(Deserialize)]
pub struct Vocabulary {
    #[serde(rename = "vocab")]
    tokens: HashMap<Piece, i32>,
}

#[derive(PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "String")]
struct Piece {
    digest: u64,
    continues_a_word: bool,
}

impl Vocabulary {
    pub fn from_tokenizer_json(json: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Tokenizer {
            model: Vocabulary,
        }
        Ok(serde_json::from_slice::<Tokenizer>(json)?.model)
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.tokens.contains_key(&Piece::new(word, false))
    }

    pub fn tokens(&self, text: &str) -> Result<Vec<i32>> {
        let normalizer = normalizers::Bert::new(BertOptions {
            lowercase: true,
            strip_accents: true,
        });
        let (text, _) = normalizer.normalize(&text[..text.floor_char_boundary(MAX_BYTES)])?;
        let mut tokens = vec![START_TOKEN];
        for word in pre_tokenizers::Bert::new().pre_tokenize(&with_ideographs_apart(&text))? {
            tokens.extend(
                self.word_pieces(word.trim())
                    .unwrap_or_else(|| vec![UNKNOWN_TOKEN]),
            );
        }
        tokens.truncate(MAX_TOKENS - 1);
        tokens.push(END_TOKEN);
        Ok(tokens)
    }

    /// WordPiece: greedy longest match.
    fn word_pieces(&self, word: &str) -> Option<Vec<i32>> {
        let mut tokens = Vec::new();
        let mut rest = Some(word).filter(|word| word.len() <= LONGEST_WORD)?;
        while !rest.is_empty() {
            let (token, after) = (1..=rest.len()).rev().find_map(|length| {
                let (piece, after) = rest.split_at_checked(length)?;
                Some((
                    *self.tokens.get(&Piece::new(piece, !tokens.is_empty()))?,
                    after,
                ))
            })?;
            tokens.push(token);
            rest = after;
        }
        Some(tokens)
    }
}

impl Piece {
    fn new(text: &str, continues_a_word: bool) -> Self {
        Self {
            digest: xxh3_64(text.as_bytes()),
            continues_a_word,
        }
    }
}

impl From<String> for Piece {
    fn from(written: String) -> Self {
        written
            .strip_prefix("##")
            .map_or_else(|| Self::new(&written, false), |text| Self::new(text, true))
    }
}

/// BERT takes each Chinese character as a word, which also frees the Latin words between them.
fn with_ideographs_apart(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '\u{3400}'..='\u{9fff}' => spaced.extend([' ', letter, ' ']),
            _ => spaced.push(letter),
        }
    }
    spaced
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::sources::built_in;

    #[test]
    #[ignore = "needs ROLECALL_MODEL_DIR"]
    fn tokens_agree_with_the_full_tokenizer() {
        let folder = std::env::var_os("ROLECALL_MODEL_DIR")
            .expect("ROLECALL_MODEL_DIR names the search model");
        let json = std::fs::read_to_string(Path::new(&folder).join("tokenizer.json")).unwrap();
        let ours = Vocabulary::from_tokenizer_json(json.as_bytes()).unwrap();
        let reference = rten_text::Tokenizer::from_json(&json).unwrap();
        let texts = built_in::AGENTS.iter().map(|(_, text)| *text);
        let texts = texts.chain([
            include_str!("../glossary.txt"),
            "Debug Bicep, TDD and Markdown on GitHub",
        ]);
        for word in texts.flat_map(str::split_whitespace) {
            // It counts each `##` into a token's offset, and panics if that lies beyond the text.
            let padded = format!("{word:LONGEST_WORD$}");
            let expected = reference
                .encode(padded.as_str(), None)
                .unwrap()
                .into_token_ids();
            let expected: Vec<i32> = expected.into_iter().map(u32::cast_signed).collect();
            assert_eq!(ours.tokens(word).unwrap(), expected, "{word}");
        }
    }

    #[test]
    fn words_are_spelt_from_their_longest_pieces() {
        let json =
            br###"{"model": {"vocab": {"re": 1, "resume": 2, "##s": 3, "##base": 4, "##b": 5, ",": 6}}}"###;
        let vocabulary = Vocabulary::from_tokenizer_json(json).unwrap();
        let tokens = vocabulary.tokens("Résumés,\n rebase  rex s").unwrap();
        assert_eq!(
            tokens,
            [
                START_TOKEN,
                2,
                3,
                6,
                1,
                4,
                UNKNOWN_TOKEN,
                UNKNOWN_TOKEN,
                END_TOKEN
            ]
        );
        assert_eq!(
            vocabulary.tokens("re代re").unwrap(),
            [START_TOKEN, 1, UNKNOWN_TOKEN, 1, END_TOKEN]
        );
        assert_eq!(
            vocabulary.tokens(&"re ".repeat(5_000)).unwrap().len(),
            MAX_TOKENS
        );
        assert!(vocabulary.has_word("resume") && !vocabulary.has_word("base"));
    }
}

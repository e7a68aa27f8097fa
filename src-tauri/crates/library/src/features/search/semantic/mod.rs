//! Search by meaning: the model's files, and the vectors that it makes of definitions and queries.

mod embed;
mod encoder;
mod install;
mod model;
mod opening;
mod text;
mod topics;
mod vector;
mod vocabulary;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Serialize;
use ts_rs::TS;

pub(super) use self::embed::Embeddings;
pub use self::encoder::Encoder;
use self::model::LoadedModel;
pub use self::model::{ModelState, ModelStatus, SearchModel};
pub use self::text::Text;
use self::vector::Vector;
use super::language::{is_stop_word, long_form};
use crate::agents::rows::Row;
use crate::sources::index::terms::terms;
use crate::store::threads::in_parallel;
use crate::{Error, ErrorCode, Library, Project, Result};

/// A search starts no batch of embedding after this, so that it answers within a second.
const EMBEDDING_DEADLINE: Duration = Duration::from_millis(600);
/// How much of a row's similarity comes from the opening of its instructions.
const OPENING_SHARE: f32 = 0.4;
/// For a query of a few keywords, a description this long says enough, which halves the vectors to load.
const FEW_WORDS: usize = 3;
const FULL_DESCRIPTION_BYTES: usize = 200;

/// Bytes of a download, or texts to embed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
}

/// What a process keeps from one search to the next.
#[derive(Default)]
struct State {
    model: Mutex<Option<LoadedModel>>,
    /// By the digest of their text, so none is ever out of date.
    vectors: Mutex<HashMap<i64, Arc<Vector>>>,
    /// Held for each batch, so that two threads never embed the same text.
    batch: Mutex<()>,
    /// How many calls of [`SemanticSearch::embed`] are under way.
    embedders: AtomicUsize,
}

impl State {
    fn of(library: &Library) -> Arc<Self> {
        library.memory().get_or_default()
    }
}

/// Embeds a project's agents, and compares them with a query.
#[derive(Clone, Copy)]
pub struct SemanticSearch<'a> {
    project: &'a Project,
}

impl<'a> SemanticSearch<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// How near each row is to `text`. Fails if too many of them have yet to be embedded.
    /// `matched` says, from 0 to 1, how well the best row matches it by words.
    pub(super) fn similarities<'r>(
        &self,
        encoder: &Encoder,
        rows: &'r [Row],
        text: &str,
        matched: f32,
        started: Instant,
    ) -> Result<Vec<f32>> {
        let library = self.project.library();
        let is_sentence = terms(text).nth(FEW_WORDS).is_some();
        let opening_of = |row: &'r Row| {
            Text::opening(row)
                .filter(|_| is_sentence || row.description.len() < FULL_DESCRIPTION_BYTES)
        };
        let (query, vectors) = in_parallel(
            || {
                let query = encoder.encode_query(&query_variants(text));
                query.map(|query| topics::expand(query, text, matched))
            },
            || {
                Embeddings::new(library).vectors_until(
                    started + EMBEDDING_DEADLINE,
                    encoder,
                    &Text::all_of(rows, opening_of),
                )
            },
        );
        let (query, vectors) = (query.map_err(model_failure)?, vectors?);
        let (descriptions, openings) = vectors.split_at(rows.len());
        let mut openings = openings.iter();
        let similarity = |(row, description): (&'r Row, &Option<Arc<Vector>>)| {
            let opening = opening_of(row).and_then(|_| openings.next()?.as_ref());
            let described = description.as_ref()?.similarity(&query);
            let instructed = opening.map_or(described, |opening| opening.similarity(&query));
            Some(described + OPENING_SHARE * (instructed - described))
        };
        rows.iter()
            .zip(descriptions)
            .map(similarity)
            .collect::<Option<_>>()
            .ok_or_else(|| {
                let waiting = descriptions
                    .iter()
                    .filter(|vector| vector.is_none())
                    .count();
                let next_step = if Embeddings::new(library).is_embedding() {
                    "that is under way"
                } else {
                    "`rolecall index` does them all now"
                };
                let message = format!(
                    "{waiting} of {} descriptions are not embedded yet; {next_step}",
                    rows.len()
                );
                Error::new(ErrorCode::Limit, message)
            })
    }
}

/// The query with its abbreviations spelt out. A sentence also gets a variant of its keywords alone:
/// descriptions are written in keywords, and the model is distracted by "how do I".
fn query_variants(text: &str) -> Vec<String> {
    let mut sentence = String::new();
    let mut keywords = Vec::new();
    let (mut copied, mut has_stop_words) = (0, false);
    for term in terms(text) {
        sentence.push_str(&text[copied..term.span.end]);
        copied = term.span.end;
        if let Some(long) = long_form(&term.text) {
            sentence.extend([" ", long]);
        }
        if is_stop_word(&term.text) {
            has_stop_words = true;
        } else {
            keywords.push(&text[term.span]);
        }
    }
    sentence.push_str(&text[copied..]);
    let keywords = (has_stop_words && !keywords.is_empty()).then(|| keywords.join(" "));
    [sentence].into_iter().chain(keywords).collect()
}

fn model_failure(cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorCode::Runtime,
        format!("the search model failed: {cause}"),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_is_worded_for_the_model() {
        assert_eq!(query_variants("K8s, C++"), ["K8s kubernetes, C++"]);
        assert_eq!(
            query_variants("review my PR?"),
            ["review my PR pull request?", "review PR"]
        );
        assert_eq!(query_variants("how to"), ["how to"]);
    }
}

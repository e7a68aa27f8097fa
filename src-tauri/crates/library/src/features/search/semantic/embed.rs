//! Embeds each text once. Vectors are stored by the digest of their text, so every project, copy and
//! process shares them.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use rusqlite::OptionalExtension;

use super::text::Text;
use super::vector::Vector;
use super::{Encoder, Progress, SemanticSearch, State, model_failure};
use crate::agents::rows::{Agents, CollectionRows};
use crate::features::search::SearchModel;
use crate::sources::index::{begin_reading, begin_writing};
use crate::{Library, Result};

/// Under a tenth of a second's work, which is how often progress moves and stopping is possible.
const BATCH: usize = 32;

/// One for each of some texts, and `None` for a text that has not been embedded.
pub type Vectors = Vec<Option<Arc<Vector>>>;

impl SemanticSearch<'_> {
    /// Embeds the texts that have no vector yet, until `on_progress` breaks, and returns how many.
    /// It does nothing without the model, and loads that only if there is a text to embed.
    pub fn embed(&self, on_progress: &dyn Fn(Progress) -> ControlFlow<()>) -> Result<usize> {
        let library = self.project.library();
        if !SearchModel::new(library).has_files() {
            return Ok(0);
        }
        let rows = Agents::new(self.project).recent_rows()?;
        let of_collections = CollectionRows::new(library).rows(&[])?;
        let mut texts = Text::all_of(&rows, Text::opening);
        texts.extend(Text::all_of(&of_collections, Text::opening));
        let missing = without_vector(&texts, &Embeddings::new(library).stored_vectors(&texts)?);
        if missing.is_empty() {
            return Ok(0);
        }
        let Some(encoder) = SearchModel::new(library).encoder()? else {
            return Ok(0);
        };
        State::of(library).embedders.fetch_add(1, Ordering::Relaxed);
        let embedded = Embeddings::new(library).embed_texts(&encoder, &missing, on_progress);
        State::of(library).embedders.fetch_sub(1, Ordering::Relaxed);
        embedded
    }
}

/// The stored vectors, which every project shares.
#[derive(Clone, Copy)]
pub(crate) struct Embeddings<'a> {
    library: &'a Library,
}

impl<'a> Embeddings<'a> {
    pub fn new(library: &'a Library) -> Self {
        Self { library }
    }

    /// The vectors of `texts`, after making as many of the missing ones as there is time for.
    pub(super) fn vectors_until(
        &self,
        deadline: Instant,
        encoder: &Encoder,
        texts: &[Text],
    ) -> Result<Vectors> {
        let vectors = self.stored_vectors(texts)?;
        let missing = without_vector(texts, &vectors);
        // A search must not make the window wait for what is being done in the background anyway.
        if missing.is_empty() || missing.len() > BATCH && self.is_embedding() {
            return Ok(vectors);
        }
        let in_time = |_| {
            if Instant::now() < deadline {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        self.embed_texts(encoder, &missing, &in_time)?;
        self.stored_vectors(texts)
    }

    /// Whether a call of [`SemanticSearch::embed`] is under way.
    pub(super) fn is_embedding(&self) -> bool {
        State::of(self.library).embedders.load(Ordering::Relaxed) > 0
    }

    pub(in crate::features::search) fn stored_vectors(&self, texts: &[Text]) -> Result<Vectors> {
        let state = State::of(self.library);
        let mut known = state.vectors.lock();
        let mut unknown: Vec<i64> = texts
            .iter()
            .map(|text| text.digest)
            .filter(|digest| !known.contains_key(digest))
            .collect();
        if !unknown.is_empty() {
            // In the table's own order, each page is read once.
            unknown.sort_unstable();
            unknown.dedup();
            known.reserve(unknown.len());
            self.library.cache().with(|db| {
                let snapshot = begin_reading(db)?;
                let mut select =
                    snapshot.prepare_cached("SELECT vector FROM embedding WHERE digest = ?")?;
                for &digest in &unknown {
                    let bytes = select.query_row([digest], |row| row.get(0)).optional()?;
                    known.extend(bytes.map(|bytes| (digest, Arc::new(Vector::from_bytes(bytes)))));
                }
                Ok(())
            })?;
        }
        Ok(texts
            .iter()
            .map(|text| known.get(&text.digest).cloned())
            .collect())
    }

    fn embed_texts(
        &self,
        encoder: &Encoder,
        texts: &[Text],
        on_progress: &dyn Fn(Progress) -> ControlFlow<()>,
    ) -> Result<usize> {
        let (mut progress, mut embedded) = (
            Progress {
                done: 0,
                total: texts.len(),
            },
            0,
        );
        for batch in texts.chunks(BATCH) {
            embedded += self.embed_batch(encoder, batch)?;
            progress.done += batch.len();
            if on_progress(progress).is_break() {
                break;
            }
        }
        Ok(embedded)
    }

    fn embed_batch(&self, encoder: &Encoder, batch: &[Text]) -> Result<usize> {
        let state = State::of(self.library);
        let turn = state.batch.lock();
        // Another thread or process may have come to them first.
        let missing = without_vector(batch, &self.stored_vectors(batch)?);
        let (digests, contents): (Vec<i64>, Vec<String>) = missing
            .iter()
            .filter_map(|text| Some((text.digest, text.read()?)))
            .unzip();
        let vectors = encoder.encode_each(&contents).map_err(model_failure)?;
        self.library.cache().with(|db| {
            let transaction = begin_writing(db)?;
            for (digest, vector) in digests.iter().zip(&vectors) {
                let sql = "INSERT OR IGNORE INTO embedding (digest, vector) VALUES (?, ?)";
                transaction
                    .prepare_cached(sql)?
                    .execute((digest, vector.to_bytes()))?;
            }
            transaction.commit()
        })?;
        // A search that waits for its turn gets it before the next batch.
        parking_lot::MutexGuard::unlock_fair(turn);
        Ok(vectors.len())
    }
}

/// The texts that have no vector, each once.
fn without_vector<'a>(texts: &[Text<'a>], vectors: &Vectors) -> Vec<Text<'a>> {
    let mut seen = HashSet::new();
    let missing = texts
        .iter()
        .zip(vectors)
        .filter(|(_, vector)| vector.is_none());
    missing
        .map(|(text, _)| *text)
        .filter(|text| seen.insert(text.digest))
        .collect()
}

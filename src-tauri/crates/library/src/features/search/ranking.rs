//! Scores every row of a project against a query, and selects pages of the best.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use rayon::prelude::*;
use rolecall_formats::format::Scope;

use super::highlight::Highlighter;
use super::language::is_stop_word;
use super::semantic::Encoder;
use super::substrings::Substrings;
use super::words::{self, WordMatches};
use super::{
    Hit, Search, SearchMode, SearchModel, SearchRequest, SearchResults, SemanticSearch,
    alternatives,
};
use crate::agents::folds::Folds;
use crate::agents::query::Query;
use crate::agents::rows::{Agents, CollectionRows, Loaded, Row};
use crate::sources::index;
use crate::sources::index::terms::terms;
use crate::store::threads::in_parallel;
use crate::{Project, Result};

/// What the best match by words adds to a similarity of meaning, which runs from 0 to about 0.7.
const WORDS_WEIGHT: f32 = 0.3;
/// The score of a file whose text has every word. It beats a description that has only half of them.
const IN_FILE: f32 = 0.25;

/// A row that shares no word is related if it is this similar, and half as similar as the nearest row.
const MIN_RELATED_SIMILARITY: f32 = 0.12;
const SHARE_OF_NEAREST: f32 = 0.5;
/// Search by meaning always finds some nearest rows, so only the first few are worth showing.
const MAX_RELATED: usize = 12;

pub struct Ranking<'a> {
    project: &'a Project,
    request: &'a SearchRequest,
    query: Query,
    pub loaded: Arc<Loaded>,
    /// Whether the rows are those of collections, instead of the project's.
    pub is_of_collections: bool,
    words: WordMatches,
    /// What to look for in the files, if they are to be read.
    in_files: Option<Substrings>,
    /// Each row's similarity of meaning to the query.
    similarities: Option<Vec<f32>>,
    notice: Option<String>,
    lacks_model: bool,
}

#[derive(Clone, Copy)]
struct Candidate {
    position: usize,
    by_words: f32,
    by_meaning: f32,
}

impl<'a> Ranking<'a> {
    pub fn new(project: &'a Project, request: &'a SearchRequest) -> Result<Self> {
        let started = Instant::now();
        let query = Query::parse(&request.query).with_usage(project)?;
        let text = query.text.as_str();
        let within = Query::parse(&request.within);
        let mut collections = [query.collections(), within.collections()].concat();
        // Nothing in a collection is switched on.
        collections.retain(|_| !request.enabled_only);
        let is_of_collections = !collections.is_empty();
        let load_rows = |is_retry: bool| match is_retry {
            _ if is_of_collections => CollectionRows::new(project.library()).load(&collections),
            true => Agents::new(project).load(),
            false => Agents::new(project).recent_load(),
        };
        // Punctuation alone has no words, but can still be looked for.
        if request.mode == SearchMode::Substring || terms(text).next().is_none() {
            let loaded = load_rows(false)?;
            let words = by_substring(&loaded.rows, text);
            let in_files = (request.body && !text.is_empty()).then(|| Substrings::new([text]));
            return Ok(Self {
                project,
                request,
                query,
                loaded,
                is_of_collections,
                words,
                in_files,
                similarities: None,
                notice: None,
                lacks_model: false,
            });
        }

        let (loaded, encoder) = load(project, request.mode, || load_rows(false));
        let lacks_model = request.mode == SearchMode::Hybrid && matches!(encoder, Ok(None));
        let mut notice = encoder.as_ref().err().map(ToString::to_string);
        let encoder = encoder.ok().flatten();
        let (loaded, words) = by_words(
            project,
            loaded?,
            || load_rows(true),
            text,
            encoder.as_deref(),
        )?;
        let meant = words.corrected.as_deref().unwrap_or(text);
        let similarities = encoder.and_then(|encoder| {
            let matched = words.scores.iter().copied().fold(0.0, f32::max).min(1.0);
            SemanticSearch::new(project)
                .similarities(&encoder, &loaded.rows, meant, matched, started)
                .inspect_err(|reason| notice = Some(reason.to_string()))
                .ok()
        });
        let notice = notice.map(|reason| format!("answered by words alone: {reason}"));
        let in_files = request.body.then(|| Substrings::new(pieces(text)));
        Ok(Self {
            project,
            request,
            query,
            loaded,
            is_of_collections,
            words,
            in_files,
            similarities,
            notice,
            lacks_model,
        })
    }

    /// The requested page of the rows that `is_wanted` and the query's filters admit.
    pub fn select(
        &self,
        is_wanted: impl Fn(&Row) -> bool,
        folds: Option<&Folds>,
    ) -> Result<SearchResults> {
        let rows = &self.loaded.rows;
        let within = Query::parse(&self.request.within);
        let is_admitted = |row: &Row| {
            is_wanted(row)
                && (row.enabled || !self.request.enabled_only)
                && self.query.admits(row)
                && within.admits(row)
        };
        let mut candidates: Vec<Candidate> = (0..rows.len())
            .filter(|&position| is_admitted(&rows[position]))
            .map(|position| Candidate {
                position,
                by_words: self.words.scores[position],
                by_meaning: self.similarities.as_ref().map_or(0.0, |all| all[position]),
            })
            .collect();
        if let Some(substrings) = &self.in_files {
            candidates
                .par_iter_mut()
                .filter(|candidate| {
                    candidate.by_words < IN_FILE
                        && substrings.are_in_file(&rows[candidate.position])
                })
                .for_each(|candidate| candidate.by_words = IN_FILE);
        }
        let mut matches = best_first(candidates);
        // Copies must not use up the places for related rows, so the final cut comes after they are gone.
        limit_related(&mut matches, alternatives::DEPTH);
        if let Some(folds) = folds {
            // Without words there is no best match, and what no tool has here would only be in the way.
            if self.query.text.is_empty() {
                matches.sort_by_key(|it| !rows[it.position].is_in_use());
            }
            fold(&mut matches, folds);
        }
        let alternatives = self.take_alternatives(&mut matches)?;
        limit_related(&mut matches, MAX_RELATED);

        let line = |row: &Row| folds.map_or_else(|| row.clone(), |folds| folds.line(row));
        let hit = |candidate: &Candidate| {
            let row = &rows[candidate.position];
            let others = alternatives.get(&candidate.position).into_iter().flatten();
            Hit {
                related: candidate.by_words == 0.0,
                name: self.words.highlighter.name(&row.name),
                description: self.words.highlighter.excerpt(&row.description),
                row: line(row),
                alternatives: others.map(|&position| line(&rows[position])).collect(),
            }
        };
        let page = matches
            .iter()
            .skip(self.request.offset)
            .take(self.request.limit.unwrap_or(usize::MAX));
        Ok(SearchResults {
            hits: page.map(hit).collect(),
            total: matches.len(),
            corrected: self.words.corrected.clone(),
            notice: self.notice.clone(),
            lacks_model: self.lacks_model,
        })
    }

    /// Moves near-copies out of `matches`. Returns their positions, by that of the row that leads each group.
    fn take_alternatives(
        &self,
        matches: &mut Vec<Candidate>,
    ) -> Result<HashMap<usize, Vec<usize>>> {
        let mut groups = HashMap::new();
        if !self.groups_near_copies() {
            return Ok(groups);
        }
        let best = &matches[..matches.len().min(alternatives::DEPTH)];
        let rows: Vec<&Row> = best
            .iter()
            .map(|it| &self.loaded.rows[it.position])
            .collect();
        let leaders = alternatives::leaders(Search::new(self.project), &rows)?;

        let mut members = vec![Vec::new(); best.len()];
        for (candidate, &leader) in best.iter().zip(&leaders) {
            members[leader].push(candidate.position);
        }
        let mut kept = Vec::new();
        for (candidate, mut group) in best.iter().zip(members) {
            if group.is_empty() {
                continue;
            }
            alternatives::put_used_first(&mut group, &self.loaded.rows);
            let position = group.remove(0);
            kept.push(Candidate {
                position,
                ..*candidate
            });
            groups.insert(position, group);
        }
        matches.splice(..leaders.len(), kept);
        Ok(groups)
    }

    /// A list in order of name has no top for copies to crowd.
    fn groups_near_copies(&self) -> bool {
        let is_ranked = self.request.mode != SearchMode::Substring && !self.query.text.is_empty();
        is_ranked && (self.request.folded || self.is_of_collections && !self.request.all)
    }
}

/// Drops each match whose leader matches too, and puts the built-ins after the user's agents that share a word.
fn fold(matches: &mut Vec<Candidate>, folds: &Folds) {
    let row = |candidate: &Candidate| &folds.rows()[candidate.position];
    let ids: HashSet<i64> = matches.iter().map(|it| row(it).id).collect();
    matches.retain(|it| {
        folds
            .leader_of(row(it))
            .is_none_or(|leader| !ids.contains(&leader.id))
    });

    let is_built_in = |candidate: &Candidate| row(candidate).scope == Scope::BuiltIn;
    if let Some(last_own) = matches
        .iter()
        .rposition(|it| it.by_words > 0.0 && !is_built_in(it))
    {
        matches[..=last_own].sort_by_key(is_built_in);
    }
}

/// Loads the rows and the model in parallel, since each takes about as long.
fn load(
    project: &Project,
    mode: SearchMode,
    load_rows: impl FnOnce() -> Result<Arc<Loaded>> + Send,
) -> (Result<Arc<Loaded>>, Result<Option<Arc<Encoder>>>) {
    if mode == SearchMode::Words {
        return (load_rows(), Ok(None));
    }
    let (encoder, loaded) =
        in_parallel(|| SearchModel::new(project.library()).encoder(), load_rows);
    (loaded, encoder)
}

/// Ranks by words. If the index has changed since the rows were loaded, their IDs are stale, so they are reloaded.
fn by_words(
    project: &Project,
    mut loaded: Arc<Loaded>,
    reload: impl Fn() -> Result<Arc<Loaded>>,
    text: &str,
    encoder: Option<&Encoder>,
) -> Result<(Arc<Loaded>, WordMatches)> {
    /// Files that keep changing must not hold up a search. After this many tries, only they can be missed.
    const MAX_RELOADS: usize = 3;

    let is_real_word = |word: &str| encoder.is_some_and(|encoder| encoder.knows(word));
    let mut reloads = 0;
    loop {
        let matches = project.cache().with(|db| {
            let snapshot = index::begin_reading(db)?;
            let is_usable =
                reloads == MAX_RELOADS || index::is_unchanged(&snapshot, &loaded.indexed)?;
            is_usable
                .then(|| {
                    words::rank(
                        &snapshot,
                        &loaded
                            .derived
                            .get_or_init(|| words::Collection::new(&loaded.rows)),
                        text,
                        is_real_word,
                    )
                })
                .transpose()
        })?;
        match matches {
            Some(matches) => return Ok((loaded, matches)),
            None => (loaded, reloads) = (reload()?, reloads + 1),
        }
    }
}

/// Every match scores the same, which leaves them in order of name. No text matches every row.
fn by_substring(rows: &[Row], text: &str) -> WordMatches {
    let substrings = Substrings::new([text]);
    let is_match = |row: &Row| {
        text.is_empty() || substrings.are_in(&row.name) || substrings.are_in(&row.description)
    };
    let marked = Vec::from_iter((!text.is_empty()).then(|| text.to_ascii_lowercase()));
    WordMatches {
        scores: rows
            .iter()
            .map(|row| if is_match(row) { IN_FILE } else { 0.0 })
            .collect(),
        highlighter: Highlighter {
            in_names: marked.clone(),
            in_descriptions: marked,
            ..Highlighter::default()
        },
        corrected: None,
    }
}

/// The words as they were typed, so that `snake_case` and `c++` are looked for whole.
fn pieces(text: &str) -> Vec<&str> {
    let all: Vec<&str> = text
        .split(|letter: char| letter.is_whitespace() || letter == '"')
        .filter(|piece| !piece.is_empty())
        .collect();
    let telling: Vec<&str> = all
        .iter()
        .copied()
        .filter(|piece| !is_stop_word(&piece.to_lowercase()))
        .collect();
    if telling.is_empty() { all } else { telling }
}

/// The candidates that share a word, and the others that are related.
fn best_first(mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    let nearest = candidates
        .iter()
        .map(|candidate| candidate.by_meaning)
        .fold(0.0, f32::max);
    let least = MIN_RELATED_SIMILARITY.max(nearest * SHARE_OF_NEAREST);
    candidates.retain(|candidate| candidate.by_words > 0.0 || candidate.by_meaning >= least);

    let score = |candidate: &Candidate| candidate.by_meaning + WORDS_WEIGHT * candidate.by_words;
    candidates.sort_by(|a, b| score(b).total_cmp(&score(a)));
    candidates
}

fn limit_related(matches: &mut Vec<Candidate>, limit: usize) {
    let mut related = 0;
    matches.retain(|candidate| {
        related += usize::from(candidate.by_words == 0.0);
        candidate.by_words > 0.0 || related <= limit
    });
}

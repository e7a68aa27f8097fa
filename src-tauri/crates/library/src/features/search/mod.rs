//! Ranked search over a project's rows, the same for the CLI, the window and agents.
//!
//! A query is split into filters and text. The text scores every row of the project by its words and,
//! when the model is installed, by its meaning; the filters then select from that one ranking.

mod alternatives;
mod highlight;
mod language;
mod lookalikes;
mod ranking;
mod semantic;
mod similar;
mod substrings;
#[cfg(test)]
mod tests;
mod words;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::highlight::Part;
pub use self::lookalikes::{Likeness, Lookalikes};
use self::ranking::Ranking;
pub use self::semantic::{ModelState, ModelStatus, Progress, SearchModel, SemanticSearch};
pub use self::similar::Similar;
use crate::agents::folds::Folds;
use crate::agents::query::Query;
use crate::agents::rows::Row;
use crate::sources::collections::{Collections, EVERY_COLLECTION};
use crate::{Project, Result};

#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct SearchRequest {
    /// Words and filters. Without words, whatever the filters match is listed by name.
    pub query: String,
    /// Filters that must hold as well. In `query` they would be alternatives to others of their kind.
    pub within: String,
    /// Adds shadowed files and other tools' to the effective definitions.
    pub all: bool,
    /// Answers as for people: every tool's agents, one line for each with its near-copies beneath it, and
    /// Rolecall's built-ins after the user's. A collection's near-copies are grouped without this, unless `all` is set.
    pub folded: bool,
    pub enabled_only: bool,
    pub mode: SearchMode,
    /// Also reads the files, since instructions are not indexed.
    pub body: bool,
    pub offset: usize,
    pub limit: Option<usize>,
}

rolecall_formats::keywords! {
    #[derive(Default)]
    pub enum SearchMode {
        /// Words, and meaning too when the model is installed.
        #[default]
        Hybrid = "hybrid",
        Words = "words",
        /// The text as one piece of a name or a description, unranked.
        Substring = "substring",
    }
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct SearchResults {
    /// The requested page, best first.
    pub hits: Vec<Hit>,
    /// How many rows match, on all pages.
    pub total: usize,
    /// The text that was searched for, when it had typos.
    pub corrected: Option<String>,
    /// Why the answer is by words alone although the model is installed.
    pub notice: Option<String>,
    /// It would have ranked by meaning too, had the model been installed.
    #[serde(skip)]
    pub lacks_model: bool,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct Hit {
    pub row: Row,
    /// It is near in meaning, but shares no word with the query.
    pub related: bool,
    pub name: Vec<Part>,
    /// One line of the description, from near its first match.
    pub description: Vec<Part>,
    /// Its near-copies among the matches, best first. They are no hits of their own.
    pub alternatives: Vec<Row>,
}

impl Hit {
    /// Its own row, and then its alternatives.
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        std::iter::once(&self.row).chain(&self.alternatives)
    }
}

/// Searches a project's agents.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    project: &'a Project,
}

impl<'a> Search<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    pub fn find(&self, request: &SearchRequest) -> Result<SearchResults> {
        let ranking = Ranking::new(self.project, request)?;
        if ranking.is_of_collections {
            return ranking.select(|_| true, None);
        }
        if !request.folded {
            return ranking.select(|row| request.all || row.effective, None);
        }
        let folds = Folds::of_loaded(self.project, &ranking.loaded)?;
        ranking.select(|row| request.all || row.is_in_use(), Some(&folds))
    }

    /// How many agents of the collections match by words, if the project's own `results` are few. Otherwise 0.
    pub fn count_in_collections(
        &self,
        request: &SearchRequest,
        results: &SearchResults,
    ) -> Result<usize> {
        const FEW: usize = 5;

        let related = results.hits.iter().filter(|hit| hit.related).count();
        let is_few =
            results.total - related < FEW && Query::parse(&request.query).collections().is_empty();
        if !is_few || Collections::new(self.project.library()).list()?.is_empty() {
            return Ok(0);
        }
        let in_collections = SearchRequest {
            query: request.query.clone(),
            within: format!("collection:{EVERY_COLLECTION}"),
            mode: if request.mode == SearchMode::Hybrid {
                SearchMode::Words
            } else {
                request.mode
            },
            limit: Some(0),
            ..SearchRequest::default()
        };
        Ok(self.find(&in_collections)?.total)
    }
}

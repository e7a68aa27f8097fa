//! What a window lists: groups of rows, each with the search filter that gives it, and pages of a search.

mod actions;
mod groups;
mod line;

use std::cmp::Reverse;

use serde::Deserialize;
use ts_rs::TS;

pub use self::actions::Action;
pub use self::groups::Overview;
pub use self::line::{Line, Lines, Loading};
use crate::agents::folds::Folds;
use crate::agents::rows::Row;
use crate::features::search::{Hit, Search, SearchRequest, SearchResults};
use crate::sources::collections::Collections;
use crate::{Project, Result};

/// Holds every hit of a search that has few.
const FIRST_PAGE: usize = 20;

/// What a list shows.
#[derive(Debug, Clone, Default, Deserialize, TS)]
pub struct Listing {
    /// The filter of a group.
    pub filter: String,
    /// What was typed, which may narrow the group with filters of its own.
    pub words: String,
    /// Without one, the best match comes first, or with no words the first name.
    #[ts(optional)]
    pub order: Option<Order>,
}

rolecall_formats::keywords! {
    /// Each puts the greatest first, and what is unknown last.
    #[ts(rename = "ListOrder")]
    pub enum Order {
        Tokens = "tokens",
        Calls = "calls",
        LastUsed = "last-used",
    }
}

/// Groups and pages a project's agents for the window.
#[derive(Clone, Copy)]
pub struct Browser<'a> {
    project: &'a Project,
}

impl<'a> Browser<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project }
    }

    pub fn overview(&self) -> Result<Overview> {
        let collections = Collections::new(self.project.library()).list()?;
        Ok(Overview::of(&*Folds::of(self.project)?, collections))
    }

    /// One page of every agent that matches, with one line for each.
    pub fn page(&self, listing: &Listing, offset: usize, limit: usize) -> Result<SearchResults> {
        let Some(order) = listing.order else {
            return self.search(listing, offset, limit);
        };
        let lines = Lines::of(self.project)?;
        let mut all = self.search(listing, 0, usize::MAX)?;
        all.hits.sort_by_cached_key(|Hit { row, .. }| {
            Reverse(match order {
                Order::Tokens => (!row.loaded_by.is_empty()).then_some(i64::from(row.tokens)),
                Order::Calls => lines.use_of(row).map(|used| used.calls.into()),
                Order::LastUsed => lines.use_of(row).and_then(|used| used.last_used),
            })
        });
        all.hits = all.hits.into_iter().skip(offset).take(limit).collect();
        Ok(all)
    }

    fn search(&self, listing: &Listing, offset: usize, limit: usize) -> Result<SearchResults> {
        Search::new(self.project).find(&SearchRequest {
            query: listing.words.clone(),
            within: listing.filter.clone(),
            folded: true,
            all: true,
            offset,
            limit: Some(limit),
            ..SearchRequest::default()
        })
    }

    /// How many agents of the collections match, if few of the project's do.
    pub fn count_in_collections(&self, listing: &Listing) -> Result<usize> {
        let request = SearchRequest {
            query: listing.words.clone(),
            ..SearchRequest::default()
        };
        Search::new(self.project)
            .count_in_collections(&request, &self.page(listing, 0, FIRST_PAGE)?)
    }

    /// Where a file's row stands among those of [`page`](Self::page). `name` picks one of a file's rows.
    pub fn position(
        &self,
        listing: &Listing,
        source_path: &str,
        name: Option<&str>,
    ) -> Result<Option<usize>> {
        let is_meant =
            |row: &Row| row.source_path == source_path && name.is_none_or(|name| row.name == name);
        Ok(self
            .page(listing, 0, usize::MAX)?
            .hits
            .iter()
            .position(|hit| hit.rows().any(is_meant)))
    }
}

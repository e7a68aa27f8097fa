//! What a window lists: groups of rows, each with the search filter that gives it, and pages of a search.

mod actions;
mod groups;
mod line;

use serde::Deserialize;
use ts_rs::TS;

pub use self::actions::Action;
pub use self::groups::Overview;
pub use self::line::{Line, Lines, Loading};
use crate::agents::folds::Folds;
use crate::agents::rows::Row;
use crate::features::search::{Search, SearchRequest, SearchResults};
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
            .position(|hit| is_meant(&hit.row)))
    }
}

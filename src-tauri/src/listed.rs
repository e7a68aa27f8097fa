//! Rows as the window gets them: with what can be done to each, so that the page decides none of that.

use rolecall_library::agents::rows::Row;
use rolecall_library::features::browse::Action;
use rolecall_library::features::search::{Hit, Part, SearchResults};
use serde::Serialize;
use ts_rs::TS;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Row")]
pub(crate) struct ListedRow {
    #[serde(flatten)]
    row: Row,
    /// Whether it exists only in this project.
    in_project: bool,
    actions: Vec<Action>,
}

impl From<Row> for ListedRow {
    fn from(row: Row) -> Self {
        Self {
            in_project: row.scope.is_in_project(),
            actions: Action::all_for(&row),
            row,
        }
    }
}

/// One page of a search.
#[derive(Serialize, TS)]
#[ts(rename = "SearchResults")]
pub(crate) struct ListedResults {
    hits: Vec<ListedHit>,
    /// How many rows match, on all pages.
    total: usize,
    /// The text that was searched for, when it had typos.
    corrected: Option<String>,
    /// Why the answer is by words alone although the model is installed.
    notice: Option<String>,
}

impl From<SearchResults> for ListedResults {
    fn from(results: SearchResults) -> Self {
        Self {
            hits: results.hits.into_iter().map(ListedHit::from).collect(),
            total: results.total,
            corrected: results.corrected,
            notice: results.notice,
        }
    }
}

#[derive(Serialize, TS)]
#[ts(rename = "Hit")]
struct ListedHit {
    row: ListedRow,
    /// It is near in meaning, but shares no word with the query.
    related: bool,
    name: Vec<Part>,
    description: Vec<Part>,
}

impl From<Hit> for ListedHit {
    fn from(hit: Hit) -> Self {
        Self {
            row: hit.row.into(),
            related: hit.related,
            name: hit.name,
            description: hit.description,
        }
    }
}

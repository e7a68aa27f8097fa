//! A page of a search as the window gets it, with each row as its line.

use rolecall_library::features::browse::{Line, Lines};
use rolecall_library::features::search::{Hit, Part, SearchResults};
use serde::Serialize;
use ts_rs::TS;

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

#[derive(Serialize, TS)]
#[ts(rename = "Hit")]
struct ListedHit {
    row: Line,
    /// It is near in meaning, but shares no word with the query.
    related: bool,
    name: Vec<Part>,
    description: Vec<Part>,
    /// Its near-copies among the matches, best first.
    alternatives: Vec<Line>,
}

impl ListedResults {
    pub fn new(results: SearchResults, lines: &Lines) -> Self {
        let listed = |hit: Hit| ListedHit {
            row: lines.line(&hit.row),
            related: hit.related,
            name: hit.name,
            description: hit.description,
            alternatives: hit.alternatives.iter().map(|row| lines.line(row)).collect(),
        };
        Self {
            hits: results.hits.into_iter().map(listed).collect(),
            total: results.total,
            corrected: results.corrected,
            notice: results.notice,
        }
    }
}

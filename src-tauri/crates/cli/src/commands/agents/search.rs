//! `rolecall agents search`.

use std::num::NonZeroUsize;

use anstyle::Style;
use clap::Args;
use rolecall_library::agents::rows::Row;
use rolecall_library::features::search::{
    Hit, Part, Search, SearchMode, SearchRequest, SearchResults,
};
use serde::Serialize;

use crate::arguments::keyword;
use crate::context::{Context, Outcome};
use crate::output::{Line, Page, counted, rows, style};

const DEFAULT_LIMIT: usize = 20;
/// The rest of a result's alternatives are only counted.
const ALTERNATIVES_NAMED: usize = 4;

#[derive(Args)]
pub struct Arguments {
    /// A name, keywords or what you need done, and any filters: format:, scope:, from:, for:, tool:, access:, model:, plugin:, collection:, loaded-by:, folder:, is:invalid, is:disabled
    #[arg(required = true)]
    words: Vec<String>,
    /// Search every file: copies, shadowed files, and plugins that are off
    #[arg(long)]
    all: bool,
    /// Put near-copies under one result, even with --json or --all
    #[arg(long)]
    group: bool,
    /// The most agents to show [default: 20, and no limit for a substring]
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// Rank by words and meaning, rank by words alone, or match the text as one piece
    #[arg(long, value_parser = keyword::<SearchMode>(), default_value_t)]
    mode: SearchMode,
    /// Also look in the instructions, which reads every file
    #[arg(long)]
    body: bool,
}

#[derive(Serialize)]
struct Found<'a> {
    #[serde(flatten)]
    row: &'a Row,
    related: bool,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    alternatives: &'a [Row],
}

impl Arguments {
    pub fn run(self, context: &Context) -> Outcome {
        let default_limit = (self.mode != SearchMode::Substring).then_some(DEFAULT_LIMIT);
        let request = SearchRequest {
            query: self.words.join(" "),
            all: self.all,
            folded: self.group || !context.json && !self.all,
            mode: self.mode,
            body: self.body,
            limit: self.limit.map(NonZeroUsize::get).or(default_limit),
            ..SearchRequest::default()
        };
        let project = context.project()?;
        let results = Search::new(&project).find(&request)?;
        if let Some(notice) = &results.notice {
            let mut page = Page::default();
            page.block_after(Line::styled(style::WARNING, "note: "), notice);
            page.print_to_stderr();
        }
        let found: Vec<_> = results
            .hits
            .iter()
            .map(|hit| Found {
                row: &hit.row,
                related: hit.related,
                alternatives: &hit.alternatives,
            })
            .collect();
        let in_collections = match context.json {
            true => 0,
            // A collection that cannot be read says so when it is asked for.
            false => Search::new(&project)
                .count_in_collections(&request, &results)
                .unwrap_or(0),
        };
        context.answer(&found, |page| render(page, &results, in_collections))
    }
}

fn render(page: &mut Page, results: &SearchResults, in_collections: usize) {
    if let Some(corrected) = &results.corrected {
        page.note(format!("Showing results for: {corrected}"));
    }
    match results.total {
        0 => page.line("No agent matches."),
        _ => table(page, results),
    }
    if in_collections > 0 {
        page.blank();
        let verb = if in_collections == 1 {
            "matches"
        } else {
            "match"
        };
        let count = counted(in_collections, "agent");
        page.note(format!(
            "{count} in your collections {verb}: add collection:all to the search."
        ));
    }
    if results.lacks_model {
        page.blank();
        page.note("Searched by words alone: `rolecall model install` adds search by meaning.");
    }
}

fn table(page: &mut Page, results: &SearchResults) {
    let names = rows::Names::of(results.hits.iter().flat_map(Hit::rows));
    let hits = results.hits.iter();
    let remarks = |hit: &Hit| Vec::from_iter(alternatives(hit, &names));
    if hits.clone().any(|hit| hit.row.collection().is_some()) {
        let entry = |hit: &Hit| {
            (
                rows::collection_cells(&hit.row, description(hit)),
                remarks(hit),
            )
        };
        page.annotated_table(rows::COLLECTION_HEADINGS, hits.map(entry));
    } else {
        let entry = |hit: &Hit| (cells(hit, names.of_row(&hit.row)), remarks(hit));
        page.annotated_table(rows::HEADINGS, hits.map(entry));
    }
    if let more @ 1.. = results.total - results.hits.len() {
        page.note(format!("{more} more: raise --limit to see them."));
    }
}

fn alternatives(hit: &Hit, names: &rows::Names) -> Option<String> {
    let named = hit.alternatives.iter().take(ALTERNATIVES_NAMED);
    let named: Vec<_> = named.map(|row| names.of_row(row)).collect();
    let rest = match hit.alternatives.len() - named.len() {
        0 => String::new(),
        more => format!(", and {more} more with --all"),
    };
    (!named.is_empty()).then(|| format!("alternatives: {}{rest}", named.join(", ")))
}

/// `label` is the row's name, or a reference with the name inside it.
fn cells(hit: &Hit, label: &str) -> [Line; 6] {
    let (before, after) = label.rsplit_once(&hit.row.name).unwrap_or_default();
    let name = marked(
        Line::styled(style::STRONG, before),
        &hit.name,
        style::STRONG,
    );
    let name = name.then(style::STRONG, after);
    rows::cells(&hit.row, name, description(hit))
}

fn description(hit: &Hit) -> Line {
    let lead = Line::styled(style::MUTED, if hit.related { "(related) " } else { "" });
    marked(lead, &hit.description, style::PLAIN)
}

fn marked(lead: Line, parts: &[Part], unmatched: Style) -> Line {
    parts.iter().fold(lead, |line, part| {
        line.then(
            if part.matched { style::HINT } else { unmatched },
            &part.text,
        )
    })
}

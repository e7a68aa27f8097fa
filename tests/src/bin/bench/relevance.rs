//! How well search ranks, on labelled queries over real agents.

use rolecall_tests::relevance::{self, LabelledQuery, Score};
use rolecall_tests::{repository, search_model, shared};

use crate::report::Table;
use crate::{Bench, Result};

const KINDS: [&str; 5] = ["name", "keywords", "typo", "token", "task"];

pub fn run(_: &Bench) -> Result<()> {
    let (Some(shared), Some(model)) = (shared(), search_model()) else { return Ok(()) };
    let sandbox = relevance::collection(&shared, Some(&model));
    let method = "476 public agents, with model-written and model-labelled queries. The ranker was tuned on the \
                  development queries and never on the held-out ones. The last five columns are nDCG@10 by kind of query.";
    let table = Table::new(
        "Relevance",
        method,
        &[&["Queries", "Mode", "nDCG@10", "Right in top 5"][..], &KINDS].concat(),
    );
    let sets = [
        ("development", shared.join("search/queries-dev.jsonl")),
        ("held out", repository().join("tests/data/queries-held-out.jsonl")),
    ];
    for (set, path) in sets {
        let queries: Vec<LabelledQuery> = relevance::read_lines(&path);
        for mode in ["substring", "words", "hybrid"] {
            let scores: Vec<Score> = queries.iter().map(|query| query.score(&sandbox, mode)).collect();
            let all = Score::mean(scores.iter().copied());
            let of_kind = |kind| {
                Score::mean(
                    queries
                        .iter()
                        .zip(&scores)
                        .filter(|(query, _)| query.kind == kind)
                        .map(|(_, score)| *score),
                )
            };
            let mut cells = vec![
                format!("{} {set}", queries.len()),
                mode.to_owned(),
                format!("{:.3}", all.ndcg),
                format!("{:.0}%", all.top_five * 100.0),
            ];
            cells.extend(KINDS.map(|kind| format!("{:.2}", of_kind(kind).ndcg)));
            table.row(&cells.iter().map(String::as_str).collect::<Vec<_>>());
        }
    }
    Ok(())
}

//! How well search ranks, on labelled queries over real agents.

use rolecall_tests::relevance::{Collection, Score};

use crate::report::Table;
use crate::{Bench, Result, search_model, shared};

const KINDS: [&str; 5] = ["name", "keywords", "typo", "token", "task"];

pub fn run(_: &Bench) -> Result<()> {
    let (Some(shared), Some(model)) = (shared(), search_model()) else {
        return Ok(());
    };
    let columns = [
        &["Collection", "Queries", "Mode", "nDCG@10", "Right in top 5"][..],
        &KINDS,
    ]
    .concat();
    let table = Table::new(
        "Relevance",
        "The last five columns are nDCG@10 by kind of query.",
        &columns,
    );
    for (name, collection) in [
        (
            "descriptions",
            Collection::descriptions(&shared, Some(&model)),
        ),
        ("corpus", Collection::corpus(&shared, Some(&model))),
    ] {
        for (set, queries) in [
            ("development", &collection.development),
            ("tuning", &collection.tuning),
            ("held out", &collection.held_out),
        ] {
            for mode in ["substring", "words", "hybrid"] {
                let scores: Vec<_> = queries
                    .iter()
                    .map(|query| (&query.kind, collection.score(query, mode)))
                    .collect();
                let all = Score::mean(scores.iter().map(|(_, score)| *score));
                let of_kind = |wanted| {
                    scores
                        .iter()
                        .filter(move |(kind, _)| *kind == wanted)
                        .map(|it| it.1)
                };
                let mut cells = vec![
                    name.to_owned(),
                    format!("{} {set}", queries.len()),
                    mode.to_owned(),
                    format!("{:.3}", all.ndcg),
                    format!("{:.0}%", all.top_five * 100.0),
                ];
                let cell = |kind| match of_kind(kind).next() {
                    Some(_) => format!("{:.2}", Score::mean(of_kind(kind)).ndcg),
                    None => String::new(),
                };
                cells.extend(KINDS.map(cell));
                table.row(&cells.iter().map(String::as_str).collect::<Vec<_>>());
            }
        }
    }
    Ok(())
}

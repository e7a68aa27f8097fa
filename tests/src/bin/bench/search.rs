//! Searching and indexing through the CLI, beside ripgrep.

use std::fs;
use std::path::Path;
use std::process::Command;

use rolecall_tests::Sandbox;
use rolecall_tests::relevance::corpus_project;

use crate::measure::{Contender, Timing, once, side_by_side};
use crate::report::{self, Table};
use crate::{Bench, Result, ripgrep, search_model, shared};

const COLUMNS: [&str; 7] = [
    "Agents", "Command", "Time", "`rg`", "Ratio", "Memory", "Target",
];
pub const QUERY: &str = "slow sql queries";
/// A need in plain language, which the model reads twice, and compares with the instructions too.
pub const NEED: &str = "my checkout page takes ten seconds to load after the last release";
const LEAST_EMBEDDED_A_SECOND: f64 = 150.0;

pub const BY_WORDS: Target = Target {
    ratios: &[(1_000, 1.5), (10_000, 0.5)],
    mib: 40.0,
};
const BY_MEANING: Target = Target {
    ratios: &[(1_000, 7.0), (10_000, 2.5)],
    mib: 100.0,
};
const FOR_A_NEED: Target = Target {
    ratios: &[(1_000, 25.0)],
    mib: 100.0,
};

pub struct Target {
    /// At each number of agents, how many times as long as ripgrep a search may take.
    ratios: &'static [(usize, f64)],
    mib: f64,
}

impl Target {
    pub fn verdict(&self, size: usize, ours: &Timing, baseline: &Timing) -> String {
        let Some(&(_, ratio)) = self.ratios.iter().find(|(at, _)| *at == size) else {
            return String::new();
        };
        let is_met =
            ours.ratio(baseline) <= ratio && ours.peak_mib.is_some_and(|peak| peak < self.mib);
        report::target(&format!("{ratio}×, {} MiB", self.mib), is_met)
    }
}

pub fn words(bench: &Bench) -> Result<()> {
    let method = format!(
        "Whole processes without the model, beside `rg -uu -il` for one word. The search is for `{QUERY}`, \
         with a warm index that it checks against every file."
    );
    let table = Table::new("Search by words", &method, &COLUMNS);
    for size in bench.sizes(&[100, 1_000, 10_000, 100_000]) {
        let library = bench.library(size)?;
        let search = |arguments: &[&str]| {
            Contender::process(library.command(&[&["agents", "search"], arguments].concat()))
        };
        let [baseline, plain, typo, body] = side_by_side([
            Contender::process(ripgrep(&library)?),
            search(&[QUERY]),
            search(&["kuberentes secuirty"]),
            search(&["--body", QUERY]),
        ])?;
        row(
            &table,
            size,
            "`agents search`",
            [&plain, &baseline],
            &BY_WORDS.verdict(size, &plain, &baseline),
        );
        row(&table, size, "with two typos", [&typo, &baseline], "");
        row(&table, size, "with `--body`", [&body, &baseline], "");

        let [baseline, first] = side_by_side([
            Contender::process(ripgrep(&library)?),
            first_index(&library),
        ])?;
        let target =
            (size == 10_000).then(|| report::target("12×", first.ratio(&baseline) <= 12.0));
        row(
            &table,
            size,
            "first `index`",
            [&first, &baseline],
            &target.unwrap_or_default(),
        );
    }
    Ok(())
}

pub fn meaning(bench: &Bench) -> Result<()> {
    let Some(model) = search_model() else {
        return Ok(());
    };
    let method = "The same search with the model, which each process checks and loads. The first `index` \
                  embeds them all, and is timed once. Its rate counts agents.";
    let table = Table::new("Search by meaning", method, &COLUMNS);
    for size in bench.sizes(&[100, 1_000, 10_000, 100_000]) {
        let library = bench.library(size)?;
        let index = once(with_model(&library, &model, &["index"]))?;
        let search = |query, mode| {
            Contender::process(with_model(
                &library,
                &model,
                &["agents", "search", query, "--mode", mode],
            ))
        };
        let [baseline, hybrid, need, words] = side_by_side([
            Contender::process(ripgrep(&library)?),
            search(QUERY, "hybrid"),
            search(NEED, "hybrid"),
            search(QUERY, "words"),
        ])?;
        row(
            &table,
            size,
            "`agents search`",
            [&hybrid, &baseline],
            &BY_MEANING.verdict(size, &hybrid, &baseline),
        );
        row(
            &table,
            size,
            "for a sentence",
            [&need, &baseline],
            &FOR_A_NEED.verdict(size, &need, &baseline),
        );
        row(
            &table,
            size,
            "with `--mode words`",
            [&words, &baseline],
            &BY_WORDS.verdict(size, &words, &baseline),
        );

        embedding_row(&table, size, "first `index`", &index);
    }
    if let Some(shared) = shared() {
        let corpus = corpus_project(&shared);
        let index = once(with_model(&corpus, &model, &["index"]))?;
        let size = corpus
            .ok(&["agents", "list", "--all"])
            .as_array()
            .map_or(0, Vec::len);
        embedding_row(&table, size, "first `index` of real files", &index);
    }
    Ok(())
}

fn embedding_row(table: &Table, size: usize, command: &str, index: &Timing) {
    /// With fewer agents, starting up is much of the time.
    const TARGET_FROM: usize = 500;

    let rate = size as f64 / index.median().as_secs_f64();
    let target = if size < TARGET_FROM {
        String::new()
    } else {
        let target = format!("{LEAST_EMBEDDED_A_SECOND} a second");
        report::target(&target, rate >= LEAST_EMBEDDED_A_SECOND)
    };
    let time = format!("{} ({rate:.0} a second)", report::time(index.median()));
    table.row(&[
        &report::count(size),
        command,
        &time,
        "",
        "",
        &report::memory(index),
        &target,
    ]);
}

/// `index` with an empty data folder of its own, which leaves the library's index warm.
pub fn first_index(library: &Sandbox) -> Contender<'_> {
    let data = library.root().join("first-data");
    let mut command = library.command(&["index"]);
    command.env("ROLECALL_DATA_DIR", &data);
    Contender::process(command).after(move || {
        if data.exists() {
            fs::remove_dir_all(&data)?;
        }
        Ok(())
    })
}

/// With a data folder of its own, so that whatever ran before has embedded nothing in it.
pub fn with_model(library: &Sandbox, model: &Path, arguments: &[&str]) -> Command {
    let mut command = library.command(arguments);
    command
        .env("ROLECALL_MODEL_DIR", model)
        .env("ROLECALL_DATA_DIR", library.root().join("meaning-data"));
    command
}

fn row(table: &Table, size: usize, command: &str, [ours, baseline]: [&Timing; 2], target: &str) {
    let [time, baseline_time] = [ours, baseline].map(|timing| report::time(timing.median()));
    let ratio = report::ratio(ours.ratio(baseline));
    table.row(&[
        &report::count(size),
        command,
        &time,
        &baseline_time,
        &ratio,
        &report::memory(ours),
        target,
    ]);
}

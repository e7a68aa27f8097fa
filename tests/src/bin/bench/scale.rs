//! How each command's time and memory grow with ten times the definitions.

use rolecall_tests::Sandbox;

use crate::generate::Agent;
use crate::measure::{Contender, Timing, side_by_side};
use crate::report::{self, Table};
use crate::search::{self, QUERY};
use crate::{AGENTS_FOLDER, Bench, Result, search_model};

const MOST_GROWTH: f64 = 12.0;

pub fn run(bench: &Bench) -> Result<()> {
    let large = bench
        .sizes(&[100_000])
        .into_iter()
        .max()
        .unwrap_or_default();
    let sizes = [large / 10, large];
    let libraries = [bench.library(sizes[0])?, bench.library(sizes[1])?];
    let [from, to] = sizes.map(report::count);
    let method = format!(
        "Whole processes at {from} and at {to} definitions. Neither time nor memory may grow more than {MOST_GROWTH} times."
    );
    let table = Table::new(
        "Growth",
        &method,
        &["Command", &from, &to, "Time", "Memory"],
    );
    let compare = |label: &str, contender: &dyn Fn(&Sandbox) -> Contender<'static>| -> Result<()> {
        row(
            &table,
            label,
            &side_by_side(libraries.each_ref().map(|library| contender(library)))?,
        );
        Ok(())
    };

    let name = Agent::new(0).name;
    let commands: &[(&str, &[&str])] = &[
        ("agents list", &[]),
        ("agents list --all --json", &[]),
        ("agents search", &[QUERY]),
        ("agents explain", &[&name]),
        ("agents validate", &[]),
        ("agents fix --dry-run", &[]),
        (
            "agents export --dry-run --allow-wider --to claude-code",
            &[],
        ),
        ("agents enable", &[&name]),
        ("sessions create --agent", &[&name]),
    ];
    for (command, values) in commands {
        let arguments: Vec<&str> = command.split(' ').chain(values.iter().copied()).collect();
        compare(&format!("`{command}`"), &|library| {
            Contender::process(library.command(&arguments))
        })?;
    }
    compare("`agents duplicate`, then `delete`", &|library| {
        let commands = [&["agents", "duplicate", &name][..], &["agents", "delete"]];
        Contender::processes(
            commands.map(|verb| library.command(&[verb, &["copy", "--scope=user"]].concat())),
        )
    })?;
    compare("`agents search` after an edit", &|library| {
        let file = library.path(&format!("{AGENTS_FOLDER}/{name}.md"));
        Contender::process(library.command(&["agents", "search", QUERY]))
            .after(move || Ok(std::fs::write(&file, Agent::new(0).markdown())?))
    })?;
    compare("first `index`", &search::first_index)?;
    if let Some(model) = search_model() {
        for library in &libraries {
            search::with_model(library, &model, &["index"]).output()?;
        }
        compare("`agents search` with the model", &|library| {
            Contender::process(search::with_model(
                library,
                &model,
                &["agents", "search", QUERY],
            ))
        })?;
    }
    Ok(())
}

fn row(table: &Table, command: &str, [small, large]: &[Timing; 2]) {
    let cost = |timing: &Timing| {
        format!(
            "{}, {}",
            report::time(timing.median()),
            report::memory(timing)
        )
    };
    let growth = |ratio: f64| report::target(&report::ratio(ratio), ratio <= MOST_GROWTH);
    let memory = large
        .peak_mib
        .zip(small.peak_mib)
        .map(|(large, small)| growth(large / small));
    table.row(&[
        command,
        &cost(small),
        &cost(large),
        &growth(large.ratio(small)),
        &memory.unwrap_or_default(),
    ]);
}

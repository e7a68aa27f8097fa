//! How each command's time and memory grow with ten times the definitions.

use crate::generate::Agent;
use crate::measure::{Contender, Timing, side_by_side};
use crate::report::{self, Table};
use crate::{Bench, Result, search};

const MOST_GROWTH: f64 = 12.0;

pub fn run(bench: &Bench) -> Result<()> {
    let large = bench.sizes(&[100_000]).into_iter().max().unwrap_or_default();
    let sizes = [large / 10, large];
    let libraries = [bench.library(sizes[0])?, bench.library(sizes[1])?];
    let [from, to] = sizes.map(report::count);
    let method = format!(
        "Whole processes at {from} and at {to} definitions. Neither time nor memory may grow more than {MOST_GROWTH} times."
    );
    let table = Table::new("Growth", &method, &["Command", &from, &to, "Time", "Memory"]);

    let name = Agent::new(0).name;
    let commands: &[(&str, &[&str])] = &[
        ("agents list", &[]),
        ("agents list --all --json", &[]),
        ("agents search", &[search::QUERY]),
        ("agents explain", &[&name]),
        ("agents validate", &[]),
        ("agents enable", &[&name]),
    ];
    for (command, values) in commands {
        let arguments: Vec<&str> = command.split(' ').chain(values.iter().copied()).collect();
        let contenders = libraries.each_ref().map(|library| Contender::process(library.command(&arguments)));
        row(&table, &format!("`{command}`"), &side_by_side(contenders)?);
    }
    row(
        &table,
        "first `index`",
        &side_by_side(libraries.each_ref().map(|library| search::first_index(library)))?,
    );
    Ok(())
}

fn row(table: &Table, command: &str, [small, large]: &[Timing; 2]) {
    let cost = |timing: &Timing| format!("{}, {}", report::time(timing.median()), report::memory(timing));
    let growth = |ratio: f64| report::target(&report::ratio(ratio), ratio <= MOST_GROWTH);
    let memory = large.peak_mib.zip(small.peak_mib).map(|(large, small)| growth(large / small));
    table.row(&[
        command,
        &cost(small),
        &cost(large),
        &growth(large.ratio(small)),
        &memory.unwrap_or_default(),
    ]);
}

//! What each command costs at four sizes, and how that grows with ten times the agents.

pub mod collections;
pub mod library;
pub mod mcp;
pub mod tools;

use std::rc::Rc;

use rolecall_tests::Sandbox;

use crate::measure::{Contender, Timing, side_by_side};
use crate::report::{self, Table};
use crate::{Bench, Result};

const MOST_GROWTH: f64 = 12.0;
/// The most files that a folder of agents may hold.
const LARGEST: usize = 100_000;

/// A table with a row for each command, and a project of each size to run them in.
struct Growth {
    table: Table,
    projects: [Rc<Sandbox>; 4],
}

impl Growth {
    fn new(
        title: &str,
        method: &str,
        sizes: [usize; 4],
        project: impl Fn(usize) -> Result<Rc<Sandbox>>,
    ) -> Result<Self> {
        let [a, b, c, d] = sizes.map(project);
        let headings = sizes.map(report::count);
        let mut columns = vec!["Command"];
        columns.extend(headings.iter().map(String::as_str));
        columns.extend(["Time", "Memory"]);
        Ok(Self {
            projects: [a?, b?, c?, d?],
            table: Table::new(title, method, &columns),
        })
    }

    /// Times commands that run one after another. Each is split at its spaces.
    fn commands(&self, label: &str, commands: &[&str]) -> Result<()> {
        self.row(label, |project| in_turn(project, commands))
    }

    fn row<'a>(
        &'a self,
        label: &str,
        contender: impl Fn(&'a Sandbox) -> Contender<'a>,
    ) -> Result<()> {
        let timings = side_by_side(self.projects.each_ref().map(|it| contender(it)))?;
        let [.., small, large] = &timings;
        let growth = |ratio: f64| report::target(&report::ratio(ratio), ratio <= MOST_GROWTH);
        let memory = large.peak_mib.zip(small.peak_mib);

        let mut cells = vec![label.to_owned()];
        cells.extend(timings.iter().map(cost));
        cells.push(growth(large.ratio(small)));
        cells.push(memory.map_or_else(String::new, |(large, small)| growth(large / small)));
        self.table
            .row(&Vec::from_iter(cells.iter().map(String::as_str)));
        Ok(())
    }
}

/// Four sizes, each ten times the one before, up to the one that was asked for.
fn sizes(bench: &Bench, limit: usize) -> [usize; 4] {
    let largest = bench.sizes(&[limit]).into_iter().max().unwrap_or(limit);
    [1000, 100, 10, 1].map(|divisor| (largest.min(limit) / divisor).max(1))
}

fn in_turn(project: &Sandbox, commands: &[&str]) -> Contender<'static> {
    let command = |line: &&str| project.command(&Vec::from_iter(line.split(' ')));
    Contender::processes(commands.iter().map(command))
}

fn cost(timing: &Timing) -> String {
    let time = report::time(timing.median());
    match timing.peak_mib {
        Some(_) => format!("{time}, {}", report::memory(timing)),
        None => time,
    }
}

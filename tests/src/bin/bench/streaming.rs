//! How the cost of a streamed reply grows with its length.

use rolecall_tests::streaming::StreamedReply;

use crate::measure::{Contender, side_by_side};
use crate::report::{self, Table};
use crate::{Bench, Result};

/// In bytes.
const LENGTHS: [usize; 2] = [400_000, 4_000_000];
const MOST_GROWTH: f64 = 12.0;

pub fn run(_: &Bench) -> Result<()> {
    let method = "`rolecall run` on Pi, with a scripted model that streams one reply at about a megabyte a second. \
                  The bytes are all that Rolecall and Pi write, to files and to pipes.";
    let table = Table::new(
        "A streamed reply",
        method,
        &["Cost", "400 kB reply", "4 MB reply", "Ratio", "Target"],
    );
    let row = |cost: &str, [short, long]: [String; 2], ratio: f64| {
        let target = report::target(&report::ratio(MOST_GROWTH), ratio <= MOST_GROWTH);
        table.row(&[cost, &short, &long, &report::ratio(ratio), &target]);
    };
    let replies = LENGTHS.map(StreamedReply::new);

    let times = side_by_side(
        replies
            .each_ref()
            .map(|reply| Contender::process(reply.command())),
    )?;
    let shown = times.each_ref().map(|timing| report::time(timing.median()));
    row("Time", shown, times[1].ratio(&times[0]));

    let megabytes = replies.map(|reply| reply.bytes_written() as f64 / 1e6);
    let shown = megabytes.map(|size| format!("{size:.1} MB"));
    row("Bytes written", shown, megabytes[1] / megabytes[0]);
    Ok(())
}

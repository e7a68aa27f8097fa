//! A repeated `agents validate` beside agnix, the fastest linter of agent files.

use rolecall_tests::Sandbox;

use crate::convert::for_claude_code;
use crate::generate;
use crate::measure::{Contender, side_by_side};
use crate::report::{self, Table};
use crate::{Bench, Result, find_program};

const LEAST_SPEEDUP: f64 = 2.0;
/// With these on, agnix reads every file again for each file.
const AGNIX_CONFIG: &str = "[rules]\ndisabled_rules = [\"CC-AG-021\", \"CC-AG-023\"]\n";

pub fn run(bench: &Bench) -> Result<()> {
    let method = "Whole processes, repeated on unchanged files. Rolecall's checks across files are on, and agnix's \
                  two (CC-AG-021, CC-AG-023) are off. agnix reads the Claude Code files in both rows.";
    let table = Table::new(
        "Validate",
        method,
        &["Files", "Rolecall", "agnix", "Speed-up"],
    );
    for size in bench.sizes(&[3600]) {
        let claude_code = Sandbox::new();
        generate::write(&claude_code.path(".claude/agents"), size, for_claude_code)?;
        claude_code.write(".agnix.toml", AGNIX_CONFIG);
        let mut agnix = claude_code.program(find_program("agnix")?);
        agnix.arg(".");
        let native = bench.library(size)?;

        let validate =
            |sandbox: &Sandbox| Contender::process(sandbox.command(&["agents", "validate"]));
        let [foreign, own, peer] = side_by_side([
            validate(&claude_code),
            validate(&native),
            Contender::process(agnix),
        ])?;
        for (kind, ours) in [
            ("Claude Code", foreign),
            ("native, checked against the catalogs", own),
        ] {
            let speedup = peer.ratio(&ours);
            table.row(&[
                &format!("{} {kind}", report::count(size)),
                &report::time(ours.median()),
                &report::time(peer.median()),
                &report::target(&report::ratio(speedup), speedup >= LEAST_SPEEDUP),
            ]);
        }
    }
    Ok(())
}

//! `sync` beside `rulesync convert`, and `sync --check` beside ripgrep reading the same files.

use std::fs;

use rolecall_tests::Sandbox;

use crate::convert::{
    EXPORT_FOLDERS, SOURCES, for_claude_code, require_every_copy, reset, rulesync,
};
use crate::measure::{Contender, side_by_side};
use crate::report::{self, Table};
use crate::{Bench, Result, find_program, generate};

const LEAST_SPEEDUP: f64 = 10.0;
const MOST_MIB: f64 = 100.0;
const MOST_TIMES_RIPGREP: f64 = 2.0;

const FIRST_SYNC: [&str; 6] = [
    "sync",
    "--from",
    "claude-code",
    "--to",
    "codex,cursor,github-copilot,opencode",
    "--allow-wider",
];

pub fn run(bench: &Bench) -> Result<()> {
    let method = "Claude Code agents of 7 kB, synced to Codex, Cursor, Copilot and OpenCode. A first sync starts from empty \
                  folders and an empty database. A check passes, and in a fresh clone it starts from an empty database.";
    let table = Table::new(
        "Sync",
        method,
        &["Agents", "Command", "Rolecall", "Beside", "Ratio", "Memory"],
    );
    for size in bench.sizes(&[3600]) {
        let sandboxes = [Sandbox::new(), Sandbox::new()];
        for sandbox in &sandboxes {
            generate::write(&sandbox.path(SOURCES), size, for_claude_code)?;
        }
        let [ours, theirs] = &sandboxes;
        let [first, peer] = side_by_side([
            Contender::process(ours.command(&FIRST_SYNC)).after(|| reset(ours)),
            Contender::process(rulesync(theirs)?).after(|| reset(theirs)),
        ])?;
        sandboxes
            .iter()
            .try_for_each(|it| require_every_copy(it, size))?;
        let speedup = peer.ratio(&first);
        table.row(&[
            &report::count(size),
            "First `sync`",
            &report::time(first.median()),
            &format!("rulesync, {}", report::time(peer.median())),
            &report::target(
                &format!("{} faster", report::ratio(speedup)),
                speedup >= LEAST_SPEEDUP,
            ),
            &report::target(
                &report::memory(&first),
                first.peak_mib.is_some_and(|peak| peak < MOST_MIB),
            ),
        ]);

        let check = || Contender::process(ours.command(&["sync", "--check"]));
        let mut ripgrep = ours.program(find_program("rg")?);
        ripgrep
            .args(["-uu", "-il", "postgres", SOURCES])
            .args(EXPORT_FOLDERS);
        let [warm, reading] = side_by_side([check(), Contender::process(ripgrep)])?;
        let [cold] = side_by_side([check().after(|| Ok(fs::remove_dir_all(ours.data())?))])?;
        for (label, timing, is_target) in [
            ("`sync --check`", warm, true),
            ("`sync --check`, fresh clone", cold, false),
        ] {
            let ratio = timing.ratio(&reading);
            table.row(&[
                &report::count(size),
                label,
                &report::time(timing.median()),
                &format!("ripgrep, {}", report::time(reading.median())),
                &report::target(
                    &format!("{} as long", report::ratio(ratio)),
                    !is_target || ratio <= MOST_TIMES_RIPGREP,
                ),
                &report::memory(&timing),
            ]);
        }
    }
    Ok(())
}

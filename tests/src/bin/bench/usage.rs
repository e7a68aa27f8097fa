//! Counting calls beside ripgrep reading the same transcripts, and a warm `status` beside a list.

use std::fs;

use rolecall_tests::Sandbox;
use rolecall_tests::transcripts::{Session, TOKENS_PER_REPLY, backdate, counted, days_ago};

use crate::convert::{SOURCES, for_claude_code};
use crate::generate::{self, Agent};
use crate::measure::{Contender, Timing, side_by_side};
use crate::report::{self, Table};
use crate::{Bench, Result, find_program, settle};

const MEGABYTE: u64 = 1_000_000;
const MOST_MIB: f64 = 100.0;
const MOST_REPEAT_SHARE: f64 = 0.1;
const MOST_STATUS_RATIO: f64 = 5.0;
const PROJECTS: usize = 20;

/// A size stands for that many megabytes of transcripts.
pub fn count(bench: &Bench) -> Result<()> {
    let method = "Whole processes, on Claude Code's transcripts in the page cache. The first count starts with no \
                  counts stored. ripgrep runs `rg -c subagent_type`.";
    let columns = [
        "Transcripts",
        "Calls",
        "ripgrep",
        "First count",
        "Memory",
        "Repeat",
    ];
    let table = Table::new("Counting calls", method, &columns);
    for megabytes in bench.sizes(&[2000]) {
        let sandbox = Sandbox::new();
        let written = write_transcripts(&sandbox, megabytes as u64 * MEGABYTE)?;
        let usage = || sandbox.command(&["agents", "usage", "--all-projects", "--json"]);
        let mut ripgrep = sandbox.program(find_program("rg")?);
        ripgrep
            .args(["-c", "subagent_type"])
            .arg(sandbox.path("~/.claude/projects"));
        let forget = || {
            sandbox.ok(&["settings", "set", "usage", "false"]);
            sandbox.ok(&["settings", "unset", "usage"]);
            Ok(())
        };
        let [ripgrep, first, repeat] = side_by_side([
            Contender::process(ripgrep),
            Contender::process(usage()).after(forget),
            Contender::process(usage()),
        ])?;

        let agents = counted(&sandbox, &["--all-projects"]);
        let agents = || agents.as_array().into_iter().flatten();
        let sum = |column: usize| {
            agents()
                .filter_map(|agent| agent[column].as_u64())
                .sum::<u64>()
        };
        if (sum(1), sum(2)) != (written.calls, written.tokens) {
            return Err("the counts differ from the transcripts".into());
        }
        let timed = |timing: &Timing, most: f64| {
            let ratio = timing.ratio(&ripgrep);
            format!(
                "{}, {}",
                report::time(timing.median()),
                report::target(&format!("{ratio:.2}×"), ratio <= most)
            )
        };
        table.row(&[
            &format!(
                "{} MB in {} files",
                report::count(megabytes),
                report::count(written.files)
            ),
            &report::count(written.calls as usize),
            &report::time(ripgrep.median()),
            &timed(&first, 1.0),
            &report::target(
                &report::memory(&first),
                first.peak_mib.is_some_and(|it| it < MOST_MIB),
            ),
            &timed(&repeat, MOST_REPEAT_SHARE),
        ]);
    }
    Ok(())
}

pub fn status(bench: &Bench) -> Result<()> {
    let method = "Whole processes, repeated on unchanged files: Claude Code's agents, two months old, with 100 MB \
                  of transcripts.";
    let table = Table::new(
        "Status",
        method,
        &["Agents", "`agents list --all`", "`status`", "Ratio"],
    );
    for size in bench.sizes(&[1000]) {
        let sandbox = bench.claude_code_project(size)?;
        let [list, status] = side_by_side(
            [&["agents", "list", "--all"][..], &["status"]]
                .map(|it| Contender::process(sandbox.command(it))),
        )?;
        let ratio = status.ratio(&list);
        table.row(&[
            &report::count(size),
            &report::time(list.median()),
            &report::time(status.median()),
            &report::target(&report::ratio(ratio), ratio <= MOST_STATUS_RATIO),
        ]);
    }
    Ok(())
}

/// Claude Code's agents, two months old, with 100 MB of transcripts.
pub fn write_used_project(sandbox: &Sandbox, size: usize) -> Result<()> {
    let folder = sandbox.path(SOURCES);
    generate::write(&folder, size, for_claude_code)?;
    for file in fs::read_dir(folder)? {
        backdate(&file?.path(), days_ago(60));
    }
    write_transcripts(sandbox, 100 * MEGABYTE).map(drop)
}

#[derive(Default)]
struct Written {
    files: usize,
    calls: u64,
    tokens: u64,
}

/// Sessions from 40 days in 20 projects, of 0.1 to 3 MB. Three in seven call agents, whose transcripts are about
/// a third of all bytes.
fn write_transcripts(sandbox: &Sandbox, bytes: u64) -> Result<Written> {
    const RESULT_BYTES: usize = 3000;

    let (mut written, mut size) = (Written::default(), 0);
    for number in 0usize.. {
        if size >= bytes {
            break;
        }
        let folder = match number % PROJECTS {
            0 => sandbox.project().to_owned(),
            other => sandbox.root().join(format!("other-{other}")),
        };
        fs::create_dir_all(folder.join(".git"))?;
        let age = days_ago(40 - (number % 41) as u64);
        let mut session = Session::new(sandbox, &format!("{number:08}"), &folder, age);
        for call in 0..[0, 1, 0, 2, 0, 6, 0][number % 7] {
            let replies = 10 + (number + call) % 5 * 10;
            session = session.long_call(
                &Agent::new((number + call) % 25).name,
                replies,
                RESULT_BYTES,
            );
            size += session.call_path(call).metadata()?.len();
            written.files += 2;
            written.calls += 1;
            written.tokens += replies as u64 * TOKENS_PER_REPLY;
        }
        size += session
            .work([8, 30, 60, 250, 40][number % 5], RESULT_BYTES)
            .save()
            .path
            .metadata()?
            .len();
        written.files += 1;
    }
    settle(sandbox)?;
    Ok(written)
}

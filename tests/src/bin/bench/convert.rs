//! Import and export beside `rulesync convert`.

use std::fs;
use std::process::Command;

use rolecall_tests::Sandbox;
use rolecall_tests::harness::node;

use crate::generate::{self, Agent};
use crate::measure::{Contender, side_by_side};
use crate::report::{self, Table};
use crate::{Bench, Result, find_program};

const LEAST_SPEEDUP: f64 = 3.0;
const MOST_MIB: f64 = 100.0;

pub const SOURCES: &str = ".claude/agents";
pub const EXPORT_FOLDERS: [&str; 4] = [
    ".codex/agents",
    ".cursor/agents",
    ".github/agents",
    ".opencode/agents",
];

pub fn run(bench: &Bench) -> Result<()> {
    let method = "Claude Code agents of 7 kB, converted for Codex, Cursor, Copilot and OpenCode, from empty folders and an \
                  empty database. Rolecall imports and then exports with `--allow-wider`, and syncs what it writes.";
    let table = Table::new(
        "Conversion",
        method,
        &["Agents", "Rolecall", "rulesync", "Speed", "Memory"],
    );
    for size in bench.sizes(&[3600]) {
        let sandboxes = [Sandbox::new(), Sandbox::new()];
        for sandbox in &sandboxes {
            generate::write(&sandbox.path(SOURCES), size, for_claude_code)?;
        }
        let [ours, theirs] = &sandboxes;
        let import = ours.command(&["agents", "import", SOURCES, "--scope", "project"]);
        let export = ours.command(&[
            "agents",
            "export",
            "--allow-wider",
            "--to",
            "codex,cursor,github-copilot,opencode",
        ]);

        let [rolecall, rulesync] = side_by_side([
            Contender::processes([import, export]).after(|| reset(ours)),
            Contender::process(rulesync(theirs)?).after(|| reset(theirs)),
        ])?;
        sandboxes
            .iter()
            .try_for_each(|it| require_every_copy(it, size))?;
        let speedup = rulesync.ratio(&rolecall);
        table.row(&[
            &report::count(size),
            &report::time(rolecall.median()),
            &format!(
                "{}, {}",
                report::time(rulesync.median()),
                report::memory(&rulesync)
            ),
            &report::target(&report::ratio(speedup), speedup >= LEAST_SPEEDUP),
            &report::target(
                &report::memory(&rolecall),
                rolecall.peak_mib.is_some_and(|peak| peak < MOST_MIB),
            ),
        ]);
    }
    Ok(())
}

pub fn rulesync(sandbox: &Sandbox) -> Result<Command> {
    let mut command = sandbox.program(node());
    command.arg(find_program("rulesync")?);
    command.args(["convert", "--features", "subagents", "--from", "claudecode"]);
    command.args(["--to", "codexcli,cursor,copilot,opencode"]);
    Ok(command)
}

pub fn require_every_copy(sandbox: &Sandbox, size: usize) -> Result<()> {
    for folder in EXPORT_FOLDERS.map(|folder| sandbox.path(folder)) {
        if fs::read_dir(&folder)?.count() != size {
            return Err(format!("{} does not hold every agent", folder.display()).into());
        }
    }
    Ok(())
}

pub fn for_claude_code(agent: &Agent) -> String {
    let capitalized = |tool: &&str| tool[..1].to_uppercase() + &tool[1..];
    let tools = agent.tools.map(|tools| {
        format!(
            "tools: {}\n",
            tools.iter().map(capitalized).collect::<Vec<_>>().join(", ")
        )
    });
    let Agent {
        name,
        description,
        instructions,
        ..
    } = agent;
    format!(
        "---\nname: {name}\ndescription: {description}\n{}---\n\n{instructions}",
        tools.unwrap_or_default()
    )
}

/// Removes what a conversion wrote.
pub fn reset(sandbox: &Sandbox) -> Result<()> {
    let written = EXPORT_FOLDERS
        .into_iter()
        .chain([".openwaggle", ".rolecall"])
        .map(|folder| sandbox.path(folder));
    crate::remove_and_settle(sandbox, written.chain([sandbox.data()]))
}

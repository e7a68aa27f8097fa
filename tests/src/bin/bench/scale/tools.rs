//! The commands that switch, edit, sync and count another tool's agents.

use std::fs;

use super::{Growth, LARGEST, in_turn, sizes};
use crate::convert::SOURCES;
use crate::generate::Agent;
use crate::{Bench, Result, remove_and_settle};

const FIRST_SYNC: &str = "sync --from claude-code --to codex --allow-wider";
const WRITTEN_BY_SYNC: [&str; 2] = [".codex", ".rolecall"];

pub fn run(bench: &Bench) -> Result<()> {
    let method = "Whole processes, in a project of Claude Code agents that are two months old, with 100 MB of \
                  transcripts. The sync is to Codex.";
    let growth = Growth::new(
        "Growth: your tools",
        method,
        sizes(bench, LARGEST),
        |size| bench.claude_code_project(size),
    )?;
    for command in [
        "agents list --loaded-by claude-code",
        "agents usage",
        "status",
    ] {
        growth.commands(&format!("`{command}`"), &[command])?;
    }
    switches(&growth)?;
    edits(&growth)?;
    sync(&growth)
}

fn switches(growth: &Growth) -> Result<()> {
    let name = Agent::new(0).name;
    growth.commands(
        "`agents disable`, then `enable`",
        &[
            &format!("agents disable {name}"),
            &format!("agents enable {name}"),
        ],
    )?;
    // A settings file has no room for a rule against each of 100,000 agents.
    let names = Vec::from_iter((0..100).map(|number| Agent::new(number).name));
    growth.commands(
        "`agents disable` for 100, then `undo`",
        &[&format!("agents disable {}", names.join(" ")), "undo"],
    )?;
    growth.commands(
        "`profiles save`, `apply`, `list` and `delete`",
        &[
            "profiles save all",
            "profiles apply all",
            "profiles list",
            "profiles delete all",
        ],
    )
}

fn edits(growth: &Growth) -> Result<()> {
    let name = Agent::new(0).name;
    growth.commands(
        "`agents set`, then `undo`",
        &[&format!("agents set {name} --model haiku"), "undo"],
    )?;
    growth.commands(
        "`agents set --dry-run` for all",
        &["agents set claude-code:* --model haiku --dry-run"],
    )?;
    growth.commands(
        "`agents rename`, then `undo`",
        &[&format!("agents rename {name} renamed"), "undo"],
    )
}

fn sync(growth: &Growth) -> Result<()> {
    let forget = |project| remove_and_settle(project, WRITTEN_BY_SYNC.map(|it| project.path(it)));
    growth.row("first `sync`", |project| {
        in_turn(project, &[FIRST_SYNC]).after(move || forget(project))
    })?;
    growth.commands("`sync --check`", &["sync --check"])?;
    growth.row("`sync` after an edit", |project| {
        let file = project.path(&format!("{SOURCES}/{}.md", Agent::new(0).name));
        in_turn(project, &["sync"]).after(move || {
            let text = fs::read_to_string(&file)? + "One more line.\n";
            Ok(fs::write(&file, text)?)
        })
    })?;
    growth.projects.iter().try_for_each(|it| forget(it))
}

//! Searching and listing with many plugins installed, in a large repository whose packages have agents.

use std::fs;
use std::process::Command;

use rolecall_tests::Sandbox;
use serde_json::{Map, json};

use crate::generate::{self, Agent};
use crate::measure::{Contender, side_by_side};
use crate::report::{self, Table};
use crate::search::{BY_WORDS, QUERY};
use crate::{AGENTS_FOLDER, Bench, Result, find_program};

const PLUGINS: usize = 50;
const AGENTS_PER_PLUGIN: usize = 4;
const PACKAGES: usize = 200;
const FOLDERS_PER_PACKAGE: usize = 50;
const FILES_PER_FOLDER: usize = 10;
/// One package in this many has agents of its own.
const AGENTS_EVERY: usize = 10;
const LIST_TARGET: f64 = 1.5;

pub fn run(bench: &Bench) -> Result<()> {
    let files = report::count(PACKAGES * FOLDERS_PER_PACKAGE * FILES_PER_FOLDER);
    let method = format!(
        "{PLUGINS} enabled Claude Code plugins with {AGENTS_PER_PLUGIN} agents each, and a repository of {files} \
         other files in {PACKAGES} packages. The search is beside `rg -uu -il` over the same agents, \
         plugins included. The list, which walks the repository, is beside `rg --files`."
    );
    let columns = ["Agents", "Command", "Time", "`rg`", "Ratio", "Target"];
    let table = Table::new("Plugins and a monorepo", &method, &columns);
    let sandbox = Sandbox::new();
    add_plugins(&sandbox)?;
    add_packages(&sandbox)?;
    for size in bench.sizes(&[1_000, 10_000]) {
        generate::write(&sandbox.path(AGENTS_FOLDER), size, Agent::markdown)?;
        Command::new("sync")
            .arg("--file-system")
            .arg(sandbox.root())
            .status()?;
        let mut grep = crate::ripgrep(&sandbox)?;
        grep.arg(sandbox.path("~/.claude/plugins/cache"));
        let mut list_files = sandbox.program(find_program("rg")?);
        list_files.arg("--files");
        let [grep, search, list_files, list] = side_by_side([
            Contender::process(grep),
            Contender::process(sandbox.command(&["agents", "search", QUERY])),
            Contender::process(list_files),
            Contender::process(sandbox.command(&["agents", "list", "--all"])),
        ])?;
        let list_verdict = report::target(
            &format!("{LIST_TARGET}×"),
            list.ratio(&list_files) <= LIST_TARGET,
        );
        for (command, ours, baseline, verdict) in [
            (
                "`agents search`",
                &search,
                &grep,
                BY_WORDS.verdict(size, &search, &grep),
            ),
            ("`agents list --all`", &list, &list_files, list_verdict),
        ] {
            let [time, baseline_time] =
                [ours, baseline].map(|timing| report::time(timing.median()));
            let ratio = report::ratio(ours.ratio(baseline));
            table.row(&[
                &report::count(size),
                command,
                &time,
                &baseline_time,
                &ratio,
                &verdict,
            ]);
        }
    }
    Ok(())
}

fn add_plugins(sandbox: &Sandbox) -> Result<()> {
    let (mut installed, mut enabled, mut offers) = (Map::new(), Map::new(), Vec::new());
    for name in (0..PLUGINS).map(|number| format!("plugin-{number}")) {
        let folder = format!("~/.claude/plugins/cache/market/{name}/1.0.0");
        sandbox.write(
            &format!("{folder}/.claude-plugin/plugin.json"),
            json!({"name": name}).to_string(),
        );
        generate::write(
            &sandbox.path(&folder).join("agents"),
            AGENTS_PER_PLUGIN,
            Agent::markdown,
        )?;
        installed.insert(
            format!("{name}@market"),
            json!([{"scope": "user", "installPath": sandbox.path(&folder)}]),
        );
        enabled.insert(format!("{name}@market"), true.into());
        offers.push(json!({"name": name, "source": format!("./{name}")}));
    }
    let market = sandbox.path("~/.claude/plugins/marketplaces/market");
    for (path, content) in [
        ("settings.json", json!({"enabledPlugins": enabled})),
        (
            "plugins/installed_plugins.json",
            json!({"version": 2, "plugins": installed}),
        ),
        (
            "plugins/known_marketplaces.json",
            json!({"market": {"installLocation": market}}),
        ),
        (
            "plugins/marketplaces/market/.claude-plugin/marketplace.json",
            json!({"plugins": offers}),
        ),
    ] {
        sandbox.write(&format!("~/.claude/{path}"), content.to_string());
    }
    Ok(())
}

fn add_packages(sandbox: &Sandbox) -> Result<()> {
    sandbox.git(&["init"]);
    sandbox.write(".gitignore", "node_modules/\ndist/\n*.log\n");
    for number in 0..PACKAGES {
        let package = sandbox.path(&format!("packages/package-{number}"));
        for folder in (0..FOLDERS_PER_PACKAGE).map(|it| package.join(format!("src/module-{it}"))) {
            fs::create_dir_all(&folder)?;
            for file in 0..FILES_PER_FOLDER {
                fs::write(folder.join(format!("file-{file}.ts")), "")?;
            }
        }
        if number % AGENTS_EVERY == 0 {
            generate::write(&package.join(".claude/agents"), 2, Agent::markdown)?;
        }
    }
    Ok(())
}

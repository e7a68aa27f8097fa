//! Adding and searching a collection beside `git clone`, and installing from it beside Microsoft's APM.

use std::fs;

use rolecall_tests::Sandbox;

use crate::convert::for_claude_code;
use crate::generate::{self, Agent};
use crate::measure::{Contender, side_by_side};
use crate::report::{self, Table};
use crate::{Bench, Result, find_program, remove_and_settle};

const MOST_TIMES_A_CLONE: f64 = 2.0;
const LEAST_SPEEDUP: f64 = 10.0;
const INSTALLED_AGENTS: usize = 20;

const SEARCH: [&str; 6] = ["agents", "search", "--mode", "words", "--json", "postgres"];
const TARGET_FOLDER: &str = ".claude/agents";
/// APM installs a whole folder, so the repository has one with just the agents to install.
const PACKAGE: &str = "package";

pub fn run(bench: &Bench) -> Result<()> {
    for size in bench.sizes(&[1200]) {
        let upstream = repository_of(size)?;
        // Git ignores `--depth` for a plain path.
        let url = format!("file://{}", upstream.project().display());
        let add = ["collections", "add", &url, "--name", "bench"];

        adding(size, &url, &add)?;
        searching(bench, size, &add)?;
        installing(size, &upstream, &add)?;
    }
    Ok(())
}

/// A sandbox whose project is a git repository of `size` agents.
pub fn repository_of(size: usize) -> Result<Sandbox> {
    let upstream = Sandbox::new();
    generate::write(&upstream.path("agents"), size, for_claude_code)?;
    // Otherwise a large commit starts a collection of garbage in the background, during a measurement.
    upstream.write("~/.gitconfig", "[maintenance]\nauto = false\n");
    upstream.make_repository();
    upstream.git(&["gc", "--quiet"]);
    Ok(upstream)
}

fn adding(size: usize, url: &str, add: &[&str]) -> Result<()> {
    let method = "`collections add` and then a first search by words, from an empty cache and database, beside \
                  `git clone --depth 1` of the same local repository of 7 kB agents.";
    let table = Table::new(
        "Adding a collection",
        method,
        &["Agents", "Rolecall", "git clone", "Times a clone"],
    );
    let (ours, theirs) = (Sandbox::new(), Sandbox::new());
    let search = ours.command(&[&SEARCH[..], &["collection:bench"]].concat());
    let mut clone = theirs.program("git");
    clone.args(["clone", "--quiet", "--depth", "1", url, "clone"]);
    let [rolecall, git] = side_by_side([
        Contender::processes([ours.command(add), search])
            .after(|| remove_and_settle(&ours, [ours.data(), ours.path("~/.cache")])),
        Contender::process(clone).after(|| remove_and_settle(&theirs, [theirs.path("clone")])),
    ])?;
    if ours.ok(&["collections", "list"])[0]["agents"] != size {
        return Err("the collection does not hold every agent".into());
    }
    let ratio = rolecall.ratio(&git);
    table.row(&[
        &report::count(size),
        &report::time(rolecall.median()),
        &report::time(git.median()),
        &report::target(&report::ratio(ratio), ratio <= MOST_TIMES_A_CLONE),
    ]);
    Ok(())
}

fn searching(bench: &Bench, size: usize, add: &[&str]) -> Result<()> {
    let method = "A warm search by words. The last two columns search a project of as many agents, without and with \
                  the collection added.";
    let table = Table::new(
        "Searching a collection",
        method,
        &[
            "Agents",
            "The collection",
            "A project",
            "A project, beside it",
        ],
    );
    let (without, with) = (bench.library(size)?, Sandbox::new());
    generate::write(&with.path(crate::AGENTS_FOLDER), size, Agent::markdown)?;
    with.ok(add);
    let timings = side_by_side([
        Contender::process(with.command(&[&SEARCH[..], &["collection:bench"]].concat())),
        Contender::process(without.command(&SEARCH)),
        Contender::process(with.command(&SEARCH)),
    ])?;
    let [collection, alone, beside] = timings.map(|timing| report::time(timing.median()));
    table.row(&[&report::count(size), &collection, &alone, &beside]);
    Ok(())
}

fn installing(size: usize, upstream: &Sandbox, add: &[&str]) -> Result<()> {
    let method = "20 agents for Claude Code, into an empty project. Rolecall takes them from the collection, which has \
                  been added. APM takes a folder of the same repository that holds only those 20, and runs no git.";
    let table = Table::new(
        "Installing",
        method,
        &["Agents in the collection", "Rolecall", "APM", "Speed"],
    );
    let (ours, theirs) = (Sandbox::new(), Sandbox::new());
    ours.ok(add);
    let mut install = ours.command(&["install", "--to", "claude-code"]);
    upstream.write(
        &format!("{PACKAGE}/apm.yml"),
        "name: bench\nversion: 1.0.0\n",
    );
    for agent in (0..INSTALLED_AGENTS.min(size)).map(Agent::new) {
        install.arg(format!("bench/{}", agent.name));
        upstream.write(
            &format!("{PACKAGE}/.apm/agents/{}.agent.md", agent.name),
            for_claude_code(&agent),
        );
    }
    let mut apm = theirs.program(find_program("apm")?);
    apm.arg("install")
        .arg(upstream.path(PACKAGE))
        .args(["--target", "claude", "--no-policy"]);
    // This keeps it from looking online for a newer version of itself.
    apm.env("APM_E2E_TESTS", "1");

    let empty_project = |sandbox: &Sandbox| {
        let entries = fs::read_dir(sandbox.project())?.flatten();
        remove_and_settle(sandbox, entries.map(|entry| entry.path()))
    };
    let [rolecall, apm] = side_by_side([
        Contender::process(install).after(|| empty_project(&ours)),
        Contender::process(apm).after(|| empty_project(&theirs)),
    ])?;
    for sandbox in [&ours, &theirs] {
        if fs::read_dir(sandbox.path(TARGET_FOLDER))?.count() != INSTALLED_AGENTS.min(size) {
            return Err("not every agent was installed".into());
        }
    }
    let speedup = apm.ratio(&rolecall);
    table.row(&[
        &report::count(size),
        &report::time(rolecall.median()),
        &report::time(apm.median()),
        &report::target(&report::ratio(speedup), speedup >= LEAST_SPEEDUP),
    ]);
    Ok(())
}

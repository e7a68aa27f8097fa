//! Times Rolecall beside its peers and baselines, and prints the tables of `docs/performance.md`.
//!
//! `scripts/bench` builds and runs it. Each area is a module with a `run` function, listed in [`AREAS`].

mod collections;
mod convert;
mod fidelity;
mod generate;
mod lists;
mod measure;
mod monorepo;
mod relevance;
mod report;
mod scale;
mod search;
mod sessions;
mod streaming;
mod sync;
mod usage;
mod validate;
mod window;
mod workflow;

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::rc::Rc;
use std::time::Instant;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use rolecall_tests::{MODEL_VARIABLE, SHARED_VARIABLE, Sandbox, folder_named_by};

use self::generate::Agent;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Area = (&'static str, fn(&Bench) -> Result<()>);

const AREAS: &[Area] = &[
    ("words", search::words),
    ("meaning", search::meaning),
    ("relevance", relevance::run),
    ("convert", convert::run),
    ("fidelity", fidelity::run),
    ("sync", sync::run),
    ("collections", collections::run),
    ("validate", validate::run),
    ("lists", lists::run),
    ("monorepo", monorepo::run),
    ("scale", scale::library::run),
    ("scale-tools", scale::tools::run),
    ("scale-collections", scale::collections::run),
    ("scale-mcp", scale::mcp::run),
    ("usage", usage::count),
    ("status", usage::status),
    ("run", sessions::run),
    ("stream", streaming::run),
    ("mcp", sessions::mcp),
    ("workflow", workflow::run),
    ("window", window::run),
    ("views", window::views::run),
];

/// Where a generated library keeps its definitions.
const AGENTS_FOLDER: &str = ".openwaggle/agents";

/// Time Rolecall beside its peers and baselines
#[derive(Parser)]
struct Bench {
    /// The areas to run [default: all]
    #[arg(value_parser = PossibleValuesParser::new(AREAS.iter().map(|(name, _)| name)))]
    areas: Vec<String>,
    /// Numbers of agents, in place of each area's own
    #[arg(long = "size", value_name = "N", value_delimiter = ',')]
    sizes: Vec<usize>,
    #[arg(skip)]
    libraries: Projects,
    #[arg(skip)]
    claude_code_projects: Projects,
}

/// Generated projects by their size. Areas share them, so each leaves their files as they were.
#[derive(Default)]
struct Projects(RefCell<HashMap<usize, Rc<Sandbox>>>);

impl Projects {
    fn get(&self, size: usize, fill: impl FnOnce(&Sandbox) -> Result<()>) -> Result<Rc<Sandbox>> {
        if let Some(sandbox) = self.0.borrow().get(&size) {
            return Ok(sandbox.clone());
        }
        let sandbox = Rc::new(Sandbox::new());
        fill(&sandbox)?;
        settle(&sandbox)?;
        self.0.borrow_mut().insert(size, sandbox.clone());
        Ok(sandbox)
    }
}

impl Bench {
    /// The sizes that were asked for, else `usual`.
    fn sizes(&self, usual: &[usize]) -> Vec<usize> {
        if self.sizes.is_empty() {
            usual.to_vec()
        } else {
            self.sizes.clone()
        }
    }

    /// A project of `size` agents in Rolecall's own format.
    fn library(&self, size: usize) -> Result<Rc<Sandbox>> {
        self.libraries.get(size, |sandbox| {
            generate::write(&sandbox.path(AGENTS_FOLDER), size, Agent::markdown)
        })
    }

    /// A project of `size` Claude Code agents, with records of their use.
    fn claude_code_project(&self, size: usize) -> Result<Rc<Sandbox>> {
        self.claude_code_projects
            .get(size, |sandbox| usage::write_used_project(sandbox, size))
    }
}

fn main() -> ExitCode {
    let bench = Bench::parse();
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build, so its times mean nothing");
    }
    let mut code = ExitCode::SUCCESS;
    for (name, run) in AREAS
        .iter()
        .filter(|(name, _)| bench.areas.is_empty() || bench.areas.iter().any(|area| area == name))
    {
        let start = Instant::now();
        match run(&bench) {
            Ok(()) => eprintln!("{name}: done in {:.0?}", start.elapsed()),
            Err(cause) => {
                eprintln!("{name}: failed: {cause}");
                code = ExitCode::FAILURE;
            }
        }
    }
    code
}

fn shared() -> Option<PathBuf> {
    optional_folder(SHARED_VARIABLE)
}

fn search_model() -> Option<PathBuf> {
    optional_folder(MODEL_VARIABLE)
}

fn optional_folder(variable: &str) -> Option<PathBuf> {
    let folder = folder_named_by(variable);
    if folder.is_none() {
        eprintln!("skipped: {variable} is not set");
    }
    folder
}

/// The baseline for search: ripgrep reading every definition of a library for one word.
fn ripgrep(library: &Sandbox) -> Result<Command> {
    let mut command = library.program(find_program("rg")?);
    command.args(["-uu", "-il", "postgres", AGENTS_FOLDER]);
    Ok(command)
}

/// A program on this process's `PATH`, which a sandbox does not have.
fn find_program(name: &str) -> Result<PathBuf> {
    which::which(name)
        .map_err(|_| format!("the benchmark needs `{name}`, which is not installed").into())
}

/// Removes what a run wrote.
fn remove_and_settle(sandbox: &Sandbox, written: impl IntoIterator<Item = PathBuf>) -> Result<()> {
    for path in written {
        if path.is_dir() {
            std::fs::remove_dir_all(path)?;
        } else if path.exists() {
            std::fs::remove_file(path)?;
        }
    }
    settle(sandbox)
}

/// Waits for the disk, so that the system does not write files out in the middle of a measurement.
fn settle(sandbox: &Sandbox) -> Result<()> {
    sandbox
        .program("sync")
        .arg("--file-system")
        .arg(sandbox.root())
        .status()?;
    Ok(())
}

//! `rolecall collections`, and the commands that install from them.

pub mod install;
mod render;

use std::io::{self, IsTerminal};

use clap::Subcommand;
use rolecall_library::sources::collections::{AddRequest, Attendant, Collections};

use crate::context::{Context, Outcome};
use crate::output::progress::Bar;

#[derive(Subcommand)]
pub enum Command {
    /// Fetch a git repository of agents, so that you can search it and install from it
    #[command(after_help = "Examples:
  rolecall collections add VoltAgent/awesome-claude-code-subagents --name volt
  rolecall collections add git@example.com:team/agents.git --ref stable")]
    Add {
        /// A git URL, OWNER/REPO for GitHub, or a local repository
        source: String,
        /// What to call it [default: the repository's name]
        #[arg(long)]
        name: Option<String>,
        /// The branch, tag or commit to follow [default: the default branch]
        #[arg(long = "ref", value_name = "REF")]
        git_ref: Option<String>,
    },
    /// List the collections
    #[command(after_help = "Example:\n  rolecall collections list")]
    List,
    /// Fetch what is new. No installed agent changes: `rolecall upgrade` does that
    #[command(after_help = "Example:\n  rolecall collections update volt")]
    Update {
        /// [default: every collection]
        names: Vec<String>,
    },
    /// Forget a collection. The agents that you installed from it stay
    #[command(after_help = "Example:\n  rolecall collections remove volt")]
    Remove { name: String },
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        let library = context.library()?;
        let collections = Collections::new(&library);
        match self {
            Self::Add {
                source,
                name,
                git_ref,
            } => {
                let request = AddRequest {
                    source,
                    name,
                    git_ref,
                };
                let added = attended(context, |attendant| collections.add(&request, attendant))?;
                context.answer(&added, |page| render::added(page, &added))
            }
            Self::List => {
                let all = collections.list()?;
                context.answer(&all, |page| render::collections(page, &all))
            }
            Self::Update { names } => {
                let fetched = attended(context, |attendant| collections.update(&names, attendant))?;
                let passed = fetched.iter().all(|it| it.error.is_none());
                context.verdict(passed, &fetched, |page| render::updated(page, &fetched))
            }
            Self::Remove { name } => {
                let removed = collections.remove(&name)?;
                context.answer(&removed, |page| {
                    page.line(format!("Removed {name}."));
                    page.note("Agents that you installed from it stay, and can still be upgraded.");
                })
            }
        }
    }
}

/// Runs `work` with a progress bar for whatever it fetches. Git may ask for a login only at a terminal.
fn attended<T>(context: &Context, work: impl FnOnce(Attendant<'_>) -> T) -> T {
    let bar = Bar::of_items("Fetching");
    work(Attendant {
        can_prompt: !context.json && io::stdin().is_terminal() && io::stderr().is_terminal(),
        on_progress: &|done, total| bar.show(done, total),
    })
}

//! `rolecall model`.

use clap::Subcommand;
use rolecall_library::features::search::{ModelState, SearchModel};

use crate::context::{Context, Outcome};
use crate::output::progress::Bar;

#[derive(Subcommand)]
pub enum Command {
    /// Download the model (24 MB) and check its digest, or repair a damaged one
    #[command(after_help = "Example:\n  rolecall model install")]
    Install,
    /// Delete the model. Search then goes by words alone
    #[command(after_help = "Example:\n  rolecall model remove")]
    Remove,
    /// Say whether the model is installed and whole, and where
    #[command(after_help = "Example:\n  rolecall model status")]
    Status,
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        let library = context.library()?;
        let model = SearchModel::new(&library);
        let status = match self {
            Self::Install => {
                let bar = Bar::of_bytes("Downloading");
                model.install(&|progress| bar.show(progress.done, progress.total))?
            }
            Self::Remove => model.remove()?,
            Self::Status => model.status(),
        };
        context.answer(&status, |page| {
            page.fields([
                ("model", status.name.as_str().into()),
                ("state", status.state.as_str().into()),
                ("folder", status.path.as_str().into()),
            ]);
            page.blank();
            page.note(advice(status.state));
        })
    }
}

pub fn advice(state: ModelState) -> &'static str {
    match state {
        ModelState::Installed => {
            "Search also ranks by meaning. `rolecall index` prepares a large project for that at once."
        }
        ModelState::Missing => {
            "Search goes by words alone: `rolecall model install` adds search by meaning."
        }
        ModelState::Damaged => {
            "The search model is damaged, so search goes by words alone: `rolecall model install` repairs it."
        }
    }
}

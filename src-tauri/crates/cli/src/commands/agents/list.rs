//! `rolecall agents list`.

use clap::Args;

use crate::context::{Context, Outcome};
use crate::output::rows;

#[derive(Args)]
pub struct Arguments {
    /// Add shadowed files, files that are not loaded, and other tools' files
    #[arg(long)]
    all: bool,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Outcome {
        let every = context.project()?.rows()?;
        let shown: Vec<_> = every.iter().filter(|row| self.all || row.effective).collect();
        context.answer(&shown, |page| {
            rows::table(page, shown.iter().copied());
            if let more @ 1.. = every.len() - shown.len() {
                page.blank();
                page.note(format!(
                    "{more} more (other tools', shadowed or not loaded): add --all to see them."
                ));
            }
        })
    }
}

//! `rolecall agents list`.

use clap::Args;
use rolecall_library::agents::query::Query;
use rolecall_library::agents::rows::Agents;
use rolecall_library::features::convert::lineage;

use super::convert;
use crate::context::{Context, Outcome};
use crate::output::rows;

#[derive(Args)]
pub struct Arguments {
    /// Only the rows that match, such as access:shell or is:invalid
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Add shadowed files, files that are not loaded, and other tools' files
    #[arg(long)]
    all: bool,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Outcome {
        let query = Query::of_filters(&self.filters)?;
        let project = context.project()?;
        let every = Agents::new(&project).rows()?;
        let matching = every.iter().filter(|row| query.admits(row));
        let (shown, hidden): (Vec<_>, Vec<_>) = matching.partition(|row| self.all || row.effective);
        let wider = if context.json {
            Vec::new()
        } else {
            lineage::wider_exports(&project, &shown)?
        };
        context.answer(&shown, |page| {
            rows::table(page, shown.iter().copied());
            convert::render::wider_exports(page, project.root(), &wider);
            if let more @ 1.. = hidden.len() {
                page.blank();
                page.note(format!(
                    "{more} more (other tools', shadowed or not loaded): add --all to see them."
                ));
            }
        })
    }
}

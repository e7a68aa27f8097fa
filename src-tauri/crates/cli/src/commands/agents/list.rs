//! `rolecall agents list`.

use clap::Args;
use rolecall_formats::format::Loader;
use rolecall_library::Project;
use rolecall_library::agents::folds::Folds;
use rolecall_library::agents::query::Query;
use rolecall_library::agents::rows::{Agents, CollectionRows, Row};
use rolecall_library::agents::switches::Switches;
use rolecall_library::features::convert::lineage;
use rolecall_library::sources::discovery::Sources;

use super::convert;
use crate::arguments::keyword;
use crate::context::{Context, Outcome};
use crate::output::{Page, rows};

#[derive(Args)]
#[command(after_help = "Examples:
  rolecall agents list model:opus
  rolecall agents list --loaded-by claude-code")]
pub struct Arguments {
    /// Only the agents that match, such as access:shell, model:opus, plugin:NAME, collection:NAME or is:invalid
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// List every file: copies, shadowed files, plugins that are off, and the repository's other packages
    #[arg(long)]
    all: bool,
    /// List exactly what this tool offers its model here, with its built-in agents
    #[arg(long, value_name = "TOOL", value_parser = keyword::<Loader>())]
    loaded_by: Option<Loader>,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Outcome {
        let query = Query::of_filters(&self.filters)?;
        let project = context.project()?;
        let query = query.with_usage(&project)?;
        if let Some(loader) = self.loaded_by {
            let mut offered = Agents::new(&project).loaded_by(loader)?;
            offered.retain(|row| query.admits(row));
            return context.answer(&offered, |page| render_offered(page, loader, &offered));
        }
        if !query.collections().is_empty() {
            let every = CollectionRows::new(project.library()).rows(&query.collections())?;
            let shown: Vec<_> = every.iter().filter(|row| query.admits(row)).collect();
            return context.answer(&shown, |page| rows::of_collections(page, &shown));
        }
        if self.all {
            Sources::new(&project).find_packages();
        }
        if context.json {
            let every = Agents::new(&project).rows()?;
            let is_shown = |row: &&Row| (self.all || row.effective) && query.admits(row);
            let shown: Vec<_> = every.iter().filter(is_shown).collect();
            return context.answer(&shown, |_| {});
        }
        self.list_for_people(context, &project, &query)
    }

    fn list_for_people(&self, context: &Context, project: &Project, query: &Query) -> Outcome {
        let folds = Folds::of(project)?;
        let matching = folds.rows().iter().filter(|row| query.admits(row));
        let (shown, hidden): (Vec<_>, Vec<_>) =
            matching.partition(|row| self.all || row.is_in_use());
        let wider = lineage::wider_exports(project, folds.rows(), &shown)?;
        let folded;
        let lines = if self.all {
            rows::own_first(shown)
        } else {
            folded = folds.lines(|row| row.is_in_use() && query.admits(row));
            rows::own_first(folded.iter().map(|line| &**line))
        };
        context.answer(&lines, |page| {
            if lines.is_empty() {
                page.line("No agent matches.");
            } else {
                rows::table(page, &lines);
            }
            convert::render::wider_exports(page, project.root(), &wider);
            rows::note_hidden(page, &hidden);
            if self.filters.iter().any(|filter| filter == "is:disabled") {
                note_built_ins_that_are_off(page, project);
            }
        })
    }
}

fn note_built_ins_that_are_off(page: &mut Page, project: &Project) {
    let references = Switches::new(project).built_ins_that_are_off();
    if !references.is_empty() {
        let references = references.join(", ");
        page.note(format!(
            "Switched off among the tools' built-in agents: {references}."
        ));
    }
}

fn render_offered(page: &mut Page, loader: Loader, offered: &[Row]) {
    if offered.is_empty() {
        return page.line(format!("{} offers no such agent here.", loader.title()));
    }
    rows::offered(page, &rows::own_first(offered));
    let tokens: u32 = offered.iter().map(|row| row.tokens).sum();
    page.blank();
    page.note(format!(
        "Together they add about {tokens} tokens to each of {}'s requests.",
        loader.title()
    ));
}

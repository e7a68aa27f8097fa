//! `rolecall agents export`.

use std::collections::BTreeSet;
use std::path::Path;

use clap::Args;
use rolecall_library::features::convert::export::{
    ExportItem, ExportMode, ExportReport, ExportStatus, Exporter,
};
use rolecall_library::features::convert::summary::{Advice, abbreviated, tool_titles};

use super::{Operation, copies};
use crate::context::{Context, Outcome};
use crate::output::{Line, Page, counted, style};

#[derive(Args)]
#[command(after_help = "Examples:
  rolecall agents export reviewer --to codex,cursor
  rolecall agents export claude-code:reviewer --to gemini-cli --scope user

To keep all of one tool's agents in step with the other tools, use `rolecall sync`.")]
pub struct Arguments {
    /// Names, TOOL:NAME, TOOL:* or filters [default: every Rolecall agent stored in the project]
    names: Vec<String>,
    #[command(flatten)]
    options: copies::Options,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Outcome {
        let Self { names, options } = self;
        let project = context.project()?;
        let report = Exporter::new(&project).export(&options.request(names, !context.json))?;
        let is_check = options.mode() == ExportMode::Check;
        let fails =
            |item: &ExportItem| item.status.is_failure() || (is_check && item.status.is_change());
        let passed = report.behind.is_empty() && !report.items.iter().any(fails);
        let result = Operation {
            operation: "export",
            result: &report,
        };
        context.verdict(passed, &result, |page| {
            show(page, project.root(), &report, &options)
        })
    }
}

fn show(page: &mut Page, root: &Path, report: &ExportReport, options: &copies::Options) {
    let ExportReport { items, behind } = report;
    if items.is_empty() {
        page.line("There is nothing to export.");
        return page.note(
            "Name the agents to export, or keep one tool's agents in step with `rolecall sync`.",
        );
    }
    let targets: BTreeSet<_> = items.iter().map(|item| item.target).collect();
    let agents = counted(copies::count_agents(items), "agent");
    let heading = format!("{agents} to {}", tool_titles(targets.into_iter()));
    copies::show(page, root, &heading, items, options, Advice::ForExport);

    if !behind.is_empty() {
        let names = abbreviated(&behind.iter().map(String::as_str).collect::<Vec<_>>());
        let text = format!(
            "The source of {names} has changed since the import. Run `rolecall agents refresh --all`, then export."
        );
        page.line(Line::styled(style::WARNING, "behind: ").then(style::PLAIN, text));
    }
    if options.mode() == ExportMode::Check && items.iter().any(|it| it.status.is_change()) {
        let has_orphans = items.iter().any(|it| it.status == ExportStatus::Removed);
        let change = if has_orphans {
            "with --prune and without --check"
        } else {
            "without --check"
        };
        page.note(format!(
            "Run the same command {change} to bring the files up to date."
        ));
    }
}

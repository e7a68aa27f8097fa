//! `rolecall agents set`.

use clap::{ArgGroup, Args};
use rolecall_library::Project;
use rolecall_library::features::authoring::{Bulk, SetItem, SetReport, SetRequest, SetStatus};

use crate::context::{Context, Outcome};
use crate::output::switches::listed;
use crate::output::{Line, Page, project_path, style};

const EXAMPLES: &str = "Examples:
  rolecall agents set 'claude-code:*' --model haiku --dry-run
  rolecall agents set reviewer --tools Read,Grep,Glob
  rolecall agents set access:shell --read-only";

#[derive(Args)]
#[command(after_help = EXAMPLES, group(ArgGroup::new("change").required(true).multiple(true)))]
pub struct Arguments {
    /// Names, references, TOOL:*, or filters such as model:opus
    #[arg(required = true, value_name = "SELECTOR")]
    selectors: Vec<String>,
    /// A model or an alias, as the agent's tool or Rolecall spells it, or `inherit`
    #[arg(long, group = "change")]
    model: Option<String>,
    /// The only tools that it may use, comma-separated, as its tool or Rolecall spells them
    #[arg(long, group = "change", value_name = "LIST")]
    tools: Option<String>,
    /// Take away every tool that can change something
    #[arg(long, group = "change", conflicts_with = "tools")]
    read_only: bool,
    /// Show the changes, and make none
    #[arg(long)]
    dry_run: bool,
}

impl Arguments {
    pub fn run(self, context: &Context, project: &Project) -> Outcome {
        let report = Bulk::new(project).set(&SetRequest {
            selectors: self.selectors,
            model: self.model,
            tools: self.tools.map(|list| vec![list]),
            read_only: self.read_only,
            dry_run: self.dry_run,
        })?;
        context.verdict(report.succeeded(), &report, |page| {
            render(page, project, &report)
        })
    }
}

fn render(page: &mut Page, project: &Project, report: &SetReport) {
    let changed = report
        .items
        .iter()
        .filter(|it| it.status == SetStatus::Changed);
    if report.dry_run || report.items.len() == 1 {
        for item in changed.clone() {
            page.line(Line::styled(
                style::STRONG,
                project_path(project, &item.source_path),
            ));
            page.diff(&item.diff);
            page.blank();
        }
    }
    let mut items: Vec<_> = report.items.iter().collect();
    let outcome = |it: &&SetItem| (it.status, it.message.clone());
    items.sort_by_key(outcome);
    for alike in items.chunk_by(|a, b| outcome(a) == outcome(b)) {
        let (style, lead) = match alike[0].status {
            SetStatus::Changed if report.dry_run => (style::PLAIN, "Would change"),
            SetStatus::Changed => (style::GOOD, "Changed"),
            SetStatus::Unchanged => (style::MUTED, "Already set"),
            SetStatus::Skipped => (style::MUTED, "Skipped"),
            SetStatus::Unsupported | SetStatus::Failed => (style::WARNING, "Not changed"),
        };
        let references: Vec<_> = alike.iter().map(|item| &item.reference).collect();
        page.line(Line::styled(style, format!("{lead}: ")).then(style::PLAIN, listed(&references)));
        if let Some(message) = &alike[0].message {
            page.note(format!("  {message}"));
        }
    }
    if items.is_empty() {
        page.line("Nothing matches, so nothing was changed.");
    }
    if report.dry_run || changed.count() == 0 {
        return;
    }
    if report.has_copies_behind {
        page.note("The copies in other tools are now out of date: `rolecall sync` or another export updates them.");
    }
    page.note("`rolecall undo` takes this back.");
}

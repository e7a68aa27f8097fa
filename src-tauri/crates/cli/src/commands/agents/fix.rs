//! `rolecall agents fix`.

use std::path::PathBuf;

use clap::Args;
use rolecall_library::Project;
use rolecall_library::features::authoring::{FixReport, Fixer};

use crate::context::{Context, Outcome};
use crate::output::{Line, Page, counted, project_path, style};

#[derive(Args)]
pub struct Arguments {
    /// Files or folders [default: every file in the project]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Show the changes, and make none
    #[arg(long)]
    dry_run: bool,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Outcome {
        let project = context.project()?;
        let report = Fixer::new(&project).fix(&self.paths, self.dry_run)?;
        context.verdict(
            report.items.iter().all(|item| item.error.is_none()),
            &report,
            |page| render(page, &project, &report),
        )
    }
}

fn render(page: &mut Page, project: &Project, report: &FixReport) {
    for item in &report.items {
        page.line(Line::styled(
            style::STRONG,
            project_path(project, &item.source_path),
        ));
        for fix in &item.fixes {
            page.line(format!(
                "  line {}: {}. {}.",
                fix.line, fix.problem, fix.remedy
            ));
        }
        if let Some(error) = &item.error {
            page.line(
                Line::styled(style::ERROR, "  not written: ").then(style::PLAIN, &error.message),
            );
            error
                .hint
                .iter()
                .for_each(|hint| page.note(format!("  {hint}")));
        }
        if report.dry_run {
            page.diff(&item.diff);
        }
        page.blank();
    }
    let fixed = report
        .items
        .iter()
        .filter(|item| item.error.is_none())
        .count();
    page.line(match (report.items.len(), report.dry_run) {
        (0, _) => "Nothing to fix automatically.".to_owned(),
        (_, true) => format!("Would fix {}.", counted(fixed, "file")),
        (_, false) => {
            format!(
                "Fixed {}. The old text is in `rolecall agents history`.",
                counted(fixed, "file")
            )
        }
    });
    if !report.unfixed.is_empty() {
        let errors = counted(report.unfixed.len(), "error");
        page.note(format!(
            "Left for you to decide: {errors}. `rolecall agents validate` shows each."
        ));
    }
}

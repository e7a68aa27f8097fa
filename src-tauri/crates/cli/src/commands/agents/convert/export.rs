//! `rolecall agents export`.

use std::path::Path;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use rolecall_formats::convert::Effect;
use rolecall_formats::format::{Scope, Tool};
use rolecall_library::features::convert::export::{
    ExportItem, ExportMode, ExportRequest, ExportStatus, Exporter,
};

use super::{Items, Operation, render};
use crate::commands::agents::values::scopes;
use crate::context::{Context, Outcome};
use crate::output::{Line, Page, style};

#[derive(Args)]
pub struct Arguments {
    /// Names, or TOOL:NAME [default: every definition stored in the project]
    names: Vec<String>,
    /// The tools to write for [default: those exported to before]
    #[arg(long, value_name = "TOOL", value_delimiter = ',', value_parser = target())]
    to: Vec<Tool>,
    /// With `user`, write your own definitions into the tools' home folders
    #[arg(long, default_value = "project", value_parser = scopes([Scope::Project, Scope::User]))]
    scope: Scope,
    /// Leave out the names that you have disabled
    #[arg(long)]
    enabled_only: bool,
    /// Where a tool cannot enforce a restriction, write the closest one that it has
    #[arg(long)]
    allow_wider: bool,
    /// Overwrite files that Rolecall did not write, or that were edited since. History keeps them
    #[arg(long)]
    replace: bool,
    /// Remove the untouched exports of definitions that this command does not cover
    #[arg(long)]
    prune: bool,
    /// Show the plan, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Write nothing, and exit 1 if a file would change
    #[arg(long)]
    check: bool,
}

fn target() -> impl TypedValueParser<Value = Tool> {
    PossibleValuesParser::new(Tool::export_targets().map(Tool::as_str))
        .try_map(|word| word.parse::<Tool>())
}

impl Arguments {
    pub fn run(self, context: &Context) -> Outcome {
        let Self {
            names,
            to,
            scope,
            enabled_only,
            allow_wider,
            replace,
            prune,
            dry_run,
            check,
        } = self;
        let mode = match (check, dry_run) {
            (true, _) => ExportMode::Check,
            (_, true) => ExportMode::DryRun,
            _ => ExportMode::Write,
        };
        let project = context.project()?;
        let items = Exporter::new(&project).export(&ExportRequest {
            names,
            targets: to,
            scope,
            enabled_only,
            allow_wider,
            replace,
            prune,
            mode,
            reviewed: None,
        })?;
        let fails =
            |item: &ExportItem| item.status.is_failure() || (check && item.status.is_change());
        let result = Operation {
            operation: "export",
            result: Items { items: &items },
        };
        context.verdict(!items.iter().any(fails), &result, |page| {
            show(page, project.root(), &items, mode)
        })
    }
}

fn show(page: &mut Page, root: &Path, items: &[ExportItem], mode: ExportMode) {
    if items.is_empty() {
        page.line("There is nothing to export.");
        return page.note("Import or create a definition, or name a built-in one or one of yours.");
    }
    let label = |item: &ExportItem| match (item.status, mode) {
        (ExportStatus::Written, ExportMode::Check) => "out of date",
        (ExportStatus::Written, ExportMode::DryRun) => "to write",
        (ExportStatus::Removed, ExportMode::Check | ExportMode::DryRun) => "to remove",
        (status, _) => status.as_str(),
    };
    let news: Vec<_> = items
        .iter()
        .filter(|item| item.status != ExportStatus::Unchanged)
        .collect();
    let cells = |item: &&ExportItem| {
        let status = Line::styled(render::status_style(item.status.as_str()), label(item));
        [
            status,
            Line::styled(style::STRONG, &item.name),
            render::short(root, &item.destination_path).into(),
        ]
    };
    page.annotated(news.iter().map(|item| (cells(item), remarks(item))));
    render::tally(page, items.iter().map(label));
    if mode == ExportMode::Check && news.iter().any(|item| item.status.is_change()) {
        let has_orphans = news.iter().any(|item| item.status == ExportStatus::Removed);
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

fn remarks(item: &ExportItem) -> Vec<String> {
    if let Some(detail) = &item.detail {
        return vec![detail.to_string()];
    }
    let notable = item
        .fields
        .iter()
        .filter(|fate| matches!(fate.effect, Some(Effect::Narrowed | Effect::Loosened)));
    notable.map(render::fate).collect()
}

//! The options and the output that `agents export` and `sync` share.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use rolecall_formats::format::{Scope, Tool};
use rolecall_library::features::convert::export::{
    ExportItem, ExportMode, ExportRequest, ExportStatus,
};
use rolecall_library::features::convert::summary::{Advice, RemarkKind, Summary, abbreviated};

use super::render;
use crate::commands::agents::values::scopes;
use crate::output::{Line, Page, style};

#[derive(Args)]
pub struct Options {
    /// The tools to write for, or `all` [default: the same as last time]
    #[arg(long, value_name = "TOOL", value_delimiter = ',', value_parser = target())]
    to: Vec<Target>,
    /// With `user`, copy your own agents between the tools' home folders
    #[arg(long, default_value = "project", value_parser = scopes([Scope::Project, Scope::User]))]
    scope: Scope,
    /// The model to write for a tool that lacks the agent's. It is remembered; leave out MODEL to forget it
    #[arg(long, value_name = "FROM=TOOL:MODEL", value_delimiter = ',')]
    model_map: Vec<String>,
    /// Leave out the agents that you have switched off
    #[arg(long)]
    enabled_only: bool,
    /// Write a copy even if its tool cannot enforce the agent's limits, so that it can do more there
    #[arg(long)]
    allow_wider: bool,
    /// Overwrite files that Rolecall did not write, or that were edited since. History keeps them
    #[arg(long)]
    replace: bool,
    /// Also remove the untouched copies of agents that this command does not cover
    #[arg(long)]
    prune: bool,
    /// Show the plan, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Write nothing, and exit 1 if a file would change
    #[arg(long)]
    check: bool,
    /// List every file that changes, with all that it loses
    #[arg(long, short)]
    pub verbose: bool,
}

/// `None` stands for every tool.
#[derive(Clone, Copy)]
struct Target(Option<Tool>);

fn target() -> impl TypedValueParser<Value = Target> {
    let words = Tool::export_targets().map(Tool::as_str).chain(["all"]);
    PossibleValuesParser::new(words).map(|word| Target(word.parse().ok()))
}

impl Options {
    pub fn mode(&self) -> ExportMode {
        match (self.check, self.dry_run) {
            (true, _) => ExportMode::Check,
            (_, true) => ExportMode::DryRun,
            _ => ExportMode::Write,
        }
    }

    pub fn request(&self, names: Vec<String>, is_brief: bool) -> ExportRequest {
        let named: Option<Vec<_>> = self.to.iter().map(|target| target.0).collect();
        ExportRequest {
            names,
            targets: named.unwrap_or_else(|| Tool::export_targets().collect()),
            enabled_only: self.enabled_only,
            allow_wider: self.allow_wider,
            replace: self.replace,
            prune: self.prune,
            model_map: self.model_map.clone(),
            is_brief,
            ..ExportRequest::new(self.scope, self.mode())
        }
    }
}

/// Prints the counts after `heading`, the files if they are few or asked for, and a sentence for each cause.
pub fn show(
    page: &mut Page,
    root: &Path,
    heading: &str,
    items: &[ExportItem],
    options: &Options,
    advice: Advice,
) {
    let mode = options.mode();
    let label = |item: &ExportItem| match (item.status, mode) {
        (ExportStatus::Written, ExportMode::Check) => "out of date",
        (ExportStatus::Written, ExportMode::DryRun) => "to write",
        (ExportStatus::Removed, ExportMode::Check | ExportMode::DryRun) => "to remove",
        (status, _) => status.as_str(),
    };
    let news: Vec<_> = items
        .iter()
        .filter(|it| it.status != ExportStatus::Unchanged)
        .collect();
    let is_listed = options.verbose || news.len() <= render::MOST_LISTED;
    if is_listed {
        let entry = |item: &&ExportItem| {
            let cells = [
                Line::styled(render::status_style(item.status.as_str()), label(item)),
                Line::styled(style::STRONG, &item.name),
                render::short(root, &item.destination_path).into(),
            ];
            (cells, remarks(item, options.verbose))
        };
        page.annotated(news.iter().map(entry));
    }
    page.line(format!(
        "{heading}: {}.",
        render::tally(items.iter().map(label))
    ));
    let mut summary = Summary::of_exports(items, root, advice);
    if mode == ExportMode::Check {
        // A check is about which files differ. What they lose is said when they are written.
        summary.0.retain(|it| it.kind != RemarkKind::Changed);
        if !is_listed {
            name_differences(page, root, items);
        }
    }
    render::summary(page, &summary);
    if is_listed {
        return;
    }
    if mode == ExportMode::Write {
        say_what_was_written(page, root, items);
    } else {
        page.note("--verbose lists each file, with what it loses.");
    }
}

fn say_what_was_written(page: &mut Page, root: &Path, items: &[ExportItem]) {
    let with_status = |status| items.iter().filter(move |item| item.status == status);
    let folder = |item: &ExportItem| {
        let folder = Path::new(&item.destination_path).parent()?;
        Some(render::short(root, folder.to_str()?))
    };
    let folders: BTreeSet<_> = with_status(ExportStatus::Written)
        .filter_map(folder)
        .collect();
    let blocked: BTreeSet<_> = with_status(ExportStatus::Blocked)
        .map(|it| &*it.name)
        .collect();

    let mut sentences = Vec::new();
    if !folders.is_empty() {
        let folders: Vec<_> = folders.iter().map(String::as_str).collect();
        sentences.push(format!("Written to {}.", abbreviated(&folders)));
    }
    if !blocked.is_empty() {
        let names = abbreviated(&Vec::from_iter(blocked));
        sentences.push(format!(
            "--dry-run --verbose explains the block on {names}."
        ));
    }
    if !sentences.is_empty() {
        page.note(sentences.join(" "));
    }
}

fn name_differences(page: &mut Page, root: &Path, items: &[ExportItem]) {
    let changed = items.iter().filter(|item| item.changes_a_file());
    let paths: Vec<_> = changed
        .map(|it| render::short(root, &it.destination_path))
        .collect();
    if !paths.is_empty() {
        let paths = abbreviated(&Vec::from_iter(paths.iter().map(String::as_str)));
        page.line(Line::styled(style::WARNING, "out of date: ").then(style::PLAIN, paths));
    }
}

/// How many different agents the items are copies of.
pub fn count_agents(items: &[ExportItem]) -> usize {
    let present = items.iter().filter(|it| it.status != ExportStatus::Removed);
    present
        .map(|it| &it.reference)
        .collect::<HashSet<_>>()
        .len()
}

/// The summary has the reason for an item that is held back, so that is given here only on request.
fn remarks(item: &ExportItem, is_verbose: bool) -> Vec<String> {
    let detail = item
        .detail
        .iter()
        .filter(|_| is_verbose || !item.status.is_failure());
    let losses = item
        .fields
        .iter()
        .filter(|fate| is_verbose && fate.cause.is_some());
    detail
        .map(ToString::to_string)
        .chain(losses.map(render::fate))
        .collect()
}

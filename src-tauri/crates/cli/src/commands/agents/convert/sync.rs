//! `rolecall sync`.

use std::path::Path;

use clap::Args;
use rolecall_formats::format::Loader;
use rolecall_library::features::convert::export::ExportMode;
use rolecall_library::features::convert::summary::{Advice, tool_titles};
use rolecall_library::features::convert::sync::{SyncReport, SyncRequest, Syncer, TakenBack};

use super::{Operation, copies, render};
use crate::arguments::keyword;
use crate::context::{Context, Outcome};
use crate::output::{Line, Page, counted, style};

#[derive(Args)]
#[command(after_help = "Examples:
  rolecall sync --from claude-code --to codex,cursor    Once: .rolecall/lock.json remembers it
  rolecall sync                                         After any change
  rolecall sync --check                                 In CI
  rolecall sync --take-back reviewer                    Keep an edit that was made in a copy")]
pub struct Arguments {
    /// Sync only these agents this time
    #[arg(conflicts_with = "prune")]
    names: Vec<String>,
    /// The tool that you write your agents in [default: the same as last time]
    #[arg(long, value_name = "TOOL", value_parser = keyword::<Loader>())]
    from: Option<Loader>,
    /// Move what was edited by hand in a copy into the source, then sync
    #[arg(long, conflicts_with_all = ["replace", "check"])]
    take_back: bool,
    #[command(flatten)]
    options: copies::Options,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Outcome {
        let Self {
            names,
            from,
            take_back,
            options,
        } = self;
        let is_check = options.mode() == ExportMode::Check;
        let project = context.project()?;
        let report = Syncer::new(&project).sync(&SyncRequest {
            from,
            take_back,
            options: options.request(names, is_check || !context.json),
        })?;
        let passed = if is_check {
            report.is_in_step()
        } else {
            !report.items.iter().any(|item| item.status.is_failure())
        };
        let result = Operation {
            operation: "sync",
            result: &report,
        };
        context.verdict(passed, &result, |page| {
            show(page, project.root(), &report, &options)
        })
    }
}

fn show(page: &mut Page, root: &Path, report: &SyncReport, options: &copies::Options) {
    let mode = options.mode();
    let (source, targets) = (
        report.setup.from.title(),
        tool_titles(report.setup.targets.iter().copied()),
    );
    let agents = counted(copies::count_agents(&report.items), "agent");
    let heading = format!("{agents} from {source} to {targets}");
    for taken in &report.taken_back {
        show_taken_back(page, root, taken, mode);
    }
    if report.items.is_empty() {
        page.line(format!("{source} has no agents here to sync to {targets}."));
    } else if report.is_in_step() {
        page.line(format!("In sync: {heading}."));
    } else {
        copies::show(
            page,
            root,
            &heading,
            &report.items,
            options,
            Advice::ForSync,
        );
    }
    if mode == ExportMode::Check {
        return advise_after_check(page, report);
    }
    render::skipped(page, &report.skipped, options.verbose);
    if !report.dropped.is_empty() {
        let tools = tool_titles(report.dropped.iter().copied());
        page.note(format!("The copies in {tools} stay, but are no longer synced. `rolecall sync --prune` removes them."));
    }
}

fn show_taken_back(page: &mut Page, root: &Path, taken: &TakenBack, mode: ExportMode) {
    let verb = if mode == ExportMode::Write {
        "Took"
    } else {
        "Would take"
    };
    let tools = tool_titles(taken.from.iter().copied());
    let path = render::short(root, &taken.source_path);
    page.line(Line::from(format!("{verb} the edit from {tools} into ")).then(style::STRONG, path));
    page.diff(&taken.diff);
    page.blank();
}

fn advise_after_check(page: &mut Page, report: &SyncReport) {
    if report.items.iter().any(|item| item.changes_a_file()) {
        page.note("Run `rolecall sync`, and commit what it changes.");
    } else if report.changes_lock {
        page.note(
            "The lock file is out of date. Run the same command without --check, and commit it.",
        );
    }
}

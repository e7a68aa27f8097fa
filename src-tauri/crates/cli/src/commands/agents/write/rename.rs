//! `rolecall agents rename`.

use clap::Args;
use rolecall_library::Project;
use rolecall_library::agents::switches::SwitchStatus;
use rolecall_library::features::authoring::{Renamed, Renamer};
use rolecall_library::features::convert::export::ExportStatus;

use crate::context::{Context, Outcome};
use crate::output::switches::listed;
use crate::output::{Line, Page, counted, project_path, style};

#[derive(Args)]
#[command(after_help = "Example:\n  rolecall agents rename reviewer security-reviewer")]
pub struct Arguments {
    /// A name or a reference
    old: String,
    /// The new name
    new: String,
    /// Show what would be renamed, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Arguments {
    pub fn run(self, context: &Context, project: &Project) -> Outcome {
        let renamed = Renamer::new(project).rename(&self.old, &self.new, self.dry_run)?;
        let is_held = |status| matches!(status, ExportStatus::Conflict | ExportStatus::Blocked);
        let is_whole = !renamed.copies.iter().any(|copy| is_held(copy.status));
        context.verdict(is_whole, &renamed, |page| {
            render(page, project, &renamed);
            render_mentions(page, project, &renamed);
        })
    }
}

fn render(page: &mut Page, project: &Project, renamed: &Renamed) {
    let short = |path: &String| project_path(project, path);
    let verb = if renamed.dry_run {
        "Would rename"
    } else {
        "Renamed"
    };
    page.line(format!("{verb} {} to {}.", renamed.from, renamed.to));

    let written = renamed
        .copies
        .iter()
        .filter(|it| it.status == ExportStatus::Written);
    let switched = renamed
        .switches
        .iter()
        .filter(|it| it.status == SwitchStatus::Changed);
    let followers: [(&str, Vec<String>); 4] = [
        ("File", vec![short(&renamed.source_path)]),
        (
            "Copies",
            written.map(|it| short(&it.destination_path)).collect(),
        ),
        ("Workflows", renamed.workflows.iter().map(short).collect()),
        (
            "Switches",
            switched
                .filter_map(|it| it.path.as_ref())
                .map(short)
                .collect(),
        ),
    ];
    let present = followers.iter().filter(|(_, paths)| !paths.is_empty());
    page.fields(present.map(|(label, paths)| (*label, listed(paths).into())));

    for copy in &renamed.copies {
        if matches!(copy.status, ExportStatus::Conflict | ExportStatus::Blocked) {
            let lead = Line::styled(style::WARNING, "Copy not renamed: ");
            page.line(lead.then(style::PLAIN, short(&copy.destination_path)));
            copy.detail
                .iter()
                .for_each(|it| page.note(format!("  {it}")));
        }
    }
}

fn render_mentions(page: &mut Page, project: &Project, renamed: &Renamed) {
    const MOST_LISTED: usize = 10;

    let files: Vec<_> = renamed.mentions.chunk_by(|a, b| a.path == b.path).collect();
    if files.is_empty() {
        return;
    }
    page.blank();
    page.line(format!(
        "The old name also appears in {}, which Rolecall did not change:",
        counted(files.len(), "file")
    ));
    for mentions in files.iter().take(MOST_LISTED) {
        let path = project_path(project, &mentions[0].path);
        let lines: Vec<_> = mentions.iter().map(|it| it.line.to_string()).collect();
        page.line(format!("  {path}:{}", listed(&lines)));
    }
    if files.len() > MOST_LISTED {
        page.note(format!(
            "  and {} more, which `--json` lists",
            files.len() - MOST_LISTED
        ));
    }
}

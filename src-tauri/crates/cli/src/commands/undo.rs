//! `rolecall undo`.

use clap::Args;
use rolecall_library::Project;
use rolecall_library::features::undo::{Undo, Undone};
use rolecall_library::store::write::{Reason, Reversal};

use crate::context::{Context, Outcome};
use crate::output::{Line, Page, counted, project_path, style};

pub const EXAMPLES: &str = "Examples:
  rolecall undo --dry-run    List the files that it would revert
  rolecall undo";

#[derive(Args)]
pub struct Arguments {
    /// List the files, and change none
    #[arg(long)]
    dry_run: bool,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Outcome {
        let project = context.project()?;
        let undone = match self.dry_run {
            true => Undo::new(&project).preview()?,
            false => Undo::new(&project).undo()?,
        };
        context.answer(&undone, |page| {
            render(page, &project, &undone, self.dry_run)
        })
    }
}

fn render(page: &mut Page, project: &Project, undone: &Undone, dry_run: bool) {
    const MOST_LISTED: usize = 12;

    let verb = if dry_run { "Would undo" } else { "Undid" };
    let what = match undone.reason {
        Reason::Update | Reason::Set => "edit",
        Reason::Delete => "deletion",
        other => other.as_str(),
    };
    page.line(format!("{verb} the last {what}."));
    let listed = if dry_run { usize::MAX } else { MOST_LISTED };
    for file in undone.files.iter().take(listed) {
        let action = Line::styled(
            style::MUTED,
            format!("  {:<11}", verb_for(file.action, dry_run)),
        );
        page.line(action.then(style::PLAIN, project_path(project, &file.path)));
    }
    if undone.files.len() > listed {
        let more = counted(undone.files.len() - listed, "more file");
        page.note(format!("  and {more}"));
    }
    if undone.switches > 0 {
        let agents = counted(undone.switches, "agent");
        page.note(format!("  {agents} switched back in Rolecall"));
    }
}

fn verb_for(action: Reversal, dry_run: bool) -> &'static str {
    match (action, dry_run) {
        (_, false) => action.as_str(),
        (Reversal::Recreated, true) => "recreate",
        (Reversal::Removed, true) => "remove",
        (Reversal::Restored, true) => "restore",
    }
}

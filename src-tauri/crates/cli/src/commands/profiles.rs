//! `rolecall profiles`.

use clap::Subcommand;
use rolecall_library::Project;
use rolecall_library::agents::switches::{AppliedProfile, Profile, Profiles, SwitchStatus};

use crate::context::{Context, Outcome};
use crate::output::switches::{listed, render};
use crate::output::{Line, Page, counted};

pub const EXAMPLES: &str = "Examples:
  rolecall profiles save frontend      Where the right agents are switched on
  rolecall profiles apply frontend     In any project";

#[derive(Subcommand)]
pub enum Command {
    /// Keep the agents that are switched on here under a name, in place of any profile of that name
    #[command(after_help = "Example:\n  rolecall profiles save frontend")]
    Save { name: String },
    /// Switch a profile's agents on in this project, and all others off
    #[command(after_help = "Example:\n  rolecall profiles apply frontend --dry-run")]
    Apply {
        name: String,
        /// Show the changes, and make none
        #[arg(long)]
        dry_run: bool,
    },
    /// List the profiles, with their agents
    #[command(after_help = "Example:\n  rolecall profiles list --json")]
    List,
    /// Delete a profile. No switch changes
    #[command(after_help = "Example:\n  rolecall profiles delete frontend")]
    Delete { name: String },
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        let project = context.project()?;
        let profiles = Profiles::new(&project);
        match self {
            Self::Save { name } => {
                let profile = profiles.save(&name)?;
                context.answer(&profile, |page| {
                    let count = counted(profile.agents.len(), "agent");
                    page.line(format!(
                        "Saved the profile {name}, with {count} switched on."
                    ));
                })
            }
            Self::Apply { name, dry_run } => {
                let applied = profiles.apply(&name, dry_run)?;
                context.verdict(applied.report.succeeded(), &applied, |page| {
                    render_applied(page, &project, &applied);
                })
            }
            Self::List => {
                let all = profiles.list()?;
                context.answer(&all, |page| render_list(page, &all))
            }
            Self::Delete { name } => {
                let profile = profiles.delete(&name)?;
                context.answer(&profile, |page| {
                    page.line(format!("Deleted the profile {name}."));
                })
            }
        }
    }
}

fn render_applied(page: &mut Page, project: &Project, applied: &AppliedProfile) {
    let mut news = applied.report.clone();
    news.items
        .retain(|item| item.status != SwitchStatus::Unchanged);
    if news.items.is_empty() {
        page.line(format!("This project already matches {}.", applied.name));
    }
    render(page, project, &news, &[]);
    if !applied.missing.is_empty() {
        page.note(format!("Not in this project: {}", listed(&applied.missing)));
    }
}

fn render_list(page: &mut Page, profiles: &[Profile]) {
    if profiles.is_empty() {
        page.note("There are no profiles. `rolecall profiles save NAME` keeps this project's switches as one.");
        return;
    }
    let row = |profile: &Profile| [Line::from(&profile.name), listed(&profile.agents).into()];
    page.table(["PROFILE", "SWITCHED ON"], profiles.iter().map(row));
}

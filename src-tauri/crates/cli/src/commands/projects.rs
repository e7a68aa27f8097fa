//! `rolecall projects`.

use std::path::PathBuf;

use clap::Subcommand;
use rolecall_library::store::project::ProjectRegistry;

use crate::context::{Context, Outcome};
use crate::output::{Line, style};

#[derive(Subcommand)]
pub enum Command {
    /// List the projects that have been opened, the most recent first
    #[command(after_help = "Example:\n  rolecall projects list")]
    List,
    /// Give a moved project its settings, switches, history and sessions back
    #[command(after_help = "Example:\n  rolecall projects relink ../old-name .")]
    Relink {
        /// Where it was
        old: PathBuf,
        /// Where it is now
        new: PathBuf,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        let library = context.library()?;
        match self {
            Self::List => {
                let projects = ProjectRegistry::new(&library).list()?;
                context.answer(&projects, |page| {
                    for project in &projects {
                        page.line(Line::from(&project.path).then(
                            style::WARNING,
                            if project.exists { "" } else { "  missing" },
                        ));
                    }
                    if projects.is_empty() {
                        page.note("No project has been opened yet.");
                    }
                })
            }
            Self::Relink { old, new } => {
                let project = ProjectRegistry::new(&library).relink(&old, &new)?;
                context.answer(&project, |page| {
                    page.line(format!("Relinked {} to {}", old.display(), project.path))
                })
            }
        }
    }
}

//! `rolecall agents history` and `restore`.

use clap::{Args, Subcommand};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use rolecall_library::features::authoring::{History, NamedHistory};
use rolecall_library::store::history::Version;
use rolecall_library::store::identity::FileId;
use rolecall_library::{Project, Result};

use super::write::report;
use crate::context::{Context, Outcome};
use crate::output::{Line, Page, project_path, style};

#[derive(Subcommand)]
pub enum Command {
    /// List the versions of a file that Rolecall replaced or deleted
    #[command(after_help = "Example:\n  rolecall agents history reviewer")]
    History {
        #[command(flatten)]
        target: Target,
        /// Show what restoring this version would change
        #[arg(long, value_name = "N")]
        version: Option<u32>,
    },
    /// Put an earlier version back. History keeps the one that it replaces
    #[command(after_help = "Example:\n  rolecall agents restore reviewer --version 2")]
    Restore {
        #[command(flatten)]
        target: Target,
        /// Its number in `agents history`
        #[arg(long, value_name = "N")]
        version: u32,
    },
}

#[derive(Args)]
pub struct Target {
    /// The agent's name, TOOL:NAME, or a path in the project
    name: String,
    /// Choose another file that has or had the name, by its number in `agents history`
    #[arg(long, value_name = "ID")]
    file: Option<u32>,
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        let project = context.project()?;
        let history = History::new(&project);
        match self {
            Self::History {
                target,
                version: None,
            } => {
                let found = target.find(history)?;
                context.answer(&found.versions, |page| {
                    render(page, &project, &target, &found)
                })
            }
            Self::History {
                target,
                version: Some(number),
            } => {
                let file = target.find(history)?.file_with(&target.name, number)?;
                let change = history.compare(file, number)?;
                context.answer(&change, |page| page.diff(&change.diff))
            }
            Self::Restore { target, version } => {
                let file = target.find(history)?.file_with(&target.name, version)?;
                report(
                    context,
                    &project,
                    "Restored",
                    &history.restore(file, version)?,
                )
            }
        }
    }
}

impl Target {
    fn find(&self, history: History<'_>) -> Result<NamedHistory> {
        let found = history.of_name(&self.name)?;
        match self.file {
            Some(number) => history.choose(found, FileId(number)),
            None => Ok(found),
        }
    }
}

fn render(page: &mut Page, project: &Project, target: &Target, found: &NamedHistory) {
    let name = &target.name;
    if let Some(latest) = found.versions.first() {
        let rows = found
            .versions
            .iter()
            .map(|it| cells(project, it.version, it));
        page.table(["VERSION", "SAVED", "BEFORE", "FILE"], rows);
        let file = target.file.map(|file| format!(" --file {file}"));
        page.note(format!(
            "`rolecall agents restore {name}{} --version {}` puts that one back.",
            file.unwrap_or_default(),
            latest.version
        ));
    } else if found.other_files.is_empty() {
        page.line(format!(
            "Rolecall has replaced or deleted nothing named `{name}`."
        ));
    } else {
        page.line(format!("The file that is now `{name}` has no history."));
    }
    if let Some(other) = found.other_files.first() {
        page.line("");
        page.line("Other files have or had this name:");
        let rows = found
            .other_files
            .iter()
            .map(|it| cells(project, it.file.0, it));
        page.table(["ID", "LAST SAVED", "BEFORE", "FILE"], rows);
        page.note(format!(
            "`rolecall agents history {name} --file {}` lists the first one's versions.",
            other.file.0
        ));
    }
}

fn cells(project: &Project, number: u32, version: &Version) -> [Line; 4] {
    let saved = Timestamp::from_millisecond(version.saved_at)
        .unwrap_or_default()
        .to_zoned_datetime(TimeZone::system());
    [
        Line::styled(style::STRONG, number.to_string()),
        saved.strftime("%F %T").to_string().into(),
        version.reason.as_str().into(),
        Line::styled(style::MUTED, project_path(project, &version.source_path)),
    ]
}

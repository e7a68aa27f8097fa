//! `rolecall agents history` and `restore`.

use clap::Subcommand;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use rolecall_library::history::{Reason, Version};

use super::write::report;
use crate::context::{Context, Outcome};
use crate::output::{Line, Page, style};

#[derive(Subcommand)]
pub enum Command {
    /// List the versions of a name that Rolecall replaced or deleted, newest first
    History {
        /// The definition's name
        name: String,
        /// Show what restoring this version would change
        #[arg(long, value_name = "N")]
        version: Option<u32>,
    },
    /// Put a version back where it was, byte for byte. What is there now goes to history
    Restore {
        /// The definition's name
        name: String,
        /// Its number in `agents history`
        #[arg(long, value_name = "N")]
        version: u32,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        let project = context.project()?;
        match self {
            Self::History {
                name,
                version: None,
            } => {
                let versions = project.history(&name)?;
                context.answer(&versions, |page| render(page, &name, &versions))
            }
            Self::History {
                name,
                version: Some(number),
            } => {
                let change = project.compare_version(&name, number)?;
                context.answer(&change, |page| page.diff(&change.diff))
            }
            Self::Restore { name, version } => {
                report(context, "Restored", &project.restore(&name, version)?)
            }
        }
    }
}

fn render(page: &mut Page, name: &str, versions: &[Version]) {
    // Versions of its exports are listed too, but are seldom the ones that are missed.
    let Some(latest) = versions
        .iter()
        .min_by_key(|version| version.reason == Reason::Export)
    else {
        return page.line(format!(
            "Rolecall has replaced or deleted nothing named `{name}`."
        ));
    };
    let cells = |version: &Version| {
        let saved = Timestamp::from_millisecond(version.saved_at)
            .unwrap_or_default()
            .to_zoned_datetime(TimeZone::system());
        [
            Line::styled(style::STRONG, version.version.to_string()),
            saved.strftime("%F %T").to_string().into(),
            version.reason.as_str().into(),
            Line::styled(style::MUTED, &version.source_path),
        ]
    };
    page.table(
        ["VERSION", "SAVED", "BEFORE", "FILE"],
        versions.iter().map(cells),
    );
    page.note(format!(
        "`rolecall agents restore {name} --version {}` puts that one back.",
        latest.version
    ));
}

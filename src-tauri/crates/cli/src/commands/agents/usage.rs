//! `rolecall agents usage`.

use clap::Args;
use rolecall_library::agents::usage::{CalledAgent, Usage, UsageReport};
use rolecall_library::features::status::wording::{COUNTING_IS_OFF, grouped, unreadable};

use crate::context::{Context, Outcome};
use crate::output::{Line, Page, style};

#[derive(Args)]
#[command(after_help = "Example:\n  rolecall agents usage --days 7")]
pub struct Arguments {
    /// Only the calls of the last N days [default: all that were ever counted]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    days: Option<u32>,
    /// Add up the calls of every project
    #[arg(long)]
    all_projects: bool,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Outcome {
        let report = Usage::new(&context.project()?).report(self.days, self.all_projects)?;
        context.answer(&report, |page| self.render(page, &report))
    }

    fn render(&self, page: &mut Page, report: &UsageReport) {
        if !report.counting {
            return page.line(COUNTING_IS_OFF);
        }
        let place = if self.all_projects {
            "any project"
        } else {
            "this project"
        };
        if !report.agents.is_empty() {
            let headings = ["AGENT", "TOOL", "CALLS", "TOKENS", "LAST USED"];
            page.table(headings, report.agents.iter().map(cells));
            page.blank();
        } else if report.since.is_empty() {
            page.line(format!(
                "No tool has usable records of sessions in {place}, so the use of agents is unknown."
            ));
        } else {
            page.line(format!("The records show no call of an agent in {place}."));
        }
        for records in &report.unreadable {
            page.line(Line::styled(style::WARNING, unreadable(records)));
        }
        if !report.since.is_empty() {
            let starts = report.since.iter();
            let starts: Vec<_> = starts
                .map(|(tool, at)| format!("{} for {}", date(*at), tool.title()))
                .collect();
            page.note(format!(
                "Records go back to {}. Use in any other tool is unknown.",
                starts.join(", ")
            ));
        }
    }
}

fn cells(agent: &CalledAgent) -> [Line; 5] {
    [
        Line::styled(style::STRONG, &agent.name),
        agent.tool.title().into(),
        Line::number(grouped(agent.calls.into())),
        Line::number(grouped(agent.tokens)),
        date(agent.last_used).into(),
    ]
}

fn date(milliseconds: i64) -> String {
    let time = jiff::Timestamp::from_millisecond(milliseconds).unwrap_or_default();
    jiff::tz::TimeZone::system()
        .to_datetime(time)
        .date()
        .to_string()
}

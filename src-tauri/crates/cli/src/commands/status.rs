//! `rolecall status`.

use std::path::Path;

use anstyle::Style;
use clap::Args;
use rolecall_library::features::status::wording::grouped;
use rolecall_library::features::status::{
    Finding, FindingCode, Status, StatusReport, ToolCost, quote_for_shell,
};

use crate::context::{Context, Outcome};
use crate::output::{Line, Page, style};

/// One of each kind, at two lines each, fits on a screen below the costs.
const FINDINGS_SHOWN: usize = 8;

#[derive(Args)]
#[command(after_help = "Example:\n  rolecall status")]
pub struct Arguments {
    /// Show every finding, even if they do not fit on one screen
    #[arg(long)]
    all: bool,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Outcome {
        let project = context.project()?;
        let mut report = Status::new(&project).report()?;
        if context.names_project() {
            add_project(&mut report.findings, project.root());
        }
        context.answer(&report, |page| self.render(page, &report))
    }

    fn render(&self, page: &mut Page, report: &StatusReport) {
        if report.tools.is_empty() {
            page.line("No tool loads an agent of yours here.");
            page.note("To find some, add a collection: `rolecall collections add OWNER/REPO`.");
        } else {
            let headings = [
                "TOOL",
                "AGENTS",
                "TOKENS PER REQUEST",
                "CALLS IN 30 DAYS",
                "COSTLIEST",
            ];
            page.table(headings, report.tools.iter().map(cells));
        }
        report.notes.iter().for_each(|note| page.note(note));
        if report.findings.is_empty() && report.tools.is_empty() {
            return;
        }
        page.blank();
        if report.findings.is_empty() {
            page.line(Line::styled(style::GOOD, "Nothing needs your attention."));
            return page.note(
                "To check the files themselves for mistakes, run `rolecall agents validate`.",
            );
        }

        let kinds: Vec<&[Finding]> = report.findings.chunk_by(|a, b| a.code == b.code).collect();
        let limit = if self.all { usize::MAX } else { FINDINGS_SHOWN };
        let mut left_out = Vec::new();
        for (kind, shown) in kinds.iter().zip(shares(&kinds, limit)) {
            for finding in &kind[..shown] {
                let code = Line::styled(tone(finding.code), format!("{}: ", finding.code));
                page.line(code.then(style::PLAIN, &finding.message));
                page.line(Line::styled(style::HINT, format!("  {}", finding.remedy)));
            }
            if let more @ 1.. = kind.len() - shown {
                left_out.push(format!("{more} {}", kind[0].code));
            }
        }
        if !left_out.is_empty() {
            page.note(format!("More with --all: {}.", left_out.join(", ")));
        }
    }
}

/// How many findings of each kind to show. The kinds take turns, so that none crowds out another.
fn shares(kinds: &[&[Finding]], limit: usize) -> Vec<usize> {
    let rounds = kinds.iter().map(|kind| kind.len()).max().unwrap_or(0);
    let in_round = |round| (0..kinds.len()).filter(move |&at| round < kinds[at].len());
    let mut shares = vec![0; kinds.len()];
    for kind in (0..rounds).flat_map(in_round).take(limit) {
        shares[kind] += 1;
    }
    shares
}

/// A remedy must act on the project that was asked about, wherever it is pasted.
fn add_project(findings: &mut [Finding], root: &Path) {
    let program = format!(
        "rolecall --project {}",
        quote_for_shell(&root.to_string_lossy())
    );
    for finding in findings {
        finding.remedy = finding.remedy.replacen("rolecall", &program, 1);
    }
}

fn cells(cost: &ToolCost) -> [Line; 5] {
    let calls = cost.calls.map(|calls| grouped(calls.into()));
    let costliest = cost.costliest.iter().take(1);
    let costliest = costliest.map(|it| format!("{} ({})", it.name, grouped(it.tokens.into())));
    [
        Line::styled(style::STRONG, cost.tool.title()),
        Line::number(grouped(cost.agents as u64)),
        Line::number(grouped(cost.tokens.into())),
        Line::number(calls.as_deref().unwrap_or("unknown")),
        costliest.collect::<String>().into(),
    ]
}

fn tone(code: FindingCode) -> Style {
    match code {
        FindingCode::Risky | FindingCode::NotLoaded => style::ERROR,
        FindingCode::UpdateAvailable => style::GOOD,
        _ => style::WARNING,
    }
}

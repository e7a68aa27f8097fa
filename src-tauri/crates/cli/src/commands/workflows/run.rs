//! `rolecall workflows run`: progress on standard error as it happens, then the run on standard output.

use rolecall_formats::kind::{FINDING, FindingSeverity};
use rolecall_formats::workflow::{Plan, RunStatus, StepProgress};
use rolecall_library::{Error, ErrorCode, Project, Result};
use rolecall_runner::session::Update;
use rolecall_runner::workflow;
use rolecall_sessions::records::{Event, short_id};
use rolecall_sessions::workflows::Workflows;

use super::render;
use crate::arguments::keyword;
use crate::commands::sessions::attend::{TerminalPrompts, block_on_cancellable};
use crate::commands::sessions::options::SessionOptions;
use crate::commands::sessions::render::event;
use crate::context::{Context, Outcome};
use crate::output::style::{ERROR, MUTED, PLAIN, STRONG};
use crate::output::{Line, Page};

#[derive(clap::Args)]
pub struct Arguments {
    /// The workflow's name
    name: String,
    /// Exit with 1 if a finding is at least this severe
    #[arg(long, value_name = "SEVERITY", value_parser = keyword::<FindingSeverity>())]
    fail_on: Option<FindingSeverity>,
    #[command(flatten)]
    attendance: TerminalPrompts,
    #[command(flatten)]
    options: SessionOptions,
}

impl Arguments {
    pub fn run(self, context: &Context, project: &Project) -> Outcome {
        let (options, live) = (self.options.parse()?, !context.json);
        if self.fail_on.is_some() {
            require_findings(project, &self.name)?;
        }
        let template = self.attendance.turn(project, move |session, update| {
            if live {
                show_activity(session, update);
            }
        });
        let run = block_on_cancellable(template.cancel.clone(), async {
            let started = workflow::start(project, &self.name, options).await?;
            let mut progress =
                live.then(|| Progress::new(started.run().id(), &started.run().snapshot().plan));
            started
                .drive(template, |steps| {
                    progress.iter_mut().for_each(|it| it.show(steps))
                })
                .await
        })?;

        let failing = self
            .fail_on
            .filter(|&least| run.findings().any(|finding| finding.severity >= least));
        context.verdict(
            run.summary.status == RunStatus::Completed && failing.is_none(),
            &run,
            |page| {
                page.blank();
                render::run(page, &run);
                if let Some(least) = failing {
                    page.line(
                        Line::styled(ERROR, "failed: ")
                            .then(PLAIN, format!("a finding is {least} or worse")),
                    );
                }
            },
        )
    }
}

/// A check on findings that no step can record would always pass.
fn require_findings(project: &Project, workflow: &str) -> Result<()> {
    let steps = Workflows::new(project).plan(workflow)?.steps;
    if steps
        .iter()
        .flat_map(|step| &step.produces)
        .any(|kind| kind == FINDING)
    {
        return Ok(());
    }
    let message =
        format!("`--fail-on` could never fail: no step of `{workflow}` produces findings");
    Err(Error::new(ErrorCode::Blocked, message).with_hint("add `report_finding` to a step's tools"))
}

/// Prints a line whenever a step changes, which reads as well in a CI log as on a terminal.
struct Progress {
    agents: Vec<String>,
    shown: Vec<StepProgress>,
}

impl Progress {
    fn new(run_id: &str, plan: &Plan) -> Self {
        let mut page = Page::default();
        page.note(format!("Run {} has started.", short_id(run_id)));
        page.print_to_stderr();
        let agents: Vec<_> = plan.steps.iter().map(|step| step.agent.clone()).collect();
        Self {
            shown: vec![StepProgress::default(); agents.len()],
            agents,
        }
    }

    fn show(&mut self, steps: &[StepProgress]) {
        let mut page = Page::default();
        for (index, (step, shown)) in steps.iter().zip(&mut self.shown).enumerate() {
            if (step.status, step.completed_copies) != (shown.status, shown.completed_copies) {
                let lead = Line::styled(MUTED, format!("[{}/{}] ", index + 1, steps.len()));
                page.line(render::then_progress(
                    lead.then(STRONG, &self.agents[index]).then(PLAIN, " "),
                    step,
                ));
                shown.clone_from(step);
            }
        }
        page.print_to_stderr();
    }
}

/// Several sessions may be speaking at once, so only their calls are shown.
fn show_activity(session: &str, update: Update) {
    if let Update::Event(
        call @ (Event::ToolCall { .. } | Event::ToolResult { .. } | Event::Notice { .. }),
    ) = update
    {
        let mut page = Page::default();
        event(
            &mut page,
            Line::styled(MUTED, format!("      {} ", short_id(session))),
            call,
        );
        page.print_to_stderr();
    }
}

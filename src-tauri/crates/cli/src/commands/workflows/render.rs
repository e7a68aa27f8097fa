//! Plans, runs and artifacts, for people.

use rolecall_formats::kind::{Artifact, Finding, FindingSeverity};
use rolecall_formats::workflow::{PlannedStep, RunStatus, StepProgress};
use rolecall_sessions::artifacts::{RecordedFinding, Results};
use rolecall_sessions::records::short_id;
use rolecall_sessions::runs::{Run, RunStep};

use crate::output::style::{ERROR, GOOD, MUTED, PLAIN, STRONG, WARNING};
use crate::output::{Line, Page};

pub fn plan(page: &mut Page, steps: &[PlannedStep]) {
    let row = |(index, step): (usize, &PlannedStep)| {
        let waits: Vec<_> = step
            .depends_on
            .iter()
            .map(|producer| (producer + 1).to_string())
            .collect();
        let runs = match step.each() {
            Some(each) => format!("for each {} by {}", each.kind, each.grouping().join(", ")),
            None => "once".to_owned(),
        };
        [
            (index + 1).to_string().into(),
            Line::styled(STRONG, &step.agent),
            waits.join(", ").into(),
            step.produces.join(", ").into(),
            Line::from(runs).then(
                WARNING,
                if step.mutates_worktree {
                    " (edits files)"
                } else if step.can_edit {
                    " (can edit files)"
                } else {
                    ""
                },
            ),
        ]
    };
    page.blank();
    page.table(
        ["STEP", "AGENT", "WAITS FOR", "PRODUCES", "RUNS"],
        steps.iter().enumerate().map(row),
    );
}

pub fn run(page: &mut Page, run: &Run) {
    let id = short_id(&run.summary.id);
    let title = Line::from(format!("Run {id} of "))
        .then(STRONG, &run.summary.workflow)
        .then(PLAIN, ": ");
    page.line(then_status(title, run.summary.status));
    run.error
        .iter()
        .for_each(|error| page.block_after(Line::styled(ERROR, "error: "), error));
    for notice in &run.notices {
        page.block_after(Line::styled(WARNING, "warning: "), notice);
    }
    page.blank();
    run.steps
        .iter()
        .enumerate()
        .for_each(|(index, it)| step(page, index, it));
    artifacts(page, &run.artifacts);
    for (agent, reply) in run
        .steps
        .iter()
        .filter_map(|step| Some((&step.planned.agent, step.reply.as_ref()?)))
    {
        page.blank();
        page.note(format!("Reply of {agent}:"));
        page.block(reply);
    }
    if run.summary.patch_count > 0 || run.worktree.is_some() {
        page.blank();
    }
    if run.summary.patch_count > 0 {
        page.note(format!(
            "`rolecall runs export {id} --patch` prints the patches, and `runs apply {id}` applies them."
        ));
    }
    run.worktree
        .iter()
        .for_each(|worktree| page.note(format!("Its worktree is {}", worktree.path.display())));
}

/// A table of the findings, worst first, and one of everything else.
pub fn artifacts(page: &mut Page, artifacts: &[Artifact]) {
    let Results {
        findings,
        patches,
        others,
    } = Results::of(artifacts);
    if !findings.is_empty() {
        page.blank();
        page.table(
            ["FINDING", "SEVERITY", "PLACE", "PATCH", "TITLE"],
            findings.into_iter().map(finding),
        );
    }
    let patches = patches.into_iter().map(|it| [it.id, it.patch.summary]);
    let rest: Vec<_> = patches
        .chain(others.into_iter().map(|it| [it.id, it.summary]))
        .collect();
    if !rest.is_empty() {
        page.blank();
        page.table(
            ["RESULT", "SUMMARY"],
            rest.into_iter().map(|cells| cells.map(Line::from)),
        );
    }
}

pub fn then_progress(line: Line, progress: &StepProgress) -> Line {
    let StepProgress {
        status,
        copies,
        completed_copies,
        ..
    } = *progress;
    let count = if copies > 1 {
        format!(" ({completed_copies} of {copies} done)")
    } else {
        String::new()
    };
    then_status(line, status).then(MUTED, count)
}

pub fn then_status(line: Line, status: RunStatus) -> Line {
    let style = match status {
        RunStatus::Completed => GOOD,
        RunStatus::Error => ERROR,
        RunStatus::Running | RunStatus::Interrupted => WARNING,
        RunStatus::Pending | RunStatus::Skipped | RunStatus::Cancelled => PLAIN,
    };
    line.then(style, status.as_str())
}

fn step(
    page: &mut Page,
    index: usize,
    RunStep {
        planned,
        progress,
        sessions,
        waiting,
        ..
    }: &RunStep,
) {
    const INDENT: &str = "    ";

    let lead = Line::from(format!("{:>2}. ", index + 1))
        .then(STRONG, &planned.agent)
        .then(PLAIN, " ");
    let asks = if waiting.is_empty() {
        ""
    } else {
        ", waiting for approval"
    };
    page.line(then_progress(lead, progress).then(WARNING, asks));
    progress
        .reason
        .iter()
        .for_each(|reason| page.block_after(INDENT.into(), reason));
    for left_out in &progress.excluded {
        page.line(format!(
            "{INDENT}{} was left out: {}",
            left_out.artifact_id, left_out.reason
        ));
    }
    if !sessions.is_empty() {
        let ids: Vec<_> = sessions.iter().map(|id| short_id(id)).collect();
        page.note(format!("{INDENT}session {}", ids.join(", ")));
    }
}

fn finding(
    RecordedFinding {
        id,
        finding,
        patched_by,
    }: RecordedFinding,
) -> [Line; 5] {
    let Finding {
        title,
        severity,
        properties,
        ..
    } = finding;
    let style = match severity {
        FindingSeverity::Critical | FindingSeverity::High => ERROR,
        FindingSeverity::Medium => WARNING,
        FindingSeverity::Low | FindingSeverity::Info => PLAIN,
    };
    let line = properties
        .line
        .map(|line| format!(":{line}"))
        .unwrap_or_default();
    let place = properties.file_path + &line;
    [
        id.into(),
        Line::styled(style, severity.as_str()),
        place.into(),
        patched_by.join(", ").into(),
        title.into(),
    ]
}

//! Plans and their fields, for people.

use std::collections::BTreeMap;
use std::path::Path;

use anstyle::Style;
use rolecall_formats::convert::{Disposition, FieldFate};
use rolecall_library::agents::foreign::Reach;
use rolecall_library::agents::rows::Row;
use rolecall_library::features::convert::import::{ImportPlan, PlanStatus, SkippedFile};
use rolecall_library::features::convert::lineage::Relative;
use rolecall_library::features::convert::summary::{Remark, Summary, abbreviated};

use crate::output::{Line, Page, rows, style};

/// Up to this many files or agents get a line each. More would push the summary off the screen.
pub const MOST_LISTED: usize = 8;

/// Everything about one plan.
pub fn plan(page: &mut Page, root: &Path, plan: &ImportPlan) {
    let status = plan.status.as_str();
    page.line(
        Line::styled(style::STRONG, &plan.name).then(status_style(status), format!("  {status}")),
    );
    let facts = [
        (
            "from",
            Some(
                Line::from(&plan.source_path)
                    .then(style::MUTED, format!(" ({})", plan.source_tool)),
            ),
        ),
        (
            "to",
            (!plan.destination_path.is_empty()).then(|| short(root, &plan.destination_path).into()),
        ),
        ("before", plan.before.as_ref().map(reach)),
        ("after", plan.after.as_ref().map(reach)),
    ];
    page.fields(
        facts
            .into_iter()
            .filter_map(|(label, value)| Some((label, value?))),
    );
    page.blank();
    if !plan.fields.is_empty() {
        let rows = plan.fields.iter().map(|fate| {
            let outcome = Line::styled(fate_style(fate), fate.disposition.as_str());
            [
                field_name(&fate.source_field).into(),
                outcome,
                field_name(fate.target_field.unwrap_or_default()).into(),
                (&fate.detail).into(),
            ]
        });
        page.table(["FIELD", "OUTCOME", "NEW FIELD", "DETAIL"], rows);
        page.blank();
    }
    if plan.existing_content_digest.is_some() {
        diff(page, root, plan);
    }
    plan.warnings.iter().for_each(|text| warning(page, text));
    for reason in &plan.diagnostics {
        page.line(
            Line::styled(status_style(status), format!("{status}: ")).then(style::PLAIN, reason),
        );
    }
}

/// What was written, and what about it deserves a look.
pub fn applied(page: &mut Page, root: &Path, verb: &str, plan: &ImportPlan) {
    let place = format!(" at {}", short(root, &plan.destination_path));
    page.line(
        Line::from(format!("{verb} "))
            .then(style::STRONG, &plan.name)
            .then(style::PLAIN, place),
    );
    let access = plan.after.as_ref().map(|after| ("access", reach(after)));
    let changes = plan.fields.iter().filter(|fate| fate.effect.is_some());
    page.fields(
        access
            .into_iter()
            .chain(changes.map(|fate| (field_name(&fate.source_field), (&fate.detail).into()))),
    );
    plan.warnings.iter().for_each(|text| warning(page, text));
}

/// The counts, the agents if they are few or asked for, and a sentence for each cause.
pub fn plans(page: &mut Page, plans: &[ImportPlan], done: &'static str, is_verbose: bool) {
    if plans.is_empty() {
        return page.line(format!("There is no agent to be {done}."));
    }
    let label = |plan: &ImportPlan| match plan.content_digest {
        Some(_) => done,
        None => plan.status.as_str(),
    };
    let mut news: Vec<_> = plans
        .iter()
        .filter(|it| it.status != PlanStatus::UpToDate)
        .collect();
    news.sort_by_key(|plan| plan.status);
    let is_listed = is_verbose || news.len() <= MOST_LISTED;
    if is_listed {
        page.annotated(
            news.into_iter()
                .map(|plan| entry(plan, label(plan), is_verbose)),
        );
    }
    page.line(format!("{}.", tally(plans.iter().map(label))));

    let mut warned = BTreeMap::<&str, Vec<&str>>::new();
    for plan in plans {
        for text in &plan.warnings {
            warned.entry(text).or_default().push(&plan.name);
        }
    }
    for (text, names) in warned {
        warning(page, &format!("{}: {text}", abbreviated(&names)));
    }
    summary(page, &Summary::of_plans(plans));
    if !is_listed && done == "imported" {
        page.note("--dry-run --verbose lists each agent, with what it loses.");
    }
}

fn entry(plan: &ImportPlan, label: &str, is_verbose: bool) -> ([Line; 4], Vec<String>) {
    let access = plan.after.as_ref().map(|after| rows::access(after.access));
    let cells = [
        Line::styled(status_style(plan.status.as_str()), label),
        Line::styled(style::STRONG, &plan.name),
        access.unwrap_or_default(),
        (&plan.source_path).into(),
    ];
    let reasons = plan.diagnostics.iter().map(ToString::to_string);
    let losses = plan.fields.iter().filter(|it| it.cause.is_some()).map(fate);
    (
        cells,
        reasons.chain(losses).filter(|_| is_verbose).collect(),
    )
}

pub fn summary(page: &mut Page, summary: &Summary) {
    for Remark { kind, text } in &summary.0 {
        let lead = Line::styled(status_style(kind.as_str()), format!("{kind}: "));
        page.line(lead.then(style::PLAIN, text));
    }
}

/// A line for each reason.
pub fn skipped(page: &mut Page, files: &[SkippedFile], is_verbose: bool) {
    let mut by_reason = BTreeMap::<&str, Vec<&str>>::new();
    for file in files {
        by_reason
            .entry(&file.reason)
            .or_default()
            .push(&file.source_path);
    }
    for (reason, paths) in by_reason {
        let paths = if is_verbose {
            paths.join(", ")
        } else {
            abbreviated(&paths)
        };
        page.note(format!("Left out {paths}: {reason}."));
    }
}

/// A warning for each copy that allows more than its agent.
pub fn wider_exports(page: &mut Page, root: &Path, copies: &[(&Row, Relative)]) {
    if copies.is_empty() {
        return;
    }
    page.blank();
    for (row, copy) in copies.iter().take(MOST_LISTED) {
        let (path, gains) = (short(root, &copy.path), copy.gains.join(", "));
        let text = format!("{path} is wider than {}: it allows {gains}", row.name);
        warning(page, &text);
    }
    if copies.len() > MOST_LISTED {
        warning(
            page,
            &format!("so are {} more copies", copies.len() - MOST_LISTED),
        );
    }
    let is_synced = copies.iter().all(|(_, copy)| copy.is_synced);
    let command = if is_synced { "sync" } else { "agents export" };
    page.note(format!(
        "`rolecall {command}` narrows untouched copies as far as their tools allow."
    ));
}

/// "3 written, 1 blocked", in order of first appearance.
pub fn tally<'a>(labels: impl Iterator<Item = &'a str>) -> String {
    let mut counts = Vec::<(&str, usize)>::new();
    for label in labels {
        match counts.iter_mut().find(|(known, _)| *known == label) {
            Some((_, count)) => *count += 1,
            None => counts.push((label, 1)),
        }
    }
    let parts: Vec<_> = counts
        .iter()
        .map(|(label, count)| format!("{count} {label}"))
        .collect();
    parts.join(", ")
}

pub fn diff(page: &mut Page, root: &Path, plan: &ImportPlan) {
    if let Some(diff) = &plan.diff {
        page.line(Line::styled(
            style::STRONG,
            short(root, &plan.destination_path),
        ));
        page.diff(diff);
        page.blank();
    }
}

pub fn fate(fate: &FieldFate) -> String {
    format!("{}: {}", field_name(&fate.source_field), fate.detail)
}

/// JSON has a marker for each part of an agent that is not a key of its file. People get a word.
pub fn field_name(field: &str) -> &str {
    match field {
        "$body" => "body",
        "$comment" => "comments",
        "$default" => "default",
        "$definition" => "agent",
        "$filename" => "file name",
        "$merge" => "same name",
        "--tools" => "chosen tools",
        key => key,
    }
}

pub fn warning(page: &mut Page, text: &str) {
    page.line(Line::styled(style::WARNING, "warning: ").then(style::PLAIN, text));
}

pub fn status_style(status: &str) -> Style {
    match status {
        "blocked" => style::ERROR,
        "conflict" | "removed" => style::WARNING,
        "ready" | "written" => style::GOOD,
        _ => style::MUTED,
    }
}

pub fn short(root: &Path, path: &str) -> String {
    Path::new(path)
        .strip_prefix(root)
        .map_or_else(|_| path.to_owned(), |below| below.display().to_string())
}

fn fate_style(fate: &FieldFate) -> Style {
    match (fate.disposition, fate.effect) {
        (Disposition::Incompatible, _) => style::ERROR,
        (_, Some(_)) => style::WARNING,
        (_, None) => style::PLAIN,
    }
}

pub fn reach(reach: &Reach) -> Line {
    let tools = reach
        .tools
        .as_ref()
        .filter(|tools| !tools.is_empty())
        .map(|tools| format!(" ({})", tools.join(", ")));
    let asks = if reach.asks_for_approval {
        ", asks for approval"
    } else {
        ""
    };
    rows::access(reach.access).then(style::PLAIN, tools.unwrap_or_default() + asks)
}

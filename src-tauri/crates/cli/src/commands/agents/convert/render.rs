//! Plans and their fields, for people.

use std::collections::BTreeMap;
use std::path::Path;

use anstyle::Style;
use rolecall_formats::convert::{Disposition, Effect, FieldFate};
use rolecall_library::agents::foreign::Reach;
use rolecall_library::agents::rows::Row;
use rolecall_library::features::convert::import::{ImportPlan, PlanStatus};
use rolecall_library::features::convert::lineage::Relative;

use crate::output::{Line, Page, rows, style};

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
                (&fate.source_field).into(),
                outcome,
                fate.target_field.unwrap_or_default().into(),
                (&fate.detail).into(),
            ]
        });
        page.table(["FIELD", "FATE", "AS", "DETAIL"], rows);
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
            .chain(changes.map(|fate| (&*fate.source_field, (&fate.detail).into()))),
    );
    plan.warnings.iter().for_each(|text| warning(page, text));
}

/// A line for each plan, with its reasons or its changes to authority below it.
pub fn plans(page: &mut Page, plans: &[ImportPlan], done: &'static str) {
    if plans.is_empty() {
        return page.line(format!("There is no agent to be {done}."));
    }
    let label = |plan: &ImportPlan| {
        if plan.content_digest.is_some() {
            done
        } else {
            plan.status.as_str()
        }
    };
    let entry = |plan: &ImportPlan| {
        let status = Line::styled(status_style(plan.status.as_str()), label(plan));
        let access = plan
            .after
            .as_ref()
            .map_or_else(Line::default, |after| rows::access(after.access));
        let notable = plan
            .fields
            .iter()
            .filter(|fate| fate.effect.is_some_and(|effect| effect != Effect::Altered));
        let remarks = if plan.diagnostics.is_empty() {
            notable.map(fate).collect()
        } else {
            plan.diagnostics
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
        };
        (
            [
                status,
                Line::styled(style::STRONG, &plan.name),
                access,
                (&plan.source_path).into(),
            ],
            remarks,
        )
    };
    // What needs a decision goes last, where it stays on the screen.
    let mut news: Vec<_> = plans
        .iter()
        .filter(|plan| plan.status != PlanStatus::UpToDate)
        .collect();
    news.sort_by_key(|plan| plan.status);
    page.annotated(news.into_iter().map(entry));
    let mut warned = BTreeMap::<&str, Vec<&str>>::new();
    for plan in plans {
        plan.warnings
            .iter()
            .for_each(|text| warned.entry(text).or_default().push(&plan.name));
    }
    warned
        .iter()
        .for_each(|(text, names)| warning(page, &format!("{}: {text}", abbreviated_list(names))));
    tally(page, plans.iter().map(label));
    let changed = plans
        .iter()
        .filter(|plan| {
            plan.fields
                .iter()
                .any(|fate| fate.effect == Some(Effect::Altered))
        })
        .count();
    if changed > 0 && done == "imported" {
        page.note(format!("{changed} had a name, description or default changed. --json, or --dry-run on one file, shows every field."));
    }
}

/// A warning for each export that allows more than its definition.
pub fn wider_exports(page: &mut Page, root: &Path, exports: &[(&Row, Relative)]) {
    if exports.is_empty() {
        return;
    }
    page.blank();
    for (row, export) in exports {
        let (path, gains) = (short(root, &export.path), export.gains.join(", "));
        let text = format!("{path} is wider than {}: it allows {gains}", row.name);
        warning(page, &text);
    }
    page.note("`rolecall agents export` narrows untouched copies as far as their tools allow.");
}

/// "3 written, 1 blocked", in order of first appearance.
pub fn tally<'a>(page: &mut Page, labels: impl Iterator<Item = &'a str>) {
    let mut counts = Vec::<(&str, usize)>::new();
    for label in labels {
        match counts.iter_mut().find(|(known, _)| *known == label) {
            Some((_, count)) => *count += 1,
            None => counts.push((label, 1)),
        }
    }
    page.line(
        counts
            .iter()
            .map(|(label, count)| format!("{count} {label}"))
            .collect::<Vec<_>>()
            .join(", "),
    );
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

/// "a, b, c and 9 more".
pub fn abbreviated_list(items: &[&str]) -> String {
    const MAX_NAMED: usize = 5;

    match items.split_at_checked(MAX_NAMED) {
        Some((named, rest @ [_, ..])) => format!("{} and {} more", named.join(", "), rest.len()),
        _ => items.join(", "),
    }
}

pub fn fate(fate: &FieldFate) -> String {
    format!("{}: {}", fate.source_field, fate.detail)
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

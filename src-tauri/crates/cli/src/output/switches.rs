//! What switching did, with one line for each tool and outcome.

use rolecall_formats::format::Loader;
use rolecall_library::Project;
use rolecall_library::agents::switches::{SwitchItem, SwitchReport, SwitchStatus};

use super::{Line, Page, project_path, style};

/// A few of `names`, and how many more there are.
pub fn listed(names: &[impl AsRef<str>]) -> String {
    const MOST_NAMED: usize = 8;

    let shown = if names.len() > MOST_NAMED + 1 {
        MOST_NAMED
    } else {
        names.len()
    };
    let named: Vec<_> = names[..shown].iter().map(AsRef::as_ref).collect();
    match names.len() - shown {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}

pub fn render(
    page: &mut Page,
    project: &Project,
    report: &SwitchReport,
    still_loaded_by: &[Loader],
) {
    let mut items: Vec<_> = report.items.iter().collect();
    let outcome = |it: &&SwitchItem| (it.status, it.enabled, it.tool, it.path.clone());
    items.sort_by_key(outcome);
    for alike in items.chunk_by(|a, b| outcome(a) == outcome(b)) {
        render_outcome(page, project, report, alike);
    }
    let is_explained = |tool: &Loader| {
        items
            .iter()
            .any(|it| it.tool == *tool && it.status == SwitchStatus::Unsupported)
    };
    for tool in still_loaded_by.iter().filter(|tool| !is_explained(tool)) {
        let warning = format!("Still on in {}", tool.title());
        let cause = ", which reads another tool's folder and not its switches.";
        page.line(Line::styled(style::WARNING, warning).then(style::PLAIN, cause));
    }
    if report.dry_run {
        for file in &report.files {
            page.blank();
            page.line(Line::styled(
                style::STRONG,
                project_path(project, &file.path),
            ));
            page.diff(&file.diff);
        }
    }
}

fn render_outcome(
    page: &mut Page,
    project: &Project,
    report: &SwitchReport,
    alike: &[&SwitchItem],
) {
    let first = alike[0];
    let names: Vec<_> = alike.iter().map(|item| &item.name).collect();
    let (style, lead) = match (first.status, first.enabled, report.dry_run) {
        (SwitchStatus::Changed, true, false) => (style::GOOD, "Enabled"),
        (SwitchStatus::Changed, false, false) => (style::GOOD, "Disabled"),
        (SwitchStatus::Changed, true, true) => (style::PLAIN, "Would enable"),
        (SwitchStatus::Changed, false, true) => (style::PLAIN, "Would disable"),
        (SwitchStatus::Unchanged, true, _) => (style::MUTED, "Already on"),
        (SwitchStatus::Unchanged, false, _) => (style::MUTED, "Already off"),
        (SwitchStatus::Unsupported, true, _) => (style::WARNING, "Still off"),
        (SwitchStatus::Unsupported, false, _) => (style::WARNING, "Still on"),
    };
    let line = Line::styled(style, format!("{lead} in {}: ", first.tool.title()));
    page.line(line.then(style::PLAIN, listed(&names)));

    let file = report
        .files
        .iter()
        .find(|it| Some(&it.path) == first.path.as_ref());
    let path = first.path.as_ref().map(|path| project_path(project, path));
    let remark = match (&first.message, path, file) {
        (Some(message), Some(path), _) => format!("{message}: edit {path}"),
        (Some(message), None, _) => format!("{message}."),
        (None, Some(path), Some(file)) if !first.enabled => match file.is_personal {
            true => format!("in {path}, which is kept out of git"),
            false => format!("in {path}, which holds for your team too if you commit it"),
        },
        (None, Some(path), _) => format!("in {path}"),
        (None, None, _) => return,
    };
    page.note(format!("  {remark}"));
}

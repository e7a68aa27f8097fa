//! Collections, and what was installed from them, for people.

use std::collections::BTreeMap;
use std::path::Path;

use rolecall_library::features::convert::summary::{ModelChoice, Summary, abbreviated};
use rolecall_library::features::install::{Item, Status};
use rolecall_library::sources::collections::{Collection, Fetched, Skipped};

use crate::commands::agents::convert::render::{MOST_LISTED, short, summary, tally};
use crate::output::{Line, Page, counted, style};

/// Whether the items are what was done, or what would be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mood {
    Done,
    DryRun,
    Check,
}

pub fn collections(page: &mut Page, all: &[Collection]) {
    if all.is_empty() {
        page.line("You have no collections.");
        return page.note("Add a git repository of agents: rolecall collections add OWNER/REPO");
    }
    let cells = |it: &Collection| {
        [
            Line::styled(style::STRONG, &it.name),
            Line::number(it.agents),
            it.git_ref.as_deref().unwrap_or("default").into(),
            short_commit(&it.commit).into(),
            it.license.as_deref().unwrap_or("none stated").into(),
            it.url.as_str().into(),
        ]
    };
    page.table(
        ["NAME", "AGENTS", "REF", "COMMIT", "LICENCE", "URL"],
        all.iter().map(cells),
    );
}

pub fn added(page: &mut Page, fetched: &Fetched) {
    let name = &fetched.collection.name;
    outcome(page, fetched);
    page.blank();
    page.note(format!(
        "Search it:    rolecall agents search collection:{name} WORDS"
    ));
    page.note(format!(
        "Install one:  rolecall install {name}/NAME --to TOOL"
    ));
}

pub fn updated(page: &mut Page, all: &[Fetched]) {
    if all.is_empty() {
        return collections(page, &[]);
    }
    all.iter().for_each(|fetched| outcome(page, fetched));
    if all
        .iter()
        .any(|it| it.previous_commit.as_ref() != Some(&it.collection.commit))
    {
        page.note("Installed agents are as they were: `rolecall upgrade` brings them up to date.");
    }
}

fn outcome(page: &mut Page, fetched: &Fetched) {
    let Collection {
        name,
        url,
        commit,
        agents,
        ..
    } = &fetched.collection;
    if let Some(error) = &fetched.error {
        page.block_after(
            Line::styled(style::ERROR, format!("{name}: ")),
            &error.message,
        );
        return error
            .hint
            .iter()
            .for_each(|hint| page.note(format!("  {hint}")));
    }
    let state = format!(
        "{} at {}",
        counted(*agents as usize, "agent"),
        short_commit(commit)
    );
    page.line(match &fetched.previous_commit {
        None => format!("Added {name}: {state} of {url}"),
        Some(previous) if previous == commit => format!("{name} is up to date: {state}"),
        Some(previous) => format!("Updated {name} from {}: {state}", short_commit(previous)),
    });
    if fetched.rewritten {
        page.line(Line::styled(
            style::WARNING,
            "  It was force-pushed: its history no longer has the previous commit.",
        ));
    }
    skipped(page, &fetched.skipped);
}

fn skipped(page: &mut Page, files: &[Skipped]) {
    let mut by_reason = BTreeMap::<&str, Vec<&str>>::new();
    for file in files {
        by_reason.entry(&file.reason).or_default().push(&file.path);
    }
    for (reason, paths) in by_reason {
        page.note(format!(
            "  Left out, since {reason}: {}",
            abbreviated(&paths)
        ));
    }
}

pub fn items(page: &mut Page, root: &Path, items: &[Item], mood: Mood, model_choice: ModelChoice) {
    if items.is_empty() {
        page.line("No agent has been installed from a collection.");
        return page.note("Install one: rolecall install COLLECTION/NAME --to TOOL");
    }
    for item in items.iter().filter(|_| mood != Mood::Check) {
        if let Some(diff) = &item.diff {
            let whose = if item.status == Status::Conflict {
                " (upstream's change)"
            } else {
                ""
            };
            page.line(
                Line::styled(style::STRONG, short(root, &item.destination_path))
                    .then(style::MUTED, whose),
            );
            page.diff(diff);
            page.blank();
        }
    }
    let is_news = |item: &&Item| {
        let is_listed_anyway = mood == Mood::DryRun || items.len() <= MOST_LISTED;
        item.status != Status::UpToDate || !item.notes.is_empty() || is_listed_anyway
    };
    let entry = |item: &Item| {
        let cells = [
            Line::styled(status_style(item.status), label(item.status, mood)),
            Line::styled(style::STRONG, &item.name),
            short(root, &item.destination_path).into(),
        ];
        (cells, remarks(item))
    };
    page.annotated(items.iter().filter(is_news).map(entry));
    let written = items.iter().filter(|item| !item.status.is_failure());
    let conversions = written.map(|item| (item.name.as_str(), item.target, item.fields.as_slice()));
    summary(page, &Summary::of_losses(conversions, model_choice));
    page.line(tally(items.iter().map(|item| label(item.status, mood))));
    if mood == Mood::Check
        && items
            .iter()
            .any(|item| matches!(item.status, Status::Updated | Status::Merged))
    {
        page.note(
            "`rolecall upgrade --dry-run` shows the changes, and `rolecall upgrade` makes them.",
        );
    }
}

fn remarks(item: &Item) -> Vec<String> {
    let mut remarks = item.notes.clone();
    if let (Some(before), Some(after)) = (item.access_before, item.access)
        && before != after
    {
        remarks.push(format!("its access changes from {before} to {after}"));
    }
    if !item.status.is_failure() {
        remarks.extend(
            (!item.gains.is_empty())
                .then(|| format!("accepted: it gains {}", item.gains.join(", "))),
        );
        remarks.extend(
            item.risks
                .iter()
                .map(|risk| format!("accepted: it {}", risk.summary())),
        );
    }
    remarks.extend(item.diagnostics.iter().map(ToString::to_string));
    remarks
}

fn label(status: Status, mood: Mood) -> &'static str {
    match (status, mood) {
        (_, Mood::Done) => status.as_str(),
        (Status::Installed, _) => "to install",
        (Status::Updated, _) => "to update",
        (Status::Merged, _) => "to merge",
        _ => status.as_str(),
    }
}

fn status_style(status: Status) -> anstyle::Style {
    match status {
        Status::Installed | Status::Updated | Status::Merged => style::GOOD,
        Status::Conflict | Status::Gone | Status::Removed => style::WARNING,
        Status::Blocked => style::ERROR,
        Status::UpToDate => style::MUTED,
    }
}

fn short_commit(commit: &str) -> &str {
    commit.get(..7).unwrap_or(commit)
}

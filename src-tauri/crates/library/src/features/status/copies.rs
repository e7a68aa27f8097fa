//! The agents that are behind what they were copied from.

use std::collections::{BTreeMap, BTreeSet};

use super::finding::{Finding, FindingCode};
use super::remedy::{Action, command};
use super::wording::listed;
use crate::features::convert::export::{ExportItem, ExportStatus};
use crate::features::convert::summary::tool_titles;
use crate::features::convert::sync::Syncer;
use crate::features::install::Installer;
use crate::{Error, Project};

/// One finding for each reason that a copy has for being out of sync.
pub(super) fn out_of_sync(project: &Project) -> Vec<Finding> {
    let items = match Syncer::new(project).items_out_of_sync() {
        Ok(items) => items,
        Err(error) => {
            let code = FindingCode::OutOfSync;
            return vec![unchecked(code, "Synced copies", &error, "sync --check")];
        }
    };
    let mut by_status = BTreeMap::<_, Vec<_>>::new();
    for item in &items {
        by_status.entry(item.status).or_default().push(item);
    }
    let groups = by_status.into_iter();
    groups
        .map(|(status, items)| unsynced(status, &items))
        .collect()
}

fn unsynced(status: ExportStatus, items: &[&ExportItem]) -> Finding {
    let names: BTreeSet<_> = items.iter().map(|it| it.name.as_str()).collect();
    let tools: BTreeSet<_> = items.iter().map(|it| it.target).collect();
    let references: BTreeSet<_> = items.iter().map(|it| it.reference.clone()).collect();
    let (names, tools) = (listed(names), tool_titles(tools.into_iter()));
    let message = match status {
        ExportStatus::Removed => format!("Copies of {names} are left over in {tools}."),
        ExportStatus::Blocked => format!("Syncing {names} to {tools} is blocked."),
        ExportStatus::Conflict => {
            format!("Syncing {names} to {tools} would lose an edit or another file.")
        }
        _ => format!("Copies of {names} are missing or out of date in {tools}."),
    };
    // What is held back needs a decision, which a dry run puts to the user.
    let verb = if status.is_failure() {
        "sync --dry-run"
    } else {
        "sync"
    };
    Finding {
        references: references.into_iter().collect(),
        remedy: command(verb, &[]),
        action: Some(Action::Sync),
        ..Finding::about(FindingCode::OutOfSync, message, &[])
    }
}

/// As of the last fetch.
pub(super) fn updates(project: &Project) -> Option<Finding> {
    let code = FindingCode::UpdateAvailable;
    let updates = match Installer::new(project).available_updates() {
        Ok(updates) if updates.is_empty() => return None,
        Ok(updates) => updates,
        Err(error) => {
            return Some(unchecked(
                code,
                "Installed agents",
                &error,
                "upgrade --dry-run",
            ));
        }
    };
    let names: BTreeSet<&str> = updates.iter().map(|it| it.name.as_str()).collect();
    let message = format!("There is a newer version of {}.", listed(names));
    let references = updates.iter().map(|it| format!("{}:{}", it.tool, it.name));
    let references = Vec::from_iter(references.collect::<BTreeSet<_>>());
    Some(Finding {
        remedy: command("upgrade", &references),
        action: Some(Action::Upgrade {
            names: references.clone(),
        }),
        references,
        source_path: updates.first().map(|it| it.path.clone()),
        ..Finding::about(code, message, &[])
    })
}

/// A lock file that cannot be read, as during a merge, must not hide the rest of the status.
fn unchecked(code: FindingCode, subject: &str, error: &Error, check: &str) -> Finding {
    Finding {
        remedy: command(check, &[]),
        ..Finding::about(code, format!("{subject} cannot be checked: {error}."), &[])
    }
}

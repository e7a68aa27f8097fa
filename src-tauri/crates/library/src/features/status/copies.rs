//! The agents that are behind what they were copied from.

use std::collections::BTreeSet;

use super::finding::{Finding, FindingCode};
use super::remedy::{Action, command};
use super::wording::listed;
use crate::features::convert::sync::Syncer;
use crate::features::install::Installer;
use crate::{Error, Project};

pub(super) fn out_of_sync(project: &Project) -> Option<Finding> {
    let code = FindingCode::OutOfSync;
    let references = match Syncer::new(project).out_of_sync() {
        Ok(references) if references.is_empty() => return None,
        Ok(references) => references,
        Err(error) => return Some(unchecked(code, "Synced copies", &error, "sync --check")),
    };
    let names = listed(references.iter().map(String::as_str));
    let message = format!("The copies of {names} in other tools are out of date.");
    Some(Finding {
        references,
        remedy: command("sync", &[]),
        action: Some(Action::Sync),
        ..Finding::about(code, message, &[])
    })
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

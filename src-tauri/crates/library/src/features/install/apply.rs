//! Carries out plans: the files first, and then the lock files, all as one step that `undo` takes back.

use std::collections::HashSet;
use std::path::Path;

use rolecall_formats::digest;
use rolecall_formats::format::Scope;

use super::Installer;
use super::item::{Item, Plan, Status};
use crate::sources::collections::pin::{Installed, Pin};
use crate::store::lock::LockFile;
use crate::store::write::{Change, Reason, WriteCheck, Writer};
use crate::{Error, ErrorCode, Project, Result};

/// The last step of planning, so that a dry run is refused wherever the write would be.
pub(super) fn confirm(
    project: &Project,
    plans: &mut [Plan],
    reviewed: Option<&HashSet<String>>,
) -> Result<()> {
    let check = WriteCheck::new(project)?;
    for scope in scopes_to_record(plans) {
        check.write(&project.lock_file(scope))?;
    }
    for plan in plans {
        let Some(write) = &plan.write else { continue };
        let path = &plan.item.destination_path;
        let content = write.content.as_ref().map(digest::of_bytes);
        let fingerprint = digest::of_bytes(format!("{path} {:?} {content:?}", write.expected));
        let confirmed = if reviewed.is_some_and(|shown| !shown.contains(&fingerprint)) {
            Err(
                Error::new(ErrorCode::Conflict, "it has changed since it was shown")
                    .with_hint("look at it again"),
            )
        } else if write.content.is_some() {
            check.write(Path::new(path))
        } else {
            check.delete(Path::new(path))
        };
        match confirmed {
            Ok(()) => plan.item.fingerprint = Some(fingerprint),
            Err(error) => plan.fail(&error),
        }
    }
    Ok(())
}

/// If a kill comes between the files and the lock file, the same command finds the files right and records them.
pub(super) fn apply(project: &Project, reason: Reason, mut plans: Vec<Plan>) -> Result<Vec<Item>> {
    if !scopes_to_record(&plans).is_empty() {
        let writer = Writer::begin(project, reason)?;
        // A new file can take the old name of a renamed one, which would then never be looked for.
        let mut located = Vec::new();
        for scope in scopes_to_record(&plans) {
            located.extend(Installer::new(project).located(Some(scope))?);
        }
        write_files(&writer, &mut plans)?;
        for scope in scopes_to_record(&plans) {
            record(project, &writer, scope, &plans, &located)?;
        }
    }
    Ok(plans.into_iter().map(|plan| plan.item).collect())
}

fn write_files(writer: &Writer<'_>, plans: &mut [Plan]) -> Result<()> {
    let mut staged = Vec::new();
    for plan in plans.iter_mut() {
        let Some(write) = &plan.write else { continue };
        let change = Change {
            name: write.expected.is_some().then_some(plan.item.name.as_str()),
            path: Path::new(&plan.item.destination_path),
            expected: write.expected.as_deref(),
            content: write.content.as_deref(),
        };
        match writer.stage(change) {
            Ok(change) => staged.push(change),
            Err(error) => plan.fail(&error),
        }
    }
    let waiting = plans.iter_mut().filter(|plan| plan.write.is_some());
    for (plan, outcome) in waiting.zip(writer.commit(staged)?) {
        if let Err(error) = outcome {
            plan.fail(&error);
        }
    }
    Ok(())
}

fn record(
    project: &Project,
    writer: &Writer<'_>,
    scope: Scope,
    plans: &[Plan],
    located: &[Installed],
) -> Result<()> {
    let mut lock = LockFile::read(project, scope)?;
    let mut pins = lock.section::<Pin>()?;
    for installed in located.iter().filter(|it| it.slot.scope == scope) {
        installed.slot.record_rename(&mut pins);
    }
    for Plan {
        slot, pin, item, ..
    } in plans.iter().filter(|plan| plan.slot.scope == scope)
    {
        if item.status == Status::Removed {
            pins.remove(&slot.tool, &slot.name);
            pins.remove_group_if_empty(&slot.tool);
        } else if let Some(pin) = pin {
            pins.set(slot.tool, &slot.name, pin.clone());
        }
    }
    lock.put(&pins)?;
    lock.save(writer)
}

fn scopes_to_record(plans: &[Plan]) -> HashSet<Scope> {
    let is_recorded = |plan: &&Plan| {
        let is_renamed = plan.slot.former_name.is_some();
        plan.pin.is_some() || is_renamed || plan.item.status == Status::Removed
    };
    plans
        .iter()
        .filter(is_recorded)
        .map(|plan| plan.slot.scope)
        .collect()
}

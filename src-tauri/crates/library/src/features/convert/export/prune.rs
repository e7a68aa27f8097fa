//! The copies that no agent of a run has a claim to.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::Path;

use rayon::prelude::*;
use rolecall_formats::message;
use rolecall_formats::message::RequestOption;

use super::coverage::{Coverage, Leftover, Purpose};
use super::destination::Destination;
use super::item::{Planned, Record};
use super::plan::Planner;
use super::target::Target;
use super::{ExportMode, ExportStatus};
use crate::Result;
use crate::features::convert::lock::Lock;
use crate::sources::copies::Exported;

pub(super) struct LeftoverCopy<'a> {
    pub target: &'a Target<'a>,
    /// What the target calls it.
    pub name: &'a str,
    pub record: &'a Exported,
    /// Whether its agent no longer exists under that name.
    pub is_gone: bool,
    fate: Leftover<'a>,
}

/// Those that may have to go.
pub(super) fn find<'a>(
    coverage: &'a Coverage<'a>,
    targets: &'a [Target<'a>],
    lock: &'a Lock,
) -> Vec<LeftoverCopy<'a>> {
    let leftovers = LazyCell::new(|| coverage.leftovers());
    let mut found = Vec::new();
    for target in targets {
        let copies = lock.exports_to(target.tool);
        for (name, record) in copies.filter(|(name, _)| target.claimant(name).is_none()) {
            let fate = leftovers.judge(target.tool, record);
            if !matches!(fate, Leftover::Keep) {
                let is_gone = leftovers.is_gone(record);
                found.push(LeftoverCopy {
                    target,
                    name,
                    record,
                    is_gone,
                    fate,
                });
            }
        }
    }
    found
}

impl Planner<'_> {
    /// `planned` are the items of the run's agents, some of which may have taken a leftover's place.
    pub(super) fn prune<'r>(
        &self,
        leftovers: &[LeftoverCopy<'_>],
        planned: &[Planned<'_>],
    ) -> Vec<Planned<'r>> {
        let succeeded: HashSet<_> = planned
            .iter()
            .filter(|it| !it.item.status.is_failure())
            .filter_map(|it| Some((it.item.target, it.succeeds.as_deref()?)))
            .collect();
        let plan = |copy: &LeftoverCopy<'_>| {
            let is_renamed = succeeded.contains(&(copy.target.tool, copy.name));
            let path = copy.target.path(copy.name);
            let mut planned = Planned::of_leftover(copy.record, copy.target.tool, &path);
            match copy.fate {
                Leftover::RemoveIfRenamed if !is_renamed => return None,
                Leftover::InDoubt(file) if !is_renamed => {
                    let file = self.shown_path(Path::new(&file.source_path));
                    let why = message![
                        format!(
                            "{file} cannot be read as an agent, so the copy stays: correct it, or pass "
                        ),
                        RequestOption::Prune
                    ];
                    planned.skip(ExportStatus::Blocked, why);
                }
                _ => {
                    if let Err(error) = self.remove(&mut planned, copy, &path, is_renamed) {
                        planned.fail(&error);
                    }
                }
            }
            Some(planned)
        };
        leftovers.par_iter().filter_map(plan).collect()
    }

    fn remove(
        &self,
        planned: &mut Planned<'_>,
        copy: &LeftoverCopy<'_>,
        path: &Path,
        is_renamed: bool,
    ) -> Result<()> {
        let file = Destination::read(self.lock, copy.target, copy.name, path)?;
        // An untouched export at the path of its own definition's source only took a deleted source's place.
        let mut importers = self.sources.importers(&file.real_path).iter();
        let importer = importers
            .find(|it| !(it.is(&copy.record.name, copy.record.scope) && file.is_untouched()));
        if file.existing.is_none() {
            planned.is_shown = false;
        } else if let Some(importer) = importer {
            let why = format!("{} was imported from it, so it stays", importer.described());
            planned.skip(ExportStatus::Source, why);
        } else if !file.is_untouched() && !self.request.replace {
            let why = "it is no longer needed, but was edited after Rolecall wrote it: delete it yourself";
            let why = match self.coverage.purpose {
                // A rename has no option that overwrites.
                Purpose::Rename(_) => why.into(),
                _ => message![why, ", or pass ", RequestOption::Replace],
            };
            planned.skip(ExportStatus::Conflict, why);
            return Ok(());
        } else {
            let is_export_check = matches!(self.coverage.purpose, Purpose::Export)
                && self.request.mode == ExportMode::Check;
            if is_export_check && !self.request.prune && !is_renamed {
                let why = message!["its agent is gone: ", RequestOption::Prune, " removes it"];
                planned.item.detail = Some(why);
            }
            self.stage(planned, &file, None)?;
        }
        planned.record = Some(Record::Forget(copy.name.to_owned()));
        Ok(())
    }
}

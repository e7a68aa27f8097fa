//! The exports whose definitions a command no longer covers.

use std::collections::HashSet;
use std::path::Path;

use super::item::{Planned, Record};
use super::plan::Planner;
use super::{ExportMode, ExportStatus};
use crate::Result;
use crate::convert::files::Existing;
use crate::convert::lock::{Exported, export_digest};
use crate::rows::Row;

impl Planner<'_> {
    /// A check finds those whose definition is gone even without `--prune`, since they are drift too.
    pub fn prune(&self, rows: &[Row]) -> Vec<Planned> {
        let is_checking = self.request.mode == ExportMode::Check && self.request.names.is_empty();
        let defined: HashSet<_> = rows
            .iter()
            .filter(|row| is_checking && row.claims_name)
            .map(|row| (row.tool, row.scope, &*row.name))
            .collect();
        let is_orphan = |record: &Exported| {
            is_checking
                && record.scope.is_in_project()
                && !record.name.contains(':')
                && !defined.contains(&(None, record.scope, &*record.name))
        };
        let mut pruned = Vec::new();
        for target in &self.targets {
            let records = self
                .lock
                .records
                .exports
                .get(&target.tool)
                .into_iter()
                .flatten();
            let stale = records.filter(|(name, record)| {
                !target.is_claimed(name) && (self.request.prune || is_orphan(record))
            });
            pruned.extend(stale.map(|(name, record)| {
                let path = self
                    .project
                    .export_path(target.tool, self.request.scope, name);
                let mut planned = Planned::new(
                    &record.name,
                    target.tool,
                    Some(&path),
                    ExportStatus::Removed,
                );
                planned.record = Some(Record::Forget(name.clone()));
                if let Err(error) = self.remove(&mut planned, record, &path) {
                    planned.fail(&error);
                }
                planned
            }));
        }
        pruned
    }

    fn remove(&self, planned: &mut Planned, record: &Exported, path: &Path) -> Result<()> {
        let Some(existing) = Existing::read(path)? else {
            planned.is_shown = false;
            return Ok(());
        };
        if export_digest(&existing.text) != record.digest && !self.request.replace {
            let why = "it is no longer covered, but was edited after it was exported: delete it yourself, or pass --replace";
            planned.settle(ExportStatus::Conflict, why);
            return Ok(());
        }
        planned.item.detail =
            (!self.request.prune).then(|| "its definition is gone: --prune removes it".to_owned());
        self.stage(planned, path, Some(&existing), None)
    }
}

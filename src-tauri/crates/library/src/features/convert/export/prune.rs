//! The exports whose definitions a command no longer covers.

use rolecall_formats::message;
use rolecall_formats::message::RequestOption;
use std::collections::HashSet;

use super::item::{Planned, Record};
use super::plan::{Destination, Planner};
use super::{ExportMode, ExportStatus, Exporter};
use crate::Result;
use crate::agents::rows::Row;
use crate::sources::copies::Exported;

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
            let names = self.lock.exported_names(target.tool);
            for name in names.filter(|name| !target.is_claimed(name)) {
                let record = self.lock.exported(target.tool, name, None);
                let Some(record) = record.filter(|it| self.request.prune || is_orphan(it)) else {
                    continue;
                };
                let path =
                    Exporter::new(self.project).export_path(target.tool, self.request.scope, name);
                let status = ExportStatus::Removed;
                let mut planned = Planned::new(&record.name, target.tool, Some(&path), status);
                let outcome = Destination::read(self.lock, target.tool, name, &path)
                    .and_then(|file| self.remove(&mut planned, record, &file));
                if let Err(error) = outcome {
                    planned.fail(&error);
                }
                pruned.push(planned);
            }
        }
        pruned
    }

    fn remove(
        &self,
        planned: &mut Planned,
        record: &Exported,
        file: &Destination<'_>,
    ) -> Result<()> {
        // An untouched export at the path of its own definition's source only took a deleted source's place.
        let mut importers = self.sources.importers(file.path).iter();
        let importer =
            importers.find(|it| !(it.is(&record.name, record.scope) && file.is_untouched()));
        if file.existing.is_none() {
            planned.is_shown = false;
        } else if let Some(importer) = importer {
            let why = format!("{} was imported from it, so it stays", importer.described());
            planned.skip(ExportStatus::Source, why);
        } else if !file.is_untouched() && !self.request.replace {
            let why = message![
                "it is no longer covered, but was edited after it was exported: delete it yourself, or pass ",
                RequestOption::Replace
            ];
            planned.skip(ExportStatus::Conflict, why);
            return Ok(());
        } else {
            if !self.request.prune {
                planned.item.detail = Some(message![
                    "its definition is gone: ",
                    RequestOption::Prune,
                    " removes it"
                ]);
            }
            self.stage(planned, file, None)?;
        }
        planned.record = Some(Record::Forget(file.name.to_owned()));
        Ok(())
    }
}

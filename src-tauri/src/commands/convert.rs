//! Import, refresh, export and sync.

use std::path::PathBuf;

use rolecall_formats::format::{Scope, Tool};
use rolecall_library::Result;
use rolecall_library::features::convert::export::{ExportItem, ExportRequest, Exporter};
use rolecall_library::features::convert::import::{
    ImportBatch, ImportPlan, ImportRequest, ImportSource, Importer,
};
use rolecall_library::features::convert::lineage::{Lineages, Relations, Relative};
use rolecall_library::features::convert::refresh::{RefreshRequest, Refresher};
use rolecall_library::features::convert::summary::{Advice, Summary};
use rolecall_library::features::convert::sync::{SyncChoices, SyncReport, SyncRequest, Syncer};
use rolecall_library::features::convert::tally::Tally;
use serde::Serialize;
use ts_rs::TS;

use crate::app::App;

/// A conversion's result, with the counts and the summary that its dialog shows.
#[derive(Serialize, TS)]
struct Tallied<T> {
    result: T,
    tally: Tally,
    summary: Summary,
}

commands!(
    fn import_agents(
        app: &App,
        project: PathBuf,
        request: ImportRequest,
    ) -> Result<Tallied<ImportBatch>> {
        let mut batch = Importer::new(&app.project(&project)?).import(&request)?;
        // The window shows diffs, and a thousand documents would only slow it down.
        batch.items.iter_mut().for_each(|plan| plan.document = None);
        Ok(Tallied {
            tally: Tally::of_plans(&batch.items),
            summary: Summary::of_plans(&batch.items),
            result: batch,
        })
    }

    fn refresh_agents(
        app: &App,
        project: PathBuf,
        request: RefreshRequest,
    ) -> Result<Tallied<Vec<ImportPlan>>> {
        let plans = Refresher::new(&app.project(&project)?).refresh(&request)?;
        Ok(Tallied {
            tally: Tally::of_plans(&plans),
            summary: Summary::of_plans(&plans),
            result: plans,
        })
    }

    fn export_agents(
        app: &App,
        project: PathBuf,
        request: ExportRequest,
    ) -> Result<Tallied<Vec<ExportItem>>> {
        let project = app.project(&project)?;
        let items = Exporter::new(&project).export(&request)?.items;
        Ok(Tallied {
            tally: Tally::of_exports(&items),
            summary: Summary::of_exports(&items, project.root(), Advice::ForExport),
            result: items,
        })
    }

    fn export_targets(app: &App, project: PathBuf, scope: Scope) -> Result<Vec<Tool>> {
        Exporter::new(&app.project(&project)?).remembered_targets(scope)
    }

    fn update_copies(app: &App, project: PathBuf, references: Vec<String>) -> Result<Tally> {
        let items = Exporter::new(&app.project(&project)?).update_copies(&references)?;
        Ok(Tally::of_exports(&items))
    }

    fn sync_agents(
        app: &App,
        project: PathBuf,
        request: SyncRequest,
    ) -> Result<Tallied<SyncReport>> {
        let project = app.project(&project)?;
        let report = Syncer::new(&project).sync(&request)?;
        Ok(Tallied {
            tally: Tally::of_sync(&report),
            summary: Summary::of_exports(&report.items, project.root(), Advice::ForSync),
            result: report,
        })
    }

    fn out_of_sync(app: &App, project: PathBuf) -> Result<Vec<String>> {
        Syncer::new(&app.project(&project)?).out_of_sync()
    }

    fn sync_choices(app: &App, project: PathBuf, scope: Scope) -> Result<SyncChoices> {
        Syncer::new(&app.project(&project)?).choices(scope)
    }

    fn lineages(app: &App, project: PathBuf) -> Result<Lineages> {
        Relations::new(&app.project(&project)?).lineages()
    }

    fn relatives(app: &App, project: PathBuf, reference: String) -> Result<Vec<Relative>> {
        Relations::new(&app.project(&project)?).relatives(&reference)
    }

    fn importable(app: &App, project: PathBuf) -> Result<Vec<ImportSource>> {
        Relations::new(&app.project(&project)?).importable()
    }
);

//! Import, refresh and export.

use std::path::PathBuf;

use rolecall_library::Result;
use rolecall_library::features::convert::export::{ExportItem, ExportRequest, Exporter};
use rolecall_library::features::convert::import::{
    ImportBatch, ImportPlan, ImportRequest, ImportSource, Importer,
};
use rolecall_library::features::convert::lineage::{Lineages, Relations, Relative};
use rolecall_library::features::convert::refresh::{RefreshRequest, Refresher};
use rolecall_library::features::convert::tally::Tally;
use serde::Serialize;
use ts_rs::TS;

use crate::app::App;

/// A conversion's result, with the counts that its dialog shows.
#[derive(Serialize, TS)]
struct Tallied<T> {
    result: T,
    tally: Tally,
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
            result: plans,
        })
    }

    fn export_agents(
        app: &App,
        project: PathBuf,
        request: ExportRequest,
    ) -> Result<Tallied<Vec<ExportItem>>> {
        let items = Exporter::new(&app.project(&project)?).export(&request)?;
        Ok(Tallied {
            tally: Tally::of_exports(&items),
            result: items,
        })
    }

    fn lineages(app: &App, project: PathBuf) -> Result<Lineages> {
        Relations::new(&app.project(&project)?).lineages()
    }

    fn relatives(app: &App, project: PathBuf, source_path: String) -> Result<Vec<Relative>> {
        Relations::new(&app.project(&project)?).relatives(&source_path)
    }

    fn importable(app: &App, project: PathBuf) -> Result<Vec<ImportSource>> {
        Relations::new(&app.project(&project)?).importable()
    }
);

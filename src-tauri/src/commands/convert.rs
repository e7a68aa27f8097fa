//! Import, refresh and export.

use std::path::PathBuf;

use rolecall_library::Result;
use rolecall_library::convert::export::{ExportItem, ExportRequest};
use rolecall_library::convert::import::{ImportBatch, ImportPlan, ImportRequest, ImportSource};
use rolecall_library::convert::lineage::{Lineages, Relative};
use rolecall_library::convert::refresh::RefreshRequest;

use crate::app::App;

commands!(
    fn import_agents(app: &App, project: PathBuf, request: ImportRequest) -> Result<ImportBatch> {
        let mut batch = app.project(&project)?.import(&request)?;
        // The window shows diffs, and a thousand documents would only slow it down.
        batch.items.iter_mut().for_each(|plan| plan.document = None);
        Ok(batch)
    }

    fn refresh_agents(
        app: &App,
        project: PathBuf,
        request: RefreshRequest,
    ) -> Result<Vec<ImportPlan>> {
        app.project(&project)?.refresh(&request)
    }

    fn export_agents(
        app: &App,
        project: PathBuf,
        request: ExportRequest,
    ) -> Result<Vec<ExportItem>> {
        app.project(&project)?.export(&request)
    }

    fn lineages(app: &App, project: PathBuf) -> Result<Lineages> {
        app.project(&project)?.lineages()
    }

    fn relatives(app: &App, project: PathBuf, source_path: String) -> Result<Vec<Relative>> {
        app.project(&project)?.relatives(&source_path)
    }

    fn importable(app: &App, project: PathBuf) -> Result<Vec<ImportSource>> {
        app.project(&project)?.importable()
    }
);

//! The model behind search by meaning.

use rolecall_library::Result;
use rolecall_library::features::search::{ModelStatus, SearchModel};

use crate::app::App;
use crate::events::{ActivityReport, Task};

commands!(
    fn model_status(app: &App) -> Result<ModelStatus> {
        Ok(SearchModel::new(&app.library).status())
    }

    fn install_model(app: &App) -> Result<()> {
        let report = ActivityReport::new(&app.handle, Task::Downloading);
        SearchModel::new(&app.library).install(&|progress| report.update(progress))?;
        app.embedder.request(app.shown.project()?);
        Ok(())
    }

    fn remove_model(app: &App) -> Result<()> {
        SearchModel::new(&app.library).remove().map(drop)
    }
);

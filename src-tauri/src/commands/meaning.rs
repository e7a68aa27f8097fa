//! The model behind search by meaning.

use rolecall_library::Result;
use rolecall_library::search::ModelStatus;

use crate::app::App;
use crate::events::{ActivityReport, Task};

commands!(
    fn model_status(app: &App) -> Result<ModelStatus> {
        Ok(app.library.model_status())
    }

    fn install_model(app: &App) -> Result<()> {
        let report = ActivityReport::new(&app.handle, Task::Downloading);
        app.library
            .install_model(&|progress| report.update(progress))?;
        app.embedder.request(app.shown.project()?);
        Ok(())
    }

    fn remove_model(app: &App) -> Result<()> {
        app.library.remove_model().map(drop)
    }
);

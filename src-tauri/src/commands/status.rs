//! The Status view: costs, calls and findings.

use std::path::PathBuf;

use rolecall_library::Result;
use rolecall_library::agents::switches::{SwitchRequest, Switched, Switches};
use rolecall_library::features::status::{CallHistory, Status, StatusReport};
use rolecall_library::sources::usage::CallCounter;

use crate::app::App;

commands!(
    fn status(app: &App, project: PathBuf) -> Result<StatusReport> {
        Status::new(&app.project(&project)?).report()
    }

    fn call_history(app: &App, project: PathBuf) -> Result<CallHistory> {
        Status::new(&app.project(&project)?).call_history()
    }

    fn count_calls(app: &App, project: PathBuf) -> Result<()> {
        CallCounter::new(&app.project(&project)?).count()
    }

    fn preview_disabling(app: &App, project: PathBuf, references: Vec<String>) -> Result<Switched> {
        Switches::new(&app.project(&project)?).switch(&SwitchRequest {
            selectors: references,
            dry_run: true,
            ..SwitchRequest::default()
        })
    }
);

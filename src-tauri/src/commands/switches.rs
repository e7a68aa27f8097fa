//! Switching agents in their tools, and profiles of those switches.

use std::path::PathBuf;

use rolecall_library::Result;
use rolecall_library::agents::switches::{AppliedProfile, Profile, Profiles, Switched, Switches};

use crate::app::App;

commands!(
    fn set_enabled(
        app: &App,
        project: PathBuf,
        names: Vec<String>,
        enabled: bool,
    ) -> Result<Switched> {
        Switches::new(&app.project(&project)?).set_enabled(&names, enabled)
    }

    fn profiles(app: &App, project: PathBuf) -> Result<Vec<Profile>> {
        Profiles::new(&app.project(&project)?).list()
    }

    fn save_profile(app: &App, project: PathBuf, name: String) -> Result<Profile> {
        Profiles::new(&app.project(&project)?).save(name.trim())
    }

    fn apply_profile(
        app: &App,
        project: PathBuf,
        name: String,
        dry_run: bool,
    ) -> Result<AppliedProfile> {
        Profiles::new(&app.project(&project)?).apply(&name, dry_run)
    }

    fn delete_profile(app: &App, project: PathBuf, name: String) -> Result<Profile> {
        Profiles::new(&app.project(&project)?).delete(&name)
    }
);

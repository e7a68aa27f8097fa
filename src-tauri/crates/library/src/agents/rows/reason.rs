//! Why a row is not loaded, in a sentence that names the next step.

use rolecall_formats::format::Loader;

use super::Row;
use crate::sources::discovery::NotLoaded;

impl Row {
    /// Why its own tool does not offer it. `None` if it does.
    pub fn why_not_loaded(&self) -> Option<String> {
        let tool = Loader::of(self.tool).title();
        let plugin = self.plugin.as_deref().unwrap_or_default();
        Some(match self.not_loaded? {
            NotLoaded::Off => match &self.switched_off_by {
                Some(file) => format!("It is switched off in {file}."),
                None => "It is switched off in this project.".to_owned(),
            },
            NotLoaded::Shadowed => match &self.shadowed_by {
                Some(winner) => format!("{tool} takes {winner} instead, which has the same name."),
                None => format!(
                    "A file beside it has the same name, and {tool} takes only one. Rename either."
                ),
            },
            NotLoaded::Refused => {
                // A file that is passed over because of its name has only a warning.
                match self.refusal().or(self.diagnostics.first()) {
                    Some(problem) => format!("It is refused: {}.", problem.message),
                    None => format!("{tool} does not take it for an agent."),
                }
            }
            NotLoaded::PluginOff => {
                format!("Its plugin, {plugin}, is not enabled here. Enable it in {tool}.")
            }
            NotLoaded::PluginBroken => format!(
                "{tool} cannot load its plugin, {plugin}: the manifest is invalid, or no known marketplace \
                 lists it. Update or reinstall the plugin."
            ),
            NotLoaded::Untrusted => {
                format!("{tool} does not trust this project. Start it here, and trust the folder.")
            }
            NotLoaded::Unacknowledged => {
                format!(
                    "{tool} loads a new or changed agent only after you accept it. Start {tool} here, and it will ask."
                )
            }
            NotLoaded::Elsewhere => {
                let folder = self.applies_in.as_deref().unwrap_or("the project's root");
                format!("{tool} loads it when it is started in {folder}.")
            }
            NotLoaded::NotOffered => {
                format!("{tool} does not offer it to its model as a subagent.")
            }
            NotLoaded::NotInstalled => {
                "No tool loads an agent from a collection. Install it to use it.".to_owned()
            }
        })
    }
}

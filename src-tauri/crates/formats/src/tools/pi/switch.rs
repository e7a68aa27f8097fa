//! `pi-subagents` drops an agent whose override says `disabled: true`.

use std::path::Path;

use serde_json::{Value, json};

use super::Pi;
use super::loading::PROJECT_MARKS;
use crate::adapter::Adapter;
use crate::switch::json::Syntax;
use crate::switch::{self, Layer, Role, Rule, Start, Switch};

impl Switch for Pi {
    fn syntax(&self) -> Syntax {
        Syntax::Plain
    }

    /// Its project is the nearest folder that has `.pi` or `.agents`, and never the home folder.
    fn layers(&self, start: &Start<'_>) -> Vec<Layer> {
        let places = start.places;
        let is_project = |folder: &&Path| {
            PROJECT_MARKS
                .iter()
                .any(|name| (start.exists)(&folder.join(name)))
        };
        let project = start.folders_upwards().find(is_project);
        let project = project.unwrap_or(places.project());

        let user = self.user_folder(places).join("settings.json");
        let mut layers = vec![Layer::new(user, Role::ReadOnly)];
        if project != places.home() {
            let target = Role::Target { is_personal: false };
            layers.push(Layer::new(project.join(".pi/settings.json"), target));
        }
        layers
    }

    fn rules(&self, settings: &Value) -> Vec<Rule> {
        Rule::of_flags(&settings["subagents"]["agentOverrides"], "disabled", true)
    }

    fn addition(&self, names: &[&str]) -> Value {
        let overrides = switch::for_each_name(names, &json!({"disabled": true}));
        json!({"subagents": {"agentOverrides": overrides}})
    }
}

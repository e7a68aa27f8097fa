//! Gemini CLI's `agents.overrides`, which take the place of an agent's own list of tools.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::SETTINGS;
use crate::adapter::ReadFile;
use crate::convert::copy::Difference;
use crate::convert::export::{Change, Export, Merge};
use crate::discovery::{self, Places};
use crate::foreign::settings::{Override, parse_json};
use crate::foreign::vocabulary::Meaning;
use crate::format::{Scope, Tool};

/// What the settings restrict of the agent called `name`.
pub(super) fn of_agent(settings: &Value, name: &str) -> Vec<Override> {
    const KEYS: [(&str, Meaning); 3] = [
        ("tools", Meaning::Allowlist),
        ("enabled", Meaning::Guard),
        ("runConfig", Meaning::TurnBudget),
    ];

    let overrides = &settings["agents"]["overrides"][name];
    let mut found = Vec::new();
    for (key, meaning) in KEYS {
        let value = &overrides[key];
        if !value.is_null() && value != true {
            found.push(Override {
                key: format!("overrides.{key}"),
                meaning,
                value: value.clone(),
            });
        }
    }
    found
}

/// The user's settings and then the project's, which win, each with its path.
pub(super) struct Overrides(Vec<(PathBuf, Value)>);

impl Overrides {
    pub fn new(places: &dyn Places, read: ReadFile<'_>) -> Self {
        let of_scope = |scope| {
            let path = discovery::tool_folder(Tool::GeminiCli, scope, places).join(SETTINGS);
            let settings = parse_json(&read(&path)?)?;
            Some((path, settings))
        };
        Self(
            [Scope::User, Scope::Project]
                .into_iter()
                .filter_map(of_scope)
                .collect(),
        )
    }
}

impl Merge for Overrides {
    fn account_for(&self, export: &mut Export, name: &str, _: &Path, _: &[(&Path, String)]) {
        let Some((path, tools)) = self.0.iter().rev().find_map(|(path, settings)| {
            let tools = &settings["agents"]["overrides"][name]["tools"];
            tools.is_array().then_some((path, tools))
        }) else {
            return;
        };
        let overridden = format!("---\nname: agent\ntools: {tools}\n---\n");
        let Some(difference) = Difference::between(Tool::GeminiCli, &overridden, &export.text)
        else {
            return;
        };
        let change = Change {
            gained: difference.only_in_copy,
            lost: difference.only_in_export,
        };
        change.report(
            export,
            &format!("{} overrides its tools", path.display()),
            "",
        );
    }
}

//! Gemini CLI's `agents.overrides`, which take the place of an agent's own list of tools.

use std::path::PathBuf;

use jsonc_parser::ParseOptions;
use serde_json::Value;

use super::Export;
use super::merge::Change;
use crate::convert::copy::Difference;
use crate::format::Tool;

/// The overrides of each settings file, with its path.
pub struct Overrides(Vec<(PathBuf, Value)>);

impl Overrides {
    /// Takes the path and the text of the user's settings, and then of the project's, which win.
    pub fn new(settings: impl IntoIterator<Item = (PathBuf, String)>) -> Self {
        let parse = |(path, text): (PathBuf, String)| {
            let root: Value =
                jsonc_parser::parse_to_serde_value(&text, &ParseOptions::default()).ok()?;
            Some((path, root["agents"]["overrides"].clone()))
        };
        Self(settings.into_iter().filter_map(parse).collect())
    }

    /// Adds to `export` what is gained and lost when the overrides for `name` are applied to it.
    pub fn account_for_merge(&self, export: &mut Export, name: &str) {
        let Some((path, tools)) = self.0.iter().rev().find_map(|(path, overrides)| {
            let tools = &overrides[name]["tools"];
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
        let cause = format!("{} overrides its tools", path.display());
        change.report(export, &cause, "");
    }
}

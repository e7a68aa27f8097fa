//! Restrictions that a tool keeps outside an agent's own file, and that an import must not leave behind.

use std::path::Path;

use jsonc_parser::ParseOptions;
use serde_json::Value;

use super::vocabulary::Meaning;
use super::{Field, ParsedAgent};

/// One restriction that another file sets.
pub struct Override {
    /// Where it stands in that file.
    pub key: String,
    pub meaning: Meaning,
    pub value: Value,
}

/// A tool's settings file.
pub struct ToolSettings {
    /// `None` when it does not parse.
    root: Option<Value>,
}

impl ToolSettings {
    /// `text` is `None` for a file that cannot be read.
    pub fn parse(text: Option<&str>) -> Self {
        Self {
            root: text.and_then(parse_json),
        }
    }

    /// What these settings restrict of `agent`. `is_own_file` says that the agent was read from them.
    pub fn overrides(&self, agent: &ParsedAgent<'_>, is_own_file: bool) -> Vec<Override> {
        match &self.root {
            Some(root) => agent.tool.adapter().overrides(agent, root, is_own_file),
            // Settings that cannot be read may hide any restriction.
            None => vec![Override {
                key: String::new(),
                meaning: Meaning::Layers,
                value: Value::Null,
            }],
        }
    }
}

impl ParsedAgent<'_> {
    /// Adds a field for each of the `overrides` that `file` sets, and says whether there was any.
    pub fn apply_overrides(&mut self, file: &Path, overrides: Vec<Override>) -> bool {
        let has_any = !overrides.is_empty();
        let label = file.file_name().unwrap_or_default().to_string_lossy();
        let fields = overrides.into_iter().map(|found| Field {
            key: format!("{label} {}", found.key).trim_end().to_owned(),
            value: found.value,
            span: 0..0,
            meaning: found.meaning,
            is_read: true,
        });
        // They go first, since an override takes the place of the agent's own list.
        self.fields.splice(0..0, fields);
        has_any
    }
}

/// JSON that may have comments and trailing commas.
pub fn parse_json(text: &str) -> Option<Value> {
    jsonc_parser::parse_to_serde_value(text, &ParseOptions::default()).ok()
}

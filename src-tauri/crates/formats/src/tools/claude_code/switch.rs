//! Claude Code drops an agent that a deny rule names.

use std::path::Path;

use serde_json::{Value, json};

use super::loading::managed_settings;
use super::{ClaudeCode, settings};
use crate::adapter::Adapter;
use crate::switch::json::Syntax;
use crate::switch::{Layer, Role, Rule, Start, Switch};

/// The tool that starts an agent, and its older name.
const STARTERS: [&str; 2] = ["Agent", "Task"];
const SHARED: &str = ".claude/settings.json";
const PERSONAL: &str = ".claude/settings.local.json";

impl Switch for ClaudeCode {
    /// It ignores a whole file for one comment.
    fn syntax(&self) -> Syntax {
        Syntax::Plain
    }

    fn why_ignored(&self, file: &Path, settings: &Value) -> Option<String> {
        settings::why_ignored(file, settings)
    }

    /// The main checkout's personal file holds in every subfolder and worktree. No other is inherited.
    fn layers(&self, start: &Start<'_>) -> Vec<Layer> {
        let user = self.user_folder(start.places).join("settings.json");
        let target = Role::Target { is_personal: true };
        vec![
            Layer::new(user, Role::ReadOnly),
            Layer::new(start.main_checkout.join(PERSONAL), target),
            Layer::new(start.folder.join(PERSONAL), Role::Editable),
            Layer::new(start.folder.join(SHARED), Role::ReadOnly),
            Layer::new(managed_settings(), Role::ReadOnly),
        ]
    }

    fn rules(&self, settings: &Value) -> Vec<Rule> {
        let denied = settings["permissions"]["deny"].as_array();
        let denied = denied.into_iter().flatten().filter_map(Value::as_str);
        denied.filter_map(rule).collect()
    }

    fn addition(&self, names: &[&str]) -> Value {
        denying(&STARTERS[..1], names)
    }

    fn removal(&self, names: &[&str]) -> Value {
        denying(&STARTERS, names)
    }
}

fn denying(starters: &[&str], names: &[&str]) -> Value {
    let mut rules = Vec::new();
    for name in names {
        let escaped = name
            .replace('\\', r"\\")
            .replace('(', r"\(")
            .replace(')', r"\)");
        rules.extend(starters.iter().map(|tool| format!("{tool}({escaped})")));
    }
    json!({"permissions": {"deny": rules}})
}

/// A name must match exactly. The only pattern is the one for every agent.
fn rule(denied: &str) -> Option<Rule> {
    let argument = STARTERS.iter().find_map(|tool| denied.strip_prefix(tool))?;
    if ["", "()", "(*)"].contains(&argument) {
        return Some(Rule::Pattern {
            pattern: "*".to_owned(),
            is_off: true,
        });
    }
    let name = argument.strip_prefix('(')?.strip_suffix(')')?;
    Some(Rule::Name {
        name: name
            .replace(r"\(", "(")
            .replace(r"\)", ")")
            .replace(r"\\", "\\"),
        is_off: true,
    })
}

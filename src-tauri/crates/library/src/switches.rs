//! Turns names on and off for one project. No file changes, and neither does any session.

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;
use ts_rs::TS;

use crate::rows::Row;
use crate::{Error, ErrorCode, Project, Result, resolve};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Switched {
    pub enabled: bool,
    pub names: Vec<String>,
}

impl Project {
    /// Switches all of `names`, or none if one of them is unknown.
    pub fn set_enabled(&self, names: &[String], enabled: bool) -> Result<Switched> {
        self.environment().require_person("change a switch")?;
        let rows = self.rows()?;
        let effective: HashSet<&str> =
            rows.iter().filter(|row| row.effective).map(|row| &*row.name).collect();
        if let Some(name) = names.iter().find(|name| !effective.contains(name.as_str())) {
            return Err(no_switch(&rows, name));
        }
        let names: BTreeSet<&String> = names.iter().collect();
        self.library().store().write(|db| {
            let mut switch = db.prepare(match enabled {
                true => "DELETE FROM disabled_name WHERE project_id = ? AND name = ?",
                false => "INSERT OR IGNORE INTO disabled_name (project_id, name) VALUES (?, ?)",
            })?;
            Ok(names.iter().try_for_each(|name| switch.execute((self.id(), name)).map(drop))?)
        })?;
        Ok(Switched { enabled, names: names.into_iter().cloned().collect() })
    }
}

fn no_switch(rows: &[Row], name: &str) -> Error {
    let owner = rows.iter().find(|row| row.name == name || row.reference() == name).and_then(|row| row.tool);
    match owner {
        Some(tool) => {
            let message =
                format!("`{name}` is {0}'s file, and has no switch: {0} would ignore it", tool.title());
            Error::new(ErrorCode::Invalid, message)
                .with_hint("import it to get a definition that can be switched")
        }
        None => resolve::unknown(rows, name),
    }
}

//! A session's snapshot beside what its agent's name means today.

use rolecall_library::Result;
use rolecall_library::agents::resolve::{Resolver, Snapshot};
use rolecall_library::agents::rows::Agents;
use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::TS;

use super::Sessions;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Drift {
    pub then: DriftSide,
    /// `None` when the name is unknown or its file is invalid.
    pub now: Option<DriftSide>,
    /// Why the name cannot be started today.
    pub problem: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DriftSide {
    pub source_path: String,
    /// The definition in one layout for every format, so that only what matters to a session differs.
    pub text: String,
}

impl Sessions<'_> {
    /// `None` for a session with no definition.
    pub fn drift(&self, id: &str) -> Result<Option<Drift>> {
        let session = self.get(id)?;
        let Some(snapshot) = &session.definition else {
            return Ok(None);
        };
        let (project, name) = (self.project_of(&session)?, &snapshot.definition.name);
        let rows = Agents::new(&project).recent_rows()?;
        // Another tool's file goes by `TOOL:NAME`.
        let source = rows
            .iter()
            .find(|row| row.source_path == snapshot.source_path && row.name == *name);
        let reference = source.map_or_else(|| name.clone(), |row| row.qualified_name());
        // An agent that is switched off cannot be started, but it still has a definition to compare.
        let today = Resolver::new(&project).resolve(&reference).ok();
        Ok(Some(Drift {
            then: side(snapshot),
            now: today.map(|resolved| side(&resolved.snapshot)),
            problem: Resolver::new(&project)
                .launchable(&reference)
                .err()
                .map(|error| error.message),
        }))
    }
}

fn side(snapshot: &Snapshot) -> DriftSide {
    let fields = json!(snapshot.definition);
    let header: String = (fields.as_object().into_iter().flatten())
        .filter(|(key, _)| {
            !matches!(
                key.as_str(),
                "schemaVersion" | "$schema" | "import" | "instructions"
            )
        })
        .map(|(key, value)| format!("{key}: {}\n", plain(value)))
        .collect();
    let text = format!("---\n{header}---\n\n{}\n", snapshot.definition.instructions);
    DriftSide {
        source_path: snapshot.source_path.clone(),
        text,
    }
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(plain).collect::<Vec<_>>().join(", ")
        ),
        other => other.to_string(),
    }
}

//! What a finding must satisfy beyond its shape, so that it groups and exports.

use std::path::{Component, Path};

use rolecall_formats::kind::{FINDING, Finding, Schema};
use rolecall_library::Result;
use serde_json::{Value, json};

use super::ledger::{Ledger, invalid_field, refusal};

impl Ledger {
    pub(super) fn record_finding(&self, schema: &Schema, data: Value) -> Result<String> {
        let data = schema.conform(data).map_err(refusal)?;
        let line = &data["properties"]["line"];
        if !line.is_null()
            && !line
                .as_u64()
                .is_some_and(|line| (1..=u32::MAX.into()).contains(&line))
        {
            return Err(invalid_field(
                "properties.line",
                "is counted from 1; leave it out if there is none",
            ));
        }
        let mut finding: Finding = serde_json::from_value(data)?;
        if finding.title.trim().is_empty() {
            return Err(invalid_field("title", "must not be empty"));
        }
        finding.detection_id = finding
            .detection_id
            .map(|id| id.trim().to_owned())
            .filter(|id| !id.is_empty());
        finding.properties.file_path = (self.inside_project(&finding.properties.file_path))
            .ok_or_else(|| {
                invalid_field("properties.filePath", "must be a path inside the project")
            })?;
        self.store(FINDING, &finding.title, &json!(finding))
    }

    /// The one spelling of a path in the project, so that findings in one file group together.
    fn inside_project(&self, written: &str) -> Option<String> {
        let path = Path::new(written.trim());
        let roots = [self.directory.as_path(), self.project.root()];
        let mut parts = Vec::new();
        for part in roots
            .iter()
            .find_map(|root| path.strip_prefix(root).ok())
            .unwrap_or(path)
            .components()
        {
            match part {
                Component::Normal(name) => parts.push(name.to_str()?),
                Component::CurDir => {}
                Component::ParentDir => drop(parts.pop()?),
                Component::RootDir | Component::Prefix(_) => return None,
            }
        }
        let joined = if parts.is_empty() {
            ".".to_owned()
        } else {
            parts.join("/")
        };
        (!written.trim().is_empty()).then_some(joined)
    }
}

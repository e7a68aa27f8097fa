//! One version of an upstream file, and the file that it becomes in a tool's folder.

use rolecall_formats::convert::export::{Conversion, Destination, Export};
use rolecall_formats::convert::models::Models;
use rolecall_formats::format::Tool;
use rolecall_formats::source;

use super::reading::Reading;
use crate::sources::collections::pin::{Origin, Slot};
use crate::store::disk::describe_problem;
use crate::{Error, ErrorCode, Result};

pub(super) struct Version {
    pub origin: Origin,
    pub bytes: Vec<u8>,
}

/// A version as one tool gets it.
pub(super) struct Rendered {
    pub export: Export,
    /// Those of upstream, unless it was converted.
    pub bytes: Vec<u8>,
    pub is_converted: bool,
    /// Of the upstream file.
    pub source: Reading,
}

impl Version {
    pub fn render(&self, slot: &Slot, models: &Models) -> Result<Rendered> {
        let decoded = source::decode(&self.bytes);
        let file_name = self.origin.path.rsplit('/').next().unwrap_or_default();
        let source = Reading::new(self.origin.format, file_name, &decoded.text);
        let problem = decoded.problem.as_ref().or(source.error());
        let Some(agent) = source.agent.as_ref().filter(|_| problem.is_none()) else {
            let cause = problem.map(describe_problem).unwrap_or_default();
            let message = format!("{} does not read as an agent: {cause}", self.origin.path);
            return Err(Error::new(ErrorCode::Invalid, message));
        };

        let is_utf8 = str::from_utf8(&self.bytes).is_ok();
        if self.origin.format == slot.tool.format() && is_utf8 && source.refusal().is_none() {
            let export = Export {
                text: decoded.text.into_owned(),
                fields: Vec::new(),
                gains: built_in_replaced(slot.tool, &source.summary.name),
            };
            let bytes = self.bytes.clone();
            return Ok(Rendered {
                export,
                bytes,
                is_converted: false,
                source,
            });
        }

        let conversion = Conversion::new(agent);
        let blockers = conversion.blockers();
        if !blockers.is_empty() {
            let message = format!(
                "it cannot be converted for {}: {}",
                slot.tool.title(),
                blockers.join("; ")
            );
            return Err(Error::new(ErrorCode::Blocked, message));
        }
        let destination = Destination {
            tool: slot.tool,
            name: slot.name_of_agent(),
            path: None,
        };
        let export = conversion.write(&destination, models);
        let bytes = export.text.clone().into_bytes();
        Ok(Rendered {
            export,
            bytes,
            is_converted: true,
            source,
        })
    }
}

/// A stranger's agent under a built-in's name would get every task that the tool hands to its own.
fn built_in_replaced(tool: Tool, name: &str) -> Vec<String> {
    let is_built_in = tool.profile().vocabulary.built_ins.contains(&name);
    Vec::from_iter(is_built_in.then(|| format!("the place of the built-in agent {name}")))
}

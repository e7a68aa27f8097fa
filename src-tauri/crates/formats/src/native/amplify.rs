//! Amplify's `AGENT.md`.

use super::fields::Fields;
use crate::definition::{Definition, MAX_DESCRIPTION_LENGTH, MAX_MODEL_LENGTH};
use crate::diagnostic::Report;
use crate::yaml::Node;

pub(super) fn read(header: &Node, instructions: String, report: &mut Report<'_>) -> Option<Definition> {
    let mut fields = Fields::new("the frontmatter", header, report)?;
    fields.require(&["name", "description"]);
    let name = fields.text("name", usize::MAX).unwrap_or_default();
    let description = fields.text("description", MAX_DESCRIPTION_LENGTH).unwrap_or_default();
    Some(Definition {
        model: fields.text("model", MAX_MODEL_LENGTH),
        tools: fields.texts("allowed-tools", usize::MAX),
        max_iterations: fields.integer("maxIterations", 1),
        timeout: fields.integer("timeout", 1),
        mutates_worktree: fields.flag("mutates-worktree"),
        ..Definition::new(name, description, instructions)
    })
}

//! An exported copy, read back and compared with its definition.

use strum::VariantArray;

use super::import::Draft;
use super::{Cause, Disposition, FieldFate, export, gains};
use crate::definition::Definition;
use crate::foreign;
use crate::foreign::vocabulary::Power;
use crate::format::Tool;

/// How the authority of a copy differs from that of the export that would replace it.
#[derive(Debug, Default)]
pub struct Difference {
    pub only_in_copy: Vec<String>,
    pub only_in_export: Vec<String>,
}

impl Difference {
    /// `None` when either text is not an agent of `target`.
    pub fn between(target: Tool, copy: &str, export: &str) -> Option<Self> {
        let (copy, export) = (read_back(target, copy)?, read_back(target, export)?);
        Some(Self {
            only_in_copy: gains(&with_implied_tools(&export), &copy),
            only_in_export: gains(&with_implied_tools(&copy), &export),
        })
    }
}

impl Draft {
    /// Treats this draft as an edited export of `original`, and takes only the edits.
    ///
    /// A field that reads as it does in the `unedited` export keeps the original's value. That preserves
    /// whatever `target` has no way to say.
    pub fn keep_unedited_fields(&mut self, original: &Definition, target: Tool, unedited: &str) {
        let Some(unedited) = read_back(target, unedited) else {
            return;
        };
        let mut kept = Vec::new();
        macro_rules! keep {
            ($($field:ident: $key:literal),*) => {$(
                let value = &mut self.definition.$field;
                if *value == unedited.$field && *value != original.$field {
                    value.clone_from(&original.$field);
                    kept.push($key);
                }
            )*};
        }
        keep!(
            name: "name",
            description: "description",
            model: "model",
            reasoning: "reasoning",
            tools: "tools",
            skills: "skills",
            mcp_servers: "mcpServers",
            session_capabilities: "sessionCapabilities",
            authorization_mode: "authorizationMode",
            workspace: "workspace",
            instructions: "instructions"
        );
        let own_length = export::without_stated_limits(&self.definition.instructions).len();
        self.definition.instructions.truncate(own_length);
        if !kept.is_empty() {
            let detail = format!("not edited in the copy, so kept: {}", kept.join(", "));
            let fate = FieldFate::new("$definition", Disposition::Mapped, detail);
            self.fields.push(fate.because(Cause::UneditedKept));
        }
    }
}

fn read_back(target: Tool, text: &str) -> Option<Definition> {
    let agent = foreign::read(target, "copy", text).pop()?.ok()?;
    Some(Draft::from_agent(&agent.into()).definition)
}

/// Adds the tools whose work the listed ones can already do, such as `read` for `bash`.
fn with_implied_tools(definition: &Definition) -> Definition {
    let mut definition = definition.clone();
    if let Some(tools) = &mut definition.tools {
        let held: Vec<_> = tools.iter().filter_map(|tool| Power::of(tool)).collect();
        let implied = Power::VARIANTS
            .iter()
            .filter(|&&power| held.iter().any(|held| held.contains(power)));
        tools.extend(implied.map(|power| power.name().to_owned()));
    }
    definition
}

//! Changes to a converted agent: the user's choices, and what the catalog lacks. Each updates its field's fate.

use std::collections::HashSet;
use std::path::Path;

use super::Draft;
use crate::authority::Allowlist;
use crate::convert::authority::{extend_unique, servers_of};
use crate::convert::links::Links;
use crate::convert::models::{Choice, Models};
use crate::convert::{Cause, Disposition, FieldFate};
use crate::definition::Capability;
use crate::foreign::vocabulary::Power;
use crate::message;
use crate::message::Message;
use crate::semantics::Resource;

impl Draft {
    pub fn rename(&mut self, name: &str, why: &Message) {
        name.clone_into(&mut self.definition.name);
        self.replace_fate("name", |fate| {
            FieldFate {
                disposition: Disposition::UserChoice,
                detail: why.into(),
                ..fate
            }
            .now(name)
        });
    }

    /// Gives the definition exactly these tools, which also settles any restriction that could not be read.
    pub fn choose_tools(&mut self, chosen: &[String]) {
        let definition = &mut self.definition;
        definition.tools = Some(chosen.to_vec());
        if let Some(servers) = &mut definition.mcp_servers {
            extend_unique(servers, servers_of(chosen));
        }
        if let Some(capabilities) = &mut definition.session_capabilities {
            let spawns = chosen
                .iter()
                .any(|tool| Power::of(tool) == Some(Power::Spawn));
            extend_unique(capabilities, spawns.then_some(Capability::Spawn));
        }
        for fate in self
            .fields
            .iter_mut()
            .filter(|fate| fate.target_field == Some("tools"))
        {
            *fate = FieldFate::new(
                fate.source_field.clone(),
                Disposition::UserChoice,
                "replaced by the tools that you chose",
            )
            .to("tools");
        }
        let fate = FieldFate::new("--tools", Disposition::UserChoice, "your choice").to("tools");
        self.fields
            .push(fate.now(chosen).because(Cause::ToolsChosen));
    }

    /// Whether it has a restriction that cannot be read, which only a choice of tools settles.
    pub fn needs_tools(&self) -> bool {
        let mut fields = self.fields.iter();
        fields.any(|fate| fate.disposition == Disposition::Incompatible)
    }

    /// Removes the tools that `limit` does not allow, and adds none.
    pub fn limit_tools(&mut self, limit: &[String]) {
        let (own, allowed) = (self.definition.allowlist(), Allowlist::new(Some(limit)));
        let mut shared: Allowlist = own.names().iter().filter(|it| allowed.allows(it)).collect();
        for tool in limit {
            if own.allows(tool) && !shared.allows(tool) {
                shared.push(tool);
            }
        }
        let tools = Some(shared.names().to_vec());
        if tools != self.definition.tools {
            let detail = "it keeps only those of its tools that you listed";
            let fate = FieldFate::new("--tools", Disposition::UserChoice, detail).to("tools");
            self.fields
                .push(fate.now(shared.names()).because(Cause::ToolsListed));
            self.definition.tools = tools;
        }
    }

    /// Takes out what the catalog does not know. A list stays a list, however short it gets.
    pub fn drop_references(&mut self, resource: Resource, values: &[String]) {
        if values.is_empty() {
            return;
        }
        let named = values.join(", ");
        let definition = &mut self.definition;
        let (key, list) = match resource {
            Resource::Tool => ("tools", &mut definition.tools),
            Resource::Skill => ("skills", &mut definition.skills),
            Resource::McpServer => ("mcpServers", &mut definition.mcp_servers),
            Resource::Model => {
                definition.model = None;
                return self.drop_default(
                    "model",
                    format!("{named} is not a known model, so the session's own is used"),
                    Cause::ModelLost,
                    values,
                );
            }
        };
        let dropped: HashSet<_> = values.iter().collect();
        if let Some(list) = list {
            list.retain(|item| !dropped.contains(item));
        }
        let left = list.clone();
        let cause = match resource {
            Resource::Skill => Cause::SkillsLost,
            _ => Cause::ToolLost,
        };
        self.replace_fate(key, |mut fate| {
            let detail = message![&fate.detail, "; not in the catalog: ", named];
            if fate.cause != Some(cause) {
                fate.subjects.clear();
            }
            fate.subjects.extend_from_slice(values);
            fate.saying(detail).now(left).because(cause)
        });
    }

    pub fn drop_reasoning(&mut self) {
        if let Some(level) = self.definition.reasoning.take() {
            let detail = format!("the model has no level `{level}`, so reasoning is inherited");
            self.drop_default("reasoning", detail, Cause::EffortLost, &[]);
        }
    }

    /// Gives the definition the catalog's model for an alias, or for a name in its own tool's spelling.
    pub fn resolve_model(&mut self, models: &Models) {
        let is_lost = |fate: &&mut FieldFate| fate.cause == Some(Cause::ModelLost);
        let Some(fate) = self.fields.iter_mut().find(is_lost) else {
            return;
        };
        let Some(written) = fate.subjects.first().cloned() else {
            return;
        };
        let mapped = FieldFate::mapped(fate.source_field.clone(), "model", "named as provider/id");
        let (model, mapped) = match models.resolve(&written) {
            Some(Choice::Same(model)) => (model, mapped.was(written)),
            Some(Choice::Newest(model)) => (model, mapped.resolved_alias(&written, model)),
            None => return,
        };
        *fate = mapped.now(model);
        self.definition.model = Some(model.to_owned());
    }

    /// Rewrites the links that lead from `source` to a file that `exists`, for a file at `destination`.
    /// Without one, they are reported as broken.
    pub fn move_links(
        &mut self,
        source: &Path,
        destination: Option<&Path>,
        exists: &dyn Fn(&Path) -> bool,
    ) {
        let written = &self.definition.instructions;
        let (text, fate) = Links::find(written, source, exists).rewrite(written, destination);
        self.definition.instructions = text.into_owned();
        self.fields.extend(fate);
    }

    fn drop_default(&mut self, key: &'static str, detail: String, cause: Cause, values: &[String]) {
        self.replace_fate(key, |fate| {
            FieldFate::dropped(fate.source_field, detail)
                .because(cause)
                .about(values)
        });
    }

    fn replace_fate(&mut self, target_field: &str, change: impl FnOnce(FieldFate) -> FieldFate) {
        if let Some(fate) = self
            .fields
            .iter_mut()
            .find(|fate| fate.target_field == Some(target_field))
        {
            *fate = change(fate.clone());
        }
    }
}

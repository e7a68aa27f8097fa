//! Changes to a converted agent: the user's choices, and what the catalog lacks. Each updates its field's fate.

use std::collections::HashSet;

use super::Draft;
use crate::authority::Allowlist;
use crate::convert::authority::{extend_unique, servers_of};
use crate::convert::{Disposition, Effect, FieldFate};
use crate::definition::Capability;
use crate::foreign::vocabulary::Power;
use crate::message;
use crate::message::{Message, RequestOption};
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
                message!["replaced by ", RequestOption::Tools],
            )
            .to("tools");
        }
        let fate = FieldFate::new("--tools", Disposition::UserChoice, "your choice").to("tools");
        self.fields.push(fate.now(chosen).with(Effect::Altered));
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
                .push(fate.now(shared.names()).with(Effect::Narrowed));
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
                    format!("{named} is not in the catalog, so the model is inherited"),
                );
            }
        };
        let dropped: HashSet<_> = values.iter().collect();
        if let Some(list) = list {
            list.retain(|item| !dropped.contains(item));
        }
        let left = list.clone();
        self.replace_fate(key, |fate| {
            let detail = message![&fate.detail, "; not in the catalog: ", named];
            FieldFate { detail, ..fate }
                .now(left)
                .with(Effect::Narrowed)
        });
    }

    pub fn drop_reasoning(&mut self) {
        if let Some(level) = self.definition.reasoning.take() {
            self.drop_default(
                "reasoning",
                format!("the model has no level `{level}`, so reasoning is inherited"),
            );
        }
    }

    fn drop_default(&mut self, key: &'static str, detail: String) {
        self.replace_fate(key, |fate| {
            FieldFate::dropped(fate.source_field, detail).with(Effect::Altered)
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

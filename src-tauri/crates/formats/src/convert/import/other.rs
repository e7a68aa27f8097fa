//! The fields that are neither prose nor limits: the model, the effort, and all that is left behind.

use super::Draft;
use crate::convert::{Disposition, Effect, FieldFate};
use crate::definition::{Reasoning, Workspace};
use crate::foreign::dialect::Meaning;
use crate::foreign::{Agent, Field};

impl Draft {
    pub(super) fn take_other(&mut self, agent: &Agent<'_>, field: &Field) -> FieldFate {
        let key = field.key.clone();
        let lost = |detail| FieldFate::dropped(key.clone(), detail).with(Effect::Loosened);
        let withheld = |detail| FieldFate::dropped(key.clone(), detail).with(Effect::Narrowed);
        match field.meaning {
            Meaning::Model => self.take_model(agent, field),
            Meaning::Effort if self.definition.reasoning.is_none() => self.take_effort(field),
            Meaning::Isolation if matches!(field.text(), Some("worktree" | "new-worktree")) => {
                self.definition.workspace = Some(Workspace::NewWorktree);
                FieldFate::mapped(key, "workspace", "works in a new worktree")
                    .now(Workspace::NewWorktree.as_str())
            }
            Meaning::Remote => {
                self.blockers
                    .push("it is a remote agent, which has no instructions to convert".to_owned());
                FieldFate::dropped(key, "a definition cannot point at a remote agent")
            }
            Meaning::RoleFile => FieldFate::new(key, Disposition::Mapped, "read, and its keys win"),
            Meaning::Allowlist => {
                FieldFate::mapped(key, "tools", "allows every tool, so the list is omitted")
            }
            Meaning::TurnBudget | Meaning::TimeBudget => {
                lost("this budget is lost: v1 has no field for one")
            }
            Meaning::Isolation | Meaning::Guard => {
                lost("this limit is lost: v1 has no field for it")
            }
            Meaning::Mode if field.value != "all" => {
                lost("a definition can run both on its own and as a Worker")
            }
            Meaning::Hooks => withheld("hooks run commands, and are never carried across"),
            Meaning::Memory => withheld("it adds file tools, so it is not carried across"),
            Meaning::AddedServers => {
                withheld("it adds servers, so it is not carried across: configure them yourself")
            }
            Meaning::PreloadedSkills => {
                withheld("it preloads skills, where a definition's list would limit them")
            }
            Meaning::Grant
            | Meaning::PermissionMode
            | Meaning::Sandbox
            | Meaning::ApprovalPolicy => {
                withheld("it grants authority, so it is not carried across")
            }
            Meaning::Other | Meaning::Effort | Meaning::Instructions | Meaning::Description => {
                FieldFate::dropped(key, "v1 has no such field")
            }
            _ => FieldFate::dropped(key, "it changes nothing here"),
        }
    }

    fn take_model(&mut self, agent: &Agent<'_>, field: &Field) -> FieldFate {
        let key = field.key.clone();
        // Copilot tries a list in order.
        let written = field
            .text()
            .or_else(|| field.value.get(0)?.as_str())
            .unwrap_or("inherit");
        if written.eq_ignore_ascii_case("inherit") {
            return FieldFate::mapped(key, "model", "inherited");
        }
        let label = written.trim_end_matches("(copilot)").trim();
        let model = match agent.dialect().providers.first() {
            _ if written.contains('/') => written.to_owned(),
            // Every model id has a version in it. A bare `sonnet` or `pro` means what its own tool says.
            Some(provider) if label.contains(|c: char| c.is_ascii_digit()) => {
                format!("{provider}/{}", label.to_lowercase().replace(' ', "-"))
            }
            _ => {
                let detail = format!("{written} is not in the catalog, so the model is inherited");
                return FieldFate::dropped(key, detail).with(Effect::Altered);
            }
        };
        let fate = FieldFate::mapped(key, "model", "named as provider/id")
            .was(written)
            .now(&*model);
        self.definition.model = Some(model);
        fate
    }

    fn take_effort(&mut self, field: &Field) -> FieldFate {
        let word = field.text().unwrap_or_default().to_lowercase();
        self.definition.reasoning = if word == "none" {
            Some(Reasoning::Off)
        } else {
            word.parse().ok()
        };
        match self.definition.reasoning {
            Some(level) => FieldFate::kept(field.key.clone(), "reasoning")
                .was(word)
                .now(level.as_str()),
            None => {
                FieldFate::dropped(field.key.clone(), "not a reasoning level").with(Effect::Altered)
            }
        }
    }
}

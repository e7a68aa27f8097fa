//! The settings that v1 can keep, and an account of all those that it cannot.

use super::Draft;
use crate::agent::{Agent, Keyed, Setting};
use crate::convert::{Effect, FieldFate};

impl Draft {
    pub(super) fn take_setting(
        &mut self,
        agent: &Agent,
        Keyed { key, value }: &Keyed<Setting>,
    ) -> FieldFate {
        let dropped = |detail: &str| FieldFate::dropped(key.clone(), detail.to_owned());
        let lost = |detail: &str| dropped(detail).with(Effect::Loosened);
        let withheld = |detail: &str| dropped(detail).with(Effect::Narrowed);
        let mapped = |target, detail| FieldFate::mapped(key.clone(), target, detail);
        match value {
            Setting::Model {
                written,
                id: Some(id),
            } => {
                self.definition.model = Some(id.clone());
                mapped("model", "named as provider/id")
                    .was(&**written)
                    .now(&**id)
            }
            Setting::Model { written, id: None } => dropped(&format!(
                "{written} is not in the catalog, so the model is inherited"
            ))
            .with(Effect::Altered),
            Setting::InheritedModel => mapped("model", "inherited"),
            Setting::Effort { .. } if self.definition.reasoning.is_some() => {
                dropped("v1 has no such field")
            }
            Setting::Effort {
                written,
                level: Some(level),
            } => {
                self.definition.reasoning = Some(*level);
                FieldFate::kept(key.clone(), "reasoning")
                    .was(&**written)
                    .now(level.as_str())
            }
            Setting::Effort { level: None, .. } => {
                dropped("not a reasoning level").with(Effect::Altered)
            }
            Setting::Workspace(workspace) => {
                self.definition.workspace = Some(*workspace);
                mapped("workspace", "works in a new worktree").now(workspace.as_str())
            }
            Setting::Remote => {
                self.blockers
                    .push("it is a remote agent, which has no instructions to convert".into());
                dropped("a definition cannot point at a remote agent")
            }
            Setting::EveryTool => mapped("tools", "allows every tool, so the list is omitted"),
            Setting::MaxTurns(_) | Setting::TimeLimit(_) => {
                lost("this budget is lost: v1 has no field for one")
            }
            Setting::DefaultBudget(budget) => lost(&format!(
                "{}'s default budget of {budget} is lost",
                agent.format.title()
            )),
            Setting::Guard => lost("this limit is lost: v1 has no field for it"),
            Setting::Role => lost("a definition can run both on its own and as a Worker"),
            Setting::Hooks => withheld("hooks run commands, and are never carried across"),
            Setting::Memory => withheld("it adds file tools, so it is not carried across"),
            Setting::AddedServers => {
                withheld("it adds servers, so it is not carried across: configure them yourself")
            }
            Setting::PreloadedSkills(_) => {
                withheld("it preloads skills, where a definition's list would limit them")
            }
            Setting::Grant => withheld("it grants authority, so it is not carried across"),
            Setting::Contract | Setting::Other => dropped("v1 has no such field"),
            Setting::NoEffect => dropped("it changes nothing here"),
        }
    }
}
